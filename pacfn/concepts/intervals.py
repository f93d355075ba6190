"""The article's intervals, and the learner that takes the smallest interval that fits.

>>> hypothesis = learn_interval([(0.1, False), (0.3, True), (0.6, True)])
>>> hypothesis, hypothesis(0.5), hypothesis(0.7)
(Interval(lower=0.3, upper=0.6), True, False)
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

from pacfn.concepts.constants import never
from pacfn.concepts.shapes import ConceptClass
from pacfn.pac import Concept, Dataset, PACTuple
from pacfn.prelude import (
    Parameters,
    X,
    as_list,
    filter,
    fst,
    map,
    maximum,
    minimum,
    pipe,
    plain,
    snd,
)
from pacfn.rand.distributions.primitives import random_float
from pacfn.rand.monad import Do, do


def is_in_interval(lower: float, upper: float) -> Concept[float, bool]:
    """The concept that is true from `lower` to `upper`, both included. Call it on a point."""
    return Interval(lower, upper)


@do
def random_bounds() -> Do[tuple[float, float]]:
    """Draws two numbers from 0 to 1, the smaller first."""
    val_one = yield from random_float
    val_two = yield from random_float
    return (val_one, val_two) if val_one < val_two else (val_two, val_one)


@do
def random_interval() -> Do[Concept[float, bool]]:
    """Draws an interval whose ends are random numbers from 0 to 1."""
    lower, upper = yield from random_bounds
    return is_in_interval(lower, upper)


def get_positive_points(data_list: Dataset[X, bool]) -> Sequence[X]:
    """The points whose label is true."""
    return map(fst, filter(snd, data_list))


# fmt: off
def points_to_interval(positive_points: Sequence[float]) -> Concept[float, bool]:
    """The smallest interval around the points."""
    match as_list(positive_points):
        case []: return never
        case points: return is_in_interval(minimum(points), maximum(points))
# fmt: on


def learn_interval(data_list: Dataset[float, bool]) -> Concept[float, bool]:
    """The smallest interval around the positive examples."""
    return pipe(data_list, get_positive_points, points_to_interval)


interval_pac: PACTuple[float, bool] = PACTuple(random_float, random_interval, learn_interval, 0.01)


# The article ends here. A concept is a value, so that it prints, compares and pickles.


@final
@dataclass(frozen=True)
class Interval(Parameters):
    """What `is_in_interval` gives."""

    lower: float
    upper: float

    def __call__(self, val: float) -> bool:
        return self.lower <= plain(val) <= self.upper


INTERVALS = ConceptClass(vc_dimension=lambda _: 2)
