"""Decision stumps: a threshold with either sign, learned by fewest mistakes."""

import math
from dataclasses import dataclass
from typing import final

import numpy as np

from pacfn._base.checks import plain
from pacfn.columns import Column, Flat
from pacfn.columns.forms import on_columns
from pacfn.columns.parameters import Parameters
from pacfn.columns.storage import compared
from pacfn.concepts._line import midway, running_gain
from pacfn.concepts.shapes import ConceptClass, between, spans
from pacfn.pac import Concept, Dataset, PACTuple
from pacfn.rand.control import lift_a2
from pacfn.rand.distributions.families import uniform
from pacfn.rand.distributions.primitives import random_bool
from pacfn.rand.laws import END, START, Span
from pacfn.rand.monad import Rand


@final
@dataclass(frozen=True)
class Stump(Parameters):
    """`above` is the label past the threshold; the other label holds up to it and at it."""

    threshold: float
    above: bool = True

    def __call__(self, x: float) -> bool:
        return (plain(x) > self.threshold) == self.above


@on_columns.of(Stump.__call__)
def _on_columns(c: Stump, xs: Column[float]) -> Column[bool]:
    return Flat((compared(xs, c.threshold) > c.threshold) == c.above)


@spans.of(Stump.__call__)
def _spans(c: Stump) -> list[Span]:
    cut = (c.threshold, True)
    return between(cut, END) if c.above else between(START, cut)


STUMPS = ConceptClass(vc_dimension=lambda _: 2)


def learn_stump(data_list: Dataset[float, bool]) -> Concept[float, bool]:
    """The stump with the fewest mistakes, cut midway between neighbours, in O(m log m).

    Ties go to true-above, then to the leftmost cut.

    >>> learn_stump([(1.0, True), (2.0, True), (4.0, False)])
    Stump(threshold=3.0, above=False)
    """
    points, gain = running_gain(data_list)
    if not points:
        return Stump(-math.inf, above=False)
    before = gain[:-1]  # a cut after the last point is the other sign's cut before the first
    downward, cut = divmod(int(np.concatenate([gain[-1] - before, before]).argmax()), len(points))
    return Stump(midway(points[cut - 1], points[cut]) if cut else -math.inf, above=not downward)


random_stump: Rand[Concept[float, bool]] = lift_a2(Stump, uniform(-1, 1), random_bool)
"""Draws a stump of either sign, with its threshold between -1 and 1."""

stump_pac: PACTuple[float, bool] = PACTuple(
    uniform(-1, 1), Rand.from_value(Stump(0.0)), learn_stump, 0.01
)
