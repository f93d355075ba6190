"""Splits: the ways to divide a table's rows into those to train on and those to score."""

from collections.abc import Callable
from functools import partial
from operator import sub
from typing import NamedTuple, TypeAlias

import numpy as np

from pacfn.columns import Array
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Table
from pacfn.lab.report.cautions import Cautions
from pacfn.pac import sample_from
from pacfn.rand.distributions.families import unit
from pacfn.rand.monad import Rand, then

Rows: TypeAlias = tuple[Indices, Indices]
"""The rows to train on, and the rows to score."""


Draw: TypeAlias = Callable[[int, int], Rand[Rows]]
"""From m, and the largest m of the run."""


class Split(NamedTuple):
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


def shuffled(n: int) -> Split:
    """Train on the first m rows of a shuffle, and score the others. A larger m only adds rows."""
    return Split(partial(_shuffled, n), n - 1, 4 * n // 5, partial(sub, n))


def _shuffled(n: int, m: int, _largest: int) -> Rand[Rows]:
    return then(_keys(n), lambda keys: _and_the_rest(_least(keys, m), n))


def grouped(codes: Indices, of_groups: Split) -> Split:
    """Split whole groups as `of_groups` splits rows. `codes` numbers each row's group from 0."""
    count = int(codes.max()) + 1
    each = len(codes) / count
    return of_groups._replace(
        draw=partial(_grouped, codes, of_groups.draw),
        scored=partial(_times, each, of_groups.scored),
        unit="groups",
        rows_each=each,
        note=f"m counts whole groups, of {each:.3g} rows on average; the table has {count:,}. "
        + of_groups.note,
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
