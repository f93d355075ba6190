"""Splits: the ways to divide a table's rows into those to train on and those to score."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from operator import sub
from typing import TypeAlias

import numpy as np

from pacfn import random_int, sample_from
from pacfn._old_pickles.by_name import ByName
from pacfn.columns import Array
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Table
from pacfn.lab.report.cautions import Cautions
from pacfn.rand.distributions.families import unit
from pacfn.rand.monad import Rand, then

Rows: TypeAlias = tuple[Indices, Indices]
"""The rows to train on, and the rows to score."""


Draw: TypeAlias = Callable[[int, int], Rand[Rows]]
"""From m, and the largest m of the run."""


@dataclass(frozen=True, kw_only=True)
class Split(ByName):
    draw: Draw
    most: int
    """The largest m that leaves something to score."""
    usual: int
    """The largest m by default. Past it, too few rows are held out to measure an error well."""
    scored: Callable[[int], float]
    """From m, to how many rows are scored."""
    unit: str = "rows"
    rows_each: float = 1
    note: str = ""
    test: Table | None = None
    """Where the scored rows are, if not in the table that is trained on."""
    cautions: Cautions = ()
    blocks: Indices | None = None
    """For each row that is scored, a number shared with the rows that are not independent of it."""
    all_later: Draw | None = None
    """In a time series, a draw that scores every row that any trial might."""
    ever_scored: float = 1
    """The share of the rows that any trial might score."""
    unseen_groups: float = 1
    """How many of the scored rows count as one, where their groups are not known."""


def shuffled(n: int) -> Split:
    """Train on the first m rows of a shuffle, and score the others. A larger m only adds rows."""
    return Split(draw=partial(_shuffled, n), most=n - 1, usual=4 * n // 5, scored=partial(sub, n))


def _shuffled(n: int, m: int, _largest: int) -> Rand[Rows]:
    return then(_keys(n), lambda keys: _and_the_rest(_least(keys, m), n))


def stratified(classes: Indices) -> Split:
    """As `shuffled`, but with each class in its share. `classes` numbers each row's from 0."""
    note = "Each sample has the table's shares of the classes."
    return replace(shuffled(len(classes)), draw=partial(_stratified, classes), note=note)


def _stratified(classes: Indices, m: int, _largest: int) -> Rand[Rows]:
    def rows(keys: Array) -> Rows:
        sizes, order = np.bincount(classes), keys.argsort()
        counts, remainders = np.divmod(m * sizes, len(classes))
        counts[np.lexsort((keys[: len(sizes)], -remainders))[: m - counts.sum()]] += 1
        by_class = np.split(order[classes[order].argsort(kind="stable")], sizes.cumsum()[:-1])
        chosen = np.concatenate([own[:count] for own, count in zip(by_class, counts, strict=True)])
        return _and_the_rest(chosen[_remixed(keys[chosen]).argsort()], len(classes))

    return then(_keys(len(classes)), rows)


def _remixed(keys: Array) -> Array:
    """New keys from the low digits of these, which say nothing of a row's place or class."""
    return np.asarray(keys * 2**26 % 1)


def in_time_order(n: int, horizon: int) -> Split:
    """Train on the m rows before a random cut, and score the `horizon` rows after it."""
    note = (
        f"Each trial trains on m consecutive rows and is scored on the next {horizon:,}. The cut "
        "falls in the later half of the table, and after the largest m."
    )
    half = (n - horizon + 1) // 2
    return Split(
        draw=partial(_in_time_order, n, horizon, half),
        most=n - horizon,
        usual=half,
        scored=partial(_always, horizon),
        note=note,
        blocks=np.arange(n) // math.isqrt(n),
        all_later=partial(_later_half, n, half),
        ever_scored=1 - half / n,
    )


def _later_half(n: int, half: int, m: int, _largest: int) -> Rand[Rows]:
    cut = max(m, half)
    return Rand.from_value((np.arange(cut - m, cut), np.arange(cut, n)))


def _in_time_order(n: int, horizon: int, half: int, m: int, largest: int) -> Rand[Rows]:
    # All sizes share one range of cuts, or a drift in the series would pass for an effect of m.
    cuts = random_int(max(largest, half), n - horizon)
    return then(cuts, lambda cut: (np.arange(cut - m, cut), np.arange(cut, cut + horizon)))


def tested_on(test: Table, groups: Indices | None, inner: Split) -> Split:
    """Train as `inner` does, and score a fixed test set, so that m may reach every row."""
    return replace(
        inner,
        draw=partial(_tested_on, len(test), inner.draw),
        most=inner.most + 1,
        usual=inner.most + 1,
        scored=partial(_always, len(test)),
        note=f"{inner.note} Every trial is scored on one test set of {len(test):,} rows.".strip(),
        test=test,
        blocks=groups,
    )


def _tested_on(size: int, draw: Draw, m: int, largest: int) -> Rand[Rows]:
    return then(draw(m, largest), lambda rows: (rows[0], np.arange(size)))


def _always(count: int, _m: int) -> int:
    return count


def grouped(codes: Indices, of_groups: Split) -> Split:
    """Split whole groups as `of_groups` splits rows. `codes` numbers each row's group from 0."""
    count = int(codes.max()) + 1
    each = len(codes) / count
    return replace(
        of_groups,
        draw=partial(_grouped, codes, of_groups.draw),
        scored=partial(_times, each, of_groups.scored),
        unit="groups",
        rows_each=each,
        blocks=codes,
        note=f"m counts whole groups, of {each:.3g} rows on average; the table has {count:,}. "
        f"{of_groups.note}".strip(),
    )


def _grouped(codes: Indices, draw: Draw, m: int, largest: int) -> Rand[Rows]:
    def rows(groups: Rows) -> Rows:
        place = np.full(codes.max() + 1, -1)
        place[groups[0]] = np.arange(m)
        chosen = (place[codes] >= 0).nonzero()[0]
        return _and_the_rest(chosen[place[codes[chosen]].argsort(kind="stable")], len(codes))

    return then(draw(m, largest), rows)


def _times(factor: float, count: Callable[[int], float], m: int) -> float:
    return factor * count(m)


def _keys(n: int) -> Rand[Array]:
    """A random number for each of n things. Sorting by them is a shuffle."""
    return then(sample_from(n, unit), np.asarray)


def _least(keys: Array, m: int) -> Indices:
    rows = keys.argpartition(min(m, len(keys) - 1))[:m]
    return rows[keys[rows].argsort()]


def _and_the_rest(rows: Indices, n: int) -> Rows:
    others = np.ones(n, bool)
    others[rows] = False
    return rows, others.nonzero()[0]
