"""Unions of at most k intervals, learned by fewest mistakes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import final

import numpy as np

from pacfn._base import checks
from pacfn._base.toolz import partition
from pacfn.columns import Column, Flat, pack
from pacfn.columns.forms import on_columns
from pacfn.columns.parameters import number
from pacfn.columns.storage import compared
from pacfn.concepts._line import running_gain
from pacfn.concepts.intervals import Interval
from pacfn.concepts.shapes import ConceptClass, spans
from pacfn.learners import TrialAware
from pacfn.pac import Concept, Dataset, Distribution, Learner, PACTuple, sample_from
from pacfn.rand.distributions.primitives import random_float
from pacfn.rand.laws import Span

_MAX_TABLE = 4_000_000_000  # examples times intervals in one fit, at two bits each


@final
@dataclass(frozen=True)
class IntervalUnion:
    """True in any of some closed intervals, each an `Interval` or a pair `(lower, upper)`."""

    intervals: tuple[tuple[float, float], ...]

    def __init__(self, intervals: Iterable[tuple[float, float] | Interval]) -> None:
        object.__setattr__(self, "intervals", tuple(map(_ends, intervals)))

    def __call__(self, x: float) -> bool:
        return any(lower <= checks.plain(x) <= upper for lower, upper in self.intervals)


def _ends(interval: tuple[float, float] | Interval) -> tuple[float, float]:
    ends = (interval.lower, interval.upper) if isinstance(interval, Interval) else interval
    if not isinstance(ends, Iterable) or len(pair := tuple(ends)) != 2:
        raise TypeError(
            f"expected an Interval or a pair (lower, upper), got {checks.brief(interval)}"
        )
    return number(pair[0]), number(pair[1])


@on_columns.of(IntervalUnion.__call__)
def _on_columns(c: IntervalUnion, column: Column[float]) -> Column[bool]:
    inside = np.zeros(len(column), bool)
    for lower, upper in c.intervals:
        xs = compared(column, lower, upper)
        inside |= (xs >= lower) & (xs <= upper)
    return Flat(inside)


@spans.of(IntervalUnion.__call__)
def _spans(c: IntervalUnion) -> list[Span]:
    merged: list[Span] = []
    for lower, upper in sorted(ends for ends in c.intervals if ends[0] <= ends[1]):
        start, end = (lower, False), (upper, True)
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


UNIONS = ConceptClass(vc_dimension=lambda k: 2 * k)


def _between(ends: Iterable[float]) -> Concept[float, bool]:
    return IntervalUnion(tuple(partition(2, sorted(ends))))


def random_k_intervals(k: int) -> Distribution[Concept[float, bool]]:
    return sample_from(2 * checks.dimension(k), random_float).map(_between)


def learn_k_intervals(k: int) -> Learner[float, bool]:
    """The learner of at most `k` intervals with the fewest mistakes, in O(mk) after sorting.

    It uses as few intervals as that allows, and each ends at an example.

    >>> learn_k_intervals(2)([(1.0, True), (2.0, False), (3.0, True), (4.0, True)])
    IntervalUnion(intervals=((1.0, 1.0), (3.0, 4.0)))
    """
    return _Learner(checks.whole("k", k, 1, checks.MAX_DIM))


@dataclass(frozen=True)
class _Learner(TrialAware[float, bool]):
    k: int

    def check_size(self, m: int) -> None:
        checks.whole("examples times k", m * self.k, 0, _MAX_TABLE)

    def __call__(self, data_list: Dataset[float, bool]) -> Concept[float, bool]:
        examples = pack(data_list)
        self.check_size(len(examples))
        return _fewest_mistakes(self.k, examples)


def _fewest_mistakes(k: int, data_list: Dataset[float, bool]) -> Concept[float, bool]:
    points, gain = running_gain(data_list)
    # best[i]: the most that the intervals so far can gain on the first i points.
    best, choices = np.zeros_like(gain), []
    for _ in range(k):
        opened = np.maximum.accumulate(best - gain)
        better = np.maximum.accumulate(opened + gain)
        if better[-1] == best[-1]:  # each interval adds no more than the one before
            break
        # Where an interval would open and close: two bits a point, for the walk back.
        choices.append((np.packbits(opened == best - gain), np.packbits(better[1:] > better[:-1])))
        best = better
    ends, stop = [], len(points)
    for opens, closes in reversed(choices):
        stop = np.unpackbits(closes).tobytes().rindex(1, 0, stop) + 1
        start = np.unpackbits(opens).tobytes().rindex(1, 0, stop)
        ends += [points[start], points[stop - 1]]
        stop = start
    return _between(ends)


def k_intervals_pac(k: int) -> PACTuple[float, bool]:
    """Uniform points, and `k` intervals whose ends are uniform too."""
    return PACTuple(random_float, random_k_intervals(k), learn_k_intervals(k), 0.01)
