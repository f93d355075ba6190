"""Merging the values of a distribution that no code could tell apart."""

import math
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from pacfn.columns import Column, Items
from pacfn.columns.records import take_apart

Weighted: TypeAlias = list[tuple[object, float]]

_EXACT = (bool, int, str, bytes, Fraction, type(None))
_BY_DIGITS = (float, complex, Decimal)  # 0.0 equals -0.0, and NaN does not equal itself


def merged(pairs: Weighted) -> Weighted | None:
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
    if kind in _EXACT or isinstance(value, Enum):
        return kind, value
    if kind in _BY_DIGITS or isinstance(value, np.number | np.bool_):
        return kind, repr(value)
    if isinstance(value, tuple | frozenset | Items | Column):
        keys = tuple(map(key_of, value))
    elif getattr(getattr(kind, "__dataclass_params__", None), "frozen", False):
        keys = tuple(map(key_of, apart[1])) if (apart := take_apart(value)) else (None,)
    else:
        return None
    return None if None in keys else (kind, keys)
