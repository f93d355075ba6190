"""The least m where δ only falls as m grows, found by bisection. See docs/laboratory.md."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic

import numpy as np

from pacfn._base.toolz import partition_all
from pacfn._base.types import X, Y
from pacfn.columns import Array
from pacfn.lab.blur import SLIP, Allowance, Grade
from pacfn.lab.questions.estimate import clopper_pearson
from pacfn.lab.questions.goal import Found, Goal, Rule
from pacfn.lab.running.run import Run, no_trial_has_a_value
from pacfn.lab.settings.setting import Setting

_FURTHEST = 8  # times the measured size, that allowing for a fixed test set may take the search
_NOT_RUN, _NO_VALUE = -1, -2

BY_RANKING = (
    "Each trial's sample was grown until it first succeeded, and the interval comes from ranking "
    "those sizes. This assumes that one more example never raises the error."
)


def bisect_sizes(run: Run[X, Y], goal: Goal) -> Found:
    setting, sizes, delta = run.setting, goal.sizes, goal.delta
    # Few trials confirm δ with little to spare, and only that much can go to the test set.
    spare = 1 - clopper_pearson(0, goal.trials, goal.each)[1] / delta
    allowed = Allowance(missed=max(1e-300, min(SLIP, 0.99 * spare)), false_alarm=SLIP * delta)
    grades = _Grades(run, goal, allowed)
    meets = partial(grades.few_above, Grade.PASS)

    # Each count is stricter than the last, so each search starts where the last ended.
    plausible = partial(meets, partial(Goal.plausible, rate=delta))
    low = _first(plausible, sizes, 0)
    fits = _first(partial(meets, Goal.fitting), sizes, low)
    high = _first(partial(meets, partial(Goal.certain, rate=delta)), sizes, fits)
    if high == len(sizes):
        if not grades.seen_any(*Grade):
            raise no_trial_has_a_value(setting, sizes[-1])
        why = "the learner may never get there" if low == high else "use more trials"
        raise _not_shown(run, goal, why)
    between = range(goal.after(fits), sizes[fits])
    m = between.start + bisect_left(between, True, key=partial(meets, Goal.fitting))
    cautions = list[str]()
    later = min(sizes[-1], max(100, 4 * sizes[high]))
    if not goal.monotone and not plausible(later):
        cautions.append(f"δ is above the goal again at m = {later}, so it does rise with m")

    if run.risk == "sampled":
        reach = max(100, _FURTHEST * sizes[high]) if setting.test_size else sizes[-1]
        near = sizes[: bisect_left(sizes, reach + 1)]
        certain = partial(Goal.certain, rate=delta * (1 - allowed.missed))
        wide = _first(partial(grades.few_above, Grade.SURE_PASS, certain), near, high)
        if wide < len(near):
            unrefuted = partial(Goal.plausible, rate=delta + allowed.false_alarm)
            stands = partial(grades.few_above, Grade.FAIL, unrefuted)
            low, high = bisect_left(sizes, True, 0, low, key=stands), wide
        elif size := setting.test_size:
            capped = len(near) == len(sizes) and grades.seen_any(Grade.SURE_PASS)
            cautions.append(_too_few_points(setting, size, capped))
        else:
            raise _not_shown(run, goal, "errors stay too near epsilon to call, so raise epsilon")
    method = (
        BY_RANKING
        if goal.monotone
        else f"δ was measured at up to {len(sizes)} sizes, with intervals that hold at all of them "
        "at once. This assumes only that δ never rises with m."
    )
    return Found(
        m=m, m_low=goal.after(low), m_high=sizes[high], method=method, cautions=(*cautions,)
    )


def _not_shown(run: Run[X, Y], goal: Goal, why: str) -> ValueError:
    return ValueError(
        f"no m up to max_m = {goal.sizes[-1]} was shown to meet epsilon = {run.setting.epsilon:g}, "
        f"delta = {goal.delta:g}: {why}, or raise max_m"
        + "".join(f". Note that {caution}" for caution in run.cautions_at(goal.sizes[-1]))
    )


def _too_few_points(setting: Setting[X, Y], size: int, capped: bool) -> str:
    within, room = (" within max_m", ", with room in max_m") if capped else ("", "")
    needed = setting.quantity.ample_test_size(setting.epsilon)
    ample = math.ceil(needed) if needed > 2 * size else 10 * size
    unit = 10 ** (len(str(ample)) - 1)
    return (
        f"a test set of {size:,} points is too small to allow for its noise"
        f"{within}, so the interval covers the least m at which the error "
        "measured on such a set meets the goal, and may miss the true least m; a test size of "
        f"{-(-ample // unit) * unit} would do{room}"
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
    """Each trial's grade at each size, found only as far as a question needs."""

    def __init__(self, run: Run[X, Y], goal: Goal, allowed: Allowance) -> None:
        self._run, self._goal, self._allowed = run, goal, allowed
        self._known: dict[int, Array] = {}

    def seen_any(self, *grades: Grade) -> bool:
        return any(np.isin(known, grades).any() for known in self._known.values())

    def few_above(self, grade: Grade, rule: Rule, m: int) -> bool:
        """Whether no more trials than the rule allows are worse than `grade`, with `m` examples."""
        goal, n = self._goal, self._goal.trials
        known = self._known.setdefault(m, np.full(n, _NOT_RUN, np.int8))
        failed, passed = np.zeros(n, bool), np.zeros(n, bool)
        for other, grades in self._known.items() if goal.monotone else [(m, known)]:
            if other >= m:
                failed |= grades > grade
            if other <= m:
                passed |= (grades >= 0) & (grades <= grade)
        failures, left_out = int(failed.sum()), int((known == _NO_VALUE).sum())
        open_ = np.flatnonzero(~(failed | passed) & (known == _NOT_RUN))
        left = len(open_)
        for block in partition_all(max(100, n // 10), open_.data):
            if not failures <= goal.allows(rule, left_out) < failures + left:
                break
            for batch in self._run.at(m, block):
                known[list(batch.indices)] = found = np.array([*map(self._grade, batch.errors)])
                failures, left = failures + int((found > grade).sum()), left - len(found)
                left_out += int((found == _NO_VALUE).sum())
        return failures <= goal.allows(rule, left_out)

    def _grade(self, error: float) -> int:
        found = self._allowed.grades([error], self._run.setting.epsilon, None)
        return found[0] if found else _NO_VALUE
