"""The least m where δ can rise again, as it does on a table. Sizes are tried from the bottom up."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Generic

from pacfn._base.types import X, Y
from pacfn.lab.questions import luck
from pacfn.lab.questions.delta import least_epsilon
from pacfn.lab.questions.goal import Found, Goal, Rule
from pacfn.lab.running.run import Run, no_trial_has_a_value

_BLOCK = 20  # trials between looks
_PARTS = 3  # of the step of the grid in which the goal is first met
_FURTHER = 3  # sizes tried from there on, for the interval's upper end


class GoalNotMet(ValueError):
    """No sample size met the goal. `m` came nearest: it has this `delta`, and meets `epsilon`."""

    def __init__(self, message: str, m: int, delta: float, epsilon: float) -> None:
        super().__init__(message, m, delta, epsilon)
        self.m, self.delta, self.epsilon = m, delta, epsilon

    def __str__(self) -> str:
        return str(self.args[0])


def scan_sizes(run: Run[X, Y], goal: Goal) -> Found:
    sizes, errors = goal.sizes, _Errors(run, goal)
    # Refuting sizes in order, up to the first that stands, needs no allowance for their number.
    plausible = partial(Goal.plausible, rate=goal.delta, confidence=goal.confidence)
    low = next((at for at, m in enumerate(sizes) if errors.at_most(plausible, m)), len(sizes))
    fits = next(
        (at for at in range(low, len(sizes)) if errors.at_most(Goal.fitting, sizes[at])), None
    )
    if fits is None:
        raise _not_shown(run, goal, errors)
    short, step = goal.after(fits) - 1, sizes[fits] - goal.after(fits) + 1
    between = (short + math.ceil(step * part / _PARTS) for part in range(1, _PARTS + 1))
    m = next(size for size in between if errors.at_most(Goal.fitting, size))

    tried, certain = sizes[fits : fits + _FURTHER], partial(Goal.certain, rate=goal.delta)
    high = next((size for size in tried if errors.at_most(certain, size)), None)
    terms, cautions = run.setting.terms, list[str]()
    if high is None:
        cautions.append(
            f"the search stopped at {terms.size(tried[-1])} before any size had met the goal by "
            "more than chance allows, so the interval's upper end is not confirmed; more trials "
            "may settle it"
        )
    method = (
        f"Sizes were tried from the smallest up, two to each doubling, within a limit of "
        f"{terms.size(sizes[-1])}."
    )
    found = Found(m, goal.after(low), tried[-1] if high is None else high, method, tuple(cautions))
    return found._replace(table_range=_on_another_table(run, goal, errors, found))


def _on_another_table(
    run: Run[X, Y], goal: Goal, errors: "_Errors[X, Y]", found: Found
) -> tuple[int, float] | None:
    """Where the answer would be, if every error were lower or higher by the luck of two tables."""
    if (pool := run.setting.pool()) is None:
        return None
    margin = luck.BETWEEN_TABLES * luck.of_scored_rows(run, pool, found.m_high).error

    def meeting(epsilon: float) -> Iterator[int]:
        for m in goal.sizes if epsilon >= run.setting.quantity.limits.low else ():
            if least_epsilon(errors.first(m, _BLOCK), goal.delta) <= epsilon:
                yield m

    easier, harder = (meeting(run.setting.epsilon + shift) for shift in (margin, -margin))
    return min(found.m_low, next(easier, found.m)), max(found.m_high, next(harder, math.inf))


class _Errors(Generic[X, Y]):
    """The errors of the trials so far, by size."""

    def __init__(self, run: Run[X, Y], goal: Goal) -> None:
        self._run, self._goal, self._trials = run, goal, goal.trials
        self.at: dict[int, list[float]] = {}

    def failures(self, m: int) -> int:
        return sum([error > self._run.setting.epsilon for error in self.at.get(m, ())])

    def left_out(self, m: int) -> int:
        return sum(map(math.isnan, self.at.get(m, ())))

    def at_most(self, rule: Rule, m: int) -> bool:
        """Whether no more trials fail than the rule allows, running only as many as it takes."""
        done = self.at.setdefault(m, [])
        while True:
            failures, count = self.failures(m), self._goal.allows(rule, self.left_out(m))
            if not failures <= count < failures + self._trials - len(done):
                return failures <= count
            self.first(m, len(done) + max(_BLOCK, count + 1 - failures))

    def first(self, m: int, n: int) -> list[float]:
        """The errors at `m`, of at least `n` trials if there may be so many."""
        done = self.at.setdefault(m, [])
        for batch in self._run.at(m, range(len(done), min(n, self._trials))):
            done += batch.errors
        return done


def _not_shown(run: Run[X, Y], goal: Goal, errors: _Errors[X, Y]) -> ValueError:
    def badness(m: int) -> tuple[float, float]:
        valued = len(errors.at[m]) - errors.left_out(m)
        rate = errors.failures(m) / valued if valued else math.inf
        return rate, least_epsilon(errors.at[m], goal.delta)

    terms, best = run.setting.terms, min([m for m in errors.at if m] or [0], key=badness)
    errors.first(best, goal.trials)
    delta, reached = badness(best)
    if math.isinf(delta):
        return no_trial_has_a_value(run.setting, best)
    message = (
        f"the table does not show the goal: no m up to {terms.size(goal.sizes[-1])} met "
        f"{terms.goal(run.setting.epsilon)} with δ = {goal.delta:g} on held-out rows. The best "
        f"size was {terms.at(best)}, where δ = {delta:.3g}, and "
        f"{terms.tolerance(float(f'{reached:.3g}'))} is met at δ = {goal.delta:g}. To see "
        "what more data might do, use lab.forecast, or `pacfn forecast`"
        + "".join(f". Note that {caution}" for caution in run.cautions(best))
    )
    return GoalNotMet(message, best, delta, reached)
