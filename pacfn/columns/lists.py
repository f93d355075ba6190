"""Haskell's list functions. Each agrees with the Python in its docstring."""

import builtins
from collections.abc import Callable, Iterable, Sequence
from math import fsum
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from pacfn._base.checks import brief, plain
from pacfn._base.types import A, B
from pacfn.columns.forms import on_columns, on_folds
from pacfn.columns.records import held_apart, records
from pacfn.columns.storage import Column, Flat, Lazy, Mask, Rows, pack

_Number = TypeVar("_Number", bound=float)


def map(f: Callable[[A], B], xs: Iterable[A]) -> Column[B]:
    """`[f(x) for x in xs]`, by f's array form if it has one.

    >>> map(abs, [-1.5, 2.0])
    [1.5, 2.0]
    """
    column = xs if type(xs) is Rows or type(xs) is Lazy else pack(xs)
    if column.size and (form := on_columns.find(f)) and (mapped := form(column)) is not None:
        return mapped
    return pack([f(x) for x in column])  # Python's would take a StopIteration for the end


fmap = map
"""The same, for code that uses Python's own `map` too."""


def repeated(value: A, n: int) -> Column[A]:
    """`[value] * n`."""
    return pack([value]).take(np.zeros(n, np.intp))


def zipped(xs: Column[A], ys: Column[B]) -> Column[tuple[A, B]]:
    """`list(zip(xs, ys))`, for columns of one length."""
    return Rows((xs, ys))


def transpose(rows: Iterable[Sequence[A]]) -> tuple[Column[A], ...]:
    """`tuple(zip(*rows))`, for rows of one length."""
    column = pack(rows)
    if type(column) is Rows:
        return column.fields
    if (held := held_apart(column)) and not held[0].names:
        return held[1]
    if column and not isinstance(column[0], Iterable):
        raise TypeError(
            f"expected tuples, such as points in a plane or examples, got {brief(column[0])}"
        )
    return tuple(builtins.map(pack, zip(*column, strict=True)))


def unzip(pairs: Iterable[tuple[A, B]]) -> tuple[Column[A], Column[B]]:
    """The first items and the second items."""
    fields: tuple[Column[Any], ...]
    fields = pairs.fields if type(pairs) is Rows else transpose(pairs) or (pack(()), pack(()))
    try:
        firsts, seconds = fields
    except ValueError:
        raise ValueError(
            f"expected pairs, got {brief(tuple(each[0] for each in fields))}"
        ) from None
    return firsts, seconds


def select(mask: Mask, xs: Sequence[A]) -> Column[A]:
    """The items at which `mask` is true."""
    return pack(xs).take(mask.nonzero()[0])


def scatter(parts: Sequence[tuple[NDArray[np.intp], Column[A]]]) -> Column[A]:
    """Undo `take`: put each column's items at its rows. The rows cover 0 to n - 1 once."""
    places = np.concatenate([rows for rows, _ in parts])
    order = np.empty_like(places)
    order[places] = np.arange(len(places))
    return concat([column for _, column in parts]).take(order)


def concat(columns: Sequence[Column[A]]) -> Column[A]:
    """The items of each column in turn."""
    columns = [column for column in columns if column] or columns[:1]
    if len(columns) == 1:
        return columns[0]
    held = [each for each in builtins.map(held_apart, columns) if each]
    if len(held) == len(columns) and len({(shape, len(fields)) for shape, fields in held}) == 1:
        by_field = zip(*(fields for _, fields in held), strict=True)
        return records(held[0][0], tuple(builtins.map(concat, by_field)))
    if {type(column) for column in columns} <= {Flat, Lazy}:
        arrays = [column.array for column in columns]
        alike = len({array.dtype for array in arrays}) == 1
        return Flat(np.concatenate(arrays if alike else [array.astype(object) for array in arrays]))
    return pack([x for column in columns for x in column])


def mean(xs: Sequence[float]) -> float:
    """`sum(xs) / len(xs)`, which for flags is the share that are true."""
    column = xs if type(xs) is Flat else pack(xs)
    if not column.size:
        raise ValueError("a mean needs at least one example, got none")
    array = column.array
    return (int(np.count_nonzero(array)) if array.dtype.kind == "b" else fsum(column)) / column.size


def ordered(xs: Iterable[_Number]) -> Column[_Number]:
    """`xs`, unless one is NaN, which has no place in an order."""
    column = pack(xs)
    if (column.array != column.array).any():
        raise ValueError("a point must be a number that can be ordered, got nan")
    return column


def minimum(xs: Sequence[_Number]) -> _Number:
    """`min(xs)`."""
    column = xs if type(xs) is Flat else pack(xs)
    return _extreme(column, column.array.argmin())


def maximum(xs: Sequence[_Number]) -> _Number:
    """`max(xs)`."""
    column = xs if type(xs) is Flat else pack(xs)
    return _extreme(column, column.array.argmax())


def _extreme(column: Column[_Number], place: np.intp) -> _Number:
    array = column.array
    found: _Number = array.item(place)  # a NaN, if an array of floats has one
    if found != found or array.dtype.hasobject:
        return plain(ordered(column)[int(place)])
    return found


def foldr(f: Callable[[A, B], B], start: B, xs: Sequence[A]) -> B:
    """`f(xs[0], f(xs[1], ... f(xs[-1], start)))`."""
    if type(xs) is Rows and xs and (form := on_folds.find(f)):
        return cast("B", form(start, xs))
    for x in xs[::-1]:
        start = f(x, start)
    return start
