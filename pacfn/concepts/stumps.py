"""Decision stumps: a threshold with either sign, learned by fewest mistakes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

import numpy as np

from pacfn.columns import Column, Flat
from pacfn.concepts._line import midway, running_gain
from pacfn.pac import Concept, PACTuple
from pacfn.rand.distributions import uniform
from pacfn.rand.monad import Rand


@final
@dataclass(frozen=True)
class Stump:
    """`above` is the label past the threshold; the other label holds up to it and at it."""

    threshold: float
    above: bool = True

    def __call__(self, x: float) -> bool:
        return (x > self.threshold) == self.above

    def on_columns(self, xs: Column[float]) -> Column[bool]:
        return Flat((xs.array > self.threshold) == self.above)


def learn_stump(data_list: Sequence[tuple[float, bool]]) -> Concept[float, bool]:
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


stump_pac: PACTuple[float, bool] = PACTuple(
    uniform(-1, 1), Rand.from_value(Stump(0.0)), learn_stump, 0.01
)
