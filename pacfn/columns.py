"""Immutable sequences backed by NumPy columns, and list functions that know about them.

Each function here takes any sequence and agrees with the obvious Python loop. That is how code
written like the article's runs at array speed.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, TypeAlias, TypeVar, cast, final, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

A = TypeVar("A")
B = TypeVar("B")
A_co = TypeVar("A_co", covariant=True)
F = TypeVar("F", bound=Callable[..., object])

Array: TypeAlias = NDArray[Any]  # the dtype is known only at run time; users see Python values
Mask: TypeAlias = NDArray[np.bool_]


class _Frozen(Sequence[A_co]):
    """A sequence that prints as a list, and equals the list or tuple of its items."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | _Frozen):
            return NotImplemented
        return len(self) == len(other) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(list(self))

    @overload
    def __getitem__(self, index: int) -> A_co: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[A_co]: ...
    def __getitem__(self, index: int | slice) -> A_co | Sequence[A_co]:
        return pack(self).take(index) if isinstance(index, slice) else self._item(index)

    @abstractmethod
    def _item(self, index: int) -> A_co: ...


@final
class Items(_Frozen[A_co]):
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


class Column(_Frozen[A_co]):
    """A sequence held in arrays."""

    __slots__ = ()

    @property
    @abstractmethod
    def array(self) -> Array:
        """The items as one array, which must not be written to."""

    @abstractmethod
    def take(self, rows: slice | NDArray[np.intp]) -> Column[A_co]: ...


class Flat(Column[A_co]):
    """One array."""

    __slots__ = ("array",)
    array: Array

    def __init__(self, array: Array) -> None:
        self.array = array

    def take(self, rows: slice | NDArray[np.intp]) -> Column[A_co]:
        return Flat(self.array[rows])

    def __len__(self) -> int:
        return len(self.array)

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
class Lazy(Flat[A_co]):
    """One array that is made when it is first read, as Haskell would make it."""

    __slots__ = ("_make", "_size")

    def __init__(self, make: Callable[[], Array], size: int) -> None:
        self._make, self._size = make, size

    def __len__(self) -> int:
        return self._size

    def __getattr__(self, name: str) -> Array:  # reached only while the slot is empty
        if name != "array":
            raise AttributeError(name)
        self.array = array = self._make()
        return array


@final
class Rows(Column[A_co]):
    """Tuples, or `Items` if `listed`, held as a column for each position. There is at least one."""

    __slots__ = ("fields", "listed")

    def __init__(self, fields: tuple[Column[Any], ...], listed: bool = False) -> None:
        self.fields, self.listed = fields, listed

    @property
    def array(self) -> Array:
        return _objects(self)

    def take(self, rows: slice | NDArray[np.intp]) -> Column[A_co]:
        return Rows(tuple([field.take(rows) for field in self.fields]), self.listed)

    def __len__(self) -> int:
        return len(self.fields[0])

    def __iter__(self) -> Iterator[A_co]:
        rows = zip(*self.fields, strict=True)
        return cast("Iterator[A_co]", map(Items, rows) if self.listed else rows)

    def _item(self, index: int) -> A_co:
        row = tuple(field[index] for field in self.fields)
        return cast("A_co", Items(row) if self.listed else row)


_COLUMNS = frozenset({Flat, Lazy, Rows})  # quicker to ask than an abstract base class


def _objects(xs: Sequence[object]) -> Array:
    return np.fromiter(xs, object, len(xs))


def pack(xs: Iterable[A]) -> Column[A]:
    """The same values as a column. Any that an array would alter stay Python objects."""
    if type(xs) in _COLUMNS:
        return xs  # type: ignore[return-value]  # mypy cannot narrow by `in`
    items: list[Any] = xs if type(xs) is list else list(xs)
    types = list(map(type, items))
    # Counting is quicker than hashing, and the items are nearly always of one type.
    kinds = {types[0]} if types and types.count(types[0]) == len(types) else set(types)
    if kinds <= {bool}:
        return Flat(np.frombuffer(bytes(items), bool))
    if kinds <= {bool, np.bool_}:
        return Flat(np.array(items, bool))
    if kinds <= {float, np.float64, np.float32}:
        return Flat(np.array(items, float))
    # Larger integers would be rounded when an array compares them with a float.
    if kinds <= {int, np.int64, np.int32} and min(items) >= -(2**53) and max(items) <= 2**53:
        return Flat(np.array(items, np.int64))
    listed = kinds <= {Items, *_COLUMNS}
    if (listed or kinds == {tuple}) and len(set(map(len, items))) == 1 and items[0]:
        # Not `zip(*rows)`: its iterator for each row makes garbage collection superlinear.
        rows = list(map(tuple, items)) if listed else items
        return Rows(tuple(pack(map(itemgetter(i), rows)) for i in range(len(rows[0]))), listed)
    return Flat(_objects(items))


def with_array_form(**forms: Callable[..., Sequence[object]]) -> Callable[[F], F]:
    """Declare quicker equals of a function `f`'s loops.

    `on_columns(a, xs)` is for `fmap(partial(f, a), xs)`, and `on_fold(start, rows)` for `foldr`.
    """

    def declare(function: F) -> F:
        vars(function).update(forms)
        return function

    return declare


def fmap(f: Callable[[A], B], xs: Iterable[A]) -> Column[B]:
    """`[f(x) for x in xs]`, by f's array form (`on_columns`) if it declares one.

    >>> fmap(abs, [-1.5, 2.0])
    [1.5, 2.0]
    """
    column = pack(xs)
    if column:
        # An inherited array form would not know of a subclass's `__call__`.
        if form := type(f).__dict__.get("on_columns"):
            return form(f, column)  # type: ignore[no-any-return]  # it is found by name
        if type(f) is partial and hasattr(f.func, "on_columns"):
            return pack(f.func.on_columns(*f.args, column, **f.keywords))
    return pack([f(x) for x in column])


def zipped(xs: Sequence[A], ys: Sequence[B]) -> Column[tuple[A, B]]:
    """`list(zip(xs, ys))`, for sequences of one length."""
    return Rows((pack(xs), pack(ys)))


def transpose(rows: Sequence[Sequence[A]]) -> tuple[Column[A], ...]:
    """`tuple(zip(*rows))`, for rows of one length."""
    column = pack(rows)
    if type(column) is Rows:
        return column.fields
    if column and not isinstance(column[0], Iterable):
        raise TypeError(
            f"expected tuples, such as points in a plane or examples, got {column[0]!r}"
        )
    return tuple(map(pack, zip(*column, strict=True)))


def unzip(pairs: Sequence[tuple[A, B]]) -> tuple[Column[A], Column[B]]:
    """The first items and the second items."""
    fields: tuple[Column[Any], ...] = transpose(pairs) or (pack(()), pack(()))
    firsts, seconds = fields
    return firsts, seconds


def select(mask: Mask, xs: Sequence[A]) -> Column[A]:
    """The items at which `mask` is true."""
    return pack(xs).take(mask.nonzero()[0])


def scatter(parts: Sequence[tuple[NDArray[np.intp], Column[A]]]) -> Column[A]:
    """Undo `take`: put each column's items at its rows. The rows cover 0 to n - 1 once."""
    order = np.argsort(np.concatenate([rows for rows, _ in parts]), kind="stable")
    return concat([column for _, column in parts]).take(order)


def concat(columns: Sequence[Column[A]]) -> Column[A]:
    """The items of each column in turn."""
    rows = [column for column in columns if type(column) is Rows]
    if len(rows) == len(columns) and len({(len(row.fields), row.listed) for row in rows}) == 1:
        fields = zip(*(row.fields for row in rows), strict=True)
        return Rows(tuple(map(concat, fields)), rows[0].listed)
    if len({column.array.dtype for column in columns}) == 1:
        return Flat(np.concatenate([column.array for column in columns]))
    return pack([x for column in columns for x in column])


def count(flags: Sequence[bool]) -> int:
    """How many are true."""
    return int(np.count_nonzero(pack(flags).array))


def minimum(xs: Sequence[float]) -> float:
    """`min(xs)`."""
    array = pack(xs).array
    return array.item(array.argmin())  # type: ignore[no-any-return]  # the array holds the xs


def maximum(xs: Sequence[float]) -> float:
    """`max(xs)`."""
    array = pack(xs).array
    return array.item(array.argmax())  # type: ignore[no-any-return]  # the array holds the xs


def last_runs(flags: Column[bool]) -> list[bool]:
    """The value of each of the last three runs of equal flags, last first. There is a flag."""
    raw = flags.array.astype(bool, copy=False).tobytes()
    last, earlier = raw[-1] == 1, raw.rstrip(raw[-1:])
    return [last, not last, last][: 1 + bool(earlier) + (raw[-1] in earlier)]


def foldr(f: Callable[[A, B], B], start: B, xs: Sequence[A]) -> B:
    """`f(xs[0], f(xs[1], ... f(xs[-1], start)))`."""
    if type(xs) is Rows and xs and (form := getattr(f, "on_fold", None)):
        return form(start, xs)  # type: ignore[no-any-return]  # it is found by name
    for x in xs[::-1]:
        start = f(x, start)
    return start
