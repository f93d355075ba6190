"""A setting: a problem made ready to run. Code above this sees only "run trial i at size m"."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import ClassVar, Generic, Literal, Self, TypeAlias

from pacfn import Concept, Dataset, run_rand
from pacfn._base.types import Int, X, Y
from pacfn.estimators.learner import reporting
from pacfn.lab.losses import Loss
from pacfn.lab.problem import Problem, quantity_of, terms_of
from pacfn.lab.quantities import Quantity
from pacfn.lab.report.cautions import Cautions
from pacfn.lab.report.terms import Risk, Terms
from pacfn.lab.settings.noise import noisy
from pacfn.lab.settings.pool import Pool
from pacfn.lab.trial import WORDS, Figure, Score, Source, Trial, trial
from pacfn.lab.uncertainty import Sampled, Uncertainty
from pacfn.learners import TrialAware, in_trial, learnable_size
from pacfn.rand.monad import Rand, then
from pacfn.rand.stdgen import StdGen, skip

TEST_SIZE = 10_000  # as in `pac_evaluate`

Trend: TypeAlias = Literal["error falls", "δ falls", "δ may rise"]
"""What may be assumed as m grows, which decides how the least m is searched for."""


class NoExactError(ValueError):
    """Exact error was asked for where it cannot be worked out."""


class Location(str):
    """The note on an exception that a trial raised. It says which, and holds that as data too."""

    trial: int
    m: int
    risk: Risk | None
    largest: int | None
    """The largest m of its run, if the trial depends on that."""


def sizes_below(top: int, count: int) -> list[int]:
    """Up to `count` sizes above 0, in rising order, with two to each doubling and `top` last."""
    return sorted({round(top / 2 ** (i / 2)) for i in range(count)} - {0})


@dataclass(frozen=True)
class Setting(ABC, Generic[X, Y]):
    """Where examples come from, and what a hypothesis is tested on."""

    problem: Problem[X, Y]
    risk: Risk | None
    """None where each trial is judged in the best way that it allows."""
    test_size: int | None
    """None unless the user fixed it."""
    largest: int = field(default=0, kw_only=True)
    """The largest m of this run, where a trial depends on it."""

    has_targets: ClassVar[bool]
    """Whether labels come from a function, which can be called on new points."""
    batch_size: ClassVar[int]
    """How many trials are worth sending to a worker together."""

    @abstractmethod
    def source(self, m: int) -> Source[X, Y]:
        """A trial's `m` training examples and its test examples, before any noise."""

    @abstractmethod
    def available(self, m: Int, name: str) -> int:
        """`m` as an int, if there can be so many examples. `name` is the argument's."""

    @abstractmethod
    def usual_max(self) -> int:
        """Where a search for m gives up, unless it is told."""

    @abstractmethod
    def curve_sizes(self, max_m: int | None, usual: int) -> tuple[int, Sequence[int] | None]:
        """A curve's last m, and its sizes where even steps would not suit."""

    @abstractmethod
    def trend(self) -> Trend: ...

    @abstractmethod
    def cautions(self, m: int, gen: StdGen, trials: int) -> Cautions:
        """About the problem itself, for a run of so many trials with up to `m` examples."""

    def cautions_of_the_data(self) -> Cautions:
        """Those of `cautions` that do not depend on ε."""
        return ()

    def cautions_at(self, m: int) -> Cautions:
        """About one size."""
        return ()

    def warnings(self) -> Cautions:
        """About the arguments, so they are given before any trial is run."""
        return ()

    def baseline(self) -> float:
        """The least figure that can be had without learning, where that is known."""
        return math.inf

    def pool(self) -> Pool | None:
        """The fixed collection that all the examples come from, if there is one."""
        return None

    def jackknifing(self, times: float, all_later: bool = False) -> Self:
        """With a pool: its first trials give `Jackknifed` figures, till each row is scored `times`.

        With `all_later`, a trial in a time series is scored on every row that any trial might be.
        """
        return self

    def share_scored(self, m: int) -> float:
        """Of the pool's rows that can be scored, by a trial at size `m`."""
        return 1.0

    def uncertainty(self, m: int, gen: StdGen) -> Uncertainty | None:
        """What the trials at size `m` rest on, unless each has a test set of its own."""
        return None

    def risk_of(self, errors: Iterable[float]) -> Risk:
        """How those figures were measured."""
        return self.risk or ("sampled" if Sampled in map(type, errors) else "exact")

    def feature_names(self) -> list[str]:
        return []

    def judge(self, target: Concept[X, Y], test: Rand[Dataset[X, Y]]) -> Rand[Score[X, Y]]:
        return then(test, lambda examples: partial(self.loss, examples=examples))

    def figure(self) -> Figure[X, Y]:
        test_size = math.inf if self.risk == "exact" else self.test_size or TEST_SIZE
        return self.quantity.figure(self.epsilon, test_size)

    @property
    def epsilon(self) -> float:
        return self.problem.pac.epsilon

    @cached_property
    def quantity(self) -> Quantity[X, Y]:
        return quantity_of(self.problem)

    @cached_property
    def loss(self) -> Loss:
        return self.quantity.loss

    @cached_property
    def terms(self) -> Terms:
        terms = terms_of(self.problem)
        grows = (
            f"Each trial's {terms.loss} is sampled from a test set, which grows while the result "
            "is too near ε to call."
        )
        return terms if self.risk or self.test_size else replace(terms, split=grows)

    def check_size(self, m: Int, name: str = "m") -> int:
        return learnable_size(self.available(m, name), self.problem.pac.learn_fn)

    def up_to(self, largest: int) -> Self:
        """The setting for a run that compares sizes up to `largest`."""
        return self

    def afresh(self) -> Self:
        """A copy for one run. What it works out of users' code must not outlive that run."""
        return replace(self)

    def __getstate__(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self)}  # no caches

    def trials_at(
        self, m: int, gen: StdGen, figure: Figure[X, Y] | None = None
    ) -> Callable[[int], Trial[X, Y]]:
        """The function from i to trial i, of those that start at `gen`."""
        pac, source, judge = self.problem.pac, noisy(self.problem, self.source(m)), self.judge
        learner, figure = reporting(pac.learn_fn), figure or self.figure()
        # A trial is only a description, so one serves for all unless the learner must be told.
        shared = trial(pac.generate_concept, source, learner, judge, figure)
        aware = isinstance(learner, TrialAware)

        def run(index: int) -> Trial[X, Y]:
            start = skip(gen, WORDS * index)
            if not aware:
                return run_rand(shared, start)[0]
            own = trial(pac.generate_concept, source, in_trial(learner, start), judge, figure)
            return run_rand(own, start)[0]

        return run

    @contextmanager
    def locating(self, m: int, index: Callable[[], int]) -> Iterator[None]:
        """Note on any exception the trial that was running."""
        try:
            yield
        except (Exception, SystemExit) as error:
            note = Location(f"Raised in trial {index()}, at m = {m}.")
            note.trial, note.m, note.risk, note.largest = (
                index(),
                m,
                self.risk,
                self.largest or None,
            )
            error.add_note(note)
            raise
