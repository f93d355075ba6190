"""The labels or the groups beside a table's rows, as users hold them, read and checked."""

from collections.abc import Iterable
from typing import Any, cast

import numpy as np

from pacfn._base import checks
from pacfn._base.checks import brief
from pacfn.columns.labels import several
from pacfn.columns.lists import transpose
from pacfn.columns.storage import Column, Indices, Rows, pack
from pacfn.columns.tables import Features, as_values


def column_of(what: str, values: Iterable[object], features: object, rows: int) -> Column[object]:
    """A label or a group for each row of the features, with none missing.

    A row of several labels becomes a tuple.
    """
    shape: tuple[int, ...] = getattr(values, "shape", (0,))
    if isinstance(values, str | dict | set) or len(shape) not in (1, 2):
        raise TypeError(
            f"{what}s must be one column, with a {what} for each row, got {brief(values)}"
        )
    if len(shape) == 2:
        column = pack(Features.of(values).points())
        column = transpose(cast("Any", column))[0] if column and shape[1] == 1 else column
    else:
        column = pack(values if isinstance(values, np.ndarray) else as_values(values))
    if what == "label" and all(isinstance(x, list | np.ndarray) for x in column[:1]):
        column = pack(
            [tuple(map(checks.plain, x)) if np.ndim(x) else x for x in cast("Any", column)]
        )
        shape = (0, 2)
    for field in column.fields if type(column) is Rows else ():
        if field.array.dtype.hasobject or np.isnan(field.array).any():
            _check_values(what, field)
    if tuple(shape[1:]) > (1,) and column and not (what == "label" and several(column)):
        raise TypeError(
            f"{what}s must be one column, or for labels several columns of numbers, but row 0 "
            f"has {brief(column[0])}"
        )
    if len(column) != rows:
        raise ValueError(f"there are {rows:,} rows of features, but {len(column):,} {what}s")
    if _in_two_orders(features, values):
        checks.warn(f"features and {what}s have one index in two orders; rows pair by position")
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
        if _missing(checks.plain(value)):
            raise ValueError(f"the {what} of row {row} (from 0) is missing: {brief(value)}")
    spellings: dict[str, list[object]] = {}
    for each in dict.fromkeys(column):
        spellings.setdefault("".join(str(each).split()).casefold(), []).append(each)
    for alike in spellings.values():
        if len(alike) > 1:
            checks.warn(
                f"the {what}s {brief(alike)} differ only in case or spaces, but count as different"
            )


def _missing(value: object) -> bool:
    unequal = value != value  # true of NaN; pandas's NA answers with itself
    blank = isinstance(value, str) and not value.strip()
    return value is None or blank or (unequal is value and value is not False) or bool(unequal)


def codes_of(column: Column[object]) -> Indices:
    """For each row, the number of its value among the distinct ones."""
    numbers = {value: at for at, value in enumerate(dict.fromkeys(column))}
    return np.fromiter(map(numbers.__getitem__, column), np.intp, len(column))
