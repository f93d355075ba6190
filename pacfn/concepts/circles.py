"""Discs about the origin, and the learner that takes the tightest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

import numpy as np

from pacfn.columns import Column, Flat
from pacfn.columns.forms import on_columns
from pacfn.columns.lists import maximum, unzip
from pacfn.columns.parameters import Parameters
from pacfn.concepts.boxes import Point
from pacfn.concepts.constants import never
from pacfn.concepts.intervals import get_positive_points
from pacfn.concepts.shapes import ConceptClass
from pacfn.pac import Concept, Dataset, Distribution, PACTuple
from pacfn.rand.distributions.families import uniform
from pacfn.rand.sequences import tuple_of


def _norms(points: Sequence[Point]) -> Column[float]:
    xs, ys = unzip(points)
    return Flat(np.hypot(np.asarray(xs, float), np.asarray(ys, float)))


@final
@dataclass(frozen=True)
class Circle(Parameters):
    """True within `radius` of the origin, the rim included."""

    radius: float

    def __call__(self, point: Point) -> bool:
        return _norms([point])[0] <= self.radius  # `math.hypot` rounds differently


@on_columns.of(Circle.__call__)
def _on_columns(c: Circle, points: Column[Point]) -> Column[bool]:
    return Flat(_norms(points).array <= c.radius)


CIRCLES = ConceptClass(vc_dimension=lambda _: 1)


random_circle: Distribution[Concept[Point, bool]] = uniform(0.5, 1).map(Circle)


def learn_circle(data_list: Dataset[Point, bool]) -> Concept[Point, bool]:
    """The smallest circle about the origin that holds the positive examples.

    >>> learn_circle([((3.0, 4.0), True), ((6.0, 0.0), False)])
    Circle(radius=5.0)
    """
    positives = get_positive_points(data_list)
    return Circle(maximum(_norms(positives))) if positives else never


circle_pac: PACTuple[Point, bool] = PACTuple(
    tuple_of(uniform(-1, 1), uniform(-1, 1)), random_circle, learn_circle, 0.01
)
