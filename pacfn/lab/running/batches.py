"""A batch: some trials at one sample size, of which only the numbers are kept."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pacfn import StdGen
from pacfn._base.types import X, Y
from pacfn.estimators.fitted import take_refusal
from pacfn.lab.settings.setting import Setting

_POINTS = 1_000_000  # in a batch, so that large trials still report progress


class Batch(NamedTuple):
    m: int
    indices: Sequence[int]
    errors: Sequence[float] = ()
    train_errors: Sequence[float] = ()
    """Empty, unless they were asked for."""
    refusals: Sequence[str] = ()
    """The reason, for each trial in which a model refused its sample."""


def batches(setting: Setting[X, Y], m: int, indices: Sequence[int]) -> Iterator[Batch]:
    size = max(1, min(setting.batch_size, _POINTS // (m + 1)))
    return (Batch(m=m, indices=indices[at : at + size]) for at in range(0, len(indices), size))


def run_batch(setting: Setting[X, Y], gen: StdGen, train: bool, batch: Batch) -> Batch:
    """The batch, with its numbers filled in."""
    errors, train_errors, refusals = [], [], []
    trials, index = setting.trials_at(batch.m, gen), batch.indices[0]
    with setting.locating(batch.m, lambda: index):
        for index in batch.indices:
            trial = trials(index)
            errors.append(trial.error)
            if train:
                train_errors.append(setting.loss.in_training(trial.hypothesis, trial.examples))
            if why := take_refusal(trial.hypothesis):
                refusals.append(why)
    return batch._replace(errors=errors, train_errors=train_errors, refusals=refusals)
