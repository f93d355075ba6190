"""A user's table, read in place: as points for any learner, and as itself for scikit-learn.

pandas, Polars, Arrow and SciPy's sparse matrices are known by their methods, and never imported.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any, cast, final

import numpy as np

from pacfn._base.checks import brief, plain
from pacfn._base.types import A, A_co
from pacfn.columns.storage import Column, Indices, Places

_AT_ONCE = 256  # rows that are converted together


@dataclass(frozen=True)
class Features:
    """The features of a table's rows, in whatever the user holds them."""

    data: Any = field(repr=False)

    @staticmethod
    def of(data: Any) -> Features:  # noqa: ANN401
        if hasattr(data, "tocsr"):
            return Features(data.tocsr())  # other sparse formats cannot pick rows
        if not hasattr(data, "shape") and hasattr(data, "collect"):
            raise TypeError(f"features are a {type(data).__name__}; call .collect() on it first")
        if not hasattr(data, "shape") and isinstance(data, str | bytes | dict | set):
            raise TypeError(
                f"features must be an array, a frame, a sparse matrix or a list, got {brief(data)}"
            )
        return Features(data if hasattr(data, "shape") else as_values(data))

    def __len__(self) -> int:
        return len(self.data) if isinstance(self.data, list) else int(self.data.shape[0])

    @property
    def names(self) -> list[str]:
        """Of a frame's columns."""
        data = self.data
        return [
            str(name)
            for name in (data.column_names if _is_arrow(data) else getattr(data, "columns", ()))
        ]

    @property
    def width(self) -> tuple[int, ...]:
        """The shape of one row; empty for a list, or for a single column."""
        return tuple(getattr(self.data, "shape", ())[1:])

    @property
    def columns(self) -> list[str] | tuple[int, ...]:
        """Their names if they have any, and otherwise the shape of a row."""
        if self.names or not isinstance(self.data, list):
            return self.names or self.width
        first = self.data[0]
        # A list of words has a length, but no columns.
        numbers = isinstance(first, list | np.ndarray) and all(isinstance(x, Real) for x in first)
        if not (numbers or isinstance(first, tuple)):
            return ()
        return (len(first),) if all(len(row) == len(first) for row in self.data[:99]) else ()

    @cached_property
    def are_numbers(self) -> bool:
        """Whether every row is a single number."""
        return not self.width and all(isinstance(x, Real | np.bool_) for x in self.points())

    @property
    def has_categories(self) -> bool:
        """Whether a column's type says more than its values do."""
        types = getattr(self.data, "dtypes", ()) if self.names else ()
        return any(str(each).lower().startswith(("categor", "enum")) for each in types)

    def take(self, rows: Indices) -> Features:
        data = self.data
        if isinstance(data, list):
            return Features([data[row] for row in rows.data])
        return Features(data.take(rows) if _is_pandas(data) or _is_arrow(data) else data[rows])

    def points(self) -> Iterator[object]:
        """A tuple of plain values for each row, or one value where there is one axis."""
        data = self.data
        if isinstance(data, list):
            yield from data
        elif hasattr(data, "toarray"):
            step = max(1, min(_AT_ONCE, 2**20 // data.shape[1]))  # wide rows are large when dense
            for at in range(0, len(self), step):
                yield from map(tuple, data[at : at + step].toarray().tolist())
        elif len(data.shape) == 1:
            yield from data.to_list() if hasattr(data, "to_list") else data.tolist()
        elif _is_arrow(data):
            yield from zip(*map(as_values, data.columns), strict=True)
        elif _is_pandas(data):
            yield from data.itertuples(index=False, name=None)
        else:
            yield from data.iter_rows() if hasattr(data, "iter_rows") else map(tuple, data.tolist())

    def holding(self, points: Sequence[Any]) -> Features:
        """Undo `points`: these rows, in a table of this kind with its names and types."""
        data, rows = self.data, list(points)
        if isinstance(data, list):
            return Features(rows)
        if isinstance(data, np.ndarray) or hasattr(data, "toarray"):
            array = np.array(rows, object if data.dtype == object else None)
            return Features(array if isinstance(data, np.ndarray) else type(data)(array))
        if len(data.shape) == 1:
            return Features(type(data)(rows))
        if _is_arrow(data):
            named = [dict(zip(self.names, row, strict=True)) for row in rows]
            return Features(data.from_pylist(named, data.schema))
        if _is_pandas(data):
            return Features(type(data)(rows, columns=data.columns).astype(data.dtypes))
        return Features(type(data)(rows, schema=data.schema, orient="row"))


def as_values(column: Iterable[object]) -> list[object]:
    """The items of a column, which Arrow would otherwise wrap."""
    return list(column.to_pylist() if hasattr(column, "to_pylist") else column)


def _is_pandas(data: object) -> bool:
    return hasattr(data, "iloc")


def _is_arrow(data: object) -> bool:
    return hasattr(type(data), "from_pylist")


def fingerprints(*tables: Features) -> list[Indices]:
    """A number for each row of each table. Equal values get the same, whatever their types."""
    arrays = [_as_numbers(table) for table in tables]
    single = any(array is not None and array.dtype == np.float32 for array in arrays)
    kind = np.float32 if single else np.float64  # a copy in single precision has lost digits
    rows: list[Iterable[object]]
    if all(array is not None for array in arrays):
        rows = [_as_bytes(array, kind) for array in arrays]
    else:
        rows = [map(_written, table.points()) for table in tables]
    return [np.fromiter(map(hash, each), np.intp) for each in rows]


def _as_numbers(table: Features) -> Any:  # noqa: ANN401
    """An array or a sparse matrix; None unless every value is a number."""
    if hasattr(table.data, "tolil"):
        return table.data
    with suppress(TypeError, ValueError):  # its columns or its rows are of different kinds
        first = np.asarray(next(table.take(np.zeros(1, np.intp)).points()))
        if first.dtype.kind in "biuf" and (array := np.asarray(table.data)).dtype.kind in "biuf":
            return array.reshape(len(table), -1)
    return None


def _as_bytes(array: Any, kind: type) -> Iterator[object]:  # noqa: ANN401
    for at in range(0, array.shape[0], _AT_ONCE):
        some = array[at : at + _AT_ONCE].astype(kind)
        if hasattr(some, "tolil"):
            lists = some.tolil()
            yield from map(repr, zip(lists.rows, lists.data, strict=True))
        else:
            yield from map(np.ndarray.tobytes, some + 0)  # which makes -0.0 into 0.0


def _written(row: object) -> str:
    parts = row.tolist() if isinstance(row, np.ndarray) else row
    parts = parts if isinstance(parts, tuple | list) else [parts]
    return repr([float(part) if isinstance(part, Real) else plain(part) for part in parts])


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    features: Features
    labels: Column[Any]
    params: Mapping[str, object] | None = None
    """Arguments for a model's `fit`. One that has an entry for each row is held as `Features`."""
    scorer: object = None
    """scikit-learn's, which with its metadata routing may ask for some of those too."""

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<a table of {len(self):,} rows>"


@final
class TableRows(Column[A_co]):
    """Some rows of a table. Nothing is copied until they are read."""

    __slots__ = ("rows", "table")

    def __init__(self, table: Table, rows: Indices) -> None:
        self.table, self.rows, self.size = table, rows, len(rows)

    @property
    def features(self) -> Features:
        return self.table.features.take(self.rows)

    @property
    def params(self) -> dict[str, object]:
        """The table's arguments for `fit`, cut to these rows."""
        return {
            name: value.take(self.rows).data if isinstance(value, Features) else value
            for name, value in (self.table.params or {}).items()
        }

    def take(self, rows: Places) -> Column[A_co]:
        return TableRows(self.table, self.rows[rows])

    def then(self, other: Column[A]) -> Column[A_co | A]:
        if type(other) is TableRows and other.table is self.table:  # so that a frame stays one
            return TableRows(self.table, np.concatenate([self.rows, other.rows]))
        return super().then(other)

    def __iter__(self) -> Iterator[A_co]:
        return cast("Iterator[A_co]", self.features.points())

    def _item(self, index: int) -> A_co:
        return next(iter(TableRows[A_co](self.table, self.rows[[index]])))
