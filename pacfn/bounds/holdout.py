"""From a count of mistakes on held-out points to a limit on the true error."""

import math

import numpy as np

from pacfn._checks import fraction, whole

_MAX_M = 10**12
_TERMS = 2**20


def holdout_error(mistakes: int, m: int, delta: float, size: int = 1) -> float:
    """The most that the error can be, except with chance `delta`, given `mistakes` on `m` points.

    It holds at once for each of `size` hypotheses that were fixed before the points were drawn.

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


def _log_cdf(k: int, m: int, p: float) -> float:
    """log P(Binomial(m, p) ≤ k), also where that is too small for a float."""
    from scipy.special import betaincc, betaln  # slow to import

    if (direct := float(betaincc(k + 1.0, float(m - k), p))) > 1e-280:
        return math.log(direct)
    # So far out, the terms fall away from the last one at least geometrically.
    last = k * math.log(p) + (m - k) * math.log1p(-p) - betaln(k + 1, m - k + 1) - math.log(m + 1)
    i = k - np.arange(min(k, _TERMS), dtype=float)
    return float(last + math.log1p(np.cumprod(i * (1 - p) / ((m - i + 1) * p)).sum()))
