"""How does δ fall as m grows? A curve measures it at each of several sizes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import overload

from pacfn import Rand
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.bounds.solvers import Relation
from pacfn.bounds.sums import binomial_mass
from pacfn.lab.claims import claims_of
from pacfn.lab.problem import Learnable
from pacfn.lab.questions.delta import Trials, keep, tally
from pacfn.lab.questions.estimate import Estimate, estimates_table
from pacfn.lab.report import cautions as say
from pacfn.lab.report.terms import Risk
from pacfn.lab.running.batches import Batch
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Progress, Run, using_trials, warn_of_arguments
from pacfn.lab.settings.setting import Setting

_MEASURED = ("m", "trials", "failures", "delta", "ci_low", "ci_high")
_MEANS = ("mean_error", "mean_train_error")
_STRICT = 0.9999  # so that chance alone rarely refutes a tight bound, in any of a curve's rows


@dataclass(frozen=True, repr=False)
class Curve(Sequence[Estimate]):
    """An `Estimate` of δ for each sample size."""

    estimates: tuple[Estimate, ...]
    epsilon: float
    risk: Risk
    cautions: tuple[str, ...]
    _bounds: Mapping[str, Relation] = field(compare=False)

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
        terms, lines = self[0]._terms, [estimate._headline() for estimate in self]
        head = f"{terms.tolerance(self.epsilon)}. {terms.how(self.risk)}"
        return "\n".join([head, *lines, *self.cautions])

    def _repr_html_(self) -> str:
        return estimates_table(self, self.cautions)


def bounds_by_column(setting: Setting[X, Y]) -> dict[str, Relation]:
    return {claim.column: claim.bound for claim in claims_of(setting.problem)}


def row(estimate: Estimate, bounds: Mapping[str, Relation], epsilon: float) -> dict[str, float]:
    return (
        {name: getattr(estimate, name) for name in _MEASURED}
        | {name: bound.delta(estimate.m, epsilon) for name, bound in bounds.items()}
        | {name: getattr(estimate, name) for name in _MEANS}
    )


def measure_curve(
    pac: Learnable[X, Y],
    sizes: Iterable[Int],
    n: Int,
    *,
    risk: Risk | None = None,
    test_size: int | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Rand[Curve]:
    """Estimate δ, the chance that a trial fails, at each of several sample sizes.

    Args:
        pac: A `PACTuple`, a `Problem`, or a table from `from_data`.
        sizes: The numbers of training examples.
        n: The number of trials at each size.
        risk: How error is measured: "exact", or "sampled" on a test set of fixed size. By default
            it is exact where that is cheap, and elsewhere the test set grows as needed.
        test_size: A fixed number of points for each trial's test set.
        jobs: The number of worker processes, or -1 for every core. The result is the same.
        progress: A function that is told how many more trials have finished.

    Returns:
        A `Rand` of the `Curve`. Run it with `eval_rand`.

    Raises:
        ValueError: If a size is out of range, or exact error is asked for where no formula gives
            it.

    Examples:
        >>> import pacfn as p
        >>> curve = p.eval_rand(measure_curve(p.interval_pac, [100, 2000], 20), p.mk_std_gen(1))
        >>> curve[0].delta > curve[1].delta
        True
    """
    setting, jobs = setting_of(pac, risk, test_size), checks.job_count(jobs)
    sizes, n = checked_sizes(setting, sizes, n)
    warn_of_arguments(setting)
    return using_trials(
        len(sizes) * n,
        lambda gen: run_curve(
            Run(setting.up_to(max(sizes)), gen, jobs, progress), sizes, n, Watcher()
        ),
    )


def checked_sizes(
    setting: Setting[X, Y], sizes: Iterable[Int], n: Int, limit: int = checks.MAX_TRIALS
) -> tuple[list[int], int]:
    given = sizes if isinstance(sizes, range) else checks.listed(sizes)
    if not given:
        raise ValueError("a curve needs at least one sample size, got none")
    n = checks.run_size(len(given), n, limit)
    whole = [checks.whole("m", m, 0) for m in given]
    setting.check_size(max(whole))
    return whole, n


@dataclass(frozen=True, kw_only=True)
class Watcher:
    """What is told of a curve while it is measured."""

    on_batch: Callable[[Batch], object] = id
    on_row: Callable[[Estimate], object] = id
    on_trials: Callable[[Trials], object] | None = None
    """If given, each row's trials are kept for it."""
    train: bool = True
    """Whether training errors are wanted."""


def run_curve(run: Run[X, Y], sizes: Sequence[int], n: int, watcher: Watcher) -> Curve:
    """Trials are numbered through the whole curve, as they are in `output_data`."""

    def one_row() -> Iterator[Batch]:
        for batch in done:
            watcher.on_batch(batch)
            yield batch
            if (batch.indices[-1] + 1) % n == 0:
                return

    setting, estimates = run.setting, []
    rows = ((m, range(at * n, (at + 1) * n)) for at, m in enumerate(sizes))
    with closing(run.over(rows, watcher.train)) as done:
        for m in sizes:
            if watcher.on_trials:
                watcher.on_trials(kept := keep(run, m, n, one_row()))
            found = kept.delta() if watcher.on_trials else tally(run, m, one_row())
            estimates.append(replace(found, cautions=run.cautions_at(m)))
            watcher.on_row(estimates[-1])
    cautions = (
        *run.cautions_of_the_problem(max(sizes)),
        *_refuted(setting, estimates),
        *dict.fromkeys(caution for estimate in estimates for caution in estimate.cautions),
    )
    return Curve(tuple(estimates), setting.epsilon, run.risk, cautions, bounds_by_column(setting))


def refutes(estimate: Estimate, bound: Relation, epsilon: float) -> bool:
    """Whether the measured δ is too far above the bound for chance to explain."""
    rough = bound._rough_delta(estimate.m, epsilon)
    if estimate.delta <= rough or (
        rough and binomial_mass(estimate.failures, estimate.trials, rough) > 1 - _STRICT
    ):
        return False  # as nearly always, and with no need to import SciPy
    most = bound.delta(estimate.m, epsilon)
    return estimate.delta > most and replace(estimate, confidence=_STRICT).ci_low > most


def _refuted(setting: Setting[X, Y], estimates: Sequence[Estimate]) -> Iterator[str]:
    epsilon = setting.epsilon
    for bound in [claim.bound for claim in claims_of(setting.problem) if claim.is_promise]:
        if above := next((e for e in estimates if refutes(e, bound, epsilon)), None):
            finding = (
                f"at m = {above.m} the interval for δ, {above.ci_low:.3g} to {above.ci_high:.3g}, "
                f"lies wholly above {bound.delta(above.m, epsilon):.3g}"
            )
            yield from say.refuted(finding, bound, setting.risk == "sampled")
