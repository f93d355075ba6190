"""A test of the claim "with m examples, this fails with probability at most δ"."""

import math
from contextlib import closing
from dataclasses import dataclass, field, replace

from pacfn import _checks, mk_std_gen
from pacfn._types import Int, X, Y
from pacfn.lab import Learnable
from pacfn.lab.exact.error import SLOW_TO_LIST
from pacfn.lab.report.cautions import estimated_luck
from pacfn.lab.report.terms import Risk, Terms
from pacfn.lab.running.batches import Batch
from pacfn.lab.running.choosing import or_sampled, setting_of
from pacfn.lab.running.run import Run, warn_of_arguments
from pacfn.lab.settings.sampling_error import allowance, allowance_in_errors
from pacfn.lab.settings.setting import TEST_SIZE, Setting
from pacfn.testing.sequential import Check, Verdict, settle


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
    cautions: tuple[str, ...] = field(default=(), kw_only=True, repr=False, compare=False)
    _terms: Terms = field(default=Terms(), kw_only=True, repr=False, compare=False)

    @property
    def delta(self) -> float:
        """The share of the trials that failed."""
        return self.failures / self.trials

    def __str__(self) -> str:
        head = (
            f"{self._claim()}: {self.verdict}. {self.failures} of {self.trials} trials failed by "
            f"{self.risk} {self._terms.shown}, so δ is from {self.ci_low:.3g} to "
            f"{self.ci_high:.3g} (wrong with probability at most {self.error_rate:.3g})"
        )
        return "\n".join([head, *self.cautions])

    def _repr_html_(self) -> str:
        seen = f"{self.failures} of {self.trials} failed by {self.risk} {self._terms.shown}"
        return self._table(self._claim(), seen, *self.cautions)

    def _claim(self) -> str:
        return f"δ ≤ {self.claim:.3g} at {self._terms.at(self.m)}"


def check_delta(
    pac: Learnable[X, Y],
    m: Int,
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
    delta, error_rate = _checks.fraction("delta", delta), _checks.fraction("error_rate", error_rate)
    budget = _checks.whole("budget", budget, 1, _checks.MAX_TRIALS)
    gen, jobs = mk_std_gen(seed), _checks.job_count(jobs)

    def test(setting: Setting[X, Y]) -> DeltaCheck:
        warn_of_arguments(setting)
        run, size = Run(setting, gen, jobs), setting.check_size(m)
        found = sequential_test(run, size, delta, error_rate, budget)
        return replace(found, cautions=run.cautions(size) + found.cautions)

    return or_sampled(test, setting_of(pac, risk, test_size, SLOW_TO_LIST), risk)


def assert_pac(
    pac: Learnable[X, Y],
    m: Int,
    delta: float,
    *,
    error_rate: float = 1e-6,
    budget: int = 20_000,
    seed: int = 0,
    risk: Risk | None = None,
    test_size: int = TEST_SIZE,
    jobs: int = 1,
) -> None:
    """Fail unless trials show that `m` examples miss ε with a chance of at most `delta`."""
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
    run: Run[X, Y], m: int, delta: float, error_rate: float, budget: int
) -> DeltaCheck:
    setting = run.setting
    allowed = allowance(setting, delta)
    cautions = () if allowed else estimated_luck(setting.terms)
    with closing(run.at(m, range(budget))) as done:
        if allowed:
            errors = (batch.errors for batch in done)
            found = settle(errors, setting.epsilon, allowed, delta, error_rate)
        else:
            above = (_errors_above(run, batch) for batch in done)
            found = settle(above, 0.0, allowance_in_errors(setting, delta), delta, error_rate)
    return DeltaCheck(
        verdict=found.verdict,
        m=m,
        claim=delta,
        trials=found.trials,
        failures=found.hits,
        ci_low=found.ci_low,
        ci_high=found.ci_high,
        error_rate=error_rate,
        risk=setting.risk,
        cautions=cautions,
        _terms=setting.terms,
    )


def _errors_above(run: Run[X, Y], batch: Batch) -> list[float]:
    """By how many standard errors each trial's figure is above ε."""
    (luck,) = Run(run.setting.standard_errors(), run.gen).at(batch.m, batch.indices)
    excesses = [error - run.setting.epsilon for error in batch.errors]
    return [
        excess if math.isinf(excess) else excess / min(max(error, 1e-150), 1e150)
        for excess, error in zip(excesses, luck.errors, strict=True)
    ]
