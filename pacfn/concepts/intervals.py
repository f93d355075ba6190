"""The article's intervals, and the learner that takes the tightest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar, final

from pacfn._labels import truths
from pacfn.columns import Column, Flat, maximum, minimum, select, unzip
from pacfn.concepts.constants import never
from pacfn.pac import Concept, PACTuple
from pacfn.rand.monad import Do, do
from pacfn.rand.primitives import random_float

X = TypeVar("X")


@final
@dataclass(frozen=True)
class Interval:
    """What `is_in_interval` gives."""

    lower: float
    upper: float

    def __call__(self, val: float) -> bool:
        return self.lower <= val <= self.upper

    def on_columns(self, vals: Column[float]) -> Column[bool]:
        return Flat((vals.array >= self.lower) & (vals.array <= self.upper))


def is_in_interval(lower: float, upper: float) -> Concept[float, bool]:
    """True from `lower` to `upper`, both included."""
    return Interval(lower, upper)


@do
def random_bounds() -> Do[tuple[float, float]]:
    val_one = yield from random_float
    val_two = yield from random_float
    return (val_one, val_two) if val_one < val_two else (val_two, val_one)


@do
def random_interval() -> Do[Concept[float, bool]]:
    lower, upper = yield from random_bounds
    return is_in_interval(lower, upper)


def get_positive_points(data_list: Sequence[tuple[X, bool]]) -> Sequence[X]:
    """The points whose label is true."""
    points, labels = unzip(data_list)
    return select(truths(labels), points)


def points_to_interval(positive_points: Sequence[float]) -> Concept[float, bool]:
    """The smallest interval around the points."""
    if not len(positive_points):
        return never
    return is_in_interval(minimum(positive_points), maximum(positive_points))


def learn_interval(data_list: Sequence[tuple[float, bool]]) -> Concept[float, bool]:
    """The smallest interval around the positive examples.

    >>> learn_interval([(0.1, False), (0.3, True), (0.6, True)])
    Interval(lower=0.3, upper=0.6)
    """
    return points_to_interval(get_positive_points(data_list))


interval_pac: PACTuple[float, bool] = PACTuple(random_float, random_interval, learn_interval, 0.01)
