"""Test examples measure a loss only roughly. This says how far that can move a verdict."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, Self

SLIP = 0.05  # the share of δ that is set aside for the test examples' luck


class Blur(NamedTuple):
    """What a measured figure rests on, and so how far it may be from the true one."""

    points: int
    """How many independent points were scored, or how many parts gave `error`."""
    error: float | None = None
    """A standard error, for a figure that is no share of the points."""
    is_difference: bool = False
    """Whether the figure is one share less another."""
    looks: int = 1
    """At how many sizes the test set could have stopped growing."""
    share: float = 0.0
    """Of all the rows that can be scored; 0 where every trial has new points."""

    def reach(self, epsilon: float, below: float, above: float) -> tuple[float, float]:
        """What may be measured, if the true figure is ε.

        It is at most the first a share `below` of the time, and over the second a share `above`.
        """
        tails = below / self.looks, above / self.looks
        if self.error is not None:
            under, over = (_student(self.points, tail) * min(self.error, 1e150) for tail in tails)
        elif self.is_difference:  # it is no binomial, but Hoeffding's bound will do
            under, over = (math.sqrt(-2 * math.log(tail) / self.points) for tail in tails)
        else:
            return _binomial(self.points, epsilon, *tails)
        return epsilon - under, epsilon + over


@lru_cache(maxsize=64)
def _student(parts: int, tail: float) -> float:
    from scipy.special import stdtrit  # slow to import

    return -float(stdtrit(max(1, parts - 1), tail))


@lru_cache(maxsize=64)
def _binomial(points: int, epsilon: float, below: float, above: float) -> tuple[float, float]:
    from scipy.special import betaincc  # slow to import

    def at_most(mistakes: int) -> float:
        return float(betaincc(mistakes + 1, points - mistakes, min(epsilon, 1)))

    under, over = (bisect_left(range(points), q, key=at_most) for q in (below, 1 - above))
    return min(epsilon, (under - 0.5) / points), max(epsilon, over / points)


class Blurred(float):
    """A trial's figure, from a test set of its own."""

    blur: Blur

    def by(self, blur: Blur) -> Self:
        self.blur = blur
        return self


class Grade(IntEnum):
    """How a figure stands to ε. Only a figure with a blur can be one of the middle two."""

    SURE_PASS, PASS, FAIL, SURE_FAIL = range(4)


class Allowance(NamedTuple):
    """How often a grade that is called sure may be wrong."""

    missed: float = 0.0
    """The most often that a true failure is a sure pass."""
    false_alarm: float = 0.0
    """The most often that a true pass is a sure failure."""

    def grades(self, errors: Iterable[float], epsilon: float, usual: Blur | None) -> list[Grade]:
        """Of those that have a value. `usual` is the blur of any that has none of its own."""
        found = []
        for error in errors:
            blur = error.blur if type(error) is Blurred else usual
            low, high = blur.reach(epsilon, *self) if blur else (epsilon, epsilon)
            if not math.isnan(error):
                found.append(Grade((error > low) + (error > epsilon) + (error > high)))
        return found

    def widen(self, of_sure_failures: float, of_all_but_sure_passes: float) -> tuple[float, float]:
        """Limits for the true δ, from a lower and an upper limit for the shares of those grades."""
        low, high = of_sure_failures - self.false_alarm, of_all_but_sure_passes / (1 - self.missed)
        return max(0.0, low), min(1.0, high)


def allowance(blur: Blur | None, epsilon: float, delta: float, error_rate: float) -> Allowance:
    """For a claim about `delta`, which may be wrong with the chance `error_rate`."""
    usual = Allowance(missed=SLIP, false_alarm=SLIP * delta)
    if blur is None or not blur.share:
        return usual
    if blur.share == 1:  # every trial has the same luck, so more trials do not even it out
        return Allowance(*(min(each, error_rate / 2) for each in usual))
    if blur.error is None and not blur.is_difference and epsilon < 1:
        # Too few rows to make any pass sure may do so together, over many splits.
        no_mistake = (1 - epsilon) ** blur.points
        if no_mistake ** (1 / blur.share) <= SLIP < no_mistake:
            return usual._replace(missed=no_mistake + 1e-6 * (1 - no_mistake))
    return usual
