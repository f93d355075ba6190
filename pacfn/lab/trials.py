"""Many trials: counted in constant memory, or kept."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import numpy as np

from pacfn import _checks
from pacfn.columns import Flat, pack
from pacfn.lab.captions import risk_note
from pacfn.lab.cautions import Refusals, few_held_out, warn_of_resolution
from pacfn.lab.display import facts_table
from pacfn.lab.estimate import Estimate, most_failures
from pacfn.lab.experiment import Experiment, using_trials
from pacfn.lab.measures import TEST_SIZE
from pacfn.lab.problem import Learnable, Risk, as_problem
from pacfn.lab.workers import Batch, batches, run_batches
from pacfn.rand.monad import Rand
from pacfn.rand.stdgen import StdGen

A = TypeVar("A")
X = TypeVar("X")
Y = TypeVar("Y")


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

    def __len__(self) -> int:
        return len(self.errors)

    def delta(self, epsilon: float | None = None, *, confidence: float = 0.95) -> Estimate:
        """How often the error was above `epsilon`, which is the problem's own by default."""
        limit = _checks.fraction("epsilon", self.tolerance if epsilon is None else epsilon)
        return Estimate(
            m=self.m,
            trials=len(self),
            failures=int(np.count_nonzero(pack(self.errors).array > limit)),
            confidence=confidence,
            epsilon=limit,
            risk=self.risk,
            cautions=self.cautions,
        )

    def epsilon(self, delta: float) -> float:
        """The least ε that at most a share `delta` of the trials were above."""
        rank = len(self) - 1 - most_failures(len(self), _checks.fraction("delta", delta))
        return float(np.partition(pack(self.errors).array, rank)[rank])

    @property
    def mean_error(self) -> float:
        return float(pack(self.errors).array.mean())

    @property
    def mean_train_error(self) -> float:
        return float(pack(self.train_errors).array.mean())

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
        return (
            f"{len(self)} trials with {self.risk} error: mean {self.mean_error:.3g}, "
            f"median {self.epsilon(0.5):.3g}, mean training error {self.mean_train_error:.3g}\n"
            f"at ε = {self.tolerance:g}, {self.delta()}"
        )

    def _repr_html_(self) -> str:
        found = self.delta()
        facts = {
            "m": self.m,
            "trials": len(self),
            "mean error": self.mean_error,
            "median error": self.epsilon(0.5),
            "mean training error": self.mean_train_error,
            f"δ at ε = {self.tolerance:g}": found.delta,
            "its 95% interval": f"{found.ci_low:.3g} to {found.ci_high:.3g}",
        }
        return facts_table(facts, [risk_note(self.risk), *self.cautions])


def sweep(
    experiment: Experiment[X, Y], sizes: Sequence[int], n: int, gen: StdGen, jobs: int, train: bool
) -> Generator[Batch, None, None]:
    """`n` trials at each size in turn, numbered through the whole run as in `output_data`."""
    rows = (batches(experiment, m, range(row * n, (row + 1) * n)) for row, m in enumerate(sizes))
    return run_batches(experiment, gen, (batch for row in rows for batch in row), jobs, train)


def tally(experiment: Experiment[X, Y], done: Iterable[Batch]) -> Estimate:
    """The failures among batches of one size."""
    m = trials = failures = 0
    epsilon, refusals = experiment.epsilon, Refusals()
    for batch in refusals.counting(done):
        m, trials = batch.m, trials + len(batch.errors)
        failures += sum([error > epsilon for error in batch.errors])
    return Estimate(
        m=m,
        trials=trials,
        failures=failures,
        epsilon=epsilon,
        risk=experiment.risk,
        cautions=refusals.cautions() + few_held_out(experiment, m),
    )


def keep(experiment: Experiment[X, Y], n: int, done: Iterable[Batch]) -> Trials:
    """The record of batches of one size, which hold `n` trials."""
    table, at, m, refusals = np.empty((2, n)), 0, 0, Refusals()
    for batch in refusals.counting(done):
        table[:, at : at + len(batch.errors)] = batch.train_errors, batch.errors
        at, m = at + len(batch.errors), batch.m
    return Trials(
        m=m,
        tolerance=experiment.epsilon,
        risk=experiment.risk,
        train_errors=Flat(table[0]),
        errors=Flat(table[1]),
        cautions=refusals.cautions() + few_held_out(experiment, m),
    )


def run_trials(
    pac: Learnable[X, Y],
    m: int,
    n: int,
    *,
    risk: Risk = "sampled",
    test_size: int = TEST_SIZE,
    jobs: int = 1,
) -> Rand[Trials]:
    """The trials of `estimate_delta(pac, m, n)`, each one kept."""
    experiment = Experiment(as_problem(pac), risk=risk, test_size=test_size)
    warn_of_resolution(experiment)
    n = _checks.trial_count(n, _checks.MAX_KEPT)
    return _collecting(partial(keep, experiment, n), experiment, m, n, jobs, train=True)


def measure_delta(
    pac: Learnable[X, Y],
    m: int,
    n: int,
    *,
    risk: Risk = "sampled",
    test_size: int = TEST_SIZE,
    jobs: int = 1,
) -> Rand[Estimate]:
    """`run_trials(pac, m, n).map(Trials.delta)`, in constant memory."""
    experiment = Experiment(as_problem(pac), risk=risk, test_size=test_size)
    warn_of_resolution(experiment)
    n = _checks.trial_count(n)
    return _collecting(partial(tally, experiment), experiment, m, n, jobs, train=False)


def _collecting(
    collect: Callable[[Iterable[Batch]], A],
    experiment: Experiment[X, Y],
    m: int,
    n: int,
    jobs: int,
    train: bool,
) -> Rand[A]:
    m, jobs = experiment.check_size(m), _checks.job_count(jobs)
    return using_trials(n, lambda gen: collect(sweep(experiment, [m], n, gen, jobs, train)))
