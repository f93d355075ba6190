"""A test set measures a loss only roughly. This says how far that can move a count of failures."""

import math
from typing import NamedTuple

from pacfn._types import X, Y
from pacfn.lab.settings.parts import PARTS
from pacfn.lab.settings.setting import Setting

SLIP = 0.05  # the share of δ that is set aside for that noise


class Allowance(NamedTuple):
    """An error counts against a claim only above `surely`, and for it only up to `maybe`."""

    maybe: float
    surely: float
    missed: float = 0.0
    """The most often that a true failure measures `maybe` or less."""
    false_alarm: float = 0.0
    """The most often that a true pass measures above `surely`."""


def allowance(setting: Setting[X, Y], delta: float, missed: float = SLIP) -> Allowance | None:
    """None where only the test set itself can tell, as for a loss of the user's own."""
    epsilon, size, false_alarm = setting.epsilon, setting.test_size, SLIP * delta
    if setting.risk != "sampled":
        return Allowance(maybe=epsilon, surely=epsilon)
    if not setting.loss.counts_mistakes:
        return None
    maybe, surely = setting.quantity.reach(epsilon, size, missed, false_alarm)
    return Allowance(maybe=maybe, surely=surely, missed=missed, false_alarm=false_alarm)


def allowance_in_errors(setting: Setting[X, Y], delta: float) -> Allowance:
    """For any loss, in standard errors above ε. Each trial's is found in `parts.py`."""
    from scipy.special import stdtrit  # slow to import

    freedom, false_alarm = max(1, min(PARTS, setting.test_size) - 1), SLIP * delta
    maybe, surely = float(stdtrit(freedom, SLIP)), -float(stdtrit(freedom, false_alarm))
    return Allowance(maybe=maybe, surely=surely, missed=SLIP, false_alarm=false_alarm)


def ample_test_size(setting: Setting[X, Y]) -> int:
    """A round size at which the allowance is a small part of ε, and well above the present one."""
    needed = setting.quantity.ample_test_size(setting.epsilon)
    size = math.ceil(needed) if needed > 2 * setting.test_size else 10 * setting.test_size
    unit: int = 10 ** (len(str(size)) - 1)
    return -(-size // unit) * unit
