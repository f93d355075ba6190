"""The setting of a table: a trial trains on some rows, and is scored on other rows."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NoReturn, Self, cast, final

import numpy as np

from pacfn import Concept, Dataset, StdGen, _checks
from pacfn._types import Int, X, Y
from pacfn.columns.lists import unzip, zipped
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Table, TableRows
from pacfn.lab.losses import Loss
from pacfn.lab.problem import GivenLabels
from pacfn.lab.report import cautions as say
from pacfn.lab.report.cautions import Cautions
from pacfn.lab.report.terms import Terms
from pacfn.lab.settings.setting import NoExactError, Setting, Trend, sizes_below
from pacfn.lab.tables.doubts import copied_rows, doubtful_labels, looks_continuous
from pacfn.lab.tables.resampling import resamples, spread
from pacfn.lab.tables.splits import Rows, Split, shuffled
from pacfn.lab.trial import Score, Source
from pacfn.rand.facts import law_of
from pacfn.rand.laws import Finite
from pacfn.rand.monad import Rand, then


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
        rows = (
            law.values if isinstance(law := law_of(self.problem.pac.distribution), Finite) else None
        )
        if not (
            type(rows) is TableRows and rows.table is self.table and len(rows) == len(self.table)
        ):
            raise ValueError(
                "a table's examples are its own rows, so its distribution cannot be replaced; "
                "call from_data again with the rows that you want"
            )

    @property
    def table(self) -> Table:
        return self.given.table

    @cached_property
    def split(self) -> Split:
        return self.given.split or shuffled(len(self.table))

    @cached_property
    def terms(self) -> Terms:
        split = self.split
        return super().terms._replace(unit=split.unit, rows_each=split.rows_each, split=split.note)

    def source(self, m: int) -> Source[X, Y]:
        return lambda _: then(self._draw(m), self._examples)

    def up_to(self, largest: int) -> Self:
        return replace(self, largest=largest) if largest > self.split.usual else self

    def _draw(self, m: int) -> Rand[Rows]:
        return self.split.draw(m, max(m, self.largest))

    @property
    def _scored(self) -> Table:
        return self.split.test or self.table

    def _examples(self, rows: Rows) -> tuple[Dataset[X, Y], Rand[Dataset[X, Y]]]:
        train, test = rows
        return examples_at(self.table, train), Rand.from_value(examples_at(self._scored, test))

    def available(self, m: Int, name: str) -> int:
        if (m := _checks.whole(name, m, 0)) > self.split.most:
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

    def feature_names(self) -> list[str]:
        return self.table.features.names

    def cautions_at(self, m: int) -> Cautions:
        def too_few(size: int) -> bool:
            return self.loss.step(self.split.scored(size)) > self.epsilon

        if not too_few(m):
            return ()
        return say.few_held_out(bisect_left(range(m), True, key=too_few), self.epsilon)

    def cautions(self, m: int, gen: StdGen, trials: int) -> Cautions:
        of_labels = doubtful_labels(self.table) if self.loss.counts_mistakes else ()
        of_copies = copied_rows(self.table, self._scored, self._draw(m), m, self.terms)
        return self._of_constants() + of_labels + self.split.cautions + of_copies

    def baseline(self) -> float:
        return self.quantity.of_constant(self._best_constant[1])

    def luck(self) -> tuple[Setting[X, Y], int, Cautions]:
        plain = replace(self.problem, gap=False, noisy_test=False)
        available = round(len(self.table) / self.split.rows_each)
        narrow = self._of_rare_class() + self.split.forecast_cautions
        return _Luck(plain, self.risk, self.test_size, self.given), available, narrow

    @cached_property
    def _best_constant(self) -> tuple[str, float]:
        return min(self.loss.of_constants(self._all_scored()), key=lambda each: each[1])

    def _all_scored(self) -> Dataset[X, Y]:
        return examples_at(self._scored, np.arange(len(self._scored)))

    def _of_constants(self) -> Cautions:
        if self.loss.is_reversed(self._all_scored(), self._best_constant[1]):
            return say.reversed_loss()
        return say.constant_will_do(
            self._best_constant[0], self.baseline(), self.epsilon, self.terms
        )

    def _of_rare_class(self) -> Cautions:
        if self.loss.counts_mistakes or looks_continuous(self.table):
            return ()
        rarest = min(Counter(self.table.labels).values()) / len(self.table)
        return say.narrow_range(rarest, self.terms)


class _Luck(HeldOut[X, Y]):
    """The same trials, but each gives the standard error of its loss over a whole table."""

    def _draw(self, m: int) -> Rand[Rows]:
        return (self.split.widely or self.split.draw)(m, m)

    def judge(self, target: Concept[X, Y], test: Rand[Dataset[X, Y]]) -> Rand[Score[X, Y]]:
        return test.bind(self._standard_error)

    def _standard_error(self, examples: Dataset[X, Y]) -> Rand[Score[X, Y]]:
        rows, split = cast("TableRows[X]", unzip(examples)[0]).rows, self.split
        whole = len(rows) if split.widely else len(self._scored)

        def score(draws: list[Indices], share: float, hypothesis: Concept[X, Y]) -> float:
            found = spread(self.loss, examples, draws, hypothesis) * math.sqrt(
                share * len(rows) / whole
            )
            return max(found, self.loss.step(whole))  # no mistake in n rows still allows 1/n

        blocks = rows if split.blocks is None else split.blocks[rows]
        return then(resamples(blocks), lambda drawn: partial(score, *drawn))


def examples_at(table: Table, rows: Indices) -> Dataset[X, Y]:
    return zipped(TableRows(table, rows), table.labels.take(rows))
