"""The least m where δ only falls as m grows, found by bisection. See docs/laboratory.md."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial

from pacfn._base.types import X, Y
from pacfn.lab.questions.goal import Found, Goal
from pacfn.lab.questions.ledger import Ledger
from pacfn.lab.running.run import Run, no_trial_has_a_value
from pacfn.lab.uncertainty import Grade

_FURTHEST = 8  # times the measured size, that allowing for a test set may take the search

BY_RANKING = (
    "Each trial's sample was grown until it first succeeded, and the interval comes from ranking "
    "those sizes. This assumes that one more example never raises the error."
)


def bisect_sizes(run: Run[X, Y], goal: Goal) -> Found:
    setting, sizes, delta = run.setting, goal.sizes, goal.delta
    ledger = Ledger(run, goal)
    meets = partial(ledger.few_above, Grade.PASS)

    # Each count is stricter than the last, so each search starts where the last ended.
    plausible = partial(meets, partial(Goal.plausible, rate=delta))
    low = _first(plausible, sizes, 0)
    fits = _first(ledger.fits, sizes, low)
    high = _first(partial(meets, partial(Goal.certain, rate=delta)), sizes, fits)
    if high == len(sizes):
        if not ledger.any_has_a_value():
            raise no_trial_has_a_value(setting, sizes[-1])
        why = "the learner may never get there" if low == high else "use more trials"
        raise _not_shown(run, goal, why)
    between = range(goal.after(fits), sizes[fits])
    m = between.start + bisect_left(between, True, key=ledger.fits)
    cautions = list[str]()
    later = min(sizes[-1], max(100, 4 * sizes[high]))
    if not goal.monotone and not plausible(later):
        cautions.append(f"δ is above the goal again at m = {later}, so it does rise with m")

    top: float = sizes[high]
    if run.risk == "sampled":  # so trials that were too near ε to call count both ways
        near = sizes[: bisect_left(sizes, max(100, _FURTHEST * sizes[high]) + 1)]
        low = bisect_left(sizes, True, 0, low, key=ledger.allows)
        top = near[sure] if (sure := _first(ledger.confirms, near, high)) < len(near) else math.inf
    method = (
        BY_RANKING
        if goal.monotone
        else f"δ was measured at up to {len(sizes)} sizes, with intervals that hold at all of them "
        "at once. This assumes only that δ never rises with m."
    )
    return Found(m=m, m_low=goal.after(low), m_high=top, method=method, cautions=(*cautions,))


def _not_shown(run: Run[X, Y], goal: Goal, why: str) -> ValueError:
    return ValueError(
        f"no m up to max_m = {goal.sizes[-1]} was shown to meet epsilon = {run.setting.epsilon:g}, "
        f"delta = {goal.delta:g}: {why}, or raise max_m"
        + "".join(f". Note that {caution}" for caution in run.cautions_at(goal.sizes[-1]))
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
