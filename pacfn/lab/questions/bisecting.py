"""The least m where δ only falls as m grows, found by bisection. See docs/laboratory.md."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic

import numpy as np

from pacfn._toolz import partition_all
from pacfn._types import X, Y
from pacfn.columns import Array
from pacfn.lab.questions.estimate import clopper_pearson
from pacfn.lab.questions.goal import Found, Goal
from pacfn.lab.running.run import Run
from pacfn.lab.settings.sampling_error import SLIP, Allowance, allowance, ample_test_size
from pacfn.lab.settings.setting import Setting

_FURTHEST = 8  # times the measured size, that allowing for the test set may take the search


def bisect_sizes(run: Run[X, Y], goal: Goal) -> Found:
    setting, sizes, delta = run.setting, goal.sizes, goal.delta
    # Few trials confirm δ with little to spare, and only that much can go to the test set.
    spare = 1 - clopper_pearson(0, goal.trials, goal.each)[1] / delta
    allowed = allowance(setting, delta, max(1e-300, min(SLIP, 0.99 * spare)))
    allowed = allowed or Allowance(maybe=setting.epsilon, surely=setting.epsilon)  # as measured
    grades = _Grades(run, goal, sorted({allowed.maybe, setting.epsilon, allowed.surely}))
    meets = partial(grades.at_most, setting.epsilon)

    # Each count is stricter than the last, so each search starts where the last ended.
    plausible = partial(meets, goal.plausible(delta))
    low = _first(plausible, sizes, 0)
    fits = _first(partial(meets, goal.fitting), sizes, low)
    high = _first(partial(meets, goal.certain(delta)), sizes, fits)
    if high == len(sizes):
        raise ValueError(
            f"no m up to max_m = {sizes[-1]} was shown to meet epsilon = {setting.epsilon:g}, "
            f"delta = {delta:g}: "
            + ("the learner may never get there" if low == high else "use more trials")
            + ", or raise max_m"
            + "".join(f". Note that {caution}" for caution in run.cautions_at(sizes[-1]))
        )
    between = range(goal.after(fits), sizes[fits])
    m = between.start + bisect_left(between, True, key=partial(meets, goal.fitting))
    cautions = list[str]()
    later = min(sizes[-1], max(100, 4 * sizes[high]))
    if not goal.monotone and not plausible(later):
        cautions.append(f"δ is above the goal again at m = {later}, so it does rise with m")

    if setting.risk == "sampled":
        near = sizes[: bisect_left(sizes, max(100, _FURTHEST * sizes[high]) + 1)]
        confirmed = partial(
            grades.at_most, allowed.maybe, goal.certain(delta * (1 - allowed.missed))
        )
        wide = _first(confirmed, near, high) if allowed.maybe >= 0 else len(near)
        if wide < len(near):
            unrefuted = partial(
                grades.at_most, allowed.surely, goal.plausible(delta + allowed.false_alarm)
            )
            low, high = bisect_left(sizes, True, 0, low, key=unrefuted), wide
        else:
            cautions.append(
                _too_few_points(setting, len(near) == len(sizes) and allowed.maybe >= 0)
            )
    method = (
        "Order statistics of the first m at which each growing sample succeeds. "
        "Assumes that error never rises as examples are added."
        if goal.monotone
        else f"Simultaneous intervals for δ, which hold at all of {len(sizes)} sizes at once. "
        "Assumes only that δ never rises with m."
    )
    return Found(
        m=m, m_low=goal.after(low), m_high=sizes[high], method=method, cautions=(*cautions,)
    )


def _too_few_points(setting: Setting[X, Y], capped: bool) -> str:
    within, room = (" within max_m", ", with room in max_m") if capped else ("", "")
    return (
        f"a test set of {setting.test_size:,} points is too small to allow for its noise"
        f"{within}, so the interval covers the least m at which the error "
        "measured on such a set meets the goal, and may miss the true least m; a test size of "
        f"{ample_test_size(setting)} would do{room}"
    )


def _first(meets: Callable[[int], bool], sizes: Sequence[int], start: int) -> int:
    """Where `meets` turns true, from `start` on; `len(sizes)` if it does not."""
    end, stride = start, 1
    while end < len(sizes) and not meets(sizes[end]):
        start = end + 1
        # Never more than double m: a trial far past the answer would cost the most.
        end = max(start, min(end + stride, bisect_left(sizes, 2 * sizes[end]), len(sizes) - 1))
        stride *= 2
    return bisect_left(sizes, True, start, end, key=meets)


class _Grades(Generic[X, Y]):
    """How many limits each trial's error is above, found only as far as a question needs."""

    def __init__(self, run: Run[X, Y], goal: Goal, limits: list[float]) -> None:
        self._run, self._goal, self._limits = run, goal, limits
        self._known: dict[int, Array] = {}  # -1 where a trial has not been run

    def at_most(self, limit: float, count: int, m: int) -> bool:
        """Whether at most `count` trials have an error above `limit`, with `m` examples."""
        n, grade = self._goal.trials, self._limits.index(limit)
        known = self._known.setdefault(m, np.full(n, -1, np.int8))
        failed, passed = np.zeros(n, bool), np.zeros(n, bool)
        for other, grades in self._known.items() if self._goal.monotone else [(m, known)]:
            if other >= m:
                failed |= grades > grade
            if other <= m:
                passed |= (grades >= 0) & (grades <= grade)
        failures, open_ = int(failed.sum()), np.flatnonzero(~(failed | passed))
        left = len(open_)
        for block in partition_all(max(100, n // 10), open_.data):
            if failures > count or failures + left <= count:
                break
            for batch in self._run.at(m, block):
                known[list(batch.indices)] = found = np.searchsorted(self._limits, batch.errors)
                failures, left = failures + int((found > grade).sum()), left - len(found)
        return failures <= count
