"""Unions of at most k intervals, learned by fewest mistakes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import final

import numpy as np

from pacfn import _checks
from pacfn._toolz import partition
from pacfn.columns import Column, Flat
from pacfn.concepts._line import running_gain
from pacfn.pac import Concept, Distribution, PACTuple, sample_from
from pacfn.rand.primitives import random_float

_MAX_TABLE = 4_000_000_000  # examples times intervals in one fit, at two bits each


@final
@dataclass(frozen=True)
class IntervalUnion:
    """True in any of the closed intervals `(lower, upper)`."""

    intervals: tuple[tuple[float, float], ...]

    def __call__(self, x: float) -> bool:
        return any(lower <= x <= upper for lower, upper in self.intervals)

    def on_columns(self, xs: Column[float]) -> Column[bool]:
        inside = np.zeros(len(xs), bool)
        for lower, upper in self.intervals:
            inside |= (xs.array >= lower) & (xs.array <= upper)
        return Flat(inside)


def _between(ends: Iterable[float]) -> Concept[float, bool]:
    return IntervalUnion(tuple(partition(2, sorted(ends))))


def random_k_intervals(k: int) -> Distribution[Concept[float, bool]]:
    return sample_from(2 * _checks.dimension(k), random_float).map(_between)


def learn_k_intervals(k: int) -> Callable[[Sequence[tuple[float, bool]]], Concept[float, bool]]:
    """The learner of at most `k` intervals with the fewest mistakes, in O(mk) after sorting.

    It uses as few intervals as that allows, and each ends at an example.

    >>> learn_k_intervals(2)([(1.0, True), (2.0, False), (3.0, True), (4.0, True)])
    IntervalUnion(intervals=((1.0, 1.0), (3.0, 4.0)))
    """
    return _Learner(_checks.whole("k", k, 1, _checks.MAX_DIM))


@dataclass(frozen=True)
class _Learner(_checks.Limited):
    k: int

    def check_size(self, m: int) -> None:
        _checks.whole("examples times k", m * self.k, 0, _MAX_TABLE)

    def __call__(self, data_list: Sequence[tuple[float, bool]]) -> Concept[float, bool]:
        self.check_size(len(data_list))
        return _fewest_mistakes(self.k, data_list)


def _fewest_mistakes(k: int, data_list: Sequence[tuple[float, bool]]) -> Concept[float, bool]:
    points, gain = running_gain(data_list)
    # best[i]: the most that the intervals so far can gain on the first i points.
    best, choices = np.zeros_like(gain), []
    for _ in range(k):
        opened = np.maximum.accumulate(best - gain)
        better = np.maximum.accumulate(opened + gain)
        if better[-1] == best[-1]:  # each interval adds no more than the one before
            break
        # Where an interval would open and close: two bits a point, for the walk back.
        rises = np.diff(better, prepend=-1) > 0
        choices.append(np.packbits([opened == best - gain, rises], axis=1))
        best = better
    ends, stop = [], len(points)
    for bits in reversed(choices):
        opens, closes = np.unpackbits(bits, axis=1)
        stop = int(closes[: stop + 1].nonzero()[0][-1])
        start = int(opens[:stop].nonzero()[0][-1])
        ends += [points[start], points[stop - 1]]
        stop = start
    return _between(ends)


def k_intervals_pac(k: int) -> PACTuple[float, bool]:
    """Uniform points, and `k` intervals whose ends are uniform too."""
    return PACTuple(random_float, random_k_intervals(k), learn_k_intervals(k), 0.01)
