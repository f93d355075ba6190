"""Merging the values of a distribution that no code could tell apart."""

import math
from collections.abc import Callable, Iterable
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from re import Pattern
from types import GetSetDescriptorType, MemberDescriptorType
from typing import TypeAlias

import numpy as np
from returns.result import Result

from pacfn.columns import Column, Items
from pacfn.columns.records import take_apart

Weighted: TypeAlias = list[tuple[object, float]]

_EXACT = frozenset({bool, int, str, bytes, Fraction, Pattern, type(None)})
# Equal ones may differ, as 0.0 and -0.0 do, and NaN does not equal itself.
_BY_TEXT = (float, complex, Decimal, range, date, time, timedelta, np.number, np.bool_, np.dtype)
_NO_PART = ("__traceback__", "__dict__", "__class__", "__weakref__")


def merged(
    pairs: Iterable[tuple[object, float]], on_new: Callable[[object], object] = id
) -> Weighted | None:
    """Each value once, with all its weight; None if there is one that could be changed in place."""
    found: dict[object, tuple[object, list[float]]] = {}
    for value, weight in pairs:
        if (key := key_of(value)) is None:
            return None
        if (known := found.get(key)) is None:
            on_new(value)
            found[key] = value, [weight]
        else:
            known[1].append(weight)
    return [(value, math.fsum(weights)) for value, weights in found.values()] or None


def key_of_scalar(value: object) -> object:
    """`key_of`, for a value that has no parts; None for any other."""
    kind = type(value)
    if kind in _EXACT or (kind is float and value and value == value) or isinstance(value, Enum):
        return kind, value
    if isinstance(value, _BY_TEXT) and not hasattr(value, "__dict__"):
        return kind, repr(value)
    return None


def key_of(value: object) -> object:
    """What equal values of one type share, as 1 and True do not. None if the value may change."""
    kind = type(value)
    if kind in _EXACT:
        return kind, value
    parts: Iterable[object]
    if isinstance(value, (tuple, frozenset)) and not isinstance(value, Enum):
        if kind is not tuple and hasattr(value, "__dict__"):  # it can be given attributes
            return None
        parts = value
    elif (key := key_of_scalar(value)) is not None:
        return key
    elif isinstance(value, (Items, Column)):
        parts = value
    elif isinstance(value, Result):
        parts = [value._inner_value]
    elif isinstance(value, Exception):
        fields = [getattr(value, name, None) for name in _fields_of_exception(kind)]
        parts = [*(field for field in fields if field is not value), *vars(value).items()]
    elif getattr(getattr(kind, "__dataclass_params__", None), "frozen", False):
        parts = apart[1] if (apart := take_apart(value)) else [[]]
    else:
        return None
    keys = tuple(map(key_of, parts))
    return None if None in keys else (kind, keys)


def _fields_of_exception(kind: type) -> list[str]:
    """Those that are not in its `__dict__`, such as `args`, `__cause__` and `filename`."""
    return [
        name
        for base in kind.__mro__
        for name, field in vars(base).items()
        if isinstance(field, MemberDescriptorType | GetSetDescriptorType) and name not in _NO_PART
    ]
