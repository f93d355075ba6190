"""Batches on joblib's workers. Their results, warnings and exceptions arrive as if made here."""

import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from functools import partial
from itertools import takewhile
from pickle import PicklingError
from typing import NamedTuple

from pacfn import StdGen
from pacfn._base.quiet import quietly
from pacfn._base.toolz import partition_all
from pacfn._base.types import A, B, X, Y
from pacfn.lab.running.batches import Batch, run_batch
from pacfn.lab.running.shipping import Shipment


class _Report(NamedTuple):
    """What a worker sends back."""

    batch: Batch
    failure: str | None
    warned: list[tuple[str, type[Warning], str, int]]


def on_workers(
    shipment: Shipment[X, Y], gen: StdGen, train: bool, todo: Iterable[Batch], jobs: int
) -> Generator[Batch, None, None]:
    """Each batch with its numbers filled in, in order."""
    wanted, setting = True, shipment.setting
    attempt = partial(_attempt, shipment, gen, train)
    reports = in_parallel(attempt, takewhile(lambda _: wanted, todo), jobs)
    try:
        for batch, failure, warned in reports:
            if failure:
                wanted = False
                deque(reports, maxlen=0)
                run_batch(setting, gen, train, batch)  # again here, for its real frames
                with setting.locating(batch.m, partial(min, batch.indices)):
                    raise RuntimeError(f"a trial failed on a worker, though not here:\n{failure}")
            for message, kind, file, line in warned:
                if message not in shipment.told:
                    shipment.told.add(message)
                    warnings.showwarning(message, kind, file, line)  # it has passed the filters
            yield batch
    except PicklingError as error:
        if hasattr(error, "__notes__"):  # a trial's own
            raise
        raise ValueError(
            f"jobs = {jobs} must pickle the problem to send it to workers, and cannot: it may hold "
            "an open resource, or a chain of hundreds of binds. Use jobs = 1"
        ) from error
    except GeneratorExit:
        wanted = False
        deque(reports, maxlen=0)  # let those under way finish: stopping them kills the workers
        raise
    finally:
        with quietly("joblib"):  # which warns that results were left unread
            reports.close()


def start_workers(jobs: int) -> None:
    """joblib keeps its workers between runs; this starts them ahead of the first."""
    list(in_parallel(abs, [0], jobs))


def in_parallel(f: Callable[[A], B], items: Iterable[A], jobs: int) -> Generator[B, None, None]:
    from joblib import Parallel, delayed, effective_n_jobs  # slow to import
    from joblib.parallel import get_active_backend

    tasks = (delayed(f)(item) for item in items)
    if get_active_backend()[0].supports_return_generator:
        yield from Parallel(n_jobs=jobs, return_as="generator")(tasks)
        return
    with Parallel(n_jobs=jobs) as parallel:  # as "multiprocessing" needs: a few at a time
        for some in partition_all(4 * effective_n_jobs(jobs), tasks):
            yield from parallel(some)


def _attempt(shipment: Shipment[X, Y], gen: StdGen, train: bool, batch: Batch) -> _Report:
    failure = None
    with shipment.as_at_home() as caught:
        try:
            batch = run_batch(shipment.setting, gen, train, batch)
        except (Exception, SystemExit):
            failure = traceback.format_exc()
    warned = [(str(each.message), each.category, each.filename, each.lineno) for each in caught]
    return _Report(batch, failure, list(dict.fromkeys(warned)))
