"""scikit-learn classifiers as learners. Nothing here imports scikit-learn."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, final

import numpy as np

from pacfn._labels import truths
from pacfn.columns import Array, Column, Flat, Rows, pack, unzip
from pacfn.concepts.constants import always, never
from pacfn.pac import Concept


class Classifier(Protocol):
    """Anything with scikit-learn's `fit(X, y)` and `predict(X)`."""

    def fit(self, features: Array, labels: Array, /) -> object: ...
    def predict(self, features: Array, /) -> object: ...


def _features(points: Column[object]) -> Array:
    """A row for each point and a column for each coordinate."""
    if isinstance(points, Rows):
        return np.hstack([_features(field) for field in points.fields])
    return np.asarray(points).reshape(len(points), -1)


@final
@dataclass(frozen=True)
class Fitted:
    estimator: Classifier

    def __call__(self, point: object) -> bool:
        return self.on_columns(pack([point]))[0]

    def on_columns(self, points: Column[object]) -> Column[bool]:
        predictions = np.array(self.estimator.predict(_features(points)))
        return Flat(truths(Flat(predictions.reshape(len(points)))))


def from_estimator(
    factory: Callable[[], Classifier],
) -> Callable[[Sequence[tuple[object, bool]]], Concept[object, bool]]:
    """The learner that fits a new `factory()`. A sample without both labels gives a constant.

    Each `random_state` parameter left at None is set to 0, in nested estimators too, so the
    same examples always give the same concept.
    """
    if not callable(factory):
        raise TypeError(f"from_estimator needs a class or a function, such as lambda: {factory!r}")
    return partial(_fit, factory)


def _fit(
    factory: Callable[[], Classifier], data_list: Sequence[tuple[object, bool]]
) -> Concept[object, bool]:
    points, labels = unzip(data_list)
    positive = truths(labels)
    if positive.all() or not positive.any():
        return always if positive.any() else never
    estimator: Any = deepcopy(factory())  # the factory may share an estimator or a RandomState
    for name, value in getattr(estimator, "get_params", dict)().items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            estimator.set_params(**{name: 0})
    estimator.fit(_features(points), positive.copy())
    return Fitted(estimator)
