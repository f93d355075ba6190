"""A user's table, read in place: as points for any learner, and as itself for scikit-learn.

pandas, Polars, Arrow and SciPy's sparse matrices are known by their methods, and never imported.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any, cast, final

import numpy as np

from pacfn._checks import brief
from pacfn._types import A_co
from pacfn.columns.storage import Column, Indices, Places

_AT_ONCE = 256  # rows of a sparse matrix that are made dense together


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
        first = self.data[0] if isinstance(self.data, list) else None
        return self.names or (
            (len(first),) if isinstance(first, tuple | list | np.ndarray) else self.width
        )

    @property
    def dates(self) -> Any:  # noqa: ANN401
        """A pandas index of dates or periods, if the rows have one."""
        index = getattr(self.data, "index", None)
        return index if type(index).__name__ in ("DatetimeIndex", "PeriodIndex") else None

    @cached_property
    def are_numbers(self) -> bool:
        """Whether every row is a single number."""
        return not self.width and all(isinstance(x, Real | np.bool_) for x in self.points())

    @cached_property
    def fingerprints(self) -> Indices:
        """A number for each row, which is the same for rows with the same values."""
        data = self.data
        if hasattr(data, "tolil"):
            rows: Iterable[object] = zip((lists := data.tolil()).rows, lists.data, strict=True)
        else:
            rows = np.asarray(data) if self.width else self.points()
        numbers = isinstance(rows, np.ndarray) and not rows.dtype.hasobject
        contents: Callable[[Any], object] = np.ndarray.tobytes if numbers else _written
        return np.fromiter(map(hash, map(contents, rows)), np.intp, len(self))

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
            for at in range(0, len(self), _AT_ONCE):
                yield from map(tuple, data[at : at + _AT_ONCE].toarray().tolist())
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


def _written(row: object) -> str:
    return repr(row.tolist() if isinstance(row, np.ndarray) else row)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    features: Features
    labels: Column[Any]

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<a table of {len(self):,} rows>"


@final
class TableRows(Column[A_co]):
    """Some rows of a table. Nothing is copied until they are read."""

    __slots__ = ("rows", "table")

    def __init__(self, table: Table, rows: Indices) -> None:
        self.table, self.rows = table, rows

    @property
    def features(self) -> Features:
        return self.table.features.take(self.rows)

    def take(self, rows: Places) -> Column[A_co]:
        return TableRows(self.table, self.rows[rows])

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[A_co]:
        return cast("Iterator[A_co]", self.features.points())

    def _item(self, index: int) -> A_co:
        return next(iter(TableRows[A_co](self.table, self.rows[[index]])))
