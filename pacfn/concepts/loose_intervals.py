"""Consistent intervals other than the tightest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

from pacfn._toolz import sliding_window
from pacfn.columns import Column, Flat, maximum, minimum, select
from pacfn.concepts._line import get_negative_points
from pacfn.concepts.constants import never
from pacfn.concepts.intervals import get_positive_points
from pacfn.pac import Concept


@final
@dataclass(frozen=True)
class OpenInterval:
    """True strictly between the ends."""

    lower: float
    upper: float

    def __call__(self, x: float) -> bool:
        return self.lower < x < self.upper

    def on_columns(self, xs: Column[float]) -> Column[bool]:
        return Flat((xs.array > self.lower) & (xs.array < self.upper))


def learn_interval_loosest(data_list: Sequence[tuple[float, bool]]) -> Concept[float, bool]:
    """Stretch from the positive examples to the nearest negatives; nothing if none is positive.

    >>> learn_interval_loosest([(0.1, False), (0.3, True)])
    OpenInterval(lower=0.1, upper=inf)
    """
    positives, negatives = get_positive_points(data_list), get_negative_points(data_list)
    if not positives:
        return never
    below = select(negatives.array < minimum(positives), negatives)
    above = select(negatives.array > maximum(positives), negatives)
    return OpenInterval(
        maximum(below) if below else -math.inf, minimum(above) if above else math.inf
    )


def learn_interval_widest_gap(data_list: Sequence[tuple[float, bool]]) -> Concept[float, bool]:
    """As the loosest, but with nothing positive it claims the unit interval's widest gap.

    It is consistent, yet breaks the bound that "PAC Examples" gives: see docs/errata.md.
    """
    if get_positive_points(data_list):
        return learn_interval_loosest(data_list)
    gaps = sliding_window(2, sorted([0.0, 1.0, *get_negative_points(data_list)]))
    return OpenInterval(*max(gaps, key=lambda gap: gap[1] - gap[0]))
