"""Half-lines, which are true to the right of a threshold, and three ways to learn one."""

import math
from dataclasses import dataclass
from typing import final

from pacfn._base.checks import plain
from pacfn.columns import Column, Flat
from pacfn.columns.forms import on_columns
from pacfn.columns.lists import maximum, minimum
from pacfn.columns.parameters import Parameters
from pacfn.columns.storage import compared
from pacfn.concepts._line import by_label, midway
from pacfn.concepts.constants import never
from pacfn.concepts.intervals import get_positive_points
from pacfn.concepts.shapes import ConceptClass, between, spans
from pacfn.pac import Concept, Dataset, Distribution, PACTuple
from pacfn.rand.distributions.primitives import random_float
from pacfn.rand.laws import END, Span


@final
@dataclass(frozen=True)
class HalfLine(Parameters):
    """True to the right of the threshold, and at it if `closed`."""

    threshold: float
    closed: bool = True

    def __call__(self, x: float) -> bool:
        return plain(x) >= self.threshold if self.closed else plain(x) > self.threshold


@on_columns.of(HalfLine.__call__)
def _on_columns(c: HalfLine, column: Column[float]) -> Column[bool]:
    xs = compared(column, c.threshold)
    return Flat(xs >= c.threshold if c.closed else xs > c.threshold)


@spans.of(HalfLine.__call__)
def _spans(c: HalfLine) -> list[Span]:
    return between((c.threshold, not c.closed), END)


HALF_LINES = ConceptClass(vc_dimension=lambda _: 1)

random_half_line: Distribution[Concept[float, bool]] = random_float.map(HalfLine)


def learn_half_line_tightest(data_list: Dataset[float, bool]) -> Concept[float, bool]:
    """The half-line that starts at the least positive example; false everywhere if none is."""
    positives = get_positive_points(data_list)
    return HalfLine(minimum(positives)) if positives else never


def learn_half_line_loosest(data_list: Dataset[float, bool]) -> Concept[float, bool]:
    """The half-line that starts past the greatest negative example; true everywhere if none is."""
    _, negatives = by_label(data_list)
    return HalfLine(maximum(negatives), closed=False) if negatives else HalfLine(-math.inf)


def learn_half_line(data_list: Dataset[float, bool]) -> Concept[float, bool]:
    """Cut midway between the labels. With one label only, give every point that label.

    >>> learn_half_line([(0.25, False), (0.75, True)])
    HalfLine(threshold=0.5, closed=True)
    """
    positives, negatives = by_label(data_list)
    if not (positives and negatives):
        return HalfLine(-math.inf) if positives else never
    last_negative = maximum(negatives)
    cut = midway(last_negative, minimum(positives))
    return HalfLine(cut, closed=cut != last_negative)


half_line_pac: PACTuple[float, bool] = PACTuple(
    random_float, random_half_line, learn_half_line, 0.01
)
