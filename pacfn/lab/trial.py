"""One trial, with everything that it drew. Every measurement in the laboratory runs this."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from pacfn import _checks
from pacfn._checks import brief
from pacfn._labels import holds
from pacfn.columns import Flat, count, zipped
from pacfn.lab.problem import Learnable, Problem, as_problem
from pacfn.lab.risk import error_under
from pacfn.pac import TEST_SIZE, Concept, error_of
from pacfn.rand.distributions import bernoulli
from pacfn.rand.monad import Rand, coordinates, eval_rand, from_step, recipe
from pacfn.rand.sequences import draw_sample
from pacfn.rand.stdgen import StdGen, mk_std_gen, skip, split

A = TypeVar("A")
X = TypeVar("X")

Risk: TypeAlias = Literal["sampled", "exact"]

WORDS = 6  # a trial is three forks, whatever m is, so any trial can be run alone


class NoExactError(ValueError):
    """Exact error was asked for where `true_error` gives `Nothing`."""


class Trial(NamedTuple, Generic[X]):
    """What one trial drew and learned."""

    target: Concept[X, bool]
    examples: Sequence[tuple[X, bool]]
    hypothesis: Concept[X, bool]
    error: float

    @property
    def train_error(self) -> float:
        """The share of the examples, as labelled, that the hypothesis gets wrong; 0 of none."""
        return error_of(self.hypothesis, self.examples) if self.examples else 0.0


def values_in(dist: Rand[object]) -> int:
    """The values in one point. `map` and `@do` hide that, so look at one."""
    seen = 1
    with suppress(Exception):  # the first trial will report it, with a way to replay it
        seen = coordinates(eval_rand(dist, mk_std_gen(0)))
    return max(1, seen, recipe(dist).values)


def _check_size(dist: Rand[object], m: int, name: str) -> int:
    # Looking at a point runs users' code, so do it only where a wide one could pass the limit.
    large = _checks.whole(name, m, 0) * _checks.MAX_DIM > _checks.MAX_VALUES
    return _checks.sample_size(m, values_in(dist) if large else recipe(dist).values, name)


@dataclass(frozen=True)
class Experiment(Generic[X]):
    """A problem, and how its error is measured."""

    problem: Problem[X]
    risk: Risk = "sampled"
    test_size: int = TEST_SIZE
    most_listed: float = math.inf
    """The most points that exact error may go through, where it has no formula."""

    def __post_init__(self) -> None:
        if self.risk not in ("sampled", "exact"):
            raise ValueError(f"risk must be 'sampled' or 'exact', got {self.risk!r}")
        _checks.whole("test_size", self.test_size, 1)
        if self.risk == "sampled":
            _check_size(self.problem.tested_on, self.test_size, "test_size")

    def check_size(self, m: int, name: str = "m") -> int:
        distribution, _, learn_fn, _ = self.problem.pac
        return _checks.learnable_size(_check_size(distribution, m, name), learn_fn)

    def run(self, m: int, gen: StdGen, index: int) -> Trial[X]:
        """Trial `index` of those that start at `gen`. An exception gains a note that names it."""
        try:
            return self._run(m, skip(gen, WORDS * index))
        except Exception as error:
            error.add_note(f"Raised in trial {index}, at m = {m}.")
            raise

    def _run(self, m: int, gen: StdGen) -> Trial[X]:
        # `pac_evaluate`'s three forks, with their generators in the open.
        gen, for_target = split(gen)
        gen, for_training = split(gen)
        distribution, generate_concept, learn_fn, _ = self.problem.pac
        target = eval_rand(generate_concept, for_target)
        if not callable(target):
            raise TypeError(f"generate_concept must draw a concept to call, got {brief(target)}")
        points = draw_sample(m, distribution, for_training)
        labels = holds(target, points)
        if noise := self.problem.noise:
            labels = labels ^ draw_sample(m, bernoulli(noise), split(for_training)[1]).array
        examples: Sequence[tuple[X, bool]] = zipped(points, Flat(labels))
        hypothesis = learn_fn(examples)
        if not callable(hypothesis):
            raise TypeError(f"a learner must return a concept to call, got {brief(hypothesis)}")
        return Trial(target, examples, hypothesis, self._error(target, hypothesis, gen))

    def _error(self, target: Concept[X, bool], hypothesis: Concept[X, bool], gen: StdGen) -> float:
        tested_on = self.problem.tested_on
        if self.risk == "sampled":
            points = draw_sample(self.test_size, tested_on, split(gen)[1])
            return count(Flat(holds(target, points) != holds(hypothesis, points))) / self.test_size
        error = error_under(tested_on, target, hypothesis, self.most_listed).value_or(None)
        if error is None:
            raise NoExactError(
                f"risk is exact, but no formula gives the error of {brief(hypothesis)} against "
                f"{brief(target)} under this distribution; use sampled risk"
            )
        # An error that is ε but for rounding, such as four faces of a die against 2/3, passes.
        epsilon = self.problem.pac.epsilon
        rounding = 1e-12 * epsilon + min(1e-15, epsilon / 1000)
        return epsilon if 0 < error - epsilon < rounding else error


def run_trial(
    pac: Learnable[X],
    m: int,
    index: int = 0,
    *,
    risk: Risk = "sampled",
    test_size: int = TEST_SIZE,
) -> Rand[Trial[X]]:
    """The trial at `index` in `run_trials`, whole, without running those before it."""
    experiment = Experiment(as_problem(pac), risk, test_size)
    return from_step(
        partial(_step, experiment, experiment.check_size(m), _checks.whole("trial", index, 0))
    )


def _step(experiment: Experiment[X], m: int, index: int, gen: StdGen) -> tuple[Trial[X], StdGen]:
    return experiment.run(m, gen, index), skip(gen, WORDS * (index + 1))


def with_best_risk(
    measure: Callable[[Experiment[X]], A],
    problem: Problem[X],
    risk: Risk | None,
    test_size: int,
    most_listed: float = math.inf,
) -> A:
    """`measure` at the given risk. With None: exact, or all over again sampled if that fails."""
    if risk is None:
        with suppress(NoExactError):
            return measure(Experiment(problem, "exact", test_size, most_listed))
    return measure(Experiment(problem, risk or "sampled", test_size))
