"""Tracing on columns: a stand-in holds a number for every row, and a path is a mask of rows."""

from __future__ import annotations

import dis
import numbers
import operator
import sys
from collections.abc import Callable
from enum import Enum
from typing import Any, cast

import numpy as np

from pacfn._base.checks import EXACT
from pacfn._base.types import A
from pacfn.columns import Array, Column, Flat, Lazy, Mask, pack
from pacfn.columns.lists import repeated
from pacfn.columns.records import held_apart, records, take_apart
from pacfn.columns.storage import Scalars, WithNan, compared, dtype_kind
from pacfn.tracing import arithmetic
from pacfn.tracing.arithmetic import KINDS, NUMPY_KINDS
from pacfn.tracing.stand_ins import COMPARISONS, Path, StandIn

CHUNK = 32_768  # rows traced at once, which bounds the memory that a path keeps
_KEPT = 256  # steps of a path whose results are kept for its replays
_MOST_VALUES = 64  # of a column that is followed one value at a time
_KINDS = {"b": bool, "i": int, "f": float}
_CONSTANTS = (numbers.Number, np.generic, str, bytes, Enum, type(None), type, range)
_BINARY_OP = dis.opmap["BINARY_OP"]


class Number(StandIn):
    __slots__ = ("_column", "_kind", "_slack")
    path: ColumnPath

    def __init__(
        self, path: ColumnPath, column: Column[Any], kind: type, slack: Array | None = None
    ) -> None:
        self.path, self._column, self._kind, self._slack = path, column, kind, slack

    def kind(self) -> type:
        return self._kind

    def operate(self, op: Callable[..., Any], *operands: Any) -> Any:
        # An addition that no `+` asked for may be a step of `sum`.
        in_sum = op is operator.add and sys.version_info >= (3, 12) and not _by_operator()
        return self.path.step(_operate, op, operands, in_sum)

    def __bool__(self) -> bool:
        truth = self if self._kind is bool else self.operate(operator.ne, self, 0)
        path, column = self.path, truth._column
        answer = path.branch(path.yes_or_no, column)
        path.tested = column, answer
        return answer

    def known(self) -> Number | bool:
        """Its value, if the path has just branched on it: `a and b` gives `a` where it is false."""
        column, answer = self.path.tested
        return answer if self._column is column and self._kind is bool else self

    def settle(self, what: str) -> Any:
        if issubclass(self._kind, float):
            self.path.stop(what)
        value = self.path.branch(self.path.each_value, self._column, what)
        return cast("Callable[[object], object]", self._kind)(value)

    def item(self) -> Number:
        """As a NumPy scalar's."""
        if self._kind not in NUMPY_KINDS:
            raise AttributeError("item")
        array = self._column.array
        return Number(self.path, Flat(array), _KINDS[array.dtype.kind], self._slack)


def _comparison(op: Callable[..., Any]) -> Callable[[Number, object], object]:
    """The commonest step, made short: a float against a constant, worked out only if it is read."""
    ufunc = arithmetic.UFUNCS[op]

    def compare(self: Number, other: object) -> object:
        if type(other) is self._kind is float and self._slack is None and not self.path.barred:
            column = self._column
            return Number(
                self.path,
                Lazy(lambda: ufunc(compared(column, other), other), column.size, "b"),
                bool,
            )
        return self.operate(op, self, other)

    return compare


for _op in COMPARISONS:
    setattr(Number, f"__{_op.__name__}__", _comparison(_op))


def _by_operator() -> bool:
    caller = sys._getframe(3)  # past `operate` and `__add__`
    return caller.f_code.co_code[caller.f_lasti] == _BINARY_OP


def _operate(
    path: ColumnPath, op: Callable[..., Any], operands: tuple[Any, ...], in_sum: bool
) -> object:
    args, by_numpy, loose = [], False, False
    for x in operands:
        kind = type(x)
        if kind is Number:
            if x.path is not path:
                x.path.stop("a value from outside the traced function")
            kind, loose, x = x._kind, loose or x._slack is not None, x._column.array
        elif op in (operator.eq, operator.ne) and (x is None or kind is str):
            return op is operator.ne
        elif kind not in KINDS:
            path.stop(f"{op.__name__} with a {kind.__name__} (a single float or int would trace)")
        elif kind in (int, np.int64) and abs(x) > EXACT:
            path.stop("an integer past 2^53")
        by_numpy = by_numpy or kind in NUMPY_KINDS
        args.append(x)
    try:
        with np.errstate(all="ignore"):  # rows that are not on the path may hold anything
            if loose:
                slacks = [x._slack if type(x) is Number else None for x in operands]
                result = arithmetic.loosely(op, args, slacks, by_numpy)
            else:
                result = arithmetic.calculate(op, args, by_numpy)
    except arithmetic.Unsupported as error:
        path.stop(str(error))
    if in_sum and result.kind is float and not (type(operands[0]) is int and operands[0] == 0):
        # Two terms have one sum either way. A slack of 0 marks that a third would not.
        second = type(operands[0]) is Number and not loose
        result = result._replace(slack=np.zeros(1)) if second else arithmetic.summed(result, args)
    if result.sure is not None and not result.sure.all():
        path.narrow(result.sure)
    column: Column[Any] = (
        Scalars(result.values, result.kind) if result.kind in NUMPY_KINDS else Flat(result.values)
    )
    return Number(path, column, result.kind, result.slack)


class Active:
    """The rows on a path."""

    __slots__ = ("mask", "size")

    def __init__(self, mask: Mask, size: int) -> None:
        self.mask, self.size = mask, size


_ALL = np.ones(CHUNK, bool)
_ALL.flags.writeable = False


class ColumnPath(Path):
    def __init__(self, size: int, few: int) -> None:
        super().__init__()
        self.everything = self.active = Active(mask=_ALL[:size], size=size)
        self.few = few
        """A path with fewer rows than this is slower than they are one at a time."""
        self.tested: tuple[object, bool] = (None, False)
        """The last column that the path branched on, and which way it went."""
        self._drawn: set[int] = set()  # objects that came from a column, and hold no stand-in

    def restart(self) -> None:
        self.active, self.tested = self.everything, (None, False)

    def step(self, compute: Callable[..., Any], *args: object) -> Any:
        """`compute(self, *args)`, or what it gave when the path came this way before."""
        if self.barred:
            self.stop(self.barred)
        if self.asked >= _KEPT:
            return compute(self, *args)
        value, self.active = self.ask(self._once, compute, args)
        return value

    def _once(
        self, compute: Callable[..., Any], args: tuple[object, ...]
    ) -> list[tuple[Any, Active]]:
        return [(compute(self, *args), self.active)]

    def branch(self, answers: Callable[..., list[tuple[A, Active]]], *args: object) -> A:
        if self.barred:
            self.stop(self.barred)
        answer, self.active = self.ask(answers, *args)
        return answer

    def _within(self, mask: Mask) -> Active:
        mask = mask if self.active is self.everything else mask & self.active.mask
        return Active(mask=mask, size=int(np.count_nonzero(mask)))

    def narrow(self, sure: Mask) -> None:
        kept = self._within(sure)
        if 2 * kept.size < self.active.size and self.active.size >= 8:
            self.stop("integers past 2^53, or results that are not finite")
        self.active = self._worthwhile([(None, kept)])[0][1]

    def yes_or_no(self, truth: Column[bool]) -> list[tuple[bool, Active]]:
        whole, yes = self.active, self._within(truth.array)
        if yes.size in (0, whole.size):
            return [(yes.size > 0, whole)]
        no = Active(mask=whole.mask ^ yes.mask, size=whole.size - yes.size)
        return self._worthwhile([(True, yes), (False, no)])

    def each_value(self, column: Column[Any], what: str) -> list[tuple[Any, Active]]:
        values = np.unique(column.array[self.active.mask]).tolist()
        if len(values) > _MOST_VALUES:
            self.stop(f"{what.replace('a float', 'a number')}, with so many values")
        return self._worthwhile([(value, self._within(column.array == value)) for value in values])

    def _worthwhile(self, answers: list[tuple[Any, Active]]) -> list[tuple[Any, Active]]:
        """Those with enough rows, the largest to be tried first."""
        answers.sort(key=lambda each: each[1].size)
        return [each for each in answers if each[1].size >= self.few] or self.stop(None)

    def lift(self, column: Column[Any]) -> object:
        """One value that stands for every row of a column."""
        if held := held_apart(column):
            self.meet(held[0].kind)
            return held[0].build([self.lift(field) for field in held[1]])
        if type(column) is WithNan:
            self.stop("points that hold NaN, which `in` and `==` on tuples compare by identity")
        kind = column.kind if type(column) is Scalars else _KINDS.get(dtype_kind(column))
        if kind in KINDS:
            return Number(self, column, kind)
        if apart := take_apart(column[0]):  # taking every row apart costs more than tracing saves
            self.meet(apart[0].kind)
            self.stop(None)
        values, codes = self.step(_coded, column)
        value = values[self.branch(self.each_value, codes, "")]
        self._drawn.add(id(value))
        self.meet(value)
        return value

    def lower(self, value: Any, rows: Array | None) -> Column[Any]:
        """Undo `lift`, for these rows or for all."""
        if type(value) is Number:
            if value.path is not self:
                value.path.stop("a value from outside the traced function")
            if value._slack is not None and value._slack.any():
                self.stop("a sum of floats as a result, whose last bit `sum` may change")
            return value._column if rows is None else value._column.take(rows)
        size = self.everything.size if rows is None else len(rows)
        if type(value) is list and not value:
            return pack([[] for _ in range(size)])  # each row's own, as the plain function gives
        if id(value) not in self._drawn and (apart := take_apart(value)):
            return records(apart[0], tuple([self.lower(part, rows) for part in apart[1]]))
        if not (
            id(value) in self._drawn
            or isinstance(value, _CONSTANTS)
            or (type(value) is tuple and not value)
        ):
            self.stop(f"a result of type {type(value).__name__}")  # it may hold a stand-in
        return repeated(value, size)


def _coded(path: ColumnPath, column: Column[Any]) -> tuple[list[object], Column[int]]:
    """The distinct objects of a column, and the place of each row's among them."""
    places: dict[object, int] = {}
    values: list[object] = []
    codes = []
    for value in column:
        key = value if type(value) is str else id(value)
        if key not in places:
            if len(values) == _MOST_VALUES:
                path.stop(f"so many values of type {type(value).__name__}")
            places[key] = len(values)
            values.append(value)
        codes.append(places[key])
    return values, pack(codes)
