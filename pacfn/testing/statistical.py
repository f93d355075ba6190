"""A test of the claim "with m examples, this fails with probability at most δ"."""

from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from pacfn import _checks
from pacfn.lab.allowance import allowance
from pacfn.lab.cautions import Refusals, few_held_out, warn_of_resolution
from pacfn.lab.experiment import Experiment, with_best_risk
from pacfn.lab.measures import TEST_SIZE
from pacfn.lab.problem import Learnable, Risk, as_problem
from pacfn.lab.risk import SLOW_TO_LIST
from pacfn.lab.trials import sweep
from pacfn.rand.stdgen import StdGen, mk_std_gen
from pacfn.testing.sequential import Check, Verdict, settle

X = TypeVar("X")
Y = TypeVar("Y")


@dataclass(frozen=True)
class DeltaCheck(Check):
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

    def __str__(self) -> str:
        return (
            f"δ ≤ {self.claim:.3g} at m = {self.m}: {self.verdict}. {self.failures} of "
            f"{self.trials} trials failed by {self.risk} error, so δ is from {self.ci_low:.3g} "
            f"to {self.ci_high:.3g} (wrong with probability at most {self.error_rate:.3g})"
        )

    def _repr_html_(self) -> str:
        claim = f"δ ≤ {self.claim:.3g} at m = {self.m}"
        return self._table(claim, f"{self.failures} of {self.trials} failed by {self.risk} error")


def check_delta(
    pac: Learnable[X, Y],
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
    return with_best_risk(test, as_problem(pac), risk, test_size, SLOW_TO_LIST)


def assert_pac(
    pac: Learnable[X, Y],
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
    experiment: Experiment[X, Y],
    m: int,
    delta: float,
    error_rate: float,
    budget: int,
    gen: StdGen,
    jobs: int,
) -> DeltaCheck:
    m, refusals = experiment.check_size(m), Refusals()
    warn_of_resolution(experiment)
    few_held_out(experiment, m)
    with closing(sweep(experiment, [m], budget, gen, jobs, train=False)) as done:
        errors = (batch.errors for batch in refusals.counting(done))
        found = settle(errors, experiment.epsilon, allowance(experiment, delta), delta, error_rate)
    refusals.cautions()
    return DeltaCheck(
        verdict=found.verdict,
        m=m,
        claim=delta,
        trials=found.trials,
        failures=found.hits,
        ci_low=found.ci_low,
        ci_high=found.ci_high,
        error_rate=error_rate,
        risk=experiment.risk,
    )
