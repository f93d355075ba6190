"""The trials that a search for the least m has run. It runs more only as a question needs them."""

import math
from dataclasses import replace
from typing import Generic

import numpy as np

from pacfn._base.types import X, Y
from pacfn.columns import Array
from pacfn.columns.storage import Indices
from pacfn.lab.questions.estimate import clopper_pearson
from pacfn.lab.questions.goal import Goal, Rule
from pacfn.lab.running.run import Run
from pacfn.lab.uncertainty import Grade, allowance, uncertainty_of

_NOT_RUN, _NO_VALUE = -1, -2
_BLOCK = 20  # the fewest trials between looks


class Ledger(Generic[X, Y]):
    """Each trial's figure and grade at each size."""

    def __init__(self, run: Run[X, Y], goal: Goal) -> None:
        self._run, self._goal = run, goal
        self._known: dict[int, tuple[Array, Array]] = {}
        usual = allowance(run.setting.pool() is not None, goal.delta, 1 - goal.confidence)
        # Few trials confirm δ with little to spare, and only that much can go to misgraded ones.
        spare = 1 - clopper_pearson(0, goal.trials, goal.each)[1] / goal.delta
        self._allowed = replace(usual, missed=max(1e-300, min(usual.missed, 0.99 * spare)))

    def fits(self, m: int) -> bool:
        """Whether the measured δ meets the goal."""
        return self.few_above(Grade.PASS, Goal.fitting, m)

    def confirms(self, m: int) -> bool:
        """Whether the true δ surely does."""
        rate = self._goal.delta * (1 - self._allowed.missed)
        return self.few_above(Grade.SURE_PASS, lambda goal: goal.certain(rate), m)

    def allows(self, m: int, confidence: float | None = None) -> bool:
        """Whether the true δ may."""
        rate = self._goal.delta + self._allowed.false_alarm
        return self.few_above(Grade.FAIL, lambda goal: goal.plausible(rate, confidence), m)

    def few_above(self, grade: Grade, rule: Rule, m: int) -> bool:
        """Whether no more trials than the rule allows are worse than `grade`, with `m` examples."""
        goal, own = self._goal, self._at(m)[1]
        failed, passed = np.zeros((2, goal.trials), bool)
        for other, (_, grades) in self._known.items() if goal.monotone else ():
            failed |= (other > m) & (grades > grade)
            passed |= (other < m) & (grades >= 0) & (grades <= grade)
        while True:
            failures = int((failed | (own > grade)).sum())
            most = goal.allows(rule, int((own == _NO_VALUE).sum()))
            open_ = np.flatnonzero(~(failed | passed) & (own == _NOT_RUN))
            if not failures <= most < failures + len(open_):
                return failures <= most
            block = max(_BLOCK, 2 * self._run.setting.batch_size, most + 1 - failures)
            self._fill(m, open_[: max(block, goal.trials // 50)])

    def figures(self, m: int, n: int = _BLOCK) -> Array:
        """Those at `m` so far, after at least the first `n` trials have run."""
        figures, grades = self._at(m)
        self._fill(m, np.flatnonzero(grades[:n] == _NOT_RUN))
        return np.asarray(figures[grades != _NOT_RUN])

    @property
    def sizes(self) -> list[int]:
        return list(self._known)

    def any_has_a_value(self) -> bool:
        return any((grades >= 0).any() for _, grades in self._known.values())

    def _at(self, m: int) -> tuple[Array, Array]:
        if m not in self._known:
            n = self._goal.trials
            self._known[m] = np.empty(n), np.full(n, _NOT_RUN, np.int8)
        return self._known[m]

    def _fill(self, m: int, indices: Indices) -> None:
        (figures, grades), run = self._at(m), self._run
        for batch in run.at(m, indices.tolist()):
            usual, epsilon = run.uncertainty(m), run.setting.epsilon
            figures[batch.indices] = batch.errors
            grades[batch.indices] = [
                _NO_VALUE
                if math.isnan(figure)
                else self._allowed.grade(figure, epsilon, uncertainty_of(figure, usual))
                for figure in batch.errors
            ]
