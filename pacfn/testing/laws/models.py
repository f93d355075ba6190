"""A model as `check_learner` runs it: on every sample, and with nothing forgiven."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, final

import numpy as np

from pacfn import Concept, Dataset
from pacfn._base.checks import brief, is_function, takes
from pacfn.columns import Array, Column, pack
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import Quantities, as_array, truths
from pacfn.columns.lists import unzip
from pacfn.columns.records import matrix
from pacfn.estimators.fitted import Model
from pacfn.estimators.learner import fresh_model


def is_model(subject: object) -> bool:
    """Whether it has `fit`, or makes something when it is called with no arguments."""
    if hasattr(subject, "fit"):
        return True
    if not is_function(subject):
        raise TypeError(
            "check_learner needs a model with fit and predict, a function that makes one, a "
            f"learner or a problem, got {brief(subject)}"
        )
    if takes(subject, 0) or takes(subject, 1):
        return takes(subject, 0) and not takes(subject, 99)  # a wrapper of a learner takes anything
    raise TypeError(
        f"{brief(subject)} needs more than one argument, so it is no learner. If it is "
        "train(X, y), and returns predict(X), give pacfn.from_arrays(train)"
    )


@final
@dataclass(frozen=True)
class Unforgiven:
    factory: Callable[[], Model] | Model
    names: tuple[object, object] | None = None
    """The model's own for False and True, if the examples have those."""
    amounts: bool = False

    def __call__(self, examples: Dataset[object, object]) -> Concept[object, object]:
        points, labels = unzip(examples)
        y = np.array(self.names)[truths(labels).astype(int)] if self.names else as_array(labels)
        x, model = _features(points), fresh_model(self.factory)
        before = x.copy(), y.copy()
        model.fit(x, y)
        if isinstance(examples, list) and not all(map(np.array_equal, before, (x, y))):
            examples[:] = zip(map(tuple, x.tolist()), y.tolist(), strict=True)  # for "pure" to see
        return _Predictions(model, self)


@final
@dataclass(frozen=True)
class _Predictions:
    model: Any
    learner: Unforgiven

    def __call__(self, point: object) -> object:
        return _predict(self, pack([point]))[0]


@on_columns.of(_Predictions.__call__)
def _predict(c: _Predictions, points: Column[object]) -> Column[Any]:
    answers = np.asarray(c.model.predict(_features(points)))
    if answers.shape not in ((len(points),), (len(points), 1)):
        got = f"the shape {answers.shape}" if answers.ndim else brief(answers.item())
        raise TypeError(
            f"predict must give one label for each of the {len(points)} rows that it is asked "
            f"about, got {got}"
        )
    if c.learner.amounts:
        return Quantities(answers.ravel().astype(float))
    meant = dict(zip(c.learner.names or (), (False, True), strict=False))
    return pack([meant.get(each, each) for each in answers.ravel().tolist()])


def _features(points: Column[object]) -> Array:
    return np.array(list(points), object) if isinstance(points[0], str) else matrix(points)
