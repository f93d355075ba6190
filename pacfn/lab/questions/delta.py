"""How often does a trial fail at one sample size? The trials may be counted, or kept."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pacfn import Rand, StdGen
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.columns import Array, Flat, pack
from pacfn.lab.blur import Blur, Grade, allowance
from pacfn.lab.losses import Limits
from pacfn.lab.problem import Learnable
from pacfn.lab.questions.estimate import Doubts, Estimate, most_failures
from pacfn.lab.report.html import facts_table
from pacfn.lab.report.terms import Risk, Terms, digits, overall
from pacfn.lab.running.batches import Batch
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Run, no_trial_has_a_value, using_trials, warn_of_arguments
from pacfn.lab.settings.setting import Setting

_USUAL_DELTA = 0.05  # for which an interval makes its allowance, since it tests no claim


@dataclass(frozen=True, repr=False)
class Trials:
    """Every trial's training error and error, at one sample size."""

    m: int
    tolerance: float
    """The problem's own ε."""
    risk: Risk
    train_errors: Sequence[float]
    errors: Sequence[float]
    cautions: tuple[str, ...] = field(default=(), kw_only=True, compare=False)
    _terms: Terms = field(default=Terms(), kw_only=True, compare=False)
    _limits: Limits = field(default=Limits(), kw_only=True, compare=False)
    _blur: Blur | None = field(default=None, kw_only=True, compare=False)

    def __len__(self) -> int:
        return len(self.errors)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trials) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        """With None for each NaN, which would equal nothing."""
        both = (self.train_errors, self.errors)
        figures = (tuple(x if x == x else None for x in each) for each in both)
        return self.m, self.tolerance, self.risk, *figures

    def delta(self, epsilon: float | None = None, *, confidence: float = 0.95) -> Estimate:
        """How often the error was above `epsilon`, which is the problem's own by default."""
        limit = self._limits.epsilon(self.tolerance if epsilon is None else epsilon)
        errors, doubter = _with_values(self.errors), _Doubter(self._blur, limit, confidence)
        doubter.add(self.errors)
        return Estimate(
            m=self.m,
            trials=len(errors),
            left_out=len(self) - len(errors),
            failures=int(np.count_nonzero(errors > limit)),
            confidence=confidence,
            epsilon=limit,
            risk=self.risk,
            cautions=self.cautions,
            mean_error=self.mean_error,
            mean_train_error=self.mean_train_error,
            _terms=self._terms,
            _doubts=doubter.doubts,
        )

    def epsilon(self, delta: float) -> float:
        """The least ε that at most a share `delta` of the trials were above."""
        return least_epsilon(self.errors, checks.fraction("delta", delta))

    @property
    def mean_error(self) -> float:
        return defined_mean(self.errors)

    @property
    def mean_train_error(self) -> float:
        return defined_mean(self.train_errors)

    @property
    def columns(self) -> dict[str, Sequence[float]]:
        """For `pandas.DataFrame(trials.columns)`."""
        return {
            "m": Flat(np.full(len(self), self.m)),
            "trial": range(len(self)),
            "train_error": self.train_errors,
            "error": self.errors,
        }

    def __repr__(self) -> str:
        terms = self._terms
        return (
            f"{len(self)} trials with {self.risk} {terms.shown}: "
            f"mean {digits(terms.show(self.mean_error))}, "
            f"median {digits(terms.show(self.epsilon(0.5)))}, "
            f"mean training {self._training[0]} {digits(self._training[1])}\n"
            f"at {terms.tolerance(self.tolerance)}, {self.delta()}"
        )

    def _repr_html_(self) -> str:
        found, terms = self.delta(), self._terms
        facts = {
            "m": terms.size(self.m),
            "trials": len(self),
            terms.mean(terms.shown): terms.show(self.mean_error),
            f"median {terms.shown}": terms.show(self.epsilon(0.5)),
            f"mean training {self._training[0]}": self._training[1],
            f"δ at {terms.tolerance(self.tolerance)}": found.delta,
            "its 95% interval": f"{found.ci_low:.3g} to {found.ci_high:.3g}",
        }
        return facts_table(facts, [terms.how(self.risk), *self.cautions])

    @property
    def _training(self) -> tuple[str, float]:
        plain = self._terms._replace(quantity="error")
        return plain.shown, plain.show(self.mean_train_error)


def _with_values(errors: Sequence[float]) -> Array:
    array = pack(errors).array
    return array[~np.isnan(array)]


def least_epsilon(errors: Sequence[float], delta: float) -> float:
    """Infinite if no error has a value."""
    if not len(valued := _with_values(errors)):
        return math.inf
    rank = len(valued) - 1 - most_failures(len(valued), delta)
    return float(np.partition(valued, rank)[rank])


def defined_mean(losses: Sequence[float]) -> float:
    """The mean of those that are finite; NaN if none is."""
    array = pack(losses).array
    defined = array[np.isfinite(array)]
    return float(defined.mean()) if len(defined) else math.nan


def run_trials(
    pac: Learnable[X, Y],
    m: Int,
    n: Int,
    *,
    risk: Risk | None = None,
    test_size: int | None = None,
    jobs: int = 1,
) -> Rand[Trials]:
    """Run `n` trials of `m` examples, as `estimate_delta` does, and keep each one's errors."""
    setting, m, jobs = _checked(pac, m, risk, test_size, jobs)
    n = checks.trial_count(n, checks.MAX_KEPT)

    def measure(gen: StdGen) -> Trials:
        run = Run(setting, gen, jobs)
        found = keep(run, m, n, run.at(m, range(n), train=True))
        return replace(found, cautions=run.cautions(m))

    return using_trials(n, measure)


def measure_delta(
    pac: Learnable[X, Y],
    m: Int,
    n: Int,
    *,
    risk: Risk | None = None,
    test_size: int | None = None,
    jobs: int = 1,
) -> Rand[Estimate]:
    """Count the failures in `n` trials of `m` examples. It keeps no trial, so `n` may be huge."""
    setting, m, jobs = _checked(pac, m, risk, test_size, jobs)
    n = checks.trial_count(n)

    def measure(gen: StdGen) -> Estimate:
        run = Run(setting, gen, jobs)
        found = tally(run, m, run.at(m, range(n)))
        return replace(found, cautions=run.cautions(m))

    return using_trials(n, measure)


def _checked(
    pac: Learnable[X, Y], m: Int, risk: Risk | None, test_size: int | None, jobs: int
) -> tuple[Setting[X, Y], int, int]:
    setting = setting_of(pac, risk, test_size)
    warn_of_arguments(setting)
    return setting, setting.check_size(m), checks.job_count(jobs)


def tally(run: Run[X, Y], m: int, done: Iterable[Batch]) -> Estimate:
    """The failures and means of batches of one size, in constant memory."""
    setting, trials, failures, left_out = run.setting, 0, 0, 0
    errors, train_errors, risks = _Mean(), _Mean(), set[Risk]()
    doubter = _Doubter(run.blur(m), epsilon := setting.epsilon)
    for batch in done:
        trials += len(batch.errors)
        failures += sum([error > epsilon for error in batch.errors])
        left_out += sum(map(math.isnan, batch.errors))
        errors.add(batch.errors)
        train_errors.add(batch.train_errors)
        doubter.add(batch.errors)
        risks.add(setting.risk_of(batch.errors))
    if trials == left_out:
        raise no_trial_has_a_value(setting, m)
    return Estimate(
        m=m,
        trials=trials - left_out,
        left_out=left_out,
        failures=failures,
        epsilon=epsilon,
        risk=overall(risks),
        mean_error=errors.value,
        mean_train_error=train_errors.value,
        _terms=setting.terms,
        _doubts=doubter.doubts,
    )


class _Doubter:
    """Counts the failures that a table's held-out rows make sure, and those left open."""

    def __init__(self, blur: Blur | None, epsilon: float, confidence: float = 0.95) -> None:
        self._blur, self._epsilon, self._grades = blur, epsilon, Counter[Grade]()
        error_rate = 1 - checks.fraction("confidence", confidence)
        self._allowed = allowance(blur, epsilon, _USUAL_DELTA, error_rate)

    def add(self, errors: Sequence[float]) -> None:
        if self._blur:
            self._grades.update(self._allowed.grades(errors, self._epsilon, self._blur))

    @property
    def doubts(self) -> Doubts | None:
        possible = self._grades.total() - self._grades[Grade.SURE_PASS]
        return self._blur and Doubts(self._grades[Grade.SURE_FAIL], possible, self._allowed)


class _Mean:
    """`defined_mean`, of losses that are not kept."""

    total, count = 0.0, 0

    def add(self, losses: Sequence[float]) -> None:
        defined = [loss for loss in losses if -math.inf < loss < math.inf]
        self.total, self.count = math.fsum([self.total, *defined]), self.count + len(defined)

    @property
    def value(self) -> float:
        return self.total / self.count if self.count else math.nan


def keep(run: Run[X, Y], m: int, n: int, done: Iterable[Batch]) -> Trials:
    """The record of batches of one size, which hold `n` trials."""
    setting, table, at, risks = run.setting, np.empty((2, n)), 0, set[Risk]()
    for batch in done:
        table[:, at : at + len(batch.errors)] = batch.train_errors, batch.errors
        at += len(batch.errors)
        risks.add(setting.risk_of(batch.errors))
    if np.isnan(table[1]).all():
        raise no_trial_has_a_value(setting, m)
    train_errors, errors = map(Flat[float], table)
    kept = Trials(m, setting.epsilon, overall(risks), train_errors, errors)
    return replace(kept, _terms=setting.terms, _limits=setting.quantity.limits, _blur=run.blur(m))
