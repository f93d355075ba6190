"""Test sets: what a count of mistakes shows of the true error, and how many points it takes."""

import math
from bisect import bisect_left

import numpy as np

from pacfn._base.checks import chance, fraction, whole
from pacfn._base.types import Int
from pacfn.columns import Array

_MAX_M = 10**12
_MAX_MISTAKES = 100_000
_TERMS = 2**20


def holdout_error(mistakes: Int, m: Int, delta: float, size: int = 1) -> float:
    """The most that the error can be, except with chance `delta`, given `mistakes` on `m` points.

    It holds at once for each of `size` hypotheses that were fixed before the points were drawn.

    Args:
        mistakes: How many of the test points the hypothesis got wrong.
        m: The number of test points.
        delta: The chance of being wrong that is tolerated.
        size: How many hypotheses were tested on these points.

    Returns:
        An error that the true one is above with a chance of at most `delta`.

    Raises:
        ValueError: If an argument is out of range.

    Examples:
        >>> round(holdout_error(mistakes=10, m=100, delta=0.05), 4)
        0.1637
    """
    m = whole("m", m, 1, _MAX_M)
    mistakes = whole("mistakes", mistakes, 0)
    if mistakes > m:
        raise ValueError(f"mistakes must be at most m = {m}, got {mistakes}")
    goal = math.log(fraction("delta", delta)) - math.log(whole("size", size, 1))
    likely, unlikely = 0.0, 1.0
    while mistakes < m and likely < (middle := (likely + unlikely) / 2) < unlikely:
        plausible = _log_cdf(mistakes, m, middle) >= goal
        likely, unlikely = (middle, unlikely) if plausible else (likely, middle)
    return unlikely


def holdout_size(epsilon: float, delta: float, expected: float = 0.0, power: float = 0.8) -> int:
    """How many test examples it takes to show that a model's error is at most `epsilon`.

    A model passes if `holdout_error` of its mistakes is at most `epsilon`. With this many examples,
    or any more, one whose error is really `expected` passes with a chance of `power` or more.

    Args:
        epsilon: The error that the test should show the model to be within.
        delta: The chance that a worse model passes.
        expected: The error that you expect the model really has.
        power: The chance that a model with that error passes.

    Returns:
        The least number of test points from which every larger one is enough.

    Raises:
        ValueError: If an argument is out of range, or `expected` is too near `epsilon`.

    Examples:
        >>> holdout_size(epsilon=0.05, delta=0.05, expected=0.03)
        694
    """
    from scipy.special import betaincc, rel_entr  # slow to import

    epsilon, delta = fraction("epsilon", epsilon), fraction("delta", delta)
    expected, power = chance("expected", expected), chance("power", power)
    if expected >= epsilon:
        raise ValueError(
            f"expected = {expected:g} must be below epsilon = {epsilon:g}: no test set is likely "
            "to show that an error is lower than it really is"
        )
    if not expected:
        return int(_least_sizes(np.zeros(1), epsilon, delta)[0])
    # By Chernoff's bound, every size from `ample` on has the power, with some pass mark between.
    marks = np.linspace(expected, epsilon, 101)[1:-1]
    needs = [
        -math.log(risk) / (rel_entr(marks, p) + rel_entr(1 - marks, 1 - p)).clip(1e-300)
        for risk, p in ((delta, epsilon), (1 - fraction("power", power), expected))
    ]
    if (most := epsilon * np.maximum(*needs).min()) > _MAX_MISTAKES:
        raise ValueError(
            f"expected = {expected:g} is too close to epsilon = {epsilon:g}: telling them apart "
            f"takes a test set with over {_MAX_MISTAKES // 10:,} mistakes, which is past the limit"
        )
    # Power jumps up at each size that allows one more mistake, and falls until the next.
    mistakes = np.arange(math.ceil(most) + 2.0)
    sizes = _least_sizes(mistakes, epsilon, delta)
    weak = betaincc(mistakes[:-1] + 1, sizes[1:] - 1 - mistakes[:-1], expected) < power
    return int(sizes[weak.nonzero()[0].max(initial=-1) + 1])


def most_mistakes(m: int, epsilon: float, delta: float) -> int:
    """The most mistakes on `m` test examples that still show an error of at most `epsilon`."""
    return bisect_left(range(m), True, key=lambda k: _log_cdf(k, m, epsilon) > math.log(delta)) - 1


def _least_sizes(mistakes: Array, epsilon: float, delta: float) -> Array:
    """For each count of mistakes, the fewest test examples on which it passes."""
    from scipy.special import betaincc

    short, enough = mistakes, np.ceil(2 * (mistakes - math.log(delta)) / epsilon) + 1  # Chernoff
    if enough[-1] > _MAX_M:
        raise ValueError(f"that test set could be past the limit of {_MAX_M:,} examples")
    while (enough - short > 1).any():
        middle = np.ceil((short + enough) / 2)
        passes = betaincc(mistakes + 1, middle - mistakes, epsilon) <= delta
        short, enough = np.where(passes, short, middle), np.where(passes, middle, enough)
    return np.asarray(enough)


def _log_cdf(k: int, m: int, p: float) -> float:
    """log P(Binomial(m, p) ≤ k), also where that is too small for a float."""
    from scipy.special import betaincc, betaln  # slow to import

    if (direct := float(betaincc(k + 1.0, float(m - k), p))) > 1e-280:
        return math.log(direct)
    # So far out, the terms fall away from the last one at least geometrically.
    last = k * math.log(p) + (m - k) * math.log1p(-p) - betaln(k + 1, m - k + 1) - math.log(m + 1)
    i = k - np.arange(min(k, _TERMS), dtype=float)
    return float(last + math.log1p(np.cumprod(i * (1 - p) / ((m - i + 1) * p)).sum()))
