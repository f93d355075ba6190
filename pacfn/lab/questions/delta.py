"""How often does a trial fail at one sample size? The trials may be counted, or kept."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np

from pacfn import Rand, StdGen
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.columns import Array, Flat, pack
from pacfn.lab.losses import Limits
from pacfn.lab.problem import Learnable
from pacfn.lab.questions.estimate import Doubts, Estimate, most_failures
from pacfn.lab.report.html import facts_table
from pacfn.lab.report.terms import Risk, Terms, digits, overall
from pacfn.lab.running.batches import Batch
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Run, no_trial_has_a_value, using_trials, warn_of_arguments
from pacfn.lab.settings.setting import Setting
from pacfn.lab.uncertainty import Grade, Uncertainty, allowance, uncertainty_of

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
    _blur: Uncertainty | None = field(default=None, kw_only=True, compare=False)
    """What all the trials rest on, as they do on a table."""
    _own: Sequence[Uncertainty | None] = field(default=(), kw_only=True, compare=False)
    """What each rests on, where it has a test set of its own."""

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
        tally = Tally(limit, self._blur, checks.fraction("confidence", confidence))
        tally.add(self.errors, self._own)
        return replace(
            tally.estimate(self.m, self.risk, self._terms),
            cautions=self.cautions,
            mean_error=self.mean_error,
            mean_train_error=self.mean_train_error,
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
        plain = replace(self._terms, quantity="error")
        return plain.shown, plain.show(self.mean_train_error)


def _with_values(errors: Sequence[float] | Array) -> Array:
    array = errors.array if isinstance(errors, Flat) else np.asarray(errors, float)
    return array[~np.isnan(array)]


def least_epsilon(errors: Sequence[float] | Array, delta: float) -> float:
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
    """Run `n` trials of `m` examples, as `estimate_delta` does, and keep each one's errors.

    Args:
        pac: A `PACTuple`, a `Problem`, or a table from `from_data`.
        m: The number of training examples in a trial.
        n: The number of trials.
        risk: How error is measured: "exact", or "sampled" on a test set of fixed size. By default
            it is exact where that is cheap, and elsewhere the test set grows as needed.
        test_size: A fixed number of points for each trial's test set.
        jobs: The number of worker processes, or -1 for every core. The result is the same.

    Returns:
        A `Rand` of the `Trials`. Run it with `eval_rand`.

    Raises:
        ValueError: If a size is out of range, or exact error is asked for where no formula gives
            it.

    Examples:
        >>> import pacfn as p
        >>> trials = p.eval_rand(run_trials(p.interval_pac, 400, 100), p.mk_std_gen(1))
        >>> len(trials), round(trials.mean_error, 3)
        (100, 0.005)
    """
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
    """Estimate δ, the chance that a trial fails. No trial is kept, so `n` may be huge.

    Args:
        pac: A `PACTuple`, a `Problem`, or a table from `from_data`.
        m: The number of training examples in a trial.
        n: The number of trials.
        risk: How error is measured: "exact", or "sampled" on a test set of fixed size. By default
            it is exact where that is cheap, and elsewhere the test set grows as needed.
        test_size: A fixed number of points for each trial's test set.
        jobs: The number of worker processes, or -1 for every core. The result is the same.

    Returns:
        A `Rand` of the `Estimate` of δ. Run it with `eval_rand`.

    Raises:
        ValueError: If a size is out of range, or exact error is asked for where no formula gives
            it.

    Examples:
        >>> import pacfn as p
        >>> found = p.eval_rand(measure_delta(p.interval_pac, 2000, 100), p.mk_std_gen(1))
        >>> print(found)
        δ = 0 at m = 2000 (0 of 100 failed; 95% interval 0 to 0.0362)
    """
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


class Tally:
    """Counts of trials by their grade, in constant memory."""

    def __init__(self, epsilon: float, usual: Uncertainty | None, confidence: float = 0.95) -> None:
        self._epsilon, self._usual, self._confidence = epsilon, usual, confidence
        self._allowed = allowance(bool(usual), _USUAL_DELTA, 1 - confidence)
        self._grades, self._left_out, self._exact = Counter[Grade](), 0, True

    def add(self, figures: Sequence[float], own: Sequence[Uncertainty | None]) -> None:
        """`own` has the uncertainty of each, or is empty if none has one of its own."""
        valued = _with_values(figures)
        self._left_out += len(figures) - len(valued)
        if not (self._usual or any(own)):
            self._grades[Grade.SURE_FAIL] += (failed := int((valued > self._epsilon).sum()))
            self._grades[Grade.SURE_PASS] += len(valued) - failed
            return
        self._exact = False
        self._grades.update(
            self._allowed.grade(figure, self._epsilon, uncertainty or self._usual)
            for figure, uncertainty in zip_longest(figures, own)
            if not math.isnan(figure)
        )

    @property
    def trials(self) -> int:
        return self._grades.total()

    def estimate(self, m: int, risk: Risk, terms: Terms) -> Estimate:
        sure, possible = self._grades[Grade.SURE_FAIL], self.trials - self._grades[Grade.SURE_PASS]
        doubts = Doubts(sure=sure, possible=possible, allowed=self._allowed)
        return Estimate(
            m=m,
            trials=self.trials,
            left_out=self._left_out,
            failures=sure + self._grades[Grade.FAIL],
            confidence=self._confidence,
            epsilon=self._epsilon,
            risk=risk,
            _terms=terms,
            _doubts=None if self._exact else doubts,
        )


def tally(run: Run[X, Y], m: int, done: Iterable[Batch]) -> Estimate:
    """The failures and means of batches of one size, in constant memory."""
    setting, risks = run.setting, set[Risk]()
    counts = Tally(setting.epsilon, run.uncertainty(m))
    totals, numbers = [0.0, 0.0], [0, 0]
    for batch in done:
        counts.add(batch.errors, [uncertainty_of(error, None) for error in batch.errors])
        risks.add(setting.risk_of(batch.errors))
        for at, losses in enumerate((batch.errors, batch.train_errors)):
            finite = [*filter(math.isfinite, losses)]
            totals[at], numbers[at] = math.fsum([totals[at], *finite]), numbers[at] + len(finite)
    if not counts.trials:
        raise no_trial_has_a_value(setting, m)
    mean, in_training = (t / n if n else math.nan for t, n in zip(totals, numbers, strict=True))
    found = counts.estimate(m, overall(risks), setting.terms)
    return replace(found, mean_error=mean, mean_train_error=in_training)


def keep(run: Run[X, Y], m: int, n: int, done: Iterable[Batch]) -> Trials:
    """The record of batches of one size, which hold `n` trials."""
    setting, table, at, risks = run.setting, np.empty((2, n)), 0, set[Risk]()
    own, distinct = list[Uncertainty | None](), dict[object, Uncertainty | None]()
    for batch in done:
        table[:, at : at + len(batch.errors)] = batch.train_errors, batch.errors
        if any(found := [uncertainty_of(error, None) for error in batch.errors]):
            own += [None] * (at - len(own)) + [distinct.setdefault(each, each) for each in found]
        at += len(batch.errors)
        risks.add(setting.risk_of(batch.errors))
    if np.isnan(table[1]).all():
        raise no_trial_has_a_value(setting, m)
    train_errors, errors = map(Flat[float], table)
    return Trials(
        m=m,
        tolerance=setting.epsilon,
        risk=overall(risks),
        train_errors=train_errors,
        errors=errors,
        _terms=setting.terms,
        _limits=setting.quantity.limits,
        _blur=run.uncertainty(m),
        _own=tuple(own),
    )
