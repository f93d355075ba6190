"""The built-in concepts as sets, for exact error."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from pacfn.concepts.boxes import Box
from pacfn.concepts.conjunctions import UNUSED, Conjunction, eval_literal
from pacfn.concepts.constants import always
from pacfn.concepts.half_lines import HalfLine
from pacfn.concepts.hyperboxes import Hyperbox
from pacfn.concepts.intervals import Interval
from pacfn.concepts.k_intervals import IntervalUnion
from pacfn.concepts.loose_intervals import OpenInterval
from pacfn.concepts.stumps import Stump

# (x, False) is just before x and (x, True) just after, so cuts sort with open and closed ends.
Cut: TypeAlias = tuple[float, bool]
Span: TypeAlias = tuple[Cut, Cut]

_START: Cut = (-math.inf, True)
_END: Cut = (math.inf, False)


def spans(concept: object) -> list[Span] | None:
    """Where a concept on the line is true, as disjoint spans in order."""
    match concept:
        case Interval():
            start, end = (concept.lower, False), (concept.upper, True)
        case OpenInterval():
            start, end = (concept.lower, True), (concept.upper, False)
        case HalfLine():
            start, end = (concept.threshold, not concept.closed), _END
        case Stump():
            cut = (concept.threshold, True)
            start, end = (cut, _END) if concept.above else (_START, cut)
        case IntervalUnion():
            merged: list[Span] = []
            for lower, upper in sorted(ends for ends in concept.intervals if ends[0] <= ends[1]):
                start, end = (lower, False), (upper, True)
                if merged and start <= merged[-1][1]:
                    start, end = merged[-1][0], max(end, merged.pop()[1])
                merged.append((start, end))
            return merged
        case _:
            return None
    return [(start, end)] if start < end else []


def factors(concept: object) -> Sequence[Callable[[Any], bool]]:
    """A concept on tuples as one concept for each coordinate; empty if it is no such product."""
    match concept:
        case Box():
            return concept.x_interval, concept.y_interval
        case Hyperbox():
            return concept.sides
        case Conjunction():
            return [always if x is UNUSED else partial(eval_literal, x) for x in concept.literals]
    return ()


def overlap(concepts: Sequence[object]) -> list[Span] | None:
    """Where all these concepts on the line are true."""
    common = spans(concepts[0])
    for concept in concepts[1:]:
        ours, theirs, common = common, spans(concept), []
        if ours is None or theirs is None:
            return None
        while ours and theirs:
            (start, end), (other_start, other_end) = ours[-1], theirs[-1]
            later, _ = (ours if start > other_start else theirs).pop()
            if later < end and later < other_end:
                common.append((later, min(end, other_end)))
        common.reverse()
    return common


def disc_area(radius: float, left: float, right: float, bottom: float, top: float) -> float:
    """The area that a disc about the origin shares with a rectangle."""
    corner = partial(_corner_area, radius)
    return corner(right, top) - corner(left, top) - corner(right, bottom) + corner(left, bottom)


def _corner_area(r: float, x: float, y: float) -> float:
    """The disc's signed area within the rectangle from the origin to (x, y)."""
    width, height = min(abs(x), r), min(abs(y), r)
    area = width * height
    if math.hypot(width, height) > r:
        # Two triangles, out to where the rim leaves the rectangle, and the sector between them.
        rise, run = math.sqrt((r - width) * (r + width)), math.sqrt((r - height) * (r + height))
        angle = math.atan2(height, run) - math.atan2(rise, width)
        area = (width * rise + height * run + r * r * angle) / 2
    return math.copysign(area, x * y)
