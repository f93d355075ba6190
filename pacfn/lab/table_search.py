"""A table's least m. δ can rise again as fewer rows are held out, so the search goes upward."""

import math
from typing import Generic, TypeVar

from pacfn.lab.captions import HELD_OUT_NOTE
from pacfn.lab.cautions import few_held_out, light_targets
from pacfn.lab.estimate import most_failures
from pacfn.lab.search import Found, Goal, Runner

X = TypeVar("X")
Y = TypeVar("Y")

PER_DOUBLING = 2  # sizes in the grid
_BLOCK = 20  # trials between looks
_PARTS = 3  # of the step of the grid in which the goal is first met
_FURTHER = 3  # sizes tried from there on, for the interval's upper end


def search_table(runner: Runner[X, Y], goal: Goal) -> Found:
    sizes, errors = goal.sizes, _Errors(runner, goal.trials)
    # Refuting sizes in order, up to the first that stands, needs no allowance for their number.
    plausible = goal.plausible(goal.delta, goal.confidence)
    low = next((at for at, m in enumerate(sizes) if errors.at_most(plausible, m)), len(sizes))
    fits = next(
        (at for at in range(low, len(sizes)) if errors.at_most(goal.fitting, sizes[at])), None
    )
    if fits is None:
        raise ValueError(_not_shown(runner, goal, errors))
    short, step = goal.after(fits) - 1, sizes[fits] - goal.after(fits) + 1
    between = (short + math.ceil(step * part / _PARTS) for part in range(1, _PARTS + 1))
    m = next(size for size in between if errors.at_most(goal.fitting, size))

    tried = sizes[fits : fits + _FURTHER]
    experiment = runner.experiment
    cautions = light_targets(experiment, runner.gen, goal.trials) + few_held_out(experiment, m)
    high = next((size for size in tried if errors.at_most(goal.certain(goal.delta), size)), None)
    if high is None:
        cautions += (
            f"no size up to {tried[-1]} met the goal by more than chance allows, so the interval's "
            "upper end is only the largest size tried; more trials may settle it",
        )
    method = (
        f"Clopper–Pearson intervals, upward over a grid of {len(sizes)} sizes to m = {sizes[-1]}. "
        + HELD_OUT_NOTE
    )
    return Found(
        m=m,
        m_low=goal.after(low),
        m_high=tried[-1] if high is None else high,
        method=method,
        cautions=cautions,
    )


class _Errors(Generic[X, Y]):
    def __init__(self, runner: Runner[X, Y], trials: int) -> None:
        self._runner, self._trials = runner, trials
        self.at: dict[int, list[float]] = {}

    def failures(self, m: int) -> int:
        return sum([error > self._runner.experiment.epsilon for error in self.at.get(m, ())])

    def at_most(self, count: int, m: int) -> bool:
        """Whether at most `count` trials fail, running only as many as it takes to tell."""
        done = self.at.setdefault(m, [])
        while self.failures(m) <= count < self.failures(m) + self._trials - len(done):
            self.extend(m, len(done) + max(_BLOCK, count + 1 - self.failures(m)))
        return self.failures(m) <= count

    def extend(self, m: int, n: int) -> None:
        for batch in self._runner.run(m, range(len(self.at[m]), min(n, self._trials))):
            self.at[m] += batch.errors


def _not_shown(runner: Runner[X, Y], goal: Goal, errors: _Errors[X, Y]) -> str:
    def reached(m: int) -> float:
        return sorted(errors.at[m])[-1 - most_failures(len(errors.at[m]), goal.delta)]

    learned = [m for m in errors.at if m] or [0]
    best = min(learned, key=lambda m: (errors.failures(m) / len(errors.at[m]), reached(m)))
    errors.extend(best, goal.trials)
    return (
        f"the table does not show the goal: no m up to {goal.sizes[-1]} met epsilon = "
        f"{runner.experiment.epsilon:g}, delta = {goal.delta:g} on held-out rows. The best "
        "size was "
        f"m = {best}, where δ = {errors.failures(best) / goal.trials:.3g}, and ε = "
        f"{reached(best):.3g} "
        f"is met at delta = {goal.delta:g}. What more rows would do, this table cannot say"
        + "".join(f". Note that {caution}" for caution in runner.refusals.cautions())
    )
