"""Trials in batches, here or on joblib's workers. The results do not depend on where."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from pickle import PicklingError
from typing import NamedTuple, TypeAlias, TypeVar
from warnings import catch_warnings, filterwarnings

from pacfn.lab.trial import Experiment
from pacfn.rand.stdgen import StdGen

A = TypeVar("A")
X = TypeVar("X")

Progress: TypeAlias = Callable[[int], object]
"""Told how many more trials have finished."""

_TRIALS = 50  # in a batch; joblib groups quick batches further
_POINTS = 1_000_000  # in a batch, so that large trials still report progress


class Batch(NamedTuple):
    """Some trials at one sample size. `train_errors` is empty unless it was asked for."""

    m: int
    indices: Sequence[int]
    errors: Sequence[float] = ()
    train_errors: Sequence[float] = ()


def batches(m: int, indices: Sequence[int]) -> Iterator[Batch]:
    size = max(1, min(_TRIALS, _POINTS // (m + 1)))
    return (Batch(m, indices[at : at + size]) for at in range(0, len(indices), size))


def run_batches(
    experiment: Experiment[X], gen: StdGen, todo: Iterable[Batch], jobs: int, train: bool = False
) -> Generator[Batch, None, None]:
    """Each batch with its errors filled in, in order, as they finish."""
    run = partial(_run, experiment, gen, train)
    if jobs == 1:
        yield from map(run, todo)
        return
    results = _in_parallel(partial(_attempt, run), todo, jobs)
    try:
        for batch in results:
            # One that raised is run again here, so that its traceback has real frames.
            yield batch if batch.errors else run(batch)
    except PicklingError as error:
        raise ValueError(
            f"jobs = {jobs} must pickle the problem to send it to workers, and cannot: it may hold "
            "an open resource, or a chain of hundreds of binds. Use jobs = 1"
        ) from error
    finally:
        with catch_warnings():
            filterwarnings("ignore", module="joblib")  # that results were left unread
            results.close()


def start_workers(jobs: int) -> None:
    """joblib keeps its workers between runs; this starts them ahead of the first."""
    list(_in_parallel(abs, [0], jobs))


def _in_parallel(f: Callable[[A], A], items: Iterable[A], jobs: int) -> Generator[A, None, None]:
    from joblib import Parallel, delayed  # slow to import

    parallel = Parallel(n_jobs=jobs, return_as="generator", max_nbytes=None)
    results: Generator[A, None, None] = parallel(delayed(f)(item) for item in items)
    return results


def _run(experiment: Experiment[X], gen: StdGen, train: bool, batch: Batch) -> Batch:
    errors, train_errors = [], []
    for index in batch.indices:
        trial = experiment.run(batch.m, gen, index)
        errors.append(trial.error)
        if train:
            train_errors.append(trial.train_error)
    return Batch(batch.m, batch.indices, errors, train_errors)


def _attempt(run: Callable[[Batch], Batch], batch: Batch) -> Batch:
    try:
        return run(batch)
    except Exception:
        return batch
