"""Columns: sequences held in NumPy arrays. Each item comes out with its own value and type."""

from __future__ import annotations

from abc import abstractmethod
from array import array as c_array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from operator import add, itemgetter
from typing import Any, TypeAlias, cast, final, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pacfn._base import checks
from pacfn._base.types import A, A_co, B

Array: TypeAlias = NDArray[Any]  # the dtype is known only at run time; users see Python values
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Places: TypeAlias = slice | Indices

_SINGLE = np.dtype(np.float32)


class Sample(Sequence[A_co]):
    """An immutable sequence that prints and adds as a list, and equals the list of its items."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | Sample):
            return NotImplemented
        return len(self) == len(other) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(list(self))

    def __add__(self, other: Sequence[A]) -> Sample[A_co | A]:
        return _joined(self, other) if isinstance(other, list | Sample) else NotImplemented

    def __radd__(self, other: Sequence[A]) -> Sample[A_co | A]:
        return _joined(other, self) if isinstance(other, list) else NotImplemented

    @overload
    def __getitem__(self, index: int) -> A_co: ...
    @overload
    def __getitem__(self, index: slice) -> Sample[A_co]: ...
    def __getitem__(self, index: int | slice) -> A_co | Sample[A_co]:
        return pack(self).take(index) if isinstance(index, slice) else self._item(index)

    @abstractmethod
    def _item(self, index: int) -> A_co: ...


@final
class Items(Sample[A_co]):
    """Values made one at a time, left unpacked until an array form needs them."""

    __slots__ = ("_items",)

    def __init__(self, items: Iterable[A_co]) -> None:
        self._items = tuple(items)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[A_co]:
        return iter(self._items)

    def _item(self, index: int) -> A_co:
        return self._items[index]


@final
class Repeated(Sample[A_co]):
    """One value, many times over."""

    __slots__ = ("size", "value")

    def __init__(self, size: int, value: A_co) -> None:
        self.size, self.value = size, value

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[A_co]:
        return repeat(self.value, self.size)

    def _item(self, index: int) -> A_co:
        range(self.size)[index]  # which raises past the ends, as a list does
        return self.value


class Column(Sample[A_co]):
    """A sequence held in arrays."""

    __slots__ = ("size",)
    size: int
    """Its length. Trials ask for it so often that a call of `len` would show."""

    def __len__(self) -> int:
        return self.size

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        _, slots = state
        for name, value in slots.items():
            setattr(self, name, value)
        if "size" not in slots:  # it was stored before it had one
            self.size = len(slots["fields"][0] if "fields" in slots else slots["rows"])

    @property
    def array(self) -> Array:
        """The items as one array, which must not be written to."""
        return _objects(self)

    @abstractmethod
    def take(self, rows: Places) -> Column[A_co]: ...

    def then(self, other: Column[A]) -> Column[A_co | A]:
        """Its items, and then the other's."""
        return pack([*self, *other])


class Flat(Column[A_co]):
    """One array."""

    __slots__ = ("array",)
    array: Array

    def __init__(self, array: Array) -> None:
        self.array, self.size = array, array.shape[0]

    def take(self, rows: Places) -> Column[A_co]:
        return Flat(self.array[rows])

    def __iter__(self) -> Iterator[A_co]:
        # A memoryview yields Python numbers, one at a time.
        array = self.array
        return iter(cast("Iterable[A_co]", array if array.dtype.hasobject else array.data))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(list(self) if self.array.dtype.hasobject else self.array, dtype)

    def __reduce__(self) -> tuple[object, tuple[object]]:
        # joblib gives arrays to plain pickle, which cannot send the lambdas in one.
        return (pack, (list(self),)) if self.array.dtype.hasobject else (Flat, (self.array,))

    def _item(self, index: int) -> A_co:
        return cast("A_co", self.array.item(index))


@final
class Scalars(Flat[A_co]):
    """NumPy's own scalars of one `kind`, which keep its arithmetic. The array is of full width."""

    __slots__ = ("kind",)

    def __init__(self, array: Array, kind: type[np.generic]) -> None:
        self.array, self.size, self.kind = array, array.shape[0], kind

    def take(self, rows: Places) -> Column[A_co]:
        return Scalars(self.array[rows], self.kind)

    def __iter__(self) -> Iterator[A_co]:
        return cast("Iterator[A_co]", iter(self.array.astype(self.kind)))

    def __reduce__(self) -> tuple[object, tuple[object]]:
        return pack, (list(self),)

    def _item(self, index: int) -> A_co:
        return cast("A_co", self.array[index].astype(self.kind))


@final
class WithNan(Flat[A_co]):
    """Floats of which some are NaN. The objects are kept too, since `nan in row` asks `is`."""

    __slots__ = ("_kept",)

    def __init__(self, array: Array, kept: Array) -> None:
        self.array, self.size, self._kept = array, array.shape[0], kept

    def take(self, rows: Places) -> Column[A_co]:
        return WithNan(self.array[rows], self._kept[rows])

    def __iter__(self) -> Iterator[A_co]:
        return iter(self._kept)

    def __reduce__(self) -> tuple[object, tuple[object]]:
        return pack, (list(self),)

    def _item(self, index: int) -> A_co:
        return cast("A_co", self._kept[index])


@final
class Lazy(Flat[A_co]):
    """One array that is made when it is first read, as Haskell would make it.

    `kind` is NumPy's letter for it. Floats may be made in single precision, and widened later.
    """

    __slots__ = ("_made", "_make", "kind")

    def __init__(self, make: Callable[[], Array], size: int, kind: str) -> None:
        self._make, self.size, self.kind = make, size, kind
        self._made: Array | None = None

    def take(self, rows: Places) -> Column[A_co]:
        taken = (self.as_made() if self._made is None else self._made)[rows]
        return Flat(taken.astype(float) if taken.dtype is _SINGLE else taken)

    def as_made(self) -> Array:
        if self._made is None:
            self._made = self._make()
        return self._made

    @property
    def array(self) -> Array:  # type: ignore[override]  # no one writes to it
        made = self.as_made() if self._made is None else self._made
        if made.dtype is _SINGLE:
            made = self._made = made.astype(float)
        return made


@final
class Rows(Column[A_co]):
    """Tuples, or `Items` if `listed`, held as a column for each position. There is at least one."""

    __slots__ = ("fields", "listed")

    def __init__(self, fields: tuple[Column[Any], ...], listed: bool = False) -> None:
        self.fields, self.size, self.listed = fields, fields[0].size, listed

    def take(self, rows: Places) -> Column[A_co]:
        return Rows(tuple([field.take(rows) for field in self.fields]), self.listed)

    def then(self, other: Column[A]) -> Column[A_co | A]:
        if type(other) is Rows and (len(self.fields), self.listed) == (
            len(other.fields),
            other.listed,
        ):
            return Rows(tuple(map(add, self.fields, other.fields)), self.listed)
        return super().then(other)

    def __iter__(self) -> Iterator[A_co]:
        rows = zip(*self.fields, strict=True)
        return cast("Iterator[A_co]", map(Items, rows) if self.listed else rows)

    def _item(self, index: int) -> A_co:
        row = tuple(field[index] for field in self.fields)
        return cast("A_co", Items(row) if self.listed else row)


_WIDTHS: dict[type, type] = {
    **dict.fromkeys((float, np.float64, np.float32), float),
    **dict.fromkeys((int, np.int64, np.int32), np.int64),
    np.bool_: bool,
}


def _joined(one: Sequence[A], other: Sequence[B]) -> Column[A | B]:
    """An empty side is left out, so that the other keeps its kind, as a table's rows must."""
    return pack(one).then(pack(other)) if len(one) and len(other) else pack(one or other)


def compared(xs: Column[float], *ends: float) -> Array:
    """The narrowest array of `xs` that compares with these numbers exactly as Python would."""
    for end in ends:
        if type(end) is not float:
            wide = any(type(each) is int and abs(each) > checks.EXACT for each in ends)
            return _plain(xs.array.astype(object) if wide else xs.array)
    if type(xs) is not Lazy or xs.kind == "O":
        array = xs.array
        return _plain(array) if array.dtype.hasobject else array
    made = xs.as_made()  # singles will do if they hold the ends exactly
    return made if made.dtype is not _SINGLE or tuple(c_array("f", ends)) == ends else xs.array


def _plain(array: Array) -> Array:
    return _objects([checks.plain(x) for x in array]) if array.dtype.hasobject else array


def dtype_kind(column: Column[object]) -> str:
    """NumPy's letter for the kind of a column's array, without making a lazy one."""
    return column.kind if type(column) is Lazy else column.array.dtype.kind


def _objects(xs: Sequence[object]) -> Array:
    return np.fromiter(xs, object, len(xs))


def pack(xs: Iterable[A]) -> Column[A]:
    """The same values as a column, read once. Any that an array would alter stay objects."""
    if type(xs) is Flat or type(xs) is Rows or type(xs) is Lazy or isinstance(xs, Column):
        return xs  # the first three tests are quicker than the last, and trials make many
    items: list[Any] = xs if type(xs) is list else checks.listed(xs)
    types = list(map(type, items))
    # Counting is quicker than hashing, and the items are nearly always of one type.
    kinds = {types[0]} if types and types.count(types[0]) == len(types) else set(types)
    if kinds <= {bool}:
        return Flat(np.frombuffer(bytes(items), bool))
    width = _WIDTHS.get(types[0]) if len(kinds) == 1 else None
    # Larger integers would be rounded when an array compares them with a float.
    if width and (
        width is not np.int64 or -checks.EXACT <= min(items) <= max(items) <= checks.EXACT
    ):
        array: Array = np.array(items, width)
        if width is float and np.isnan(array).any():
            return WithNan(array, _objects(items))
        return Scalars(array, types[0]) if issubclass(types[0], np.generic) else Flat(array)
    listed = kinds <= {Items, Flat, Lazy, Rows, Scalars}
    if (listed or kinds == {tuple}) and len(set(map(len, items))) == 1 and items[0]:
        rows = list(map(tuple, items)) if listed else items
        return Rows(by_position(rows), listed)
    return Flat(_objects(items))


def by_position(rows: Sequence[Sequence[A]]) -> tuple[Column[A], ...]:
    """A column for each position of rows of one length."""
    # Not `zip(*rows)`: its iterator for each row makes garbage collection superlinear.
    return tuple(pack(list(map(itemgetter(i), rows))) for i in range(len(rows[0])))
