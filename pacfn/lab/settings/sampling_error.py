"""A test set measures error only roughly. This says how far that can move a count of failures."""

import math
from bisect import bisect_left
from typing import NamedTuple

from pacfn._types import X, Y
from pacfn.lab.settings.setting import Setting

SLIP = 0.05  # the share of δ that is set aside for that noise


class Allowance(NamedTuple):
    """An error counts against a claim only above `surely`, and for it only up to `maybe`."""

    maybe: float
    surely: float
    missed: float
    """The most often that a true failure measures `maybe` or less."""
    false_alarm: float
    """The most often that a true pass measures above `surely`."""


def allowance(setting: Setting[X, Y], delta: float, missed: float = SLIP) -> Allowance:
    epsilon, size, false_alarm = setting.epsilon, setting.test_size, SLIP * delta
    if setting.risk != "sampled" or not setting.terms.is_rate:  # another loss's spread is unknown
        return Allowance(maybe=epsilon, surely=epsilon, missed=0.0, false_alarm=0.0)
    if setting.terms.quantity != "error":  # a difference is no binomial; Hoeffding's bound will do
        below, above = (math.sqrt(-2 * math.log(rate) / size) for rate in (missed, false_alarm))
        maybe, surely = epsilon - below, epsilon + above
    else:
        maybe = _quantile(size, epsilon, missed) - 0.5 / size
        surely = _quantile(size, epsilon, 1 - false_alarm)
    return Allowance(maybe=maybe, surely=surely, missed=missed, false_alarm=false_alarm)


def ample_test_size(setting: Setting[X, Y]) -> int:
    """A round size at which the allowance is a small part of ε, and well above the present one."""
    epsilon = setting.epsilon
    needed = 100 / (epsilon**2 if setting.terms.quantity != "error" else epsilon)
    size = math.ceil(needed) if needed > 2 * setting.test_size else 10 * setting.test_size
    unit: int = 10 ** (len(str(size)) - 1)
    return -(-size // unit) * unit


def _quantile(size: int, error: float, q: float) -> float:
    """The q-quantile of the error measured on `size` points, when the true one is `error`."""
    from scipy.special import betaincc  # slow to import

    return bisect_left(range(size), q, key=lambda k: float(betaincc(k + 1, size - k, error))) / size
