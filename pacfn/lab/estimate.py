"""A count of failures, and what it says about δ."""

from dataclasses import dataclass

from pacfn import _checks


def clopper_pearson(failures: int, trials: int, confidence: float) -> tuple[float, float]:
    """The exact two-sided interval for a binomial rate."""
    from scipy.special import betainccinv, betaincinv  # slow to import

    tail, passes = (1 - confidence) / 2, trials - failures
    return (
        float(betaincinv(failures, passes + 1, tail)) if failures else 0.0,
        float(betainccinv(failures + 1, passes, tail)) if passes else 1.0,
    )


@dataclass(frozen=True)
class Estimate:
    """The measured δ at one sample size, with its Clopper–Pearson interval.

    >>> print(Estimate(m=900, trials=300, failures=0))
    δ = 0 at m = 900 (0 of 300 failed; 95% interval 0 to 0.0122)
    """

    m: int
    trials: int
    failures: int
    confidence: float = 0.95

    def __post_init__(self) -> None:
        _checks.fraction("confidence", self.confidence)

    @property
    def delta(self) -> float:
        return self.failures / self.trials

    @property
    def ci_low(self) -> float:
        return clopper_pearson(self.failures, self.trials, self.confidence)[0]

    @property
    def ci_high(self) -> float:
        return clopper_pearson(self.failures, self.trials, self.confidence)[1]

    def __str__(self) -> str:
        return (
            f"δ = {self.delta:.3g} at m = {self.m} ({self.failures} of {self.trials} failed; "
            f"{100 * self.confidence:g}% interval {self.ci_low:.3g} to {self.ci_high:.3g})"
        )


def most_failures(trials: int, delta: float) -> int:
    """The largest count of failures whose share is at most `delta`."""
    count = round(trials * delta)
    return count if count / trials <= delta else count - 1
