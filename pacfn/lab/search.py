"""Searching the sample sizes for where δ falls to a goal. docs/laboratory.md has the methods."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from pacfn._toolz import partition_all
from pacfn.columns import Array
from pacfn.lab.allowance import SLIP, allowance, ample_test_size
from pacfn.lab.cautions import Refusals, light_targets
from pacfn.lab.estimate import clopper_pearson, most_failures
from pacfn.lab.experiment import Experiment
from pacfn.lab.problem import Problem
from pacfn.lab.workers import Batch, Progress, batches, run_batches
from pacfn.rand.stdgen import StdGen

X = TypeVar("X")
Y = TypeVar("Y")

_PER_DOUBLING = 16  # sizes in the grid
_FURTHEST = 8  # times the measured size, that allowing for the test set may take the search


class Found(NamedTuple):
    m: int
    m_low: int
    m_high: int
    method: str
    cautions: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What is asked, and the sizes among which it is sought."""

    delta: float
    confidence: float
    trials: int
    sizes: Sequence[int]
    monotone: bool = False

    @property
    def each(self) -> float:
        """The confidence at one size, for the intervals to hold at all of them at once."""
        return self.confidence if self.monotone else 1 - (1 - self.confidence) / len(self.sizes)

    @property
    def fitting(self) -> int:
        return most_failures(self.trials, self.delta)

    def plausible(self, rate: float, confidence: float | None = None) -> int:
        """The most failures at which a true rate of `rate` or less is not refuted."""
        return self._most(0, rate, confidence or self.each)

    def certain(self, rate: float) -> int:
        """The most failures at which it is confirmed; -1 if even none would not do."""
        return self._most(1, rate, self.each)

    def _most(self, side: int, rate: float, confidence: float) -> int:
        interval = partial(clopper_pearson, trials=self.trials, confidence=confidence)
        return bisect_left(range(self.trials + 1), True, key=lambda k: interval(k)[side] > rate) - 1

    def check(self) -> None:
        if self.certain(self.delta) < 0:
            needed = math.log((1 - self.each) / 2) / math.log1p(-self.delta)
            raise ValueError(
                f"trials = {self.trials} is too few to confirm delta = {self.delta:g} at this "
                f"confidence; use at least {math.ceil(min(needed, 1e300))}"
            )

    def after(self, at: int) -> int:
        """The least m that is not ruled out, when the sizes before `at` are."""
        return self.sizes[at - 1] + 1 if at else self.sizes[0]


def error_only_falls(problem: Problem[X, Y]) -> bool:
    return problem.monotone and not problem.noise


def grid(bottom: int, top: int, per_doubling: int = _PER_DOUBLING) -> list[int]:
    steps = (round(2 ** (i / per_doubling)) for i in range(per_doubling * top.bit_length()))
    return sorted({bottom, top} | {m for m in steps if bottom < m < top})


@dataclass(kw_only=True)
class Runner(Generic[X, Y]):
    """Trial i has the same target at every m, and its samples are prefixes of one another."""

    experiment: Experiment[X, Y]
    gen: StdGen
    jobs: int
    progress: Progress | None
    refusals: Refusals = field(default_factory=Refusals)

    def run(self, m: int, indices: Sequence[int]) -> Iterator[Batch]:
        done = run_batches(
            self.experiment, self.gen, batches(self.experiment, m, indices), self.jobs
        )
        for batch in self.refusals.counting(done):
            if self.progress:
                self.progress(len(batch.errors))
            yield batch


def search(runner: Runner[X, Y], goal: Goal) -> Found:
    experiment, sizes, delta = runner.experiment, goal.sizes, goal.delta
    # Few trials confirm δ with little to spare, and only that much can go to the test set.
    spare = 1 - clopper_pearson(0, goal.trials, goal.each)[1] / delta
    allowed = allowance(experiment, delta, max(1e-300, min(SLIP, 0.99 * spare)))
    grades = _Grades(runner, goal, sorted({allowed.maybe, experiment.epsilon, allowed.surely}))
    meets = partial(grades.at_most, experiment.epsilon)

    # Each count is stricter than the last, so each search starts where the last ended.
    plausible = partial(meets, goal.plausible(delta))
    low = _first(plausible, sizes, 0)
    fits = _first(partial(meets, goal.fitting), sizes, low)
    high = _first(partial(meets, goal.certain(delta)), sizes, fits)
    if high == len(sizes):
        raise ValueError(
            f"no m up to max_m = {sizes[-1]} was shown to meet epsilon = {experiment.epsilon:g}, "
            f"delta = {delta:g}: "
            + ("the learner may never get there" if low == high else "use more trials")
            + ", or raise max_m"
            + "".join(f". Note that {caution}" for caution in runner.refusals.cautions())
        )
    between = range(goal.after(fits), sizes[fits])
    m = between.start + bisect_left(between, True, key=partial(meets, goal.fitting))
    cautions = light_targets(experiment, runner.gen, goal.trials)
    later = min(sizes[-1], max(100, 4 * sizes[high]))
    if not goal.monotone and not plausible(later):
        cautions += (f"δ is above the goal again at m = {later}, so it does rise with m",)

    if experiment.risk == "sampled":
        near = sizes[: bisect_left(sizes, max(100, _FURTHEST * sizes[high]) + 1)]
        confirmed = partial(
            grades.at_most, allowed.maybe, goal.certain(delta * (1 - allowed.missed))
        )
        wide = _first(confirmed, near, high) if allowed.maybe >= 0 else len(near)
        if wide < len(near):
            unrefuted = partial(
                grades.at_most, allowed.surely, goal.plausible(delta + allowed.false_alarm)
            )
            low, high = bisect_left(sizes, True, 0, low, key=unrefuted), wide
        else:
            cautions += (
                _too_few_points(experiment, len(near) == len(sizes) and allowed.maybe >= 0),
            )
    method = (
        "Order statistics of the first m at which each growing sample succeeds. "
        "Assumes that error never rises as examples are added."
        if goal.monotone
        else f"Simultaneous Clopper–Pearson intervals over a grid of {len(sizes)} sizes. "
        "Assumes only that δ never rises with m."
    )
    return Found(m=m, m_low=goal.after(low), m_high=sizes[high], method=method, cautions=cautions)


def _too_few_points(experiment: Experiment[X, Y], capped: bool) -> str:
    return (
        f"a test set of {experiment.test_size:,} points is too small to allow for its noise"
        f"{' within max_m' * capped}, so the interval covers the least m at which the error "
        "measured on such a set meets the goal, and may miss the true least m; a test size of "
        f"{ample_test_size(experiment)} would do{', with room in max_m' * capped}"
    )


def _first(meets: Callable[[int], bool], sizes: Sequence[int], start: int) -> int:
    """Where `meets` turns true, from `start` on; `len(sizes)` if it does not."""
    end, stride = start, 1
    while end < len(sizes) and not meets(sizes[end]):
        start = end + 1
        # Never more than double m: a trial far past the answer would cost the most.
        end = max(start, min(end + stride, bisect_left(sizes, 2 * sizes[end]), len(sizes) - 1))
        stride *= 2
    return bisect_left(sizes, True, start, end, key=meets)


class _Grades(Generic[X, Y]):
    """How many limits each trial's error is above, found only as far as a question needs."""

    def __init__(self, runner: Runner[X, Y], goal: Goal, limits: list[float]) -> None:
        self._runner, self._goal, self._limits = runner, goal, limits
        self._known: dict[int, Array] = {}  # -1 where a trial has not been run

    def at_most(self, limit: float, count: int, m: int) -> bool:
        """Whether at most `count` trials have an error above `limit`, with `m` examples."""
        n, grade = self._goal.trials, self._limits.index(limit)
        known = self._known.setdefault(m, np.full(n, -1, np.int8))
        failed, passed = np.zeros(n, bool), np.zeros(n, bool)
        for other, grades in self._known.items() if self._goal.monotone else [(m, known)]:
            if other >= m:
                failed |= grades > grade
            if other <= m:
                passed |= (grades >= 0) & (grades <= grade)
        failures, open_ = int(failed.sum()), np.flatnonzero(~(failed | passed))
        left = len(open_)
        for block in partition_all(max(100, n // 10), open_.data):
            if failures > count or failures + left <= count:
                break
            for batch in self._runner.run(m, block):
                known[list(batch.indices)] = found = np.searchsorted(self._limits, batch.errors)
                failures, left = failures + int((found > grade).sum()), left - len(found)
        return failures <= count
