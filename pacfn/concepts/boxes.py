"""The article's boxes in the plane: an interval on each axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias, final

from pacfn._labels import all_hold
from pacfn.columns import Column, Flat, unzip
from pacfn.concepts.constants import never
from pacfn.concepts.intervals import get_positive_points, points_to_interval, random_interval
from pacfn.pac import Concept, Distribution, PACTuple
from pacfn.rand.monad import Do, do
from pacfn.rand.primitives import random_float
from pacfn.rand.sequences import tuple_of

Point: TypeAlias = tuple[float, float]


@final
@dataclass(frozen=True)
class Box:
    """What `box_interval` gives."""

    x_interval: Concept[float, bool]
    y_interval: Concept[float, bool]

    def __call__(self, point: Point) -> bool:
        x, y = point
        return self.x_interval(x) and self.y_interval(y)

    def on_columns(self, points: Column[Point]) -> Column[bool]:
        return Flat(all_hold((self.x_interval, self.y_interval), unzip(points)))


def box_interval(
    x_interval: Concept[float, bool], y_interval: Concept[float, bool]
) -> Concept[Point, bool]:
    """True where both coordinates are in their intervals."""
    return Box(x_interval, y_interval)


@do
def random_box() -> Do[Concept[Point, bool]]:
    x_interval = yield from random_interval
    y_interval = yield from random_interval
    return box_interval(x_interval, y_interval)


# The same draws as the article's do-block; a tuple keeps its array form.
random_point: Distribution[Point] = tuple_of(random_float, random_float)


def points_to_box(positive_points: Sequence[Point]) -> Concept[Point, bool]:
    """The smallest box around the points."""
    if not len(positive_points):
        return never
    xs, ys = unzip(positive_points)
    return box_interval(points_to_interval(xs), points_to_interval(ys))


def learn_box(data_list: Sequence[tuple[Point, bool]]) -> Concept[Point, bool]:
    """The smallest box around the positive examples."""
    return points_to_box(get_positive_points(data_list))


box_pac: PACTuple[Point, bool] = PACTuple(random_point, random_box, learn_box, 0.01)
