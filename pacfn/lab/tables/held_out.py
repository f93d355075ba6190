"""The setting of a table: a trial trains on some rows, and is scored on other rows."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NoReturn, Self, cast, final

import numpy as np

from pacfn import Dataset, Do, Rand, StdGen, do, eval_rand, fork, sample_from
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.columns.lists import unzip, zipped
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Table, TableRows
from pacfn.estimators.learner import HAS_PARAMS, reporting
from pacfn.lab.blur import Blur
from pacfn.lab.losses import Loss
from pacfn.lab.problem import GivenLabels
from pacfn.lab.report import cautions as say
from pacfn.lab.report.cautions import Cautions
from pacfn.lab.report.terms import Terms
from pacfn.lab.settings.jackknife import PARTS, mean_and_spread, memory, share_of_the_worst, worth
from pacfn.lab.settings.noise import noisy
from pacfn.lab.settings.pool import Luck, Pool
from pacfn.lab.settings.setting import NoExactError, Setting, Trend, sizes_below
from pacfn.lab.tables.doubts import copied_rows, looks_continuous
from pacfn.lab.tables.splits import Rows, Split, shuffled
from pacfn.lab.trial import Source, Trial
from pacfn.learners import run_learner
from pacfn.rand.distributions.families import unit
from pacfn.rand.facts import law_of
from pacfn.rand.laws import Finite
from pacfn.rand.monad import then


@final
@dataclass(frozen=True, eq=False)
class TableLabels(GivenLabels):
    """What `from_data` puts in a `PACTuple` in place of a target, so that the tuple is whole."""

    table: Table
    split: Split | None = None
    loss: Loss | None = None

    def __call__(self, point: object) -> NoReturn:
        raise TypeError(
            "a table has labels, and no target function to call. Measure its Problem with "
            "pacfn.lab, which holds rows out; drawing from its .pac would test on training rows"
        )

    def __repr__(self) -> str:
        return f"<the labels of {len(self.table):,} rows>"


@dataclass(frozen=True)
class HeldOut(Setting[X, Y]):
    given: TableLabels

    has_targets = False
    batch_size = 10

    def __post_init__(self) -> None:
        if self.risk == "exact":
            raise NoExactError("a table has no exact error: it is scored on rows that are held out")
        object.__setattr__(self, "risk", "held-out")
        for name in ("test_distribution", "exact_error", "best_in_class"):
            if getattr(self.problem, name) is not None:
                raise ValueError(f"{name} does not apply to a table, which is scored on its rows")
        if not self._draws_its_own_rows():
            raise ValueError(
                "a table's examples are its own rows, so its distribution cannot be replaced; "
                "call from_data again with the rows that you want"
            )

    def _draws_its_own_rows(self) -> bool:
        law = law_of(self.problem.pac.distribution)
        if not (isinstance(law, Finite) and type(law.values) is TableRows):
            return False
        return law.values.table is self.table and len(law.values) == len(self.table)

    @property
    def table(self) -> Table:
        return self.given.table

    @property
    def scored(self) -> Table:
        """Where the rows that are scored come from."""
        return self.split.test or self.table

    @cached_property
    def split(self) -> Split:
        return self.given.split or shuffled(len(self.table))

    @cached_property
    def terms(self) -> Terms:
        split = self.split
        return super().terms._replace(unit=split.unit, rows_each=split.rows_each, split=split.note)

    def feature_names(self) -> list[str]:
        return self.table.features.names

    # A trial's examples

    def source(self, m: int) -> Source[X, Y]:
        return self._source(self._rows(m))

    def trials_at(self, m: int, gen: StdGen) -> Callable[[int], Trial[X, Y]]:
        (context := copy_context()).run(HAS_PARAMS.set, bool(self.table.params))
        run = super().trials_at(m, gen)
        return lambda index: context.copy().run(run, index)

    def _rows(self, m: int) -> Rand[Rows]:
        return self.split.draw(m, max(m, self.largest))

    def _source(self, rows: Rand[Rows]) -> Source[X, Y]:
        def examples(drawn: Rows) -> tuple[Dataset[X, Y], Rand[Dataset[X, Y]]]:
            train, test = drawn
            return _examples_at(self.table, train), Rand.from_value(_examples_at(self.scored, test))

        return lambda _: then(rows, examples)

    # Its sizes

    def up_to(self, largest: int) -> Self:
        return replace(self, largest=largest) if largest > self.split.usual else self

    def available(self, m: Int, name: str) -> int:
        if (m := checks.whole(name, m, 0)) > self.split.most:
            why = "" if self.split.test else ", and leaves nothing to test on"
            raise ValueError(
                f"{name} = {m} is too large{why}: of the table's {len(self.table):,} rows, a trial "
                f"can train on at most {self.terms.size(self.split.most)}"
            )
        return m

    def usual_max(self) -> int:
        return self.split.usual

    def curve_sizes(self, max_m: int | None, usual: int) -> tuple[int, Sequence[int] | None]:
        top = self.usual_max() if max_m is None else max_m
        return top, sizes_below(top, 10) or [top]

    def trend(self) -> Trend:
        return "δ may rise"  # as fewer rows are held out

    # Its cautions

    def cautions_at(self, m: int) -> Cautions:
        def too_few(size: int) -> bool:
            return self.loss.step(self.split.scored(size)) > self.epsilon

        if not too_few(m):
            return ()
        return say.few_held_out(bisect_left(range(m), True, key=too_few), self.epsilon)

    def cautions(self, m: int, gen: StdGen, trials: int) -> Cautions:
        answer, loss = self._best_constant
        found = say.epsilon_like_a_score(self.epsilon, self.terms)
        if self.loss.is_reversed(self._all_scored(), loss):
            found += say.reversed_loss()
        else:
            found += say.constant_will_do(answer, self.baseline(), self.epsilon, self.terms)
        if self.loss.counts_mistakes and looks_continuous(self.table):
            found += say.continuous_labels(len(set(self.table.labels)), len(self.table))
        found += self.split.cautions
        return found + copied_rows(self.table, self.scored, self._rows(m), m, self.terms)

    def baseline(self) -> float:
        _, loss = self._best_constant
        return self.quantity.of_constant(loss)

    @cached_property
    def _best_constant(self) -> tuple[str, float]:
        """The best answer that ignores the row, in words, and its loss."""
        return min(self.loss.of_constants(self._all_scored()), key=lambda each: each[1])

    def _all_scored(self) -> Dataset[X, Y]:
        return _examples_at(self.scored, np.arange(len(self.scored)))

    # The luck of the table

    def pool(self) -> Pool:
        return Pool(
            size=round(len(self.table) / self.split.rows_each),
            worth=self._worth,
            fewest=self.loss.rests_on(self._worth, self._rarest),
            scored_on="what follows"
            if self.split.widely
            else "a test set"
            if self.split.test
            else "the rest",
            luck=partial(_luck, self),
            memory=self._memory,
        )

    def blur(self, m: int, gen: StdGen) -> Blur:
        """Unless mistakes are counted on independent rows, one more fit shows their luck."""
        points = rows = self.split.scored(m)
        share = min(1.0, rows / (len(self.scored) * self.split.ever_scored))
        if self.split.blocks is not None or not self.loss.counts_mistakes:
            luck = eval_rand(_luck(self, m), gen)
            error = luck.error / math.sqrt(share)
            if self.loss.limits[:2] != (0, 1):
                return Blur(PARTS, error=error, share=share)
            if 0 < luck.loss < 1 and 0 < error < math.inf:  # the points of a share with that error
                points = min(rows, luck.loss * (1 - luck.loss) / error**2)
            else:  # no spread was seen, so assume the most
                in_a_row = rows * (1 - self._memory) / (1 + self._memory)
                independent = in_a_row if self.split.widely else self._worth * share
                points = self.loss.rests_on(independent, self._rarest)
        return self.quantity.blur(max(1, round(points)))._replace(share=share)

    @cached_property
    def _worth(self) -> float:
        """How many independent rows all those that can be scored are worth."""
        return worth(self._blocks) * self.split.ever_scored

    @cached_property
    def _memory(self) -> float:
        return memory(self.table.labels, looks_continuous(self.table)) if self.split.widely else 0.0

    @cached_property
    def _rarest(self) -> float:
        """The share of the rarest class. Each amount may be unique, and none is a rare class."""
        if looks_continuous(self.table):
            return 1.0
        return min(Counter(self.scored.labels).values()) / len(self.scored)

    @property
    def _blocks(self) -> Indices:
        return np.arange(len(self.scored)) if self.split.blocks is None else self.split.blocks


@do
def _luck(setting: HeldOut[X, Y], m: int) -> Do[Luck]:
    problem, split, loss = replace(setting.problem, noisy_test=False), setting.split, setting.loss
    source = noisy(problem, setting._source((split.widely or split.draw)(m, m)))
    examples, test = yield from fork(source(setting.given))
    hypothesis = yield from run_learner(reporting(problem.pac.learn_fn), examples)
    scored = yield from test
    blocks = setting._blocks[cast("TableRows[X]", unzip(scored)[0]).rows]
    keys = yield from sample_from(int(blocks.max()) + 1, unit)
    mean, spread = mean_and_spread(loss, hypothesis, scored, blocks, keys)
    amounts = looks_continuous(setting.table) and not loss.counts_mistakes
    worst = share_of_the_worst(loss, hypothesis, scored) if amounts else 0.0
    return Luck(spread / math.sqrt(setting._worth), mean, worst)


def _examples_at(table: Table, rows: Indices) -> Dataset[X, Y]:
    return zipped(TableRows(table, rows), table.labels.take(rows))
