"""Which of two learners is better, and from how many examples?

Both are run on the same trials, and the difference between their losses is taken in each. With a
distribution the trials are independent, and Student's interval holds. On a table they share their
rows, so the table's own standard error is added to that of the trials.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import groupby, pairwise
from typing import Literal, TypeAlias, overload

import numpy as np

from pacfn import Learner, Rand, StdGen
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.estimators.fitted import Model
from pacfn.estimators.learner import as_learner
from pacfn.lab.problem import Learnable, as_problem
from pacfn.lab.questions.curves import checked_sizes
from pacfn.lab.report import cautions as say
from pacfn.lab.report.html import columns_table
from pacfn.lab.report.terms import Risk, Terms, digits, overall
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Progress, Run, no_trial_has_a_value, using_trials
from pacfn.lab.settings.pool import Jackknifed, Pool, Spread, spread_of_mean
from pacfn.lab.settings.setting import TEST_SIZE, Location, Setting
from pacfn.lab.uncertainty import student

Lead: TypeAlias = Literal["better", "worse", "inconclusive"]

_COLUMNS = "m trials left_out mean_error rival_mean_error mean ci_low ci_high verdict"
_TIMES_SCORED = 20  # each row, in the trials that show a table's standard error


@dataclass(frozen=True)
class Difference:
    """How a problem's learner stands against its rival, at one sample size."""

    m: int
    mean: float
    """The learner's mean loss minus the rival's. Below 0, the learner is ahead."""
    ci_low: float
    ci_high: float
    verdict: Lead
    """For the problem's learner, by that interval."""
    _: KW_ONLY
    mean_error: float
    """The learner's mean loss."""
    rival_mean_error: float
    trials: int
    left_out: int
    """How many more trials were run, in which either loss had no value."""
    _overall: Lead = field(repr=False)
    """The verdict by an interval that holds at all the comparison's sizes at once."""


@dataclass(frozen=True, repr=False)
class Comparison(Sequence[Difference]):
    """A `Difference` for each sample size. It prints as one sentence and a table."""

    differences: tuple[Difference, ...]
    confidence: float
    risk: Risk
    cautions: tuple[str, ...]
    _terms: Terms = field(compare=False)

    def __len__(self) -> int:
        return len(self.differences)

    @overload
    def __getitem__(self, index: int) -> Difference: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Difference]: ...
    def __getitem__(self, index: int | slice) -> Difference | Sequence[Difference]:
        return self.differences[index]

    @property
    def columns(self) -> dict[str, Sequence[float | str]]:
        """Those of the command's CSV, for `pandas.DataFrame(comparison.columns)`."""
        return {name: [getattr(each, name) for each in self] for name in _COLUMNS.split()}

    def __repr__(self) -> str:
        columns = [[name, *cells] for name, cells in shown(self).items()]
        padded = [[cell.rjust(max(map(len, each))) for cell in each] for each in columns]
        return "\n".join(
            [summary(self), *map("  ".join, zip(*padded, strict=True)), *self.cautions]
        )

    def _repr_html_(self) -> str:
        return columns_table(shown(self), [summary(self), *self.cautions])


def row(found: Difference) -> dict[str, float | str]:
    return {name: getattr(found, name) for name in _COLUMNS.split()}


def in_shown_units(found: Difference, terms: Terms) -> tuple[float, float, float]:
    """The difference and its interval, turned round where the loss is told as a score."""
    sign = terms.show(1) - terms.show(0)
    low, high = sorted([sign * found.ci_low + 0.0, sign * found.ci_high + 0.0])
    return sign * found.mean + 0.0, low, high


def shown(found: Comparison) -> dict[str, list[str]]:
    terms = found._terms
    figures = [in_shown_units(each, terms) for each in found]
    columns = {
        "m": [str(each.m) for each in found],
        "learner": [digits(terms.show(each.mean_error)) for each in found],
        "rival": [digits(terms.show(each.rival_mean_error)) for each in found],
        "difference": [digits(mean) for mean, _, _ in figures],
        f"{100 * found.confidence:g}% interval": [
            f"{digits(low)} to {digits(high)}" for _, low, high in figures
        ],
        "verdict": [str(each.verdict) for each in found],
    }
    left_out = [str(each.left_out) for each in found]
    return columns | ({"no value": left_out} if set(left_out) != {"0"} else {})


def summary(found: Comparison) -> str:
    """Who is ahead where. The whole sentence is right with the comparison's confidence."""
    terms, rising = found._terms, sorted(found, key=lambda each: each.m)
    runs = [(lead, [e.m for e in same]) for lead, same in groupby(rising, lambda e: e._overall)]

    def where(wanted: Lead) -> str:
        spans = [sorted({ms[0], ms[-1]}) for lead, ms in runs if lead == wanted]
        return " and ".join(" to ".join(f"{m:,}" for m in span) for span in spans)

    decided = [(lead, sizes) for lead, sizes in runs if lead != "inconclusive"]
    who: dict[Lead, str] = {"better": "the learner", "worse": "the rival"}
    said = [f"{who[lead]} is ahead at m = {where(lead)}" for lead in dict(decided)]
    changes = [f"{a[-1]:,} and {b[0]:,}" for (x, a), (y, b) in pairwise(decided) if x != y]
    if changes:
        said.append(f"the lead changes hands between {' and between '.join(changes)}")
    if unknown := where("inconclusive"):
        said.append(f"the data cannot tell which is ahead at m = {unknown}")
    groups = f" (m counts {terms.unit})" if terms.rows_each != 1 else ""
    several = f", allowing for the {len(found)} sizes tried" if len(found) > 1 else ""
    return f"By {terms.mean(terms.shown)}{several}, {'; '.join(said)}{groups}."


def compare(
    pac: Learnable[X, Y],
    rival: Learner[X, Y] | Model,
    sizes: Iterable[Int],
    n: Int,
    *,
    confidence: float = 0.95,
    risk: Risk | None = None,
    test_size: int | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Rand[Comparison]:
    """Compare a problem's learner with a rival, on the same targets, samples and scored rows.

    Args:
        pac: A `PACTuple`, a `Problem` or a table.
        rival: Another learner, or a model with `fit` and `predict`.
        sizes: The numbers of training examples at which to compare them.
        n: The number of trials at each size, at least 2.
        confidence: How often each interval should hold the true difference.
        risk: "exact" or "sampled". By default, error is exact where that is cheap.
        test_size: The number of test points in a trial whose error is sampled; 10,000 by default.
        jobs: The number of worker processes, or -1 for every core. The result is the same.
        progress: A function that is told how many more fits have finished.

    Returns:
        A `Rand` of the `Comparison`. Run it with `eval_rand`.

    Raises:
        ValueError: If a size is too large for the table, or if at some size the loss is
            defined (not NaN) in fewer than two trials.

    Examples:
        >>> import pacfn as p
        >>> tightest = p.half_line_pac._replace(learn_fn=p.learn_half_line_tightest)
        >>> found = p.eval_rand(compare(tightest, p.learn_half_line, [20], 300), p.mk_std_gen(1))
        >>> found[0].verdict  # on the problem's own learner, the tightest
        'worse'
    """
    settings, sizes, n = prepared(pac, rival, sizes, n, risk, test_size)
    level, jobs = checks.fraction("confidence", confidence), checks.job_count(jobs)
    return using_trials(n, lambda gen: run_both(settings, sizes, n, level, gen, jobs, progress))


def prepared(
    pac: Learnable[X, Y],
    rival: Learner[X, Y] | Model,
    sizes: Iterable[Int],
    n: Int,
    risk: Risk | None,
    test_size: int | None,
) -> tuple[list[Setting[X, Y]], list[int], int]:
    """A setting for each learner, and the checked sizes and number of trials."""
    own = replace(as_problem(pac), gap=False, best_in_class=None)  # the loss itself is compared
    other = replace(own, pac=own.pac._replace(learn_fn=as_learner(rival, "the rival")))
    # A test set that grew would stop at another size for each of them.
    size = TEST_SIZE if test_size is None else test_size
    settings = [
        setting_of(each, risk, size, exact_if_possible=not test_size) for each in (own, other)
    ]
    sizes, n = checked_sizes(
        settings[0], sizes, checks.whole("trials", n, 2), checks.MAX_ROWS * 100
    )
    top = settings[1].check_size(max(sizes))
    return [each.up_to(top).jackknifing(_TIMES_SCORED) for each in settings], sizes, n


def run_both(
    settings: Sequence[Setting[X, Y]],
    sizes: Sequence[int],
    n: int,
    confidence: float,
    gen: StdGen,
    jobs: int = 1,
    progress: Progress | None = None,
    on_row: Callable[[Difference], object] = id,
) -> Comparison:
    own, other = (Run(setting, gen, jobs, progress) for setting in settings)
    found = []
    for m in sizes:
        ours = [figure for batch in own.at(m, range(n)) for figure in batch.errors]
        with _as_the_rivals():
            theirs = [figure for batch in other.at(m, range(n)) for figure in batch.errors]
        if sum(not math.isnan(a - b) for a, b in zip(ours, theirs, strict=True)) < 2:
            raise no_trial_has_a_value(own.setting, m)
        count, pool = len(set(sizes)), own.setting.pool()
        found.append(paired_difference(m, ours, theirs, confidence, count, pool))
        on_row(found[-1])
    terms = own.setting.terms
    cautions = own.setting.cautions_of_the_data() + own.refusals("the learner")
    cautions += other.refusals("the rival")
    left_out = {each.m: each.left_out for each in found if each.left_out}
    cautions += say.no_value(sum(left_out.values()), n * len(sizes), left_out, terms)
    risk = overall([own.risk, other.risk])
    return Comparison(tuple(found), confidence, risk, say.warned(cautions), terms)


@contextmanager
def _as_the_rivals() -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        notes: list[str] = getattr(error, "__notes__", [])
        notes[:] = [
            f"Raised by the rival in trial {note.trial}, at m = {note.m}."
            if isinstance(note, Location)
            else note
            for note in notes
        ]
        raise


def paired_difference(
    m: int,
    ours: Sequence[float],
    theirs: Sequence[float],
    confidence: float,
    sizes: int = 1,
    pool: Pool | None = None,
) -> Difference:
    """From two learners' losses in the same trials, at one of so many `sizes`."""
    # NaN where either has no value, or both are infinite.
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if not math.isnan(a - b)]
    with np.errstate(invalid="ignore"):
        own, rivals = np.array(pairs).T
        mean = float(np.mean(own - rivals))
        spreads = [Spread(float(np.std(own - rivals, ddof=1)) / len(pairs) ** 0.5, len(pairs))]
    if pool and math.isfinite(mean):
        table = spread_of_mean([a.less(b) for a, b in pairs if type(a) is type(b) is Jackknifed])
        spreads.append(table._replace(error=table.error * pool.widening(m=m, of_mean=True)))
    error = math.hypot(*(each.error for each in spreads))
    # Welch and Satterthwaite's count, for a sum of variances that were each estimated.
    known = 0 < error < math.inf
    count = 1 + 1 / sum((e / error) ** 4 / (k - 1) for e, k in spreads) if known else len(pairs)

    def interval(wrong: float) -> tuple[float, float, Lead]:
        half = student(count, wrong / 2) * error
        low, high = (mean - half, mean + half) if math.isfinite(half) else (-math.inf, math.inf)
        return low, high, "better" if high < 0 else "worse" if low > 0 else "inconclusive"

    return Difference(
        m,
        mean,
        *interval(1 - confidence),
        mean_error=float(own.mean()),
        rival_mean_error=float(rivals.mean()),
        trials=len(pairs),
        left_out=len(ours) - len(pairs),
        _overall=interval((1 - confidence) / sizes)[2],
    )
