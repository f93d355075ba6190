"""The least m where δ can rise again, as it does on a table. Sizes are tried from the bottom up."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from pacfn._base.types import X, Y
from pacfn.lab.questions.delta import least_epsilon
from pacfn.lab.questions.goal import Found, Goal
from pacfn.lab.questions.ledger import Ledger
from pacfn.lab.running.run import Run, no_trial_has_a_value

_PARTS, _PARTS_FOR_ENDS = 3, 8  # into which a step of the grid is cut, to find m and its interval
_BETWEEN_TABLES = 0.035  # the tail beyond 1.28·√2 standard errors, as two tables are 1 time in 10


class GoalNotMet(ValueError):
    """No sample size met the goal on a table's held-out rows.

    Attributes:
        m: The size that came nearest.
        delta: The measured δ at that size.
        epsilon: The ε that is met at that size.
        m_low: The least size that might truly meet the goal. It is `math.inf` if the table shows
            that none of the sizes does.
    """

    def __init__(
        self, message: str, m: int, delta: float, epsilon: float, m_low: float = 0
    ) -> None:
        super().__init__(message, m, delta, epsilon, m_low)
        self.m, self.delta, self.epsilon, self.m_low = m, delta, epsilon, m_low

    def __str__(self) -> str:
        return str(self.args[0])


def scan_sizes(run: Run[X, Y], goal: Goal) -> Found:
    sizes, ledger = goal.sizes, Ledger(run, goal)
    # Refuting sizes in order, up to the first that stands, needs no allowance for their number.
    allows = partial(ledger.allows, confidence=goal.confidence)
    low = next((at for at, m in enumerate(sizes) if allows(m)), len(sizes))
    fits = next((at for at in range(low, len(sizes)) if ledger.fits(sizes[at])), None)
    if fits is None:
        raise _not_met(run, goal, ledger, goal.after(low) if low < len(sizes) else math.inf)
    m = next(filter(ledger.fits, _steps_to(goal, fits, _PARTS)))
    m_low = min(m, _turning_point(goal, low, allows)[0] + 1)
    sure = next((at for at in range(fits, len(sizes)) if ledger.confirms(sizes[at])), None)
    high = math.inf if sure is None else max(m, _turning_point(goal, sure, ledger.confirms)[1])
    method = (
        f"Sizes were tried from the smallest up, two to each doubling, within a limit of "
        f"{run.setting.terms.size(sizes[-1])}."
    )
    return Found(m, m_low, high, method, (), _on_another_table(run, goal, ledger, m))


def _turning_point(goal: Goal, at: int, meets: Callable[[int], bool]) -> tuple[int, int]:
    """A size that does not meet a test and one that does, in the step where the grid first does."""
    sizes = [goal.after(at) - 1, *_steps_to(goal, at, _PARTS_FOR_ENDS)]
    first = bisect_left(sizes, True, 1, _PARTS_FOR_ENDS, key=meets)
    return sizes[first - 1], sizes[first]


def _steps_to(goal: Goal, at: int, parts: int) -> list[int]:
    """A few sizes between that one of the grid and the one before it. It is itself the last."""
    short = goal.after(at) - 1
    return [short + math.ceil((goal.sizes[at] - short) * k / parts) for k in range(1, parts + 1)]


def _on_another_table(
    run: Run[X, Y], goal: Goal, ledger: Ledger[X, Y], found: int
) -> tuple[int, float] | None:
    """Where the answer would be, if every figure were lower or higher as two tables' may be."""
    if (uncertainty := run.uncertainty(found)) is None:
        return None

    def meeting(epsilon: float) -> Iterator[int]:
        for m in goal.sizes if epsilon >= run.setting.quantity.limits.low else ():
            if least_epsilon(ledger.figures(m), goal.delta) <= epsilon:
                yield m

    harder, easier = uncertainty.reach(run.setting.epsilon, _BETWEEN_TABLES, _BETWEEN_TABLES)
    return min(found, next(meeting(easier), found)), max(found, next(meeting(harder), math.inf))


def _not_met(run: Run[X, Y], goal: Goal, ledger: Ledger[X, Y], m_low: float) -> ValueError:
    def badness(m: int, n: int = 0) -> tuple[float, float]:
        figures = ledger.figures(m, n)
        valued = figures[~np.isnan(figures)]
        rate = float(np.mean(valued > run.setting.epsilon)) if len(valued) else math.inf
        return rate, least_epsilon(figures, goal.delta)

    terms, best = run.setting.terms, min([m for m in ledger.sizes if m] or [0], key=badness)
    delta, reached = badness(best, goal.trials)
    if math.isinf(delta):
        return no_trial_has_a_value(run.setting, best)
    wanted = f"{terms.goal(run.setting.epsilon)} with δ = {goal.delta:g}"
    most = terms.size(goal.sizes[-1])
    finding = (
        f"the goal of {wanted} cannot be met with up to {most}"
        if math.isinf(m_low)
        else f"this table cannot tell whether the goal of {wanted} can be met. No m up to {most} "
        f"met it on the held-out rows, but they are too few to rule out an m of {m_low:,} or more"
    )
    message = (
        f"{finding}. The best size was {terms.at(best)}, where δ = {delta:.3g}, and "
        f"{terms.tolerance(float(f'{reached:.3g}'))} is met at δ = {goal.delta:g}. To see "
        "what more data might do, use lab.forecast, or `pacfn forecast`"
        + "".join(f". Note that {caution}" for caution in run.cautions(best))
    )
    return GoalNotMet(message, best, delta, reached, m_low)
