"""A table as a problem: a trial shuffles its rows, trains on the first m, and tests on the rest."""

import inspect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, TypeVar, final, overload

import numpy as np

from pacfn import _checks
from pacfn._checks import brief
from pacfn.columns import Column, pack
from pacfn.columns.labels import labels_in
from pacfn.columns.lists import unzip, zipped
from pacfn.columns.tables import Features, Table, TableRows
from pacfn.lab.problem import Problem
from pacfn.pac import Concept, Dataset, Learner, PACTuple, error_of, sample_from
from pacfn.rand.distributions import choice
from pacfn.rand.families import unit
from pacfn.rand.laws import Finite
from pacfn.rand.monad import Rand, recipe, then

X = TypeVar("X")
Y = TypeVar("Y")


class Tabular(Protocol):
    """An array, a frame or a sparse matrix."""

    @property
    def shape(self) -> object: ...


@overload
def from_data(
    features: Tabular, labels: Iterable[Y], learn_fn: Learner[X, Y], epsilon: float
) -> Problem[X, Y]: ...
@overload
def from_data(
    features: Iterable[X], labels: Iterable[Y], learn_fn: Learner[X, Y], epsilon: float
) -> Problem[X, Y]: ...
def from_data(
    features: Tabular | Iterable[X], labels: Iterable[Y], learn_fn: Learner[X, Y], epsilon: float
) -> Problem[X, Y]:
    """The problem of learning a table's labels from m of its rows, with the others held out.

    `features` is an array, a pandas or Polars frame, a sparse matrix, or a list of tuples or texts.
    A learner from `from_estimator` gets rows of that same kind; any other gets ordinary examples.
    """
    if hasattr(learn_fn, "predict"):
        raise TypeError(f"learn_fn must be a learner; write from_estimator({brief(learn_fn)})")
    rows, column = Features.of(features), _labels(labels)
    if len(rows) != len(column):
        raise ValueError(f"there are {len(rows):,} rows of features, but {len(column):,} labels")
    if not column:
        raise ValueError("the table has no rows")
    _check_indexes(features, labels)
    column = _checked(column)
    table = Table(features=rows, labels=column)
    points = choice(TableRows[X](table, np.arange(len(table))))
    pac = PACTuple(points, Rand.from_value(TableLabels(table)), learn_fn, epsilon)
    return Problem(pac, name=f"table of {len(table):,} rows")


def _labels(labels: Any) -> Column[Any]:  # noqa: ANN401
    shape = getattr(labels, "shape", (0,))
    if (
        isinstance(labels, str | dict | set)
        or len(shape) == 0
        or tuple(shape[1:]) not in ((), (1,))
    ):
        raise TypeError(
            f"labels must be one column, with a label for each row, got {brief(labels)}"
        )
    return pack(np.asarray(labels).ravel() if len(shape) == 2 else labels)


def _check_indexes(features: Any, labels: Any) -> None:  # noqa: ANN401
    if hasattr(features, "iloc") and hasattr(labels, "iloc"):
        ours, theirs = features.index, labels.index
        if not ours.equals(theirs) and set(ours) == set(theirs):
            _checks.warn("features and labels have one index in two orders; rows pair by position")


def _checked(labels: Column[Y]) -> Column[Y]:
    for row, value in enumerate(labels):
        if isinstance(value, list | np.ndarray):
            raise TypeError(f"each row needs one label, and row {row} (from 0) has {brief(value)}")
        if _missing(_checks.plain(value)):
            raise ValueError(f"the label of row {row} (from 0) is missing: {brief(value)}")
    labels = labels_in(labels)
    classes = list(dict.fromkeys(labels))
    if len(classes) == 1:
        raise ValueError(
            f"every label is {brief(classes[0])}; a single class leaves nothing to learn"
        )
    spellings: dict[str, list[Y]] = {}
    for each in classes:
        spellings.setdefault("".join(str(each).split()).casefold(), []).append(each)
    for alike in spellings.values():
        if len(alike) > 1:
            _checks.warn(
                f"the labels {brief(alike)} differ only in case or spaces, but count as "
                "different classes"
            )
    return labels


def _missing(value: object) -> bool:
    unequal = value != value  # true of NaN; pandas's NA answers with itself
    blank = isinstance(value, str) and not value.strip()
    return value is None or blank or (unequal is value and value is not False) or bool(unequal)


@final
@dataclass(frozen=True)
class TableLabels:
    """What a table has in place of a target. A trial takes each row's label from it."""

    table: Table

    def __call__(self, point: object) -> Any:  # noqa: ANN401
        raise TypeError(
            "a table has labels, and no target function to call. Measure its Problem with "
            "pacfn.lab, which holds rows out; drawing from its .pac would test on training rows"
        )

    def __repr__(self) -> str:
        return f"<the labels of {len(self.table):,} rows>"


def table_of(problem: Problem[X, Y]) -> Table | None:
    law = recipe(problem.pac.generate_concept).law
    target = inspect.unwrap(law.values[0]) if isinstance(law, Finite) else None  # type: ignore[arg-type]  # anything else unwraps to itself
    return target.table if type(target) is TableLabels else None


def usable_rows(table: Table) -> int:
    """The largest m by default. Past it, too few rows are held out to measure an error."""
    return 4 * len(table) // 5


def examples_at(table: Table, rows: Any) -> Dataset[Any, Any]:  # noqa: ANN401
    return zipped(TableRows(table, rows), table.labels.take(rows))


def first_rows(table: Table, m: int, _target: object) -> Rand[Dataset[Any, Any]]:
    """The first `m` rows of a shuffle. A larger m only adds to them."""
    return then(sample_from(len(table), unit), partial(_least, table, m))


def _least(table: Table, m: int, keys: Sequence[float]) -> Dataset[Any, Any]:
    array = pack(keys).array
    rows = array.argpartition(m)[:m]
    return examples_at(table, rows[array[rows].argsort()])


def held_out(
    table: Table, _target: object, examples: Dataset[X, Y], hypothesis: Concept[X, Y]
) -> Rand[float]:
    """The error on every row that was not trained on."""
    trained: Any = unzip(examples)[0]
    others = np.ones(len(table), bool)
    others[trained.rows] = False
    return Rand.from_value(error_of(hypothesis, examples_at(table, others.nonzero()[0])))
