"""A problem and a way to measure its error, from which any numbered trial can be run."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any, Generic, TypeVar, get_args

from pacfn import _checks
from pacfn.columns.tables import Table
from pacfn.concepts.estimators import Estimator
from pacfn.lab import measures, sources, tables
from pacfn.lab.measures import TEST_SIZE, Measure, NoExactError
from pacfn.lab.parcels import Parcel
from pacfn.lab.problem import Learnable, Problem, Risk, as_problem
from pacfn.lab.risk import Exact
from pacfn.lab.sources import Source
from pacfn.lab.trial import WORDS, Trial, trial
from pacfn.pac import sample_from
from pacfn.rand.coins import Randomised
from pacfn.rand.monad import Rand, current_gen, lift_rand
from pacfn.rand.sampling import eval_rand
from pacfn.rand.sequences import sample_size
from pacfn.rand.stdgen import StdGen, skip

A = TypeVar("A")
X = TypeVar("X")
Y = TypeVar("Y")


class Location(str):
    """The note on an exception that a trial raised. It says which, and holds that as data too."""

    trial: int
    m: int
    risk: Risk


@dataclass(frozen=True)
class Experiment(Generic[X, Y]):
    problem: Problem[X, Y]
    risk: Risk = "sampled"
    test_size: int = TEST_SIZE
    most_listed: float = math.inf
    """The most points that exact error may go through, where it has no formula."""
    chosen: bool = False
    """Whether pacfn chose the risk, and so should say if another is far quicker."""

    def __post_init__(self) -> None:
        if self.risk not in get_args(Risk):
            raise ValueError(f"risk must be 'sampled' or 'exact', got {self.risk!r}")
        object.__setattr__(self, "test_size", _checks.whole("test_size", self.test_size, 1))
        if self.table is not None:
            self._check_table()
            object.__setattr__(self, "risk", "held-out")
        elif self.risk == "held-out":
            raise ValueError("risk 'held-out' needs a table, from lab.from_data")
        elif self.risk == "sampled":
            sample_size(self.test_size, self.problem.tested_on, "test_size")

    def __getstate__(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in fields(self)}  # no caches

    def _check_table(self) -> None:
        if self.risk == "exact":
            raise NoExactError(
                "a table has no exact error: it is scored on the rows that are held out"
            )
        for name in ("test_distribution", "exact_error", "best_in_class"):
            if getattr(self.problem, name) is not None:
                raise ValueError(
                    f"{name} does not apply to a table, which is scored on its own rows"
                )

    @property
    def epsilon(self) -> float:
        return self.problem.pac.epsilon

    @cached_property
    def table(self) -> Table | None:
        return tables.table_of(self.problem)

    @cached_property
    def parcel(self) -> Parcel:
        return Parcel(self)

    def check_size(self, m: int, name: str = "m") -> int:
        pac = self.problem.pac
        if self.table is None:
            return _checks.learnable_size(sample_size(m, pac.distribution, name), pac.learn_fn)
        if (m := _checks.whole(name, m, 0)) >= len(self.table):
            raise ValueError(
                f"{name} = {m} leaves nothing to test on: the table has {len(self.table):,} rows"
            )
        return _checks.learnable_size(m, pac.learn_fn)

    def trial_at(self, m: int) -> Rand[Trial[X, Y]]:
        pac, source = self.problem.pac, self._source(m)
        if isinstance(pac.learn_fn, Estimator):
            pac = pac._replace(learn_fn=self._quiet)
        if not isinstance(learner := pac.learn_fn, Randomised):
            return trial(pac, source, self._measure)
        return current_gen.bind(
            lambda gen: trial(pac._replace(learn_fn=learner.tossing(gen)), source, self._measure)
        )

    def run(self, m: int, gen: StdGen, index: int) -> Trial[X, Y]:
        """Trial `index` of those that start at `gen`."""
        with self.locating(m, lambda: index):
            return eval_rand(self.trial_at(m), skip(gen, WORDS * index))

    @contextmanager
    def locating(self, m: int, index: Callable[[], int]) -> Iterator[None]:
        """Note on any exception the trial that was running."""
        try:
            yield
        except (Exception, SystemExit) as error:
            note = Location(f"Raised in trial {index()}, at m = {m}.")
            note.trial, note.m, note.risk = index(), m, self.risk
            error.add_note(note)
            raise

    @cached_property
    def _quiet(self) -> Any:  # noqa: ANN401
        return replace(self.problem.pac.learn_fn, quiet=True)  # type: ignore[type-var]  # it is an Estimator

    def _source(self, m: int) -> Source[X, Y]:
        dist, noise = self.problem.pac.distribution, self.problem.noise
        source: Source[X, Y] = (
            sources.clean(sample_from(m, dist))
            if self.table is None
            else partial(tables.first_rows, self.table, m)
        )
        return sources.noisy(source, noise, dist) if noise else source

    @cached_property
    def _measure(self) -> Measure[X, Y]:
        problem = self.problem
        measure: Measure[X, Y]
        if self.table is not None:
            measure = partial(tables.held_out, self.table)
        elif self.risk == "sampled":
            measure = measures.sampled(sample_from(self.test_size, problem.tested_on))
        elif problem.exact_error:
            measure = measures.exact(measures.users_formula(problem.exact_error), self.epsilon)
        else:
            known = Exact(problem.tested_on, most=self.most_listed, tell=self.chosen)
            measure = measures.exact(known.error, self.epsilon)
        best = problem.best_in_class
        size = math.inf if self.risk == "exact" else self.test_size
        return measures.excess(measure, best, self.epsilon, size) if best else measure


def run_trial(
    pac: Learnable[X, Y],
    m: int,
    index: int = 0,
    *,
    risk: Risk = "sampled",
    test_size: int = TEST_SIZE,
) -> Rand[Trial[X, Y]]:
    """The trial at `index` in `run_trials`, whole, without running those before it."""
    experiment = Experiment(as_problem(pac), risk=risk, test_size=test_size)
    m, index = experiment.check_size(m), _checks.whole("trial", index, 0)
    return using_trials(index + 1, partial(experiment.run, m, index=index))


def using_trials(n: int, measure: Callable[[StdGen], A]) -> Rand[A]:
    """A measurement that takes the generator past `n` trials."""
    return lift_rand(partial(_step, n, measure))


def _step(n: int, measure: Callable[[StdGen], A], gen: StdGen) -> tuple[A, StdGen]:
    return measure(gen), skip(gen, WORDS * n)


def with_best_risk(
    measure: Callable[[Experiment[X, Y]], A],
    problem: Problem[X, Y],
    risk: Risk | None,
    test_size: int,
    most_listed: float = math.inf,
) -> A:
    """`measure` at the given risk. With None: exact, or all over again sampled if that fails."""
    if risk is None:
        with suppress(NoExactError):
            return measure(
                Experiment(
                    problem, risk="exact", test_size=test_size, most_listed=most_listed, chosen=True
                )
            )
    return measure(Experiment(problem, risk=risk or "sampled", test_size=test_size))
