"""One measurement under way: it runs numbered trials, and gathers the cautions about them."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import Generic, TypeAlias

from pacfn import Rand, _checks, lift_rand
from pacfn._types import A, X, Y
from pacfn.lab.losses import UNDEFINED
from pacfn.lab.report import cautions as say
from pacfn.lab.report.cautions import Cautions, warned
from pacfn.lab.running.batches import Batch, batches, run_batch
from pacfn.lab.running.shipping import Shipment
from pacfn.lab.running.workers import on_workers
from pacfn.lab.settings.setting import Setting
from pacfn.lab.trial import WORDS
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
        self._trials = 0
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
        if self.progress:
            self.progress(len(batch.errors))

    def cautions(self, m: int) -> Cautions:
        """Every caution, for a run whose answer is about size `m`."""
        return self.cautions_of_the_problem(m) + self.cautions_at(m)

    def cautions_of_the_problem(self, m: int) -> Cautions:
        return warned(self.setting.cautions(m, self.gen, self._trials))

    def forget(self) -> "_Mishaps":
        """Leave the mishaps so far out of later cautions."""
        seen, self._mishaps = self._mishaps, _Mishaps()
        return seen

    def cautions_at(self, m: int) -> Cautions:
        """About that size, and about the trials since this was last asked."""
        seen = self.forget()
        return warned(
            self.setting.cautions_at(m)
            + say.refusals(seen.reasons, seen.trials, seen.refused_at)
            + say.undefined_losses(
                seen.undefined, seen.trials, seen.undefined_at, self.setting.terms
            )
        )


class _Mishaps:
    def __init__(self) -> None:
        self.trials = self.undefined = 0
        self.reasons = Counter[str]()
        self.refused_at, self.undefined_at = set[int](), set[int]()

    def add(self, batch: Batch) -> None:
        self.trials += len(batch.errors)
        if batch.refusals:
            self.refused_at.add(batch.m)
            self.reasons.update(batch.refusals)
        if batch.m and (count := batch.errors.count(UNDEFINED)):  # with no examples, no surprise
            self.undefined_at.add(batch.m)
            self.undefined += count


def warn_of_arguments(setting: Setting[X, Y]) -> None:
    for warning in setting.warnings():
        _checks.warn(warning)


def using_trials(n: int, measure: Callable[[StdGen], A]) -> Rand[A]:
    """A measurement as a `Rand`. What follows it draws as if `n` trials had come before."""
    return lift_rand(partial(_step, n, measure))


def _step(n: int, measure: Callable[[StdGen], A], gen: StdGen) -> tuple[A, StdGen]:
    return measure(gen), skip(gen, WORDS * n)
