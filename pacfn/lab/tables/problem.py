"""`from_data`: a user's table, checked and made into a problem."""

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar, overload

import numpy as np

from pacfn import _checks
from pacfn._checks import brief
from pacfn.columns import Column, pack
from pacfn.columns.labels import labels_in
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Features, Table, TableRows, as_values
from pacfn.lab.losses import FunctionLoss, Loss, LossFunction
from pacfn.lab.problem import Problem
from pacfn.lab.tables import splits
from pacfn.lab.tables.held_out import TableLabels
from pacfn.lab.tables.splits import Split
from pacfn.pac import Learner, PACTuple
from pacfn.rand.distributions.listed import choice
from pacfn.rand.monad import Rand

X = TypeVar("X")
Y = TypeVar("Y")


class Tabular(Protocol):
    """An array, a frame or a sparse matrix."""

    @property
    def shape(self) -> object: ...


@overload
def from_data(
    features: Tabular,
    labels: Iterable[Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossFunction | None = None,
    scoring: str | None = None,
    groups: Iterable[object] | None = None,
) -> Problem[X, Y]: ...
@overload
def from_data(
    features: Iterable[X],
    labels: Iterable[Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossFunction | None = None,
    scoring: str | None = None,
    groups: Iterable[object] | None = None,
) -> Problem[X, Y]: ...
def from_data(
    features: Tabular | Iterable[X],
    labels: Iterable[Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossFunction | None = None,
    scoring: str | None = None,
    groups: Iterable[object] | None = None,
) -> Problem[X, Y]:
    """The problem of learning a table's labels from m of its rows, with the others held out.

    `features` is an array, a pandas or Polars frame, a sparse matrix, or a list of tuples or texts.
    A learner from `from_estimator` gets rows of that same kind; any other gets ordinary examples.
    """
    if hasattr(learn_fn, "predict"):
        raise TypeError(f"learn_fn must be a learner; write from_estimator({brief(learn_fn)})")
    table = _table(features, labels)
    if len(classes := set(table.labels)) == 1:
        raise ValueError(
            f"every label is {brief(*classes)}; a single class leaves nothing to learn"
        )
    codes = None if groups is None else _codes(_column("group", groups, features, len(table)))
    given = TableLabels(table, _split(table, codes), _loss(loss, scoring, [table.labels]))
    points = choice(TableRows[X](table, np.arange(len(table))))
    pac = PACTuple(
        points,
        Rand.from_value(given),
        learn_fn,
        epsilon,
    )
    return Problem(pac, name=f"table of {len(table):,} rows")


def _loss(loss: LossFunction | None, scoring: str | None, labels: list[Column[Y]]) -> Loss | None:
    if scoring is None:
        return None if loss is None else FunctionLoss(loss)
    if loss is not None:
        raise ValueError("give loss= or scoring=, and not both")
    from pacfn.lab.tables.scores import ScoreLoss  # it needs scikit-learn

    return ScoreLoss(scoring, labels)


def _split(table: Table, groups: Indices | None) -> Split:
    if groups is None:
        return splits.shuffled(len(table))
    if not groups.any():
        raise ValueError("every row is in one group, so no group is left to test on")
    return splits.grouped(groups, splits.shuffled(int(groups.max()) + 1))


def _table(features: object, labels: Iterable[object]) -> Table:
    rows = Features.of(features)
    column = labels_in(_column("label", labels, features, len(rows)))
    if not column:
        raise ValueError("the table has no rows")
    return Table(features=rows, labels=column)


def _codes(column: Column[object]) -> Indices:
    """For each row, the number of its value among the distinct ones."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in column])


def _column(what: str, values: Iterable[object], features: object, rows: int) -> Column[object]:
    """A label or a group for each row of the features, with none missing."""
    shape = getattr(values, "shape", (0,))
    if isinstance(values, str | dict | set) or not shape or tuple(shape[1:]) not in ((), (1,)):
        raise TypeError(
            f"{what}s must be one column, with a {what} for each row, got {brief(values)}"
        )
    flat = np.asarray(values).ravel() if len(shape) == 2 else values
    column = pack(flat if isinstance(flat, np.ndarray) else as_values(flat))
    if len(column) != rows:
        raise ValueError(f"there are {rows:,} rows of features, but {len(column):,} {what}s")
    if _in_two_orders(features, values):
        _checks.warn(f"features and {what}s have one index in two orders; rows pair by position")
    if column.array.dtype.hasobject or np.isnan(column.array).any():
        _check_values(what, column)
    return column


def _in_two_orders(one: Any, other: Any) -> bool:  # noqa: ANN401
    indexed = hasattr(one, "iloc") and hasattr(other, "iloc")
    return indexed and not one.index.equals(other.index) and set(one.index) == set(other.index)


def _check_values(what: str, column: Column[object]) -> None:
    for row, value in enumerate(column):
        if isinstance(value, list | np.ndarray):
            raise TypeError(f"each row needs one {what}, and row {row} (from 0) has {brief(value)}")
        if _missing(_checks.plain(value)):
            raise ValueError(f"the {what} of row {row} (from 0) is missing: {brief(value)}")
    spellings: dict[str, list[object]] = {}
    for each in dict.fromkeys(column):
        spellings.setdefault("".join(str(each).split()).casefold(), []).append(each)
    for alike in spellings.values():
        if len(alike) > 1:
            _checks.warn(
                f"the {what}s {brief(alike)} differ only in case or spaces, but count as different"
            )


def _missing(value: object) -> bool:
    unequal = value != value  # true of NaN; pandas's NA answers with itself
    blank = isinstance(value, str) and not value.strip()
    return value is None or blank or (unequal is value and value is not False) or bool(unequal)
