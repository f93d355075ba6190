"""The setting of a table: a trial trains on some rows, and is scored on other rows."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Generic, NoReturn, Self, cast, final

import numpy as np

from pacfn import Concept, Dataset, Rand, StdGen
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.columns import pack
from pacfn.columns.labels import as_array, classify
from pacfn.columns.lists import unzip, zipped
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Table, TableRows
from pacfn.estimators.learner import HAS_PARAMS
from pacfn.lab.losses import Loss
from pacfn.lab.problem import GivenLabels
from pacfn.lab.report import cautions as say
from pacfn.lab.report.cautions import Cautions
from pacfn.lab.report.terms import Terms
from pacfn.lab.settings.pool import PARTS, Jackknifed, Pool, jackknifed, spread_of_mean, worth
from pacfn.lab.settings.setting import NoExactError, Setting, Trend, sizes_below
from pacfn.lab.tables.doubts import likeness, looks_continuous, shuffled_order
from pacfn.lab.tables.splits import Rows, Split, shuffled
from pacfn.lab.trial import Figure, Score, Source, Trial
from pacfn.lab.uncertainty import Uncertainty
from pacfn.rand.facts import law_of
from pacfn.rand.laws import Finite
from pacfn.rand.monad import then

_MEMORY = 0.8  # times the squared memory of a series, by which its standard error is understated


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
    jackknife: float = 0
    all_later: bool = False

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
        return replace(super().terms, unit=split.unit, rows_each=split.rows_each, split=split.note)

    def feature_names(self) -> list[str]:
        return self.table.features.names

    # A trial's examples

    def source(self, m: int) -> Source[X, Y]:
        def examples(drawn: Rows) -> tuple[Dataset[X, Y], Rand[Dataset[X, Y]]]:
            train, test = drawn
            return _examples_at(self.table, train), Rand.from_value(_examples_at(self.scored, test))

        draw = (self.all_later and self.split.all_later) or self.split.draw
        rows = draw(m, max(m, self.largest))
        return lambda _: then(rows, examples)

    def trials_at(
        self, m: int, gen: StdGen, figure: Figure[X, Y] | None = None
    ) -> Callable[[int], Trial[X, Y]]:
        (context := copy_context()).run(HAS_PARAMS.set, bool(self.table.params))
        rest, count = super().trials_at(m, gen, figure), self.jackknife / self.share_scored(m)
        first = (
            super().trials_at(m, gen, partial(self._with_parts, self.figure())) if count else rest
        )
        return lambda index: context.copy().run(first if index < count else rest, index)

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
        found = say.epsilon_like_a_score(self.epsilon, self.terms)
        answer, loss = self._best_constant
        if not self.loss.is_reversed(self._all_scored(), loss):
            found += say.constant_will_do(answer, self.baseline(), self.epsilon, self.terms)
        return found + self.cautions_of_the_data()

    def cautions_of_the_data(self) -> Cautions:
        found = self.split.cautions
        if self.loss.is_reversed(self._all_scored(), self._best_constant[1]):
            found = say.reversed_loss() + found
        if self.loss.counts_mistakes and looks_continuous(self.table):
            found = say.continuous_labels(len(set(self.table.labels)), len(self.table)) + found
        return found

    def baseline(self) -> float:
        _, loss = self._best_constant
        return self.quantity.of_constant(loss)

    @cached_property
    def _best_constant(self) -> tuple[str, float]:
        """The best answer that ignores the row, in words, and its loss."""
        return min(self.loss.of_constants(self._all_scored()), key=lambda each: each[1])

    def _all_scored(self) -> Dataset[X, Y]:
        return _examples_at(self.scored, np.arange(len(self.scored)))

    # How far its figures would move with other rows

    def pool(self) -> Pool:
        return self._pool

    def share_scored(self, m: int) -> float:
        split = self.split
        return 1.0 if self.all_later else min(1.0, split.scored(m) / self._rows_ever_scored)

    def jackknifing(self, times: float, all_later: bool = False) -> Self:
        return replace(self, jackknife=times, all_later=all_later and bool(self.split.all_later))

    def uncertainty(self, m: int, gen: StdGen) -> Uncertainty:
        """Unless mistakes are counted on independent rows, one more fit shows the spread."""
        pool, limits = self._pool, self.loss.limits
        widening = pool.widening(self.share_scored(m), m)
        # What a share is worth, if no spread is seen.
        in_a_row = self._rows_ever_scored * (1 - self._memory) / (1 + self._memory)
        points = pool.fewest * (in_a_row / pool.scored if self.split.all_later else 1) / widening**2
        known = Uncertainty(points=points, is_difference=self.quantity.is_difference, shared=True)
        if self.loss.counts_mistakes and self.split.blocks is None:
            return known
        wide = self.jackknifing(1, all_later=True)
        loss = cast("Jackknifed", wide.trials_at(m, gen)(0).error)
        error, parts = spread_of_mean([loss])
        error *= math.sqrt(wide.share_scored(m)) * widening
        if limits.are_of_a_share and not known.is_difference:
            if not (0 < loss < 1 and 0 < error < math.inf):
                return known
            # So many independent examples would give a share that standard error.
            points = min(loss * (1 - loss) / error**2, self._rows_ever_scored / widening**2)
            return replace(known, points=points, parts=parts)
        level = math.inf if known.is_difference else float(loss)
        return replace(known, error=error, loss=level, parts=parts) if error else known

    def judge(self, target: Concept[X, Y], test: Rand[Dataset[X, Y]]) -> Rand[Score[X, Y]]:
        return then(test, partial(_Scorer, self.loss))

    def _with_parts(
        self,
        plain: Figure[X, Y],
        score: Score[X, Y],
        target: Concept[X, Y],
        examples: Dataset[X, Y],
        hypothesis: Concept[X, Y],
    ) -> float:
        def on(rows: Indices) -> float:
            return plain(_Scorer(self.loss, scored.take(rows)), target, examples, hypothesis)

        scored = pack(cast("_Scorer[X, Y]", score).examples)
        blocks = self._dealt[cast("TableRows[X]", unzip(scored)[0]).rows]
        found = jackknifed(plain(score, target, examples, hypothesis), on, blocks)
        if self._amounts and math.isfinite(found):
            found.worst = _share_of_the_worst(self.loss, hypothesis, scored)
        return found

    @cached_property
    def _pool(self) -> Pool:
        split, size = self.split, round(len(self.table) / self.split.rows_each)
        scored = worth(self._blocks) * split.ever_scored
        rarest = min(Counter(self.scored.labels).values()) / len(self.scored)
        return Pool(
            size=size,
            scored=scored,
            trained=size if split.test else worth(self._blocks),
            # Each amount may be unique, and none is a rare class.
            fewest=self.loss.rests_on(scored, 1.0 if self._amounts else rarest),
            parts=worth(self._dealt % PARTS),
            # Stretches of a series with a long memory are not quite independent.
            hidden=split.unseen_groups * (1 + _MEMORY * self._memory**2) ** 2,
        )

    @cached_property
    def _memory(self) -> float:
        return likeness(self.table, np.arange(len(self.table))) if self.split.all_later else 0.0

    @cached_property
    def _amounts(self) -> bool:
        return looks_continuous(self.table) and not self.loss.counts_mistakes

    @property
    def _rows_ever_scored(self) -> float:
        return len(self.scored) * self.split.ever_scored

    @property
    def _blocks(self) -> Indices:
        return np.arange(len(self.scored)) if self.split.blocks is None else self.split.blocks

    @cached_property
    def _dealt(self) -> Indices:
        """Each row's block, with the blocks numbered at random, and alike in every trial."""
        return shuffled_order(int(self._blocks.max()) + 1)[self._blocks]


@dataclass(slots=True)
class _Scorer(Generic[X, Y]):
    loss: Loss
    examples: Dataset[X, Y]

    def __call__(self, hypothesis: Concept[X, Y]) -> float:
        return self.loss(hypothesis, self.examples)


def _share_of_the_worst(loss: Loss, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
    """How much of the loss goes with the fiftieth of the rows whose amounts are missed by most."""
    points, labels = unzip(examples)
    misses = abs(as_array(classify(hypothesis, points)).astype(float) - as_array(labels))
    misses = misses.reshape(len(labels), -1).sum(axis=1)
    rest = np.sort(misses.argsort()[: -math.ceil(len(misses) / 50)])
    whole = loss(hypothesis, examples)
    return 1 - loss(hypothesis, pack(examples).take(rest)) / whole if len(rest) and whole else 0.0


def _examples_at(table: Table, rows: Indices) -> Dataset[X, Y]:
    return zipped(TableRows(table, rows), table.labels.take(rows))
