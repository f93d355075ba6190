"""What a search for the least m is asked, and what it finds."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeAlias

from pacfn.lab.questions.estimate import clopper_pearson, most_failures


class Found(NamedTuple):
    m: int
    m_low: int
    m_high: float
    method: str
    cautions: tuple[str, ...]
    table_range: tuple[int, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What is asked, and the sizes among which it is sought."""

    delta: float
    confidence: float
    trials: int
    sizes: Sequence[int]
    monotone: bool
    """Whether a trial that succeeds at one size does so at every larger one."""

    @property
    def each(self) -> float:
        """The confidence at one size, for the intervals to hold at all of them at once."""
        return self.confidence if self.monotone else 1 - (1 - self.confidence) / len(self.sizes)

    def fitting(self) -> int:
        return most_failures(self.trials, self.delta)

    def plausible(self, rate: float, confidence: float | None = None) -> int:
        """The most failures at which a true rate of `rate` or less is not refuted."""
        return self._most(0, rate, confidence or self.each)

    def certain(self, rate: float) -> int:
        """The most failures at which it is confirmed; -1 if even none would not do."""
        return self._most(1, rate, self.each)

    def _most(self, side: int, rate: float, confidence: float) -> int:
        interval = partial(clopper_pearson, trials=self.trials, confidence=confidence)
        return bisect_left(range(self.trials + 1), True, key=lambda k: interval(k)[side] > rate) - 1

    def allows(self, rule: "Rule", left_out: int) -> int:
        """The most failures that a rule allows, once so many trials are left out; -1 if all are."""
        trials = self.trials - left_out
        return rule(replace(self, trials=trials)) if trials else -1

    def check(self) -> None:
        if self.certain(self.delta) < 0:
            needed = math.log((1 - self.each) / 2) / math.log1p(-self.delta)
            raise ValueError(
                f"trials = {self.trials} is too few to confirm delta = {self.delta:g} at this "
                f"confidence; use at least {math.ceil(min(needed, 1e300))}"
            )

    def after(self, at: int) -> int:
        """The least m that is not ruled out, when the sizes before `at` are."""
        return self.sizes[at - 1] + 1 if at else self.sizes[0]


Rule: TypeAlias = Callable[[Goal], int]
"""From a goal to the most failures that it allows in its trials, such as `Goal.fitting`."""


def grid(bottom: int, top: int, per_doubling: int) -> list[int]:
    """Sizes from `bottom` to `top`, evenly spaced on a logarithmic scale."""
    steps = (round(2 ** (i / per_doubling)) for i in range(per_doubling * top.bit_length()))
    return sorted({bottom, top} | {m for m in steps if bottom < m < top})
