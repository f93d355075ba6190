"""`from_estimator`: the learner that fits a model to each sample."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import final

import numpy as np

from pacfn._checks import brief, is_function
from pacfn._types import X, Y
from pacfn.columns import Column
from pacfn.columns.labels import labels_in
from pacfn.columns.lists import unzip
from pacfn.columns.tables import Features, TableRows
from pacfn.concepts.constants import Constant, untaught
from pacfn.estimators import library
from pacfn.estimators.encoding import Classes
from pacfn.estimators.fitted import Classifier, Fitted
from pacfn.estimators.refusals import Refusals, Training
from pacfn.pac import Concept, Dataset, Learner


def from_estimator(
    factory: Callable[[], Classifier] | Classifier,
) -> Callable[[Dataset[object, Y]], Concept[object, Y]]:
    """The learner that fits a fresh copy of a model, or of `factory()`, to each sample.

    The model is anything with `fit` and `predict`. Each `random_state` in it that is None gets a
    seed of its own, so the same examples always give the same concept.

    If it raises an exception that goes away with more examples, the sample was too small: its
    commonest label is predicted, with a warning. Any other exception is raised.
    """
    if not (is_function(factory) or hasattr(factory, "fit")):
        raise TypeError(
            "from_estimator needs a model with fit and predict, or a function that makes one, got "
            f"{brief(factory)}"
        )
    return Estimator(factory if callable(factory) else deepcopy(factory))


@final
@dataclass(frozen=True, eq=False)
class Estimator:
    factory: Callable[[], Classifier] | Classifier
    quiet: bool = field(default=False, repr=False)

    def __call__(self, data_list: Dataset[object, Y]) -> Concept[object, Y]:
        points, given = unzip(data_list)
        labels = labels_in(given)
        if not labels:
            return untaught  # type: ignore[return-value]  # it is wrong beside any kind of label
        if (labels.array == labels.array[:1]).all() and not library.is_frozen(self.factory):
            return Constant(labels[0])
        model = self._model()
        if library.needs_kernel(model):
            raise ValueError(
                "this model takes a precomputed kernel or distances, which pacfn does not cut "
                "into training and test parts. Give it the features, and its kernel or metric as "
                "a function"
            )
        amounts = library.is_regressor(model)
        training = Training(points, labels, self._fit, amounts, Refusals(self.quiet))
        try:
            return replace(self._fit(points, labels, model), training=training)
        except Exception as error:
            return training.stand_in(error, Fitted.predict, points.take(slice(1)))

    def _model(self) -> Classifier:
        # A factory may hand out one shared model, whose seeds must stay as they are.
        made = deepcopy(self.factory()) if callable(self.factory) else self.factory
        return library.unfitted_copy(made)

    def _fit(
        self, points: Column[object], labels: Column[Y], model: Classifier | None = None
    ) -> Fitted[Y]:
        """By the first form of the data that the model takes, or else with its first error."""
        model, errors = self._model() if model is None else model, list[Exception]()
        params = points.params if type(points) is TableRows else {}
        for classes in _forms_of_labels(model, labels):
            for like in _forms_of_points(points):
                fitted = Fitted(self._model() if errors else model, like, classes)
                try:
                    fitted.estimator.fit(fitted.features(points), classes.encode(labels), **params)
                    return replace(fitted, classes=classes.as_known_to(fitted.estimator))
                except Exception as error:
                    errors.append(error)
        raise errors[0]


def reporting(learn: Learner[X, Y]) -> Learner[X, Y]:
    """The same learner, for trials that report its refusals, so that it need not warn of them."""
    return replace(learn, quiet=True) if isinstance(learn, Estimator) else learn


def _forms_of_labels(model: Classifier, labels: Column[Y]) -> Iterator[Classes[Y]]:
    """The labels themselves; then their numbers from 0, which is all that XGBoost takes."""
    yield (own := Classes.of(labels, amounts=library.is_regressor(model)))
    fractions = own.names.dtype.kind == "f" and (own.names % 1).any()  # no classifier takes those
    if not (own.amounts or own.are_numbered) and (fractions or library.may_be_renumbered(model)):
        yield own._replace(names=np.arange(len(own.names)))


def _forms_of_points(points: Column[object]) -> list[Features | None]:
    """An empty table of each kind to try, or None for a matrix. No row of a table has a say.

    One column is ambiguous: a vectorizer takes a list of texts, but an encoder takes a matrix.
    """
    if type(points) is not TableRows:
        return [Features([]), None] if all(isinstance(x, str) for x in points) else [None]
    features = points.table.features
    own = features.take(points.rows[:0])
    if features.are_numbers:
        return [None, own]
    return [own] if features.width else [own, None]
