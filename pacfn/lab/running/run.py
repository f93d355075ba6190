"""One measurement under way: it runs numbered trials, and gathers the cautions about them."""

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import Generic, TypeAlias

from pacfn import Rand, lift_rand
from pacfn._base import checks
from pacfn._base.types import A, X, Y
from pacfn.lab.report import cautions as say
from pacfn.lab.report.cautions import Cautions, warned
from pacfn.lab.report.terms import Risk
from pacfn.lab.running.batches import Batch, batches, run_batch
from pacfn.lab.running.shipping import Shipment
from pacfn.lab.running.workers import on_workers
from pacfn.lab.settings.setting import Setting
from pacfn.lab.trial import WORDS
from pacfn.lab.uncertainty import Uncertainty
from pacfn.rand.stdgen import StdGen, skip

Progress: TypeAlias = Callable[[int], object]
"""A function that is told how many more trials have finished."""


class Run(Generic[X, Y]):
    """Trial i has the same target at every m, and the same result with any number of `jobs`."""

    def __init__(
        self, setting: Setting[X, Y], gen: StdGen, jobs: int = 1, progress: Progress | None = None
    ) -> None:
        self.setting, self.gen, self.jobs, self.progress = setting.afresh(), gen, jobs, progress
        self._shipment = None if jobs == 1 else Shipment(self.setting)
        self.risk: Risk = setting.risk or "exact"
        """How the trials so far were measured: exact only if each was."""
        self._trials = 0
        self._uncertainties: dict[int, Uncertainty | None] = {}
        self._mishaps = _Mishaps()

    def at(
        self, m: int, indices: Sequence[int], train: bool = False
    ) -> Generator[Batch, None, None]:
        """Those trials at size `m`, in order. Training errors are found only if `train`."""
        return self.over([(m, indices)], train)

    def over(
        self, rows: Iterable[tuple[int, Sequence[int]]], train: bool
    ) -> Generator[Batch, None, None]:
        """`at` for each size and its trials in turn, with no pause between them."""
        todo = (batch for m, indices in rows for batch in batches(self.setting, m, indices))
        done = (
            on_workers(self._shipment, self.gen, train, todo, self.jobs)
            if self._shipment
            else (run_batch(self.setting, self.gen, train, batch) for batch in todo)
        )
        with closing(done):
            for batch in done:
                self.count(batch)
                yield batch

    def count(self, batch: Batch) -> None:
        self._trials += len(batch.errors)
        self._mishaps.add(batch)
        if self.risk == "exact":
            self.risk = self.setting.risk_of(batch.errors)
        if self.progress:
            self.progress(len(batch.errors))

    def uncertainty(self, m: int) -> Uncertainty | None:
        """What all the trials at size `m` rest on, if that is the same for each."""
        if m not in self._uncertainties:
            with self.setting.locating(m, lambda: 0):
                self._uncertainties[m] = self.setting.uncertainty(m, self.gen)
        return self._uncertainties[m]

    def cautions(self, m: int) -> Cautions:
        """Every caution, for a run whose answer is about size `m`."""
        return self.cautions_of_the_problem(m) + self.cautions_at(m)

    def cautions_of_the_problem(self, m: int) -> Cautions:
        return warned(self.setting.cautions(m, self.gen, self._trials))

    def forget(self) -> "_Mishaps":
        """Leave the mishaps so far out of later cautions."""
        seen, self._mishaps = self._mishaps, _Mishaps()
        return seen

    def refusals(self, who: str = "the model") -> Cautions:
        seen = self._mishaps
        return say.refusals(who, seen.reasons, seen.trials, seen.refused_at)

    def cautions_at(self, m: int) -> Cautions:
        """About that size, and about the trials since this was last asked."""
        refusals, seen, terms = self.refusals(), self.forget(), self.setting.terms
        return warned(
            self.setting.cautions_at(m)
            + refusals
            + say.no_value(seen.undefined.total(), seen.trials, seen.undefined, terms)
            + say.infinite_losses(seen.infinite.total(), seen.trials, seen.infinite, terms)
        )


class _Mishaps:
    def __init__(self) -> None:
        self.trials, self.reasons, self.refused_at = 0, Counter[str](), set[int]()
        self.undefined, self.infinite = Counter[int](), Counter[int]()  # trials, by their m

    def add(self, batch: Batch) -> None:
        self.trials += len(batch.errors)
        if batch.refusals:
            self.refused_at.add(batch.m)
            self.reasons.update(batch.refusals)
        if not math.isfinite(sum(batch.errors)):
            self.undefined.update(batch.m for error in batch.errors if math.isnan(error))
            if batch.m:  # with no examples, it is no surprise
                self.infinite.update(batch.m for error in batch.errors if math.isinf(error))


def no_trial_has_a_value(setting: Setting[X, Y], m: int) -> ValueError:
    return ValueError(
        f"{setting.terms.figure} had no value in any trial at {setting.terms.at(m)}, as when the "
        "rows that are scored lack a class, so it cannot be measured. Score more rows in each "
        "trial, or use another loss"
    )


def warn_of_arguments(setting: Setting[X, Y]) -> None:
    for warning in setting.warnings():
        checks.warn(warning)


def using_trials(n: int, measure: Callable[[StdGen], A]) -> Rand[A]:
    """A measurement as a `Rand`. What follows it draws as if `n` trials had come before."""
    return lift_rand(partial(_step, n, measure))


def _step(n: int, measure: Callable[[StdGen], A], gen: StdGen) -> tuple[A, StdGen]:
    return measure(gen), skip(gen, WORDS * n)
