"""Boxes in any number of dimensions. In two, they give the same results as the article's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias, final

from pacfn._base.checks import dimension
from pacfn.columns import Column
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import label
from pacfn.columns.lists import transpose
from pacfn.concepts._article_forms import all_hold
from pacfn.concepts.constants import never
from pacfn.concepts.intervals import get_positive_points, points_to_interval, random_interval
from pacfn.concepts.shapes import factors
from pacfn.pac import Concept, Dataset, Distribution, PACTuple
from pacfn.rand.distributions.primitives import random_float
from pacfn.rand.sequences import vector_of

Vector: TypeAlias = tuple[float, ...]


@final
@dataclass(frozen=True)
class Hyperbox:
    """True where every coordinate satisfies the concept for its axis."""

    sides: tuple[Concept[float, bool], ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "sides", tuple(self.sides))

    def __call__(self, point: Vector) -> bool:
        self._check(len(point))
        return all(label(side(x)) for side, x in zip(self.sides, point, strict=True))

    def _check(self, dim: int) -> None:
        if dim != len(self.sides):
            raise ValueError(f"a box in {len(self.sides)} dimensions got a point in {dim}")


@on_columns.of(Hyperbox.__call__)
def _on_columns(c: Hyperbox, points: Column[Vector]) -> Column[bool] | None:
    axes = transpose(points)
    c._check(len(axes))
    return all_hold(c.sides, axes)


@factors.of(Hyperbox.__call__)
def _sides(c: Hyperbox) -> Sequence[Concept[float, bool]]:
    return c.sides


def random_hyperbox(dim: int) -> Distribution[Concept[Vector, bool]]:
    return vector_of(dim, random_interval).map(Hyperbox)


def learn_hyperbox(data_list: Dataset[Vector, bool]) -> Concept[Vector, bool]:
    """The smallest box around the positive examples."""
    axes = transpose(get_positive_points(data_list))
    return Hyperbox(tuple(map(points_to_interval, axes))) if axes and len(axes[0]) else never


def hyperbox_pac(d: int) -> PACTuple[Vector, bool]:
    """Uniform points in the unit cube of `d` dimensions, and a random interval on each axis."""
    d = dimension(d)
    return PACTuple(vector_of(d, random_float), random_hyperbox(d), learn_hyperbox, 0.01)
