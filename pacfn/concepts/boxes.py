"""The article's boxes in the plane: an interval on each axis.

>>> hypothesis = learn_box([((0.1, 0.5), True), ((0.4, 0.2), True), ((0.9, 0.9), False)])
>>> hypothesis.x_interval, hypothesis((0.2, 0.3)), hypothesis((0.2, 0.6))
(Interval(lower=0.1, upper=0.4), True, False)
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias, final

from pacfn.concepts.constants import never
from pacfn.concepts.intervals import get_positive_points, points_to_interval, random_interval
from pacfn.concepts.shapes import ConceptClass
from pacfn.pac import Concept, Dataset, PACTuple
from pacfn.prelude import as_list, fst, map, pipe, snd
from pacfn.rand.distributions.primitives import random_float
from pacfn.rand.monad import Do, do

Point: TypeAlias = tuple[float, float]
Side: TypeAlias = Concept[float, bool]


def box_interval(x_interval: Side, y_interval: Side) -> Concept[Point, bool]:
    """The concept that is true where both coordinates are in their intervals."""
    return Box(x_interval, y_interval)


@do
def random_box() -> Do[Concept[Point, bool]]:
    """Draws a box whose two sides are random intervals."""
    x_interval = yield from random_interval
    y_interval = yield from random_interval
    return box_interval(x_interval, y_interval)


@do
def random_point() -> Do[Point]:
    """Draws a point in the unit square."""
    val_one = yield from random_float
    val_two = yield from random_float
    return val_one, val_two


# fmt: off
def points_to_box(positive_points: Sequence[Point]) -> Concept[Point, bool]:
    """The smallest box around the points."""
    match as_list(positive_points):
        case []: return never
        case points:
            x_interval = points_to_interval(map(fst, points))
            y_interval = points_to_interval(map(snd, points))
            return box_interval(x_interval, y_interval)
# fmt: on


def learn_box(data_list: Dataset[Point, bool]) -> Concept[Point, bool]:
    """The smallest box around the positive examples."""
    return pipe(data_list, get_positive_points, points_to_box)


box_pac: PACTuple[Point, bool] = PACTuple(random_point, random_box, learn_box, 0.01)


# The article ends here. A concept is a value, so that it prints, compares and pickles.


@final
@dataclass(frozen=True)
class Box:
    """What `box_interval` gives."""

    x_interval: Side
    y_interval: Side

    def __call__(self, point: Point) -> bool:
        x, y = point
        return self.x_interval(x) and self.y_interval(y)


BOXES = ConceptClass(vc_dimension=lambda dim: 2 * dim)
