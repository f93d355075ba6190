"""Values with parts, such as lists and dataclasses: taken apart, and held as a column a part."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, cast, final

import numpy as np

from pacfn._base.types import A_co
from pacfn.columns.storage import Array, Column, Flat, Items, Places, Rows, by_position, dtype_kind


class Shape(NamedTuple):
    """What a record is, apart from its values. `names` is empty for a sequence."""

    kind: type
    names: tuple[str, ...] = ()

    def build(self, parts: Sequence[object]) -> object:
        kind: Any = self.kind
        if kind is dict:
            return dict(zip(self.names, parts, strict=True))
        if not self.names:
            return tuple.__new__(kind, parts) if issubclass(kind, tuple) else kind(parts)
        record = object.__new__(kind)  # its constructor has already had its say
        for name, part in zip(self.names, parts, strict=True):
            object.__setattr__(record, name, part)
        return record


TUPLE, LISTED = Shape(kind=tuple), Shape(kind=Items)


def take_apart(value: Any) -> tuple[Shape, Sequence[object]] | None:  # noqa: ANN401
    """The shape and parts of a value that has parts, and from which they would rebuild it."""
    kind = type(value)
    parts: Sequence[object] = ()
    names: tuple[str, ...] = ()
    if kind in (tuple, list, Items) or (issubclass(kind, tuple) and hasattr(kind, "_fields")):
        parts = value
    elif issubclass(kind, Column):
        kind, parts = Items, value
    elif kind is dict and all(type(key) is str for key in value):
        names, parts = tuple(value), tuple(value.values())
    elif dataclasses.is_dataclass(kind) and kind.__eq__ is not object.__eq__:
        declared = [field.name for field in dataclasses.fields(value) if hasattr(value, field.name)]
        names = tuple(dict.fromkeys([*declared, *getattr(value, "__dict__", ())]))
        parts = [getattr(value, name) for name in names]
    return (Shape(kind=kind, names=names), parts) if len(parts) else None


@final
class Records(Column[A_co]):
    """Records of one shape, other than those that `Rows` holds. Each is built when it is read."""

    __slots__ = ("fields", "shape")

    def __init__(self, shape: Shape, fields: tuple[Column[Any], ...]) -> None:
        self.shape, self.fields, self.size = shape, fields, fields[0].size

    def take(self, rows: Places) -> Column[A_co]:
        return Records(self.shape, tuple([field.take(rows) for field in self.fields]))

    def __iter__(self) -> Iterator[A_co]:
        build = list if self.shape.kind is list else partial(self.shape.build)
        return cast("Iterator[A_co]", map(build, zip(*self.fields, strict=True)))

    def _item(self, index: int) -> A_co:
        return cast("A_co", self.shape.build([field[index] for field in self.fields]))


def records(shape: Shape, fields: tuple[Column[Any], ...]) -> Column[Any]:
    """The column of records whose parts are these columns."""
    return Rows(fields, shape == LISTED) if shape in (TUPLE, LISTED) else Records(shape, fields)


def held_apart(column: Column[object]) -> tuple[Shape, tuple[Column[Any], ...]] | None:
    """Undo `records`."""
    if type(column) is Rows:
        return LISTED if column.listed else TUPLE, column.fields
    return (column.shape, column.fields) if type(column) is Records else None


def spread(column: Column[object]) -> Column[object]:
    """The same values, held apart at every depth where they are records of one shape."""
    if held := held_apart(column):
        return records(held[0], tuple(map(spread, held[1])))
    if dtype_kind(column) != "O" or not (column and take_apart(column[0])):
        return column
    found = [each for each in map(take_apart, column) if each]
    if len(found) < len(column) or len({(shape, len(parts)) for shape, parts in found}) > 1:
        return column
    return spread(records(found[0][0], by_position([parts for _, parts in found])))


def matrix(points: Column[object]) -> Array:
    """A row for each point and a column for each coordinate. Only numbers are converted."""
    if (held := held_apart(points)) and not held[0].names:
        return np.hstack([matrix(part) for part in held[1]])
    array = np.asarray(points if isinstance(points, Flat) else list(points))
    kept = array if array.dtype.kind in "biuf" else np.array(list(points), object)
    return kept.reshape(len(points), -1)
