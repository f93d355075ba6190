"""Learners of intervals that fit their examples, but do not take the smallest interval."""

import math
from dataclasses import dataclass
from typing import final

from pacfn._base.checks import plain
from pacfn._base.toolz import sliding_window
from pacfn.columns import Column, Flat, pack
from pacfn.columns.forms import on_columns
from pacfn.columns.lists import maximum, minimum, select
from pacfn.columns.parameters import Parameters
from pacfn.columns.storage import compared
from pacfn.concepts._line import by_label
from pacfn.concepts.constants import never
from pacfn.concepts.shapes import between, spans
from pacfn.pac import Concept, Dataset
from pacfn.rand.laws import Span


@final
@dataclass(frozen=True)
class OpenInterval(Parameters):
    """True strictly between the ends."""

    lower: float
    upper: float

    def __call__(self, x: float) -> bool:
        return self.lower < plain(x) < self.upper


@on_columns.of(OpenInterval.__call__)
def _on_columns(c: OpenInterval, column: Column[float]) -> Column[bool]:
    xs = compared(column, c.lower, c.upper)
    return Flat((xs > c.lower) & (xs < c.upper))


@spans.of(OpenInterval.__call__)
def _spans(c: OpenInterval) -> list[Span]:
    return between((c.lower, True), (c.upper, False))


def learn_interval_loosest(data_list: Dataset[float, bool]) -> Concept[float, bool]:
    """Stretch from the positive examples to the nearest negatives; nothing if none is positive.

    >>> learn_interval_loosest([(0.1, False), (0.3, True)])
    OpenInterval(lower=0.1, upper=inf)
    """
    positives, negatives = by_label(data_list)
    if not positives:
        return never
    below = select(negatives.array < minimum(positives), negatives)
    above = select(negatives.array > maximum(positives), negatives)
    return OpenInterval(
        maximum(below) if below else -math.inf, minimum(above) if above else math.inf
    )


def learn_interval_widest_gap(data_list: Dataset[float, bool]) -> Concept[float, bool]:
    """Like `learn_interval_loosest`, but with no positive example it takes the widest gap.

    It is consistent, yet breaks the bound that "PAC Examples" gives: see docs/article.md.
    """
    positives, negatives = by_label(examples := pack(data_list))
    if positives:
        return learn_interval_loosest(examples)
    gaps = sliding_window(2, sorted([0.0, 1.0, *negatives]))
    return OpenInterval(*max(gaps, key=lambda gap: gap[1] - gap[0]))
