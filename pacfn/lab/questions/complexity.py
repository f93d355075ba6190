"""How many examples are needed? The least m that meets ε and δ, measured, with an interval."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pacfn import Rand, StdGen
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.lab.claims import Claim, claims_of, release_of, with_lower_claims
from pacfn.lab.problem import Learnable, Problem, as_problem, at_epsilon, loss_of
from pacfn.lab.questions.bisecting import bisect_sizes
from pacfn.lab.questions.goal import Goal, grid
from pacfn.lab.questions.scanning import scan_sizes
from pacfn.lab.report import cautions as say
from pacfn.lab.report.html import facts_table
from pacfn.lab.report.terms import Risk, Terms
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Progress, Run, using_trials, warn_of_arguments
from pacfn.lab.settings.setting import Setting, Trend

_MAX_TRIALS = 10_000_000
_SIZES_TRIED: dict[Trend, int] = {"error falls": 6, "δ falls": 19, "δ may rise": 9}  # roughly


@dataclass(frozen=True)
class Complexity:
    """The least size whose measured δ met the goal, and an interval for the true least size."""

    m: int
    m_low: int
    m_high: int | float
    """A whole number, or `math.inf` if no size was shown to be enough."""
    epsilon: float
    delta: float
    confidence: float
    trials: int
    risk: Risk
    method: str
    """How the interval was made, and what that assumes."""
    cautions: tuple[str, ...]
    table_range: tuple[int, float] | None = field(default=None, kw_only=True, repr=False)
    """For a table: where another of its size could put m, four times in five. It may end at inf."""
    _terms: Terms = field(default=Terms(), kw_only=True, repr=False, compare=False)

    def _ends(self) -> str:
        return f"{self.m_low} {'or more' if math.isinf(self.m_high) else f'to {self.m_high}'}"

    def __str__(self) -> str:
        terms = self._terms
        interval = f"{100 * self.confidence:g}% interval {self._ends()}"
        goal = f"{terms.tolerance(self.epsilon)}, δ = {self.delta:g}"
        head = f"{terms.at(self.m)} ({interval}) for {goal}, with {self.risk} {terms.loss}"
        return "\n".join([head, self.method, *self.cautions])

    def _repr_html_(self) -> str:
        facts = {
            "m": self._terms.size(self.m),
            f"{100 * self.confidence:g}% interval": self._ends(),
            "goal": self._terms.goal(self.epsilon),
            "δ": f"{self.delta:g}",
            "trials": self.trials,
            "error": self.risk,
        }
        return facts_table(facts, [self.method, *self.cautions])


def sample_complexity(
    pac: Learnable[X, Y],
    epsilon: float,
    delta: float,
    *,
    trials: Int = 1000,
    confidence: float = 0.95,
    max_m: Int | None = None,
    risk: Risk | None = None,
    test_size: int | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
    min_m: Int = 0,
) -> Rand[Complexity]:
    """Find the least m at which the error is above `epsilon` in at most a share `delta` of trials.

    Args:
        pac: A `PACTuple`, a `Problem`, or a table from `from_data`.
        epsilon: The error that is tolerated, in place of the problem's own.
        delta: The share of the trials that may fail.
        trials: The most trials at each size that is tried.
        confidence: How often the interval should hold the true least m.
        max_m: Where the search gives up: by default 100,000, or four fifths of a table.
        risk: How error is measured: "exact", or "sampled" on a test set of fixed size. By default
            it is exact where that is cheap, and elsewhere the test set grows as needed.
        test_size: A fixed size for the test set, where error is sampled.
        jobs: The number of worker processes, or -1 for every core. The result is the same.
        progress: A function that is told how many more trials have finished.
        min_m: Where the search starts.

    Returns:
        A `Rand` of the `Complexity`. Run it with `eval_rand`.

    Raises:
        GoalNotMet: If no size meets the goal on a table.
        ValueError: If the trials are too few, or no size up to `max_m` is enough.

    Examples:
        >>> import pacfn as p
        >>> found = p.eval_rand(sample_complexity(p.interval_pac, 0.1, 0.2), p.mk_std_gen(1))
        >>> found.m_low <= found.m <= found.m_high < 40
        True
    """
    problem, jobs = as_problem(pac), checks.job_count(jobs)
    problem = at_epsilon(problem, loss_of(problem).limits.epsilon(epsilon))
    setting = setting_of(problem, risk, test_size, exact_if_possible=True)
    top = setting.check_size(setting.usual_max() if max_m is None else max_m, "max_m")
    if (bottom := checks.whole("min_m", min_m, 0)) > top:
        raise ValueError(f"min_m = {bottom} is above max_m = {top}")
    monotone, may_rise = setting.trend() == "error falls", setting.trend() == "δ may rise"
    goal = Goal(
        delta=checks.fraction("delta", delta),
        confidence=checks.fraction("confidence", confidence),
        trials=checks.trial_count(trials, _MAX_TRIALS),
        sizes=range(bottom, top + 1) if monotone else grid(bottom, top, 2 if may_rise else 16),
        monotone=monotone,
    )
    goal.check()

    def measure(gen: StdGen) -> Complexity:
        warn_of_arguments(setting)
        run = Run(setting.up_to(top), gen, jobs, progress)
        found = (scan_sizes if may_rise else bisect_sizes)(run, goal)
        terms = setting.terms
        floor = f"sizes below min_m = {bottom} were not tried, and fewer examples may do"
        limits = (
            [floor] if found.m_low == bottom > 0 else _refuted(setting, found.m_low, goal.delta)
        )
        open_ended = say.no_upper_end(run.risk) if math.isinf(found.m_high) else ()
        return Complexity(
            m=found.m,
            m_low=found.m_low,
            m_high=found.m_high,
            epsilon=setting.epsilon,
            delta=goal.delta,
            confidence=goal.confidence,
            trials=goal.trials,
            risk=run.risk,
            method=" ".join(
                [found.method, *terms.caveats(run.risk), *terms.moved(found.table_range, top)]
            ),
            table_range=found.table_range,
            cautions=(*run.cautions(found.m), *found.cautions, *limits, *open_ended),
            _terms=setting.terms,
        )

    return using_trials(goal.trials, measure)


def _refuted(setting: Setting[X, Y], m_low: int, delta: float) -> Iterator[str]:
    for claim in claims_of(setting.problem):
        enough = claim.size(setting.epsilon, delta) if claim.is_promise else None
        if enough is not None and m_low > enough:
            yield from say.refuted(f"the interval for m lies wholly above {enough}", claim.bound)


def expected_trials(problem: Problem[X, Y], trials: int) -> int:
    """Roughly how many trials a search runs, for a progress bar."""
    return trials * _SIZES_TRIED[setting_of(problem).trend()]


def claims_across(problems: Mapping[int, Problem[X, Y]], epsilon: float) -> list[Claim]:
    """One claim for each column that any of the dimensions has, in the order of the columns."""
    every = {
        claim.column: claim
        for each in problems.values()
        for claim in with_lower_claims(each, epsilon)
    }
    return sorted(every.values(), key=lambda claim: release_of(claim.bound))


def complexity_row(
    problems: Mapping[int, Problem[X, Y]], dim: int, result: Complexity
) -> dict[str, float | None]:
    """A column for each bound of any dimension; empty where it does not hold in this one."""
    own = with_lower_claims(problems[dim], result.epsilon)
    return {
        "dim": dim,
        "m": result.m,
        "m_low": result.m_low,
        "m_high": result.m_high,
        **{claim.column: None for claim in claims_across(problems, result.epsilon)},
        **{claim.column: claim.size(result.epsilon, result.delta) for claim in own},
    }
