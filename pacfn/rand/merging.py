"""Merging the values of a distribution that no code could tell apart."""

import gc
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from types import FunctionType
from typing import TypeAlias

import numpy as np
from returns.result import Result

from pacfn.columns import Column, Items
from pacfn.columns.records import take_apart

Weighted: TypeAlias = list[tuple[object, float]]

_EXACT = frozenset({bool, int, str, bytes, Fraction, type(None)})
_BY_DIGITS = (float, complex, Decimal)  # 0.0 equals -0.0, and NaN does not equal itself


def merged(pairs: Iterable[tuple[object, float]]) -> Weighted | None:
    """Each value once, with all its weight; None if there is one that must not be shared."""
    found: dict[object, tuple[object, list[float]]] = {}
    for value, weight in pairs:
        if (key := key_of(value)) is None:
            return None
        found.setdefault(key, (value, []))[1].append(weight)
    return [(value, math.fsum(weights)) for value, weights in found.values()] or None


def key_of(value: object) -> tuple[type, object] | None:
    """What equal values of one type share, as 1 and True do not. None if the value may change."""
    kind = type(value)
    if kind in _EXACT:
        return kind, value
    parts: Iterable[object]
    if isinstance(value, (tuple, frozenset, Items, Column)):
        parts = value
    elif isinstance(value, Enum):
        return kind, value
    elif kind in _BY_DIGITS or isinstance(value, np.number | np.bool_):
        return kind, repr(value)
    elif isinstance(value, Result):
        parts = [value._inner_value]
    elif isinstance(value, Exception):
        parts = [*value.args, *vars(value).items()]
    elif getattr(getattr(kind, "__dataclass_params__", None), "frozen", False):
        parts = apart[1] if (apart := take_apart(value)) else [[]]
    else:
        return None
    keys = tuple(map(key_of, parts))
    return None if None in keys else (kind, keys)


@dataclass(frozen=True)
class _Same:
    """A key for one very object. It keeps the object, so that no other can take its id."""

    id: int
    kept: object = field(compare=False)


def _same(value: object) -> _Same:
    return _Same(id(value), value)


def key_of_function(function: object) -> object:
    """What pure functions share if they are the same code, and hold equal values.

    A lambda that is written inside a recursion is a new object at each call, but has one key.
    """
    if type(function) is partial:
        code: object = key_of_function(function.func), *function.keywords
        held = [*function.args, *function.keywords.values()]
    elif type(function) is FunctionType:
        code = id(function.__globals__), function.__code__
        held = gc.get_referents(*function.__closure__ or ())
        held += [function.__defaults__, *(function.__kwdefaults__ or {}).values()]
    else:
        return _same(function)
    keys = [key_of(each) or (_same(each) if callable(each) else None) for each in held]
    return _same(function) if None in keys else (code, *keys)
