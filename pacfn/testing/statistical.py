"""A sequential test of the claim "with m examples, this fails with probability at most δ"."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias, TypeVar

from scipy.special import betaincc, betaln, xlog1py, xlogy

from pacfn import _checks
from pacfn.lab.cautions import warn_of_resolution
from pacfn.lab.problem import Learnable, as_problem
from pacfn.lab.trial import Experiment, Risk, with_best_risk
from pacfn.lab.trials import sweep
from pacfn.pac import TEST_SIZE
from pacfn.rand.stdgen import StdGen, mk_std_gen

X = TypeVar("X")

Verdict: TypeAlias = Literal["holds", "violated", "inconclusive"]

_SLIP = 0.05  # the share of δ that is set aside for a test set's noise
_MOST_LISTED = 100_000  # points; going through more in every trial costs over ten test sets


@dataclass(frozen=True)
class DeltaCheck:
    """The true δ lies from `ci_low` to `ci_high`, except with probability `error_rate`."""

    verdict: Verdict
    m: int
    claim: float
    trials: int
    failures: int
    ci_low: float
    ci_high: float
    error_rate: float
    risk: Risk

    @property
    def delta(self) -> float:
        """The share of the trials that failed."""
        return self.failures / self.trials

    def __bool__(self) -> bool:
        """True only for "holds", so that `assert check_delta(...)` can fail."""
        return self.verdict == "holds"

    def __str__(self) -> str:
        return (
            f"δ ≤ {self.claim:.3g} at m = {self.m}: {self.verdict}. {self.failures} of "
            f"{self.trials} trials failed by {self.risk} error, so δ is from {self.ci_low:.3g} "
            f"to {self.ci_high:.3g} (wrong with probability at most {self.error_rate:.3g})"
        )


def check_delta(
    pac: Learnable[X],
    m: int,
    delta: float,
    *,
    error_rate: float = 1e-6,
    budget: int = 20_000,
    seed: int = 0,
    risk: Risk | None = None,
    test_size: int = TEST_SIZE,
    jobs: int = 1,
) -> DeltaCheck:
    """Run trials until the claim is settled, or `budget` of them have run.

    A wrong verdict has probability at most `error_rate`, however often the test looks.
    Unless `risk` says, error is exact if that needs no list of over 100,000 points.
    """
    test = partial(
        sequential_test,
        m=m,
        delta=_checks.fraction("delta", delta),
        error_rate=_checks.fraction("error_rate", error_rate),
        budget=_checks.whole("budget", budget, 1, _checks.MAX_TRIALS),
        gen=mk_std_gen(seed),
        jobs=_checks.job_count(jobs),
    )
    return with_best_risk(test, as_problem(pac), risk, test_size, _MOST_LISTED)


def assert_pac(
    pac: Learnable[X],
    m: int,
    delta: float,
    *,
    error_rate: float = 1e-6,
    budget: int = 20_000,
    seed: int = 0,
    risk: Risk | None = None,
    test_size: int = TEST_SIZE,
    jobs: int = 1,
) -> None:
    """Pass only if `check_delta` says "holds"."""
    __tracebackhide__ = True
    check = check_delta(
        pac,
        m,
        delta,
        error_rate=error_rate,
        budget=budget,
        seed=seed,
        risk=risk,
        test_size=test_size,
        jobs=jobs,
    )
    if check.verdict == "violated":
        raise AssertionError(str(check))
    if check.verdict == "inconclusive":
        raise AssertionError(f"{check}. Raise the budget, or claim a δ with more room")


def sequential_test(
    experiment: Experiment[X],
    m: int,
    delta: float,
    error_rate: float,
    budget: int,
    gen: StdGen,
    jobs: int,
) -> DeltaCheck:
    m, epsilon = experiment.check_size(m), experiment.problem.pac.epsilon
    warn_of_resolution(experiment)
    # A sampled error counts against the claim only if it is too high for a true pass, and for
    # the claim only if it is too low for a true failure. Each still slips at a known rate.
    false_alarm, missed, surely, maybe = 0.0, 0.0, epsilon, epsilon
    if experiment.risk == "sampled":
        false_alarm, missed = _SLIP * delta, _SLIP
        surely = _quantile(experiment.test_size, epsilon, 1 - false_alarm)
        maybe = _quantile(experiment.test_size, epsilon, missed) - 0.5 / experiment.test_size
    # Half each for the two counts; where they are one count, for an exact try before a sampled.
    rate = error_rate / 2

    n = failures = sure = possible = 0
    verdict: Verdict = "inconclusive"
    for batch in sweep(experiment, [m], budget, gen, jobs, train=False):
        n += len(batch.errors)
        failures += sum(error > epsilon for error in batch.errors)
        sure += sum(error > surely for error in batch.errors)
        possible += sum(error > maybe for error in batch.errors)
        if sure / n > delta + false_alarm and _excluded(sure, n, delta + false_alarm, rate):
            verdict = "violated"
            break
        if possible / n < delta * (1 - missed) and _excluded(
            possible, n, delta * (1 - missed), rate
        ):
            verdict = "holds"
            break
    low = max(0.0, _limit(sure, n, 0.0, rate) - false_alarm)
    high = min(1.0, _limit(possible, n, 1.0, rate) / (1 - missed))
    return DeltaCheck(verdict, m, delta, n, failures, low, high, error_rate, experiment.risk)


def evidence(k: int, n: int, p: float) -> float:
    """The log of how much likelier k hits in n are under Jeffreys's mixture of rates than at p.

    At the true p the ratio is a martingale of mean 1, so by Ville's inequality it ever reaches
    1/α with probability at most α. That is what makes looking again and again safe.
    """
    mixture = betaln(k + 0.5, n - k + 0.5) - math.log(math.pi)
    return float(mixture - xlogy(k, p) - xlog1py(n - k, -p))


def _excluded(k: int, n: int, p: float, rate: float) -> bool:
    return evidence(k, n, p) >= -math.log(rate)


def _limit(k: int, n: int, outside: float, rate: float) -> float:
    """The end, towards `outside`, of the rates that are not excluded."""
    inside = k / n
    while (middle := (inside + outside) / 2) not in (inside, outside):
        inside, outside = (inside, middle) if _excluded(k, n, middle, rate) else (middle, outside)
    return outside


def _quantile(size: int, error: float, q: float) -> float:
    """The q-quantile of the error measured on `size` points, when the true one is `error`."""
    return bisect_left(range(size), q, key=lambda k: float(betaincc(k + 1, size - k, error))) / size
