"""The least m that meets (ε, δ), measured, with an interval. docs/laboratory.md has the method."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from pacfn import _checks
from pacfn._toolz import partition_all
from pacfn.columns import Array
from pacfn.lab.cautions import light_targets, warn_of_resolution
from pacfn.lab.estimate import clopper_pearson, most_failures
from pacfn.lab.problem import Learnable, Problem, as_problem
from pacfn.lab.trial import WORDS, Experiment, Risk, values_in, with_best_risk
from pacfn.lab.workers import Progress, batches, run_batches
from pacfn.pac import TEST_SIZE
from pacfn.rand.monad import Rand, from_step
from pacfn.rand.stdgen import StdGen, skip

X = TypeVar("X")

MAX_M = 100_000  # where the search gives up, unless told otherwise
_MAX_TRIALS = 10_000_000
_PER_DOUBLING = 16  # sizes in the grid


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


def sample_complexity(
    pac: Learnable[X],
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
) -> Rand[Complexity]:
    """The least m that meets (`epsilon`, `delta`). Error is exact if it can be, unless `risk` says.

    A `ValueError` says if the trials are too few, or if no m up to `max_m` is enough.
    """
    problem = as_problem(pac)
    problem = replace(problem, pac=problem.pac._replace(epsilon=epsilon))
    delta, confidence = _checks.fraction("delta", delta), _checks.fraction("confidence", confidence)
    trials, jobs = _checks.trial_count(trials, _MAX_TRIALS), _checks.job_count(jobs)
    if max_m is None:
        max_m = min(MAX_M, _checks.MAX_VALUES // values_in(problem.pac.distribution))
    top = Experiment(problem, risk or "exact", test_size).check_size(max_m, "max_m")

    monotone = _error_only_falls(problem)
    sizes = range(top + 1) if monotone else _grid(top)
    each = confidence if monotone else 1 - (1 - confidence) / len(sizes)
    plausible, certain = _thresholds(trials, delta, each)
    method = (
        "Order statistics of the first m at which each growing sample succeeds. "
        "Assumes that error never rises as examples are added."
        if monotone
        else f"Simultaneous Clopper–Pearson intervals over a grid of {len(sizes)} sizes. "
        "Assumes only that δ never rises with m."
    )

    def measure(gen: StdGen, experiment: Experiment[X]) -> Complexity:
        warn_of_resolution(experiment)
        meets = _Outcomes(experiment, gen, trials, monotone, jobs, progress).at_most
        # Each count is stricter than the last, so each search starts where the last ended.
        low = _first(partial(meets, plausible), sizes, 0)
        fits = _first(partial(meets, most_failures(trials, delta)), sizes, low)
        high = _first(partial(meets, certain), sizes, fits)
        if high == len(sizes):
            raise ValueError(
                f"no m up to max_m = {top} was shown to meet epsilon = {epsilon:g}, "
                f"delta = {delta:g}: "
                + ("the learner may never get there" if low == high else "use more trials")
                + ", or raise max_m"
            )
        # Between two sizes of the grid, only the lower one has been ruled out.
        m_low, floor = (sizes[at - 1] + 1 if at else 0 for at in (low, fits))
        between = range(floor, sizes[fits])
        m = floor + bisect_left(between, True, key=partial(meets, most_failures(trials, delta)))
        cautions = light_targets(experiment, gen, trials)
        later = min(top, max(100, 4 * sizes[high]))
        if not monotone and not meets(plausible, later):
            cautions += (f"δ is above the goal again at m = {later}, so it does rise with m",)
        return Complexity(
            m,
            m_low,
            sizes[high],
            epsilon,
            delta,
            confidence,
            trials,
            experiment.risk,
            method,
            cautions,
        )

    def step(gen: StdGen) -> tuple[Complexity, StdGen]:
        found = with_best_risk(partial(measure, gen), problem, risk, test_size)
        return found, skip(gen, WORDS * trials)

    return from_step(step)


def expected_trials(problem: Problem[X], trials: int) -> int:
    """Roughly how many trials a search runs, for a progress bar."""
    return trials * (6 if _error_only_falls(problem) else 19)


def _error_only_falls(problem: Problem[X]) -> bool:
    return problem.monotone and not problem.noise


def _grid(top: int) -> list[int]:
    steps = range(_PER_DOUBLING * top.bit_length())
    return sorted({0, top} | {min(top, round(2 ** (i / _PER_DOUBLING))) for i in steps})


def _thresholds(trials: int, delta: float, confidence: float) -> tuple[int, int]:
    """The most failures at which δ is not yet refuted, and the most at which it is confirmed."""
    counts = range(trials + 1)
    interval = partial(clopper_pearson, trials=trials, confidence=confidence)
    plausible = bisect_left(counts, True, key=lambda k: interval(k)[0] > delta) - 1
    certain = bisect_left(counts, True, key=lambda k: interval(k)[1] > delta) - 1
    if certain < 0:
        needed = math.log((1 - confidence) / 2) / math.log1p(-delta)
        raise ValueError(
            f"trials = {trials} is too few to confirm delta = {delta:g} at this confidence; "
            f"use at least {math.ceil(min(needed, 1e300))}"
        )
    return plausible, certain


def _first(meets: Callable[[int], bool], sizes: Sequence[int], start: int) -> int:
    """Where `meets` turns true, from `start` on; `len(sizes)` if it does not."""
    end, stride = start, 1
    while end < len(sizes) and not meets(sizes[end]):
        start = end + 1
        # Never more than double m: a trial far past the answer would cost the most.
        end = max(start, min(end + stride, bisect_left(sizes, 2 * sizes[end]), len(sizes) - 1))
        stride *= 2
    return bisect_left(sizes, True, start, end, key=meets)


class _Outcomes(Generic[X]):
    """Which trials fail at which m, found only as far as a question needs.

    Trial i has the same target at every m, and its samples are prefixes of one another.
    """

    def __init__(
        self,
        experiment: Experiment[X],
        gen: StdGen,
        n: int,
        monotone: bool,
        jobs: int,
        progress: Progress | None,
    ) -> None:
        self._run = partial(run_batches, experiment, gen, jobs=jobs)
        self._epsilon, self._n = experiment.problem.pac.epsilon, n
        self._monotone, self._progress = monotone, progress
        self._known: dict[int, Array] = {}  # 1 failed, -1 passed, 0 not run

    def at_most(self, limit: int, m: int) -> bool:
        """Whether at most `limit` trials fail with `m` examples."""
        known = self._known.setdefault(m, np.zeros(self._n, np.int8))
        for other, outcomes in self._known.items() if self._monotone else ():
            verdict = 1 if other > m else -1  # what a trial there implies for here
            known[outcomes == verdict] = verdict
        for block in partition_all(max(100, self._n // 10), np.flatnonzero(known == 0).data):
            if (known == 1).sum() > limit or (known >= 0).sum() <= limit:
                break
            for batch in self._run(batches(m, block)):
                known[list(batch.indices)] = np.where(np.array(batch.errors) > self._epsilon, 1, -1)
                if self._progress:
                    self._progress(len(batch.errors))
        return bool((known == 1).sum() <= limit)
