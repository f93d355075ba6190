"""A test of the claim "with m examples, this fails with probability at most δ"."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

from pacfn import mk_std_gen
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.lab import Learnable
from pacfn.lab.report.cautions import estimated_spread
from pacfn.lab.report.terms import Risk, Terms
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Run, no_trial_has_a_value, warn_of_arguments
from pacfn.lab.uncertainty import Allowance, Grade, allowance, uncertainty_of
from pacfn.testing.chances.sequential import Check, Verdict, settle

_PATIENCE = 1000  # trials with no value, after which none is expected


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
        return "\n".join([head, *self._terms.caveats(self.risk), *self.cautions])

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
    test_size: int | None = None,
    jobs: int = 1,
) -> DeltaCheck:
    """Test a claim about δ, by running trials until it is settled or the budget is spent.

    Args:
        pac: A `PACTuple`, a `Problem`, or a table from `from_data`.
        m: The number of training examples in a trial.
        delta: The claim: at most this share of the trials fail.
        error_rate: The greatest chance that the verdict is wrong.
        budget: The most trials to run.
        seed: The seed of the random draws.
        risk: How error is measured: "exact", or "sampled" on a test set of fixed size. By default
            it is exact where that is cheap, and elsewhere the test set grows as needed.
        test_size: A fixed size for the test set, where error is sampled.
        jobs: The number of worker processes, or -1 for every core. The result is the same.

    Returns:
        The verdict, with an interval for δ. It is true only if the claim holds.

    Raises:
        ValueError: If a size is out of range, or exact error is asked for where no formula gives
            it.

    Examples:
        >>> import pacfn as p
        >>> check_delta(p.interval_pac, m=738, delta=0.05).verdict
        'holds'
    """
    delta, error_rate = checks.fraction("delta", delta), checks.fraction("error_rate", error_rate)
    budget = checks.whole("budget", budget, 1, checks.MAX_TRIALS)
    gen, jobs = mk_std_gen(seed), checks.job_count(jobs)
    setting = setting_of(pac, risk, test_size, exact_if_possible=True)
    warn_of_arguments(setting)
    run, size = Run(setting, gen, jobs), setting.check_size(m)
    found = sequential_test(run, size, delta, error_rate, budget)
    return replace(found, cautions=run.cautions(size) + found.cautions)


def assert_pac(
    pac: Learnable[X, Y],
    m: Int,
    delta: float,
    *,
    error_rate: float = 1e-6,
    budget: int = 20_000,
    seed: int = 0,
    risk: Risk | None = None,
    test_size: int | None = None,
    jobs: int = 1,
) -> None:
    """Fail unless trials show that `m` examples miss ε with a chance of at most `delta`.

    Args:
        pac: A `PACTuple`, a `Problem`, or a table from `from_data`.
        m: The number of training examples in a trial.
        delta: The claim: at most this share of the trials fail.
        error_rate: The greatest chance that the verdict is wrong.
        budget: The most trials to run.
        seed: The seed of the random draws.
        risk: How error is measured: "exact", or "sampled" on a test set of fixed size. By default
            it is exact where that is cheap, and elsewhere the test set grows as needed.
        test_size: A fixed size for the test set, where error is sampled.
        jobs: The number of worker processes, or -1 for every core. The result is the same.

    Raises:
        AssertionError: If the verdict of `check_delta` is "violated" or "inconclusive".
    """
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
        advice = "Use more rows" if check.risk == "held-out" else "Raise the budget"
        raise AssertionError(f"{check}\n{advice}, or claim a δ with more room")


def sequential_test(
    run: Run[X, Y], m: int, delta: float, error_rate: float, budget: int
) -> DeltaCheck:
    setting, usual = run.setting, run.uncertainty(m)
    allowed = allowance(usual is not None, delta, error_rate)

    def graded() -> Iterator[tuple[list[Grade], Allowance]]:
        valued = False
        for batch in done:
            if grades := [
                allowed.grade(figure, setting.epsilon, uncertainty_of(figure, usual))
                for figure in batch.errors
                if not math.isnan(figure)
            ]:
                valued = True
                yield grades, Allowance() if run.risk == "exact" else allowed
            elif not valued and batch.indices[-1] >= _PATIENCE:
                break
        if not valued:
            raise no_trial_has_a_value(setting, m)

    with closing(run.at(m, range(budget))) as done:
        found = settle(graded(), delta, error_rate, may_give_up=usual is not None)
    cautions = () if setting.loss.limits.high < math.inf else estimated_spread(setting.terms)
    return DeltaCheck(
        verdict=found.verdict,
        m=m,
        claim=delta,
        trials=found.trials,
        failures=found.hits,
        ci_low=found.ci_low,
        ci_high=found.ci_high,
        error_rate=error_rate,
        risk=run.risk,
        cautions=cautions,
        _terms=setting.terms,
    )
