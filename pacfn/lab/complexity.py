"""The least m that meets (ε, δ), measured, with an interval. docs/laboratory.md has the method."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from pacfn import _checks
from pacfn.lab.cautions import broken_by_size, warn_of_resolution
from pacfn.lab.display import facts_table
from pacfn.lab.experiment import Experiment, using_trials, with_best_risk
from pacfn.lab.measures import TEST_SIZE
from pacfn.lab.problem import (
    Learnable,
    Problem,
    Risk,
    as_problem,
    at_epsilon,
    is_further,
    shown_bounds,
    sufficient,
)
from pacfn.lab.search import Goal, Runner, error_only_falls, grid, search
from pacfn.lab.table_search import PER_DOUBLING, search_table
from pacfn.lab.tables import table_of, usable_rows
from pacfn.lab.workers import Progress
from pacfn.rand.monad import Rand
from pacfn.rand.sequences import values_in
from pacfn.rand.stdgen import StdGen

X = TypeVar("X")
Y = TypeVar("Y")

MAX_M = 100_000  # where the search gives up, unless told otherwise
_MAX_TRIALS = 10_000_000


@dataclass(frozen=True)
class Complexity:
    """The least size whose measured δ met the goal, and an interval for the true least size."""

    m: int
    m_low: int
    m_high: int
    epsilon: float
    delta: float
    confidence: float
    trials: int
    risk: Risk
    method: str
    """How the interval was made, and what that assumes."""
    cautions: tuple[str, ...]

    def __str__(self) -> str:
        head = (
            f"m = {self.m} ({100 * self.confidence:g}% interval {self.m_low} to {self.m_high}) "
            f"for ε = {self.epsilon:g}, δ = {self.delta:g}, with {self.risk} error"
        )
        return "\n".join([head, self.method, *self.cautions])

    def _repr_html_(self) -> str:
        facts = {
            "m": self.m,
            f"{100 * self.confidence:g}% interval": f"{self.m_low} to {self.m_high}",
            "ε": f"{self.epsilon:g}",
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
    trials: int = 1000,
    confidence: float = 0.95,
    max_m: int | None = None,
    risk: Risk | None = None,
    test_size: int = TEST_SIZE,
    jobs: int = 1,
    progress: Progress | None = None,
    min_m: int = 0,
) -> Rand[Complexity]:
    """The least m that meets (`epsilon`, `delta`). Error is exact if it can be, unless `risk` says.

    A `ValueError` says if the trials are too few, or if no m from `min_m` to `max_m` is enough.
    """
    problem = at_epsilon(as_problem(pac), _checks.fraction("epsilon", epsilon))
    table, jobs = table_of(problem), _checks.job_count(jobs)
    if max_m is None:
        most = _checks.MAX_VALUES // values_in(problem.pac.distribution)
        max_m = min(MAX_M, most) if table is None else usable_rows(table)
    checker = Experiment(
        problem, risk=risk or ("exact" if table is None else "held-out"), test_size=test_size
    )
    top, bottom = checker.check_size(max_m, "max_m"), _checks.whole("min_m", min_m, 0)
    if bottom > top:
        raise ValueError(f"min_m = {bottom} is above max_m = {top}")
    monotone = table is None and error_only_falls(problem)
    sizes = range(bottom, top + 1) if monotone else grid(bottom, top)
    goal = Goal(
        delta=_checks.fraction("delta", delta),
        confidence=_checks.fraction("confidence", confidence),
        trials=_checks.trial_count(trials, _MAX_TRIALS),
        sizes=sizes if table is None else grid(bottom, top, PER_DOUBLING),
        monotone=monotone,
    )
    goal.check()

    def measure(gen: StdGen, experiment: Experiment[X, Y]) -> Complexity:
        warn_of_resolution(experiment)
        if experiment.chosen and jobs != 1:  # so that a slow choice is said at once
            experiment.run(bottom, gen, 0)
        runner = Runner(experiment=experiment, gen=gen, jobs=jobs, progress=progress)
        found = (search if table is None else search_table)(runner, goal)
        floor = f"sizes below min_m = {bottom} were not tried, and fewer examples may do"
        return Complexity(
            m=found.m,
            m_low=found.m_low,
            m_high=found.m_high,
            epsilon=experiment.epsilon,
            delta=goal.delta,
            confidence=goal.confidence,
            trials=goal.trials,
            risk=experiment.risk,
            method=found.method,
            cautions=(
                *found.cautions,
                *(
                    [floor]
                    if found.m_low == bottom > 0
                    else broken_by_size(problem, found.m_low, goal.delta)
                ),
                *runner.refusals.cautions(),
            ),
        )

    return using_trials(
        goal.trials, lambda gen: with_best_risk(partial(measure, gen), problem, risk, test_size)
    )


def expected_trials(problem: Problem[X, Y], trials: int) -> int:
    """Roughly how many trials a search runs, for a progress bar."""
    return trials * (9 if table_of(problem) is not None else 6 if error_only_falls(problem) else 19)


def complexity_row(
    problems: Mapping[int, Problem[X, Y]], dim: int, result: Complexity
) -> dict[str, int | None]:
    """A column for each bound of any dimension; empty where it does not hold in this one."""
    every = {
        name: bound for each in problems.values() for name, bound in shown_bounds(each).items()
    }
    names = sorted(every, key=lambda name: is_further(every[name]))
    own = shown_bounds(problems[dim]).items()
    return {
        "dim": dim,
        "m": result.m,
        "m_low": result.m_low,
        "m_high": result.m_high,
        **dict.fromkeys(names),
        **{name: sufficient(bound, result.epsilon, result.delta) for name, bound in own},
    }
