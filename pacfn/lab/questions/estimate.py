"""A count of failures, and what it says about δ."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from pacfn._base import checks
from pacfn._old_pickles.by_name import ByName
from pacfn.lab.report.html import columns_table
from pacfn.lab.report.terms import Risk, Terms
from pacfn.lab.uncertainty import Allowance


def clopper_pearson(failures: int, trials: int, confidence: float) -> tuple[float, float]:
    """The exact two-sided interval for a binomial rate."""
    from scipy.special import betainccinv, betaincinv  # slow to import

    tail, passes = (1 - confidence) / 2, trials - failures
    return (
        float(betaincinv(failures, passes + 1, tail)) if failures else 0.0,
        float(betainccinv(failures + 1, passes, tail)) if passes else 1.0,
    )


def _derived(compute: Callable[["Estimate"], float]) -> Any:  # noqa: ANN401
    """A property that is also a field, so that `pandas.DataFrame(estimates)` has its column."""
    return field(default=property(compute), init=False, repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Doubts(ByName):
    """The fewest and the most trials that truly failed, where some are too near ε to call."""

    sure: int
    possible: int
    allowed: Allowance


def _limit(side: int, estimate: "Estimate") -> float:
    interval = partial(clopper_pearson, trials=estimate.trials, confidence=estimate.confidence)
    if (doubts := estimate._doubts) is None:
        return interval(estimate.failures)[side]
    return doubts.allowed.widen(interval(doubts.sure)[0], interval(doubts.possible)[1])[side]


@dataclass(frozen=True)
class Estimate:
    """The share of trials that failed at one sample size, and an interval for the true δ.

    >>> print(Estimate(m=900, trials=300, failures=0))
    δ = 0 at m = 900 (0 of 300 failed; 95% interval 0 to 0.0122)
    """

    m: int
    trials: int
    failures: int
    confidence: float = 0.95
    if TYPE_CHECKING:  # to a type checker they are read-only, and no parameters

        @property
        def delta(self) -> float: ...
        @property
        def ci_low(self) -> float: ...
        @property
        def ci_high(self) -> float: ...
    else:
        delta: float = _derived(lambda self: self.failures / self.trials)
        ci_low: float = _derived(partial(_limit, 0))
        ci_high: float = _derived(partial(_limit, 1))
    _: KW_ONLY
    epsilon: float | None = field(default=None, repr=False, compare=False)
    """The error above which a trial failed, and how error was measured, where those are known."""
    risk: Risk | None = field(default=None, repr=False, compare=False)
    cautions: tuple[str, ...] = field(default=(), repr=False, compare=False)
    mean_error: float = field(default=math.nan, repr=False, compare=False)
    mean_train_error: float = field(default=math.nan, repr=False, compare=False)
    """NaN where it was not measured, as in `measure_delta`."""
    left_out: int = field(default=0, repr=False, compare=False)
    """How many more trials were run, in which the loss had no value."""
    _terms: Terms = field(default=Terms(), repr=False, compare=False)
    _doubts: Doubts | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "confidence", checks.fraction("confidence", self.confidence))
        checks.whole("failures", self.failures, 0, checks.whole("trials", self.trials, 1))

    def __str__(self) -> str:
        return "\n".join([self._headline(), *self._terms.caveats(self.risk), *self.cautions])

    def _headline(self) -> str:
        return (
            f"δ = {self.delta:.3g} at {self._terms.at(self.m)} ({self.failures} of {self.trials} "
            f"failed; {100 * self.confidence:g}% interval {self.ci_low:.3g} to {self.ci_high:.3g})"
        )

    def _repr_html_(self) -> str:
        return estimates_table([self], self.cautions)


def estimates_table(estimates: Sequence[Estimate], cautions: Sequence[str]) -> str:
    first = estimates[0]
    columns: dict[str, Sequence[object]] = {
        "m": [e.m for e in estimates],
        "trials": [e.trials for e in estimates],
        "failures": [e.failures for e in estimates],
        "δ": [e.delta for e in estimates],
        f"{100 * first.confidence:g}% interval": [
            f"{e.ci_low:.3g} to {e.ci_high:.3g}" for e in estimates
        ],
    }
    terms = first._terms
    known = f"{terms.tolerance(first.epsilon)}. {terms.how(first.risk)}" if first.epsilon else ""
    return columns_table(columns, [known, *cautions])


def most_failures(trials: int, delta: float) -> int:
    """The largest count of failures whose share is at most `delta`."""
    count = round(trials * delta)
    return count if count / trials <= delta else count - 1
