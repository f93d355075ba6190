"""Test examples measure a loss only roughly. This says when a trial has surely passed or failed.

Every interval and verdict follows one rule. A trial counts as a sure failure only if its measured
figure is too far above ε for the choice of test examples to explain, and as a sure pass only if it
is too far below. A trial in between counts both ways.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Self

from pacfn._old_pickles.by_name import ByName

MISGRADED = 0.05  # the share of δ that is set aside for trials that are wrongly called sure


@dataclass(frozen=True, kw_only=True)
class Uncertainty(ByName):
    """What a measured figure rests on, and so how far it may be from the true one."""

    points: float
    """How many independent examples it is worth."""
    error: float | None = None
    """Its standard error, if it is not a share of those examples."""
    loss: float = math.inf
    """The loss that had this standard error. A larger loss is taken to vary more."""
    parts: int = 0
    """From how many parts of the examples its spread was estimated; 0 if the spread is known."""
    is_difference: bool = False
    """Whether the figure is one share minus another."""
    looks: int = 1
    """At how many sizes the test set could have stopped growing."""
    shared: bool = False
    """Whether all trials are scored on one table, so that more trials do not even the error out."""

    def reach(self, epsilon: float, below: float, above: float) -> tuple[float, float]:
        """What may be measured, if the true figure is ε.

        It is at most the first a share `below` of the time, and over the second a share `above`.
        """
        return _reach(self, epsilon, below / self.looks, above / self.looks)


@lru_cache(maxsize=256)
def _reach(of: Uncertainty, epsilon: float, *tails: float) -> tuple[float, float]:
    under, over = (_margin(of, epsilon, tail, side) for side, tail in enumerate(tails))
    return epsilon - under, epsilon + over


def _margin(of: Uncertainty, epsilon: float, tail: float, above: int) -> float:
    from scipy.special import betaincc, ndtri  # slow to import

    if of.error is not None:
        growth = max(1.0, epsilon / of.loss) if of.loss > 0 else 1.0
        return student(of.parts or of.points, tail) * min(of.error * growth**0.5, 1e150)
    # A spread that was estimated may be too low, so the examples count for less.
    trust = (float(ndtri(tail)) / student(of.parts, tail)) ** 2 if of.parts else 1
    points = max(1, round(of.points * trust))
    if of.is_difference:  # it is no binomial, but Hoeffding's bound will do
        return math.sqrt(-2 * math.log(tail) / points)

    def at_most(mistakes: int) -> float:
        return float(betaincc(mistakes + 1, points - mistakes, min(epsilon, 1)))

    count = bisect_left(range(points), 1 - tail if above else tail, key=at_most)
    return max(0.0, count / points - epsilon if above else epsilon - (count - 0.5) / points)


def student(count: float, tail: float) -> float:
    """How many standard errors leave out that tail, if they were estimated from `count` values."""
    from scipy.special import stdtrit  # slow to import

    return -float(stdtrit(max(1, count - 1), tail))


class Sampled(float):
    """A trial's figure, from a test set of its own."""

    uncertainty: Uncertainty

    def resting_on(self, uncertainty: Uncertainty) -> Self:
        self.uncertainty = uncertainty
        return self


def uncertainty_of(figure: float, usual: Uncertainty | None) -> Uncertainty | None:
    """A figure's own, or else the one that all its trials share. None if it is exact."""
    return figure.uncertainty if type(figure) is Sampled else usual


class Grade(IntEnum):
    """How a figure stands to ε. An exact figure is never one of the middle two."""

    SURE_PASS, PASS, FAIL, SURE_FAIL = range(4)


@dataclass(frozen=True, kw_only=True)
class Allowance(ByName):
    """How often a grade that is called sure may be wrong."""

    missed: float = 0.0
    """The most often that a true failure is a sure pass."""
    false_alarm: float = 0.0
    """The most often that a true pass is a sure failure."""

    def grade(self, figure: float, epsilon: float, uncertainty: Uncertainty | None) -> Grade:
        if uncertainty is None:
            return Grade.SURE_FAIL if figure > epsilon else Grade.SURE_PASS
        low, high = uncertainty.reach(epsilon, self.missed, self.false_alarm)
        return Grade((figure > low) + (figure > epsilon) + (figure > high))

    def widen(self, of_sure_failures: float, of_all_but_sure_passes: float) -> tuple[float, float]:
        """Limits for the true δ, from a lower and an upper limit for the shares of those grades."""
        low, high = of_sure_failures - self.false_alarm, of_all_but_sure_passes / (1 - self.missed)
        return max(0.0, low), min(1.0, high)


def allowance(shared: bool, delta: float, error_rate: float) -> Allowance:
    """For a claim about `delta`, which may be wrong with the chance `error_rate`.

    Where the trials have `shared` their test examples, all may be misgraded at once.
    """
    most = error_rate / 2 if shared else 1
    return Allowance(missed=min(MISGRADED, most), false_alarm=min(MISGRADED * delta, most))
