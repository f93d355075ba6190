"""Python's arithmetic on whole columns. A row on which NumPy's might differ is given up."""

import math
import operator as _op
from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pacfn._base.checks import EXACT
from pacfn.columns import Array, Mask
from pacfn.tracing.stand_ins import COMPARISONS

NUMPY_KINDS = frozenset({np.bool_, np.int64, np.float64})
KINDS = NUMPY_KINDS | {bool, int, float}

UFUNCS: dict[object, np.ufunc] = {
    _op.lt: np.less, _op.le: np.less_equal, _op.eq: np.equal, _op.ne: np.not_equal,
    _op.ge: np.greater_equal, _op.gt: np.greater, _op.add: np.add, _op.sub: np.subtract,
    _op.mul: np.multiply, _op.truediv: np.divide, _op.floordiv: np.floor_divide,
    _op.mod: np.remainder, _op.pow: np.power, _op.and_: np.bitwise_and, _op.or_: np.bitwise_or,
    _op.xor: np.bitwise_xor, _op.lshift: np.left_shift, _op.rshift: np.right_shift,
    _op.neg: np.negative, _op.pos: np.positive, _op.abs: np.absolute, _op.invert: np.invert,
}  # fmt: skip
_ROUNDINGS = {math.floor: np.floor, math.ceil: np.ceil, math.trunc: np.trunc, round: np.rint}
_TESTS = frozenset(UFUNCS[op] for op in COMPARISONS)
_LOGIC = frozenset({np.bitwise_and, np.bitwise_or, np.bitwise_xor})
_EXTREMES = frozenset({np.maximum, np.minimum, np.fmax, np.fmin})
_NEVER_RAISE = frozenset({np.add, np.subtract, np.multiply, np.negative, np.positive, np.absolute})
_PYTHON_KINDS: dict[Any, type] = {np.dtype(kind): kind for kind in (bool, int, float)}
_ULP = 2.0**-51


class Result(NamedTuple):
    values: Array
    kind: type
    sure: Mask | None = None
    """Where it is what the plain function computes, if not everywhere."""
    slack: Array | None = None
    """How far from that it may be, by rounding alone."""


class Unsupported(Exception):
    pass


def calculate(op: Callable[..., Any], args: list[Any], by_numpy: bool) -> Result:
    """`op` on arrays and constants, by NumPy's rules if an operand is NumPy's, or else Python's."""
    if op in _ROUNDINGS:
        rounded = _ROUNDINGS[op](args[0].astype(float))
        return Result(values=rounded.astype(np.int64), kind=int, sure=abs(rounded) < EXACT)
    ufunc: Any = UFUNCS.get(op, op)
    by_numpy = by_numpy or ufunc is op
    if ufunc in _TESTS:
        return Result(values=ufunc(*args), kind=np.bool_ if by_numpy else bool)
    if not by_numpy and ufunc in _NEVER_RAISE and float in map(_number_type, args):
        return Result(values=ufunc(*args), kind=float)
    if not (by_numpy or ufunc in _LOGIC):  # True + True is 2
        args = [
            x.astype(np.int64) if type(x) is np.ndarray and x.dtype == bool else x for x in args
        ]
    whole = np.result_type(*args).kind != "f"
    sure = None
    if ufunc is np.power:
        if ufunc is op and (np.ndim(args[1]) or not np.ndim(args[0])):
            raise Unsupported("a varying power of a NumPy number")  # its last bit would differ
        if (
            by_numpy
            and not whole
            and any(np.asarray(x).dtype.kind != "f" for x in args if type(x) is not int)
        ):
            raise Unsupported(
                "a power that mixes floats and NumPy's integers (`x ** 2` would trace)"
            )
        # `**` is C's pow, as float_power is. NumPy's own power rounds differently.
        ufunc = np.power if whole or ufunc is op else np.float_power
    if whole and ufunc in (np.power, np.left_shift, np.right_shift):
        sure, args = np.greater_equal(args[1], 0), [args[0], np.maximum(args[1], 0)]
    values = ufunc(*args)
    if values.dtype not in _PYTHON_KINDS:
        raise Unsupported(f"numbers of type {values.dtype}")
    if values.dtype.kind == "i":
        sure = _fits(ufunc, args, values) & (True if sure is None else sure)
    elif values.dtype.kind == "f" and (by_numpy or ufunc not in _NEVER_RAISE):
        sure = np.isfinite(values)  # elsewhere Python raises, or NumPy warns
        if ufunc in _EXTREMES:  # which of 0.0 and -0.0 is kept depends on the loop that runs
            sure &= (args[0] != args[1]) | (np.signbit(args[0]) == np.signbit(args[1]))
    kind = values.dtype.type if by_numpy else _PYTHON_KINDS[values.dtype]
    return Result(values=values, kind=kind, sure=sure)


def _number_type(x: Any) -> type:
    return _PYTHON_KINDS[x.dtype] if type(x) is np.ndarray else type(x)


def _fits(ufunc: np.ufunc, args: list[Any], values: Array) -> Mask:
    """Where an integer neither wrapped, nor left the range that floats hold, nor divided by 0."""
    size = values
    if ufunc is np.left_shift:
        size = args[0] * np.exp2(args[1], dtype=float)
    elif ufunc in (np.multiply, np.power):
        size = ufunc(*args, dtype=float)
    fits: Mask = abs(size) < EXACT
    return fits & (args[1] != 0) if ufunc in (np.floor_divide, np.remainder, np.fmod) else fits


def summed(result: Result, args: list[Any]) -> Result:
    """A step of `sum`, which from Python 3.12 makes up for its rounding, in a way not seen here."""
    slack = _ULP * (abs(result.values) + abs(args[0]))
    return result._replace(slack=slack if result.slack is None else slack + result.slack)


def loosely(op: Callable[..., Any], args: list[Any], slacks: list[Any], by_numpy: bool) -> Result:
    """`calculate`, for operands that are known only to within their slacks."""
    result = calculate(op, args, by_numpy)
    sure = np.ones(len(result.values), bool) if result.sure is None else result.sure
    if UFUNCS.get(op, op) in _TESTS:  # give up whatever rounding could decide
        return result._replace(
            sure=abs(args[0] - args[1]) > sum(s for s in slacks if s is not None)
        )
    ends = [[x] if s is None else [x - s, x + s] for x, s in zip(args, slacks, strict=True)]
    corners = np.array([calculate(op, list(each), by_numpy).values for each in product(*ends)])
    if result.values.dtype.kind != "f":
        return result._replace(sure=sure & (corners == result.values).all(axis=0))
    slack = abs(corners - result.values).max(axis=0) + _ULP * abs(result.values)
    return result._replace(sure=sure & np.isfinite(slack), slack=slack)
