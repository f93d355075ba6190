"""What a test set's noise can do to a count of failures, so that it can be allowed for."""

import math
from bisect import bisect_left
from typing import NamedTuple, TypeVar

from pacfn.lab.experiment import Experiment

X = TypeVar("X")
Y = TypeVar("Y")

SLIP = 0.05  # the share of δ that is set aside for that noise


class Allowance(NamedTuple):
    """An error counts against a claim only above `surely`, and for it only up to `maybe`."""

    maybe: float
    surely: float
    missed: float
    """The most often that a true failure measures `maybe` or less."""
    false_alarm: float
    """The most often that a true pass measures above `surely`."""


def allowance(experiment: Experiment[X, Y], delta: float, missed: float = SLIP) -> Allowance:
    epsilon, size, false_alarm = experiment.epsilon, experiment.test_size, SLIP * delta
    if experiment.risk != "sampled":
        return Allowance(maybe=epsilon, surely=epsilon, missed=0.0, false_alarm=0.0)
    if (
        experiment.problem.best_in_class
    ):  # a mean of -1, 0 and 1 is no binomial; Hoeffding's will do
        below, above = (math.sqrt(-2 * math.log(rate) / size) for rate in (missed, false_alarm))
        maybe, surely = epsilon - below, epsilon + above
    else:
        maybe = _quantile(size, epsilon, missed) - 0.5 / size
        surely = _quantile(size, epsilon, 1 - false_alarm)
    return Allowance(maybe=maybe, surely=surely, missed=missed, false_alarm=false_alarm)


def ample_test_size(experiment: Experiment[X, Y]) -> int:
    """A round size at which the allowance is a small part of ε, and well above the present one."""
    epsilon = experiment.epsilon
    needed = 100 / (epsilon**2 if experiment.problem.best_in_class else epsilon)
    size = math.ceil(needed) if needed > 2 * experiment.test_size else 10 * experiment.test_size
    unit: int = 10 ** (len(str(size)) - 1)
    return -(-size // unit) * unit


def _quantile(size: int, error: float, q: float) -> float:
    """The q-quantile of the error measured on `size` points, when the true one is `error`."""
    from scipy.special import betaincc  # slow to import

    return bisect_left(range(size), q, key=lambda k: float(betaincc(k + 1, size - k, error))) / size
