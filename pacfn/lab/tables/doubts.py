"""Ways in which a table can flatter a model, each found from the table's own rows."""

import math
from collections import Counter
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from pacfn import eval_rand, mk_std_gen, sample_from
from pacfn.columns import Array, Column
from pacfn.columns.beside import codes_of
from pacfn.columns.labels import as_array, several
from pacfn.columns.lists import concat
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Table, fingerprints
from pacfn.rand.distributions.families import unit

_MANY_COPIES = 0.05  # of the scored rows; fewer change an error by under a twentieth of itself
_BEYOND_CHANCE = 20  # times as many copies as chance gives. A table of 20 categories may have that.
_READ = 2000  # distinct rows, in which chance is estimated
_SENTENCE = 5  # words; a shorter text may be the name of a category
_ALIKE, _SURELY = 0.1, 5  # a correlation that matters, and the standard errors that show it


def looks_continuous(table: Table) -> bool:
    """Whether the labels are numbers with too many different values to be classes."""
    labels = as_array(table.labels) if several(table.labels) else table.labels.array
    if labels.dtype.kind not in "iuf":
        return False
    distinct, counts = np.unique(labels, return_counts=True)
    if (distinct % 1).any():
        return len(distinct) > 10
    # Whole amounts have values that come only once, where many classes need not.
    return len(distinct) > max(20, 2 * len(labels) ** 0.5) and counts.min() == 1


def shuffled_order(n: int) -> Indices:
    """One fixed order of n things, which has nothing to do with their own."""
    return np.asarray(eval_rand(sample_from(n, unit), mk_std_gen(0))).argsort()


def likeness(table: Table, order: Indices, counted: Array | bool = True) -> float:
    """The correlation of each label with the next; for classes, their agreement beyond chance.

    Of each row but the last, `counted` says whether it is compared with the next.
    """
    labels = table.labels.take(order)
    if looks_continuous(table):
        centred = (as_array(labels) - as_array(labels).mean(axis=0)).reshape(len(labels), -1)
        together = (centred[1:] * centred[:-1]).sum(axis=1) / (centred**2).sum()
        return max(0.0, float((together * counted).sum()))
    codes, chance = codes_of(labels), _chance_of_equal(Counter(labels))
    return max(0.0, float(np.mean(((codes[1:] == codes[:-1]) - chance) * counted)) / (1 - chance))


def neighbours_are_alike(table: Table, times: Indices, blocks: Indices) -> bool:
    """Whether rows that are next in time, and not in one block, surely have like labels."""
    order = np.lexsort((shuffled_order(len(table)), times))
    found = likeness(table, order, np.diff(blocks[order]) != 0)
    return found > max(_ALIKE, _SURELY / math.sqrt(len(table)))


def share_of_copies(table: Table, test: Table | None, blocks: Indices) -> float:
    """Of the scored rows, how many have a copy that can be trained on; 0 if chance explains them.

    A copy has the same features and label. Without a test set, it must be in another block.
    """
    tables = [table, test] if test else [table]
    prints = np.concatenate(fingerprints(*(each.features for each in tables)))
    _, first, rows, counts = np.unique(
        prints, return_index=True, return_inverse=True, return_counts=True
    )
    if test:
        share = np.isin(rows[len(table) :], rows[: len(table)]).mean()
    else:
        share = (np.bincount(np.unique([rows, blocks], axis=1)[0])[rows] > 1).mean()
    labels: Column[object] = concat([each.labels for each in tables])
    if share < _MANY_COPIES or not _labels_follow(rows, codes_of(labels)):
        return 0.0
    points = [
        next(each.features.take(np.array([at])).points())
        for row in first[:_READ]
        for each, at in [(table, row) if row < len(table) else (tables[-1], row - len(table))]
    ]
    return float(share) if _beyond_chance(points, counts[:_READ]) > _BEYOND_CHANCE else 0.0


def _labels_follow(rows: Indices, labels: Indices) -> bool:
    """Whether rows with the same features nearly always have the same label."""
    both = _chance_of_equal(Counter(zip(rows.data, labels.data, strict=True)))
    differ = 1 - both / _chance_of_equal(Counter(rows.data))
    return differ <= 0.1 * (1 - _chance_of_equal(Counter(labels.data)))


def _beyond_chance(points: Sequence[object], counts: Indices) -> float:
    """How many times likelier two rows are to be equal than their parts would lead one to expect.

    Rows are seldom equal by chance if their two halves each seldom are, or if one of their columns
    holds numbers that lie on no coarse grid.
    """
    rows = [_pieces(point) for point in points]
    columns = [c for c in zip(*rows, strict=False) if len({*map(repr, c)}) > 1]
    if len({*map(len, rows)}) == 1:  # a column that never varies says nothing
        rows = list(zip(*columns, strict=True))
    halves = [Counter[str](), Counter[str]()]
    for row, count in zip(rows, counts.data, strict=False):
        halves[0][repr(row[: len(row) // 2])] += count
        halves[1][repr(row[len(row) // 2 :])] += count
    whole = _chance_of_equal(Counter(dict(enumerate(counts.data))))
    by_halves = whole / math.prod(map(_chance_of_equal, halves)) if whole and rows else 0.0
    numbers = [
        np.unique(np.array(c, float)) for c in columns if all(isinstance(x, Real) for x in c)
    ]
    finite = [values for each in numbers if len(values := each[np.isfinite(each)]) > 1]
    by_grid = [min(len(v), np.median(np.diff(v)) / np.diff(v).min()) for v in finite]
    return float(max([by_halves, *by_grid]))


def _pieces(point: object) -> Sequence[object]:
    if isinstance(point, str) and len(words := point.split()) >= _SENTENCE:
        return words
    parts = point.ravel().tolist() if isinstance(point, np.ndarray) else point
    if not isinstance(parts, tuple | list):
        return [parts]
    return [piece for part in parts for piece in _pieces(part)]


def _chance_of_equal(counts: Counter[Any]) -> float:
    """That two different items of those counted are equal."""
    total = counts.total()
    return sum(count * (count - 1) for count in counts.values()) / max(1, total * (total - 1))
