"""`from_estimator`: the learner that fits a model to each sample."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, final

import numpy as np
from typing_extensions import TypeIs

from pacfn._base.checks import brief, is_function, takes
from pacfn._base.quiet import quietly
from pacfn._base.types import X, Y
from pacfn.columns import Array, Column, pack
from pacfn.columns.labels import labels_in
from pacfn.columns.lists import unzip
from pacfn.columns.tables import Features, TableRows
from pacfn.concepts.constants import Constant, untaught
from pacfn.estimators import library
from pacfn.estimators.encoding import Classes, Names, checked_names
from pacfn.estimators.fitted import Fitted, Model
from pacfn.estimators.refusals import Refusals, Training
from pacfn.estimators.scrutiny import SCRUTINY, call
from pacfn.pac import Concept, Dataset, Learner

HAS_PARAMS = ContextVar("has_params", default=False)
"""Whether the trial that is running is of a table with `params`, which a model must not lose."""


def from_estimator(
    factory: Callable[[], Model] | Model, *, labels: Names | None = None
) -> Callable[[Dataset[object, Y]], Concept[object, Y]]:
    """Make the learner that fits a fresh copy of a model to each sample.

    Each `random_state` in the model that is None gets a seed of its own, so the same examples
    always give the same concept. If the model raises an exception that goes away with more
    examples, the sample's commonest label is predicted, with a warning.

    Args:
        factory: Anything with `fit` and `predict`, or a function that makes one.
        labels: The model's own names for False and True, such as `(-1, 1)`; or `float` if it is a
            regressor and does not say so.

    Returns:
        A learner: a function from examples to a concept.

    Raises:
        TypeError: If it is given no model.

    Examples:
        >>> from sklearn.neighbors import KNeighborsClassifier
        >>> from_estimator(KNeighborsClassifier(1))([(0.0, "no"), (1.0, "yes")])(0.8)
        'yes'
    """
    if not (is_function(factory) or hasattr(factory, "fit")):
        raise TypeError(
            "from_estimator needs a model with fit and predict, or a function that makes one, got "
            f"{brief(factory)}"
        )
    kept = factory if _makes_models(factory) else deepcopy(factory)
    return Estimator(kept, labels=checked_names(labels))


def is_model(value: object) -> TypeIs[Model]:
    """Whether it is a model or a class of them. A model may be callable too."""
    return hasattr(value, "fit") and hasattr(value, "predict")


def _makes_models(factory: Callable[[], Model] | Model) -> TypeIs[Callable[[], Model]]:
    return isinstance(factory, type) or not hasattr(factory, "fit")


def as_learner(given: Learner[X, Y] | Model, name: str) -> Learner[X, Y]:
    """A learner as it is, or the learner that fits a model. `name` says which argument it is."""
    if is_model(given):
        return from_estimator(given)
    if not (is_function(given) and takes(given, 1)):
        raise TypeError(
            f"{name} must be a learner, which is a function of the examples, or a model with fit "
            f"and predict, got {brief(given)}"
        )
    return given


def from_arrays(
    train: Callable[[Array, Array], Callable[[Array], object]], *, labels: Names | None = None
) -> Callable[[Dataset[object, Y]], Concept[object, Y]]:
    """`from_estimator`, for a function `train(X, y)` of NumPy arrays that returns `predict(X)`."""
    if not is_function(train):
        raise TypeError(f"from_arrays needs a function train(X, y), got {brief(train)}")
    return from_estimator(_Trained(train), labels=labels)


@dataclass
class _Trained:
    train: Callable[..., Callable[[Array], object]]

    def fit(self, features: object, labels: Array, **params: object) -> None:
        numbers = labels.astype(int) if labels.dtype == bool else labels
        self._predict = self.train(np.asarray(features), numbers, **params)

    def predict(self, features: object) -> object:
        return self._predict(np.asarray(features))


def fresh_model(factory: Callable[[], Model] | Model) -> Any:  # noqa: ANN401
    # A factory may hand out one shared model, whose seeds must stay as they are.
    model = factory() if _makes_models(factory) else factory
    if hasattr(model, "get_params") or not isinstance(factory, type):
        model = library.unfitted_copy(model if model is factory else deepcopy(model))
    if library.needs_kernel(model):
        raise ValueError(
            "this model takes a precomputed kernel or distances, which pacfn does not cut into "
            "training and test parts. Give it the features, and its kernel or metric as a function"
        )
    return model


class Step(NamedTuple):
    """One call of `fit`, or of `partial_fit`."""

    examples: Dataset[object, object]
    weights: Sequence[float] | None = None
    classes: Sequence[object] | None = None
    """For `partial_fit`: the labels of all the batches."""
    frame: Features | None = None
    """An empty frame, if the model is to be given one like it."""


@final
@dataclass(frozen=True, eq=False)
class Estimator:
    factory: Callable[[], Model] | Model
    quiet: bool = field(default=False, repr=False)
    labels: Names | None = field(default=None, repr=False)
    classes: tuple[object, ...] | None = field(default=None, repr=False)
    """Every label that a sample may have, where that is known."""

    def __call__(self, data_list: Dataset[object, Y]) -> Concept[object, Y]:
        points, given = unzip(data_list)
        labels = labels_in(given)
        if not labels:
            return untaught  # type: ignore[return-value]  # it is wrong beside any kind of label
        if (scrutiny := SCRUTINY.get()) and scrutiny.strict:
            return self.after([Step(data_list)])
        if HAS_PARAMS.get() and type(points) is not TableRows:
            raise ValueError(
                "the table has params, but a model was given a new list of examples, whose rows "
                "cannot be matched with them. Pass on slices, sums, shuffles or choices of them"
            )
        model, alone = fresh_model(self.factory), (labels.array == labels.array[:1]).all()
        amounts = self.labels is float or library.is_regressor(model)
        training = Training(points, labels, self._fit, amounts, Refusals(self.quiet))
        try:
            with quietly() if alone else nullcontext():
                fitted = self._fit(points, labels, model)
        except Exception as error:
            instead = training.fallback(error, Fitted.predict, points.take(slice(1)))
            return Constant(labels[0]) if alone else instead
        knows_no_other = alone and len(getattr(fitted.estimator, "classes_", ())) == 1
        return Constant(labels[0]) if knows_no_other else replace(fitted, training=training)

    def after(self, steps: Sequence["Step"]) -> Fitted[Any]:
        """One fresh copy of the model, once it has taken each step. Nothing is forgiven."""
        model = (
            fresh_model(self.factory) if _makes_models(self.factory) else deepcopy(self._unfitted)
        )
        for step in steps:
            points, labels = unzip(step.examples)
            every = pack(self.classes) if self.classes else labels_in(step.classes or labels)
            classes = next(_forms_of_labels(model, every, self.labels))
            like = _forms_of_points(points)[0] if step.frame is None else step.frame
            fitted = Fitted(model, like, classes)
            more = {} if step.weights is None else {"sample_weight": np.array(step.weights, float)}
            method = "fit" if step.classes is None else "partial_fit"
            if step.classes and "classes" in inspect.signature(model.partial_fit).parameters:
                more["classes"] = np.unique(classes.encode(pack(step.classes)))
            call(model, method, X=fitted.features(points), y=classes.encode(labels), **more)
        return fitted

    @cached_property
    def _unfitted(self) -> Any:  # noqa: ANN401
        """To copy this is quicker than to make another."""
        return fresh_model(self.factory)

    def _fit(
        self, points: Column[object], labels: Column[Y], model: Model | None = None
    ) -> Fitted[Y]:
        """By the first form of the data that the model takes, or else with its first error."""
        model, errors = fresh_model(self.factory) if model is None else model, list[Exception]()
        params = library.routed(points, model)
        for classes in _forms_of_labels(model, labels, self.labels):
            for like in _forms_of_points(points):
                fitted = Fitted(fresh_model(self.factory) if errors else model, like, classes)
                try:
                    x, y = fitted.features(points), classes.encode(labels)
                    call(fitted.estimator, "fit", X=x, y=y, **params)
                    return replace(fitted, classes=classes.as_known_to(fitted.estimator))
                except Exception as error:
                    errors.append(error)
        raise errors[0]


def reporting(learn: Learner[X, Y]) -> Learner[X, Y]:
    """The same learner, for trials that report its refusals, so that it need not warn of them."""
    return replace(learn, quiet=True) if isinstance(learn, Estimator) else learn


def _forms_of_labels(model: Model, labels: Column[Y], own: Names | None) -> Iterator[Classes[Any]]:
    """The labels themselves; then their numbers from 0, which is all that XGBoost takes."""
    if isinstance(own, tuple):
        yield Classes(pack([False, True]), np.array(own))
        return
    yield (classes := Classes.of(labels, amounts=own is float or library.is_regressor(model)))
    names, numbers = classes.names, np.arange(len(classes.names))
    # No classifier takes fractions as they are, though a few of them may well be classes.
    few = names.dtype.kind == "f" and (names % 1).any() and len(names) <= 10
    as_they_are = classes.amounts or names.ndim > 1 or list(names) == list(numbers)
    if not as_they_are and (few or library.may_be_renumbered(model)):
        yield classes._replace(names=numbers)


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
