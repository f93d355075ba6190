"""Trials in batches, here or on joblib's workers. The results do not depend on where."""

import os
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from pickle import PicklingError
from typing import NamedTuple, TypeAlias, TypeVar

from pacfn.concepts.estimators import refusal
from pacfn.lab.experiment import Experiment
from pacfn.lab.measures import NoExactError
from pacfn.lab.parcels import Parcel
from pacfn.lab.trial import WORDS
from pacfn.rand.sampling import eval_rand
from pacfn.rand.stdgen import StdGen, skip

A = TypeVar("A")
B = TypeVar("B")
X = TypeVar("X")
Y = TypeVar("Y")

Progress: TypeAlias = Callable[[int], object]
"""Told how many more trials have finished."""

_TRIALS = 50  # in a batch; joblib groups quick batches further
_POINTS = 1_000_000  # in a batch, so that large trials still report progress
_FITS = 10  # in a batch of a table's trials, which are slow


class Batch(NamedTuple):
    """Some trials at one sample size. `train_errors` is empty unless it was asked for."""

    m: int
    indices: Sequence[int]
    errors: Sequence[float] = ()
    train_errors: Sequence[float] = ()
    refusals: Sequence[str] = ()


class _Report(NamedTuple):
    """What a worker sends back."""

    batch: Batch
    failure: str | None
    warned: list[tuple[str, type[Warning], str, int]]


def batches(experiment: Experiment[X, Y], m: int, indices: Sequence[int]) -> Iterator[Batch]:
    size = max(1, min(_TRIALS if experiment.table is None else _FITS, _POINTS // (m + 1)))
    return (Batch(m=m, indices=indices[at : at + size]) for at in range(0, len(indices), size))


def run_batches(
    experiment: Experiment[X, Y], gen: StdGen, todo: Iterable[Batch], jobs: int, train: bool = False
) -> Generator[Batch, None, None]:
    """Each batch with its errors filled in, in order, as they finish."""
    if jobs == 1:
        for batch in todo:
            yield _run(experiment, gen, train, batch)
        return
    wanted = True
    attempt = partial(_attempt, experiment.parcel, gen, train, os.getpid())
    reports = in_parallel(attempt, takewhile(lambda _: wanted, todo), jobs)
    try:
        for report in reports:
            _pass_on(report, experiment.parcel)
            if report.failure:
                _run(experiment, gen, train, report.batch)  # again here, for its real frames
                with experiment.locating(report.batch.m, partial(min, report.batch.indices)):
                    raise RuntimeError(
                        f"a trial failed on a worker, though not here:\n{report.failure}"
                    )
            yield report.batch
    except PicklingError as error:
        if hasattr(error, "__notes__"):  # a trial's own
            raise
        raise ValueError(
            f"jobs = {jobs} must pickle the problem to send it to workers, and cannot: it may hold "
            "an open resource, or a chain of hundreds of binds. Use jobs = 1"
        ) from error
    except (GeneratorExit, NoExactError):  # another run may follow at once
        wanted = False
        deque(reports, maxlen=0)  # let those under way finish: stopping them kills the workers
        raise
    finally:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="joblib")  # that results were left unread
            reports.close()


def start_workers(jobs: int) -> None:
    """joblib keeps its workers between runs; this starts them ahead of the first."""
    list(in_parallel(abs, [0], jobs))


def in_parallel(f: Callable[[A], B], items: Iterable[A], jobs: int) -> Generator[B, None, None]:
    from joblib import Parallel, delayed  # slow to import

    results: Generator[B, None, None] = Parallel(n_jobs=jobs, return_as="generator")(
        delayed(f)(item) for item in items
    )
    return results


def _run(experiment: Experiment[X, Y], gen: StdGen, train: bool, batch: Batch) -> Batch:
    errors, train_errors, refusals = [], [], []
    trials, index = experiment.trial_at(batch.m), batch.indices[0]
    with experiment.locating(batch.m, lambda: index):
        for index in batch.indices:
            trial = eval_rand(trials, skip(gen, WORDS * index))
            errors.append(trial.error)
            if train:
                train_errors.append(trial.train_error)
            if why := refusal(trial.hypothesis):
                refusals.append(why)
    return batch._replace(errors=errors, train_errors=train_errors, refusals=refusals)


def _attempt(parcel: Parcel, gen: StdGen, train: bool, home: int, batch: Batch) -> _Report:
    if os.getpid() == home:  # a thread's warnings arrive by themselves
        return _try(parcel, gen, train, batch)
    with warnings.catch_warnings(record=True) as caught:
        report = _try(parcel, gen, train, batch)
    warned = [(str(each.message), each.category, each.filename, each.lineno) for each in caught]
    return report._replace(warned=list(dict.fromkeys(warned)))


def _try(parcel: Parcel, gen: StdGen, train: bool, batch: Batch) -> _Report:
    try:
        return _Report(batch=_run(parcel.content, gen, train, batch), failure=None, warned=[])
    except (Exception, SystemExit):
        return _Report(batch=batch, failure=traceback.format_exc(), warned=[])


def _pass_on(report: _Report, parcel: Parcel) -> None:
    for message, category, file, line in report.warned:
        if message not in parcel.told:
            parcel.told.add(message)
            warnings.warn_explicit(message, category, file, line)
