"""Positive half-lines, with the threshold at either end of the gap or in its middle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

from pacfn.columns import Column, Flat, maximum, minimum
from pacfn.concepts._line import get_negative_points, midway
from pacfn.concepts.constants import never
from pacfn.concepts.intervals import get_positive_points
from pacfn.pac import Concept, Distribution, PACTuple
from pacfn.rand.primitives import random_float


@final
@dataclass(frozen=True)
class HalfLine:
    """True to the right of the threshold, and at it if `closed`."""

    threshold: float
    closed: bool = True

    def __call__(self, x: float) -> bool:
        return x >= self.threshold if self.closed else x > self.threshold

    def on_columns(self, xs: Column[float]) -> Column[bool]:
        return Flat(xs.array >= self.threshold if self.closed else xs.array > self.threshold)


random_half_line: Distribution[Concept[float, bool]] = random_float.map(HalfLine)


def learn_half_line_tightest(data_list: Sequence[tuple[float, bool]]) -> Concept[float, bool]:
    """From the least positive example on; nothing if there is none."""
    positives = get_positive_points(data_list)
    return HalfLine(minimum(positives)) if positives else never


def learn_half_line_loosest(data_list: Sequence[tuple[float, bool]]) -> Concept[float, bool]:
    """Everything past the greatest negative example; the whole line if there is none."""
    negatives = get_negative_points(data_list)
    return HalfLine(maximum(negatives), closed=False) if negatives else HalfLine(-math.inf)


def learn_half_line(data_list: Sequence[tuple[float, bool]]) -> Concept[float, bool]:
    """Cut midway between the labels. With one label only, give every point that label.

    >>> learn_half_line([(0.25, False), (0.75, True)])
    HalfLine(threshold=0.5, closed=True)
    """
    positives, negatives = get_positive_points(data_list), get_negative_points(data_list)
    if not (positives and negatives):
        return HalfLine(-math.inf) if positives else never
    last_negative = maximum(negatives)
    cut = midway(last_negative, minimum(positives))
    return HalfLine(cut, closed=cut != last_negative)


half_line_pac: PACTuple[float, bool] = PACTuple(
    random_float, random_half_line, learn_half_line, 0.01
)
