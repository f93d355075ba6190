"""The article's intervals, and the learner that takes the tightest.

>>> hypothesis = learn_interval([(0.1, False), (0.3, True), (0.6, True)])
>>> hypothesis, hypothesis(0.5), hypothesis(0.7)
(Interval(lower=0.3, upper=0.6), True, False)
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

from pacfn._checks import plain
from pacfn._toolz import compose, document
from pacfn.columns import pack
from pacfn.columns.labels import filter_snd
from pacfn.columns.lists import map_fst, maximum, minimum
from pacfn.concepts.constants import never
from pacfn.concepts.shapes import ConceptClass, Parameters
from pacfn.pac import Concept, PACTuple
from pacfn.rand.monad import Do, do
from pacfn.rand.primitives import random_float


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


get_positive_points = compose(map_fst, filter_snd)


# fmt: off
def points_to_interval(positive_points: Sequence[float]) -> Concept[float, bool]:
    """The smallest interval around the points."""
    match pack(positive_points):
        case []: return never
        case points: return is_in_interval(minimum(points), maximum(points))


learn_interval = compose(points_to_interval, get_positive_points)

interval_pac: PACTuple[float, bool] = PACTuple(random_float, random_interval, learn_interval, 0.01)
# fmt: on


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

document(
    __name__,
    get_positive_points="The points whose label is true.",
    learn_interval="The smallest interval around the positive examples.",
)
