"""What a user's value holds: a point's numbers, or those that a function has closed over."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np

from pacfn._base.checks import plain
from pacfn._base.types import X
from pacfn.columns import Column, pack
from pacfn.columns.records import held_apart, take_apart

_SINGLE = (int, float, str, bytes, type(None))


def contents(value: object, depth: int = 6) -> Iterator[object]:
    """Each number and text inside a value."""
    if isinstance(value := plain(value), _SINGLE):
        yield value
    elif depth:
        for part in _parts(value):
            yield from contents(part, depth - 1)


def _parts(value: object) -> Iterable[object]:
    match value:
        case Mapping():
            return [*value.keys(), *value.values()]
        case list() | tuple() | set() | frozenset() | bytearray() | Column():
            return value
        case FunctionType():
            named = [value.__globals__.get(name) for name in value.__code__.co_names]
            cells = gc.get_referents(*value.__closure__ or ())
            own = [each for each in named if not callable(each)]
            return [*cells, *(value.__defaults__ or ()), value.__code__, *own]
        case CodeType():
            return value.co_consts
        case partial():
            return [*value.args, *value.keywords.values()]
        case MethodType():
            return [value.__self__]
        case type() | ModuleType():
            return ()
    if hasattr(value, "__array__"):
        return list(np.asarray(value).ravel().tolist())
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    return found[1] if (found := take_apart(value)) else getattr(value, "__dict__", {}).values()


def copies(points: Iterable[X]) -> Column[X]:
    """The same points, for code that may change them."""
    column = pack(points)
    return pack([copy_of(point) for point in column]) if can_change(column) else column


def can_change(points: Column[object]) -> bool:
    """Whether they are held as objects. Any others are made afresh whenever they are read."""
    if held := held_apart(points):
        return any(map(can_change, held[1]))
    return points.array.dtype.hasobject and not set(map(type, points)) <= set(_SINGLE)


def copy_of(point: X) -> X:
    if set(map(type, point if isinstance(point, tuple) else [point])) <= set(_SINGLE):
        return point
    # An object that equals only itself has no copy: a learner may look it up.
    memo: dict[int, object] = {id(each): each for each in _unique(point, 6)}
    return deepcopy(point, memo)


def _unique(value: object, depth: int) -> Iterator[object]:
    if type(value).__eq__ is object.__eq__:
        yield value
    elif depth and not isinstance(value, _SINGLE) and not hasattr(value, "__array__"):
        for part in _parts(value):
            yield from _unique(part, depth - 1)


def fingerprint(value: object) -> list[str]:
    """Something that changes when the value's contents do."""
    return [repr(each) for each in contents(value, 9)]
