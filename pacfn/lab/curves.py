"""δ against m, with the bounds beside it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar, overload

from pacfn import _checks
from pacfn.bounds import Bound
from pacfn.lab.captions import risk_note
from pacfn.lab.cautions import broken_by_curve, light_targets, warn_of_resolution
from pacfn.lab.estimate import Estimate, estimates_table
from pacfn.lab.experiment import Experiment, using_trials
from pacfn.lab.measures import TEST_SIZE
from pacfn.lab.problem import Learnable, Risk, as_problem, shown_bounds
from pacfn.lab.tables import usable_rows
from pacfn.lab.trials import Trials, keep, sweep, tally
from pacfn.lab.workers import Batch, Progress
from pacfn.rand.monad import Rand
from pacfn.rand.stdgen import StdGen

X = TypeVar("X")
Y = TypeVar("Y")

_MEASURED = ("m", "trials", "failures", "delta", "ci_low", "ci_high")


@dataclass(frozen=True, repr=False)
class Curve(Sequence[Estimate]):
    """An `Estimate` for each sample size."""

    estimates: tuple[Estimate, ...]
    epsilon: float
    risk: Risk
    cautions: tuple[str, ...]
    _bounds: dict[str, Bound] = field(compare=False)

    def __len__(self) -> int:
        return len(self.estimates)

    @overload
    def __getitem__(self, index: int) -> Estimate: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Estimate]: ...
    def __getitem__(self, index: int | slice) -> Estimate | Sequence[Estimate]:
        return self.estimates[index]

    @property
    def columns(self) -> dict[str, Sequence[float]]:
        """Those of the command's CSV, for `pandas.DataFrame(curve.columns)`."""
        rows = [row(estimate, self._bounds, self.epsilon) for estimate in self]
        return {name: [each[name] for each in rows] for name in rows[0]}

    def __repr__(self) -> str:
        lines = [str(estimate).partition("\n")[0] for estimate in self]
        return "\n".join([f"ε = {self.epsilon:g}. {risk_note(self.risk)}", *lines, *self.cautions])

    def _repr_html_(self) -> str:
        return estimates_table(self, self.cautions)


def row(estimate: Estimate, bounds: dict[str, Bound], epsilon: float) -> dict[str, float]:
    measured = {name: getattr(estimate, name) for name in _MEASURED}
    return measured | {name: bound.delta(estimate.m, epsilon) for name, bound in bounds.items()}


def measure_curve(
    pac: Learnable[X, Y],
    sizes: Iterable[int],
    n: int,
    *,
    risk: Risk = "sampled",
    test_size: int = TEST_SIZE,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Rand[Curve]:
    """`measure_delta` at each of the sizes in turn, with `n` trials at each."""
    experiment = Experiment(as_problem(pac), risk=risk, test_size=test_size)
    sizes, n = checked_sizes(experiment, sizes, n)
    warn_of_resolution(experiment)
    watcher = Watcher(on_batch=lambda batch: progress and progress(len(batch.errors)))
    run = partial(run_curve, experiment, sizes, n, _checks.job_count(jobs), watcher)
    return using_trials(len(sizes) * n, run)


def default_sizes(
    experiment: Experiment[X, Y], step: int | None, max_m: int | None, usual: int, n: int
) -> Sequence[int]:
    """Even steps of 25 from 0, as in the article. A table gets about ten, to four fifths of it."""
    if max_m is not None:
        experiment.check_size(max_m, "max_m")
    if experiment.table is None:
        return _checks.sizes_up_to(usual if max_m is None else max_m, step or 25, n)
    top = usable_rows(experiment.table) if max_m is None else max_m
    if step:
        return _checks.sizes_up_to(top, step, n)
    return sorted({round(top / 2 ** (i / 2)) for i in range(10)} - {0} or {top})


def checked_sizes(
    experiment: Experiment[X, Y], sizes: Iterable[int], n: int, limit: int = _checks.MAX_TRIALS
) -> tuple[list[int], int]:
    given = sizes if isinstance(sizes, range) else _checks.listed(sizes)
    if not given:
        raise ValueError("a curve needs at least one sample size, got none")
    n = _checks.run_size(len(given), n, limit)
    whole = [_checks.whole("m", m, 0) for m in given]
    experiment.check_size(max(whole))
    return whole, n


@dataclass(frozen=True, kw_only=True)
class Watcher:
    """What is told of a curve while it is measured."""

    on_batch: Callable[[Batch], object]
    on_row: Callable[[Estimate], object] | None = None
    on_trials: Callable[[Trials], object] | None = None
    """If given, each row's trials are kept for it."""
    train: bool = False
    """Whether batches need their training errors."""


def run_curve(
    experiment: Experiment[X, Y],
    sizes: Sequence[int],
    n: int,
    jobs: int,
    watcher: Watcher,
    gen: StdGen,
) -> Curve:
    def one_row() -> Iterator[Batch]:
        for batch in done:
            watcher.on_batch(batch)
            yield batch
            if (batch.indices[-1] + 1) % n == 0:
                return

    estimates = []
    train = watcher.train or watcher.on_trials is not None
    with closing(sweep(experiment, sizes, n, gen, jobs, train)) as done:
        for _ in sizes:
            if watcher.on_trials:
                watcher.on_trials(kept := keep(experiment, n, one_row()))
            estimates.append(kept.delta() if watcher.on_trials else tally(experiment, one_row()))
            if watcher.on_row:
                watcher.on_row(estimates[-1])
    return Curve(
        estimates=tuple(estimates),
        epsilon=experiment.epsilon,
        risk=experiment.risk,
        cautions=(
            *light_targets(experiment, gen, len(sizes) * n),
            *broken_by_curve(experiment, estimates),
            *dict.fromkeys(caution for estimate in estimates for caution in estimate.cautions),
        ),
        _bounds=shown_bounds(experiment.problem),
    )
