"""A snapshot of all that some code can read: its variables, its globals, and what those hold.

Code that is run twice from equal snapshots does the same both times. So `outcomes` may reuse what
it found the first time, as long as the code did not itself change anything in the snapshot.
"""

import dis
import gc
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from operator import is_
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

from pacfn._base.libraries import is_library
from pacfn.columns import Sample
from pacfn.rand.laws import Finite
from pacfn.rand.merging import key_of_scalar
from pacfn.rand.tree import Draw, Planned, plan_of

_MOST_VALUES = 200_000  # in one snapshot
_BYTES_EACH = 256  # of an array, that take as long to compare as one value does

# Types in which Python can see every part. Any other, such as an iterator, may hide a state.
_FROZEN = (tuple, frozenset, slice, MappingProxyType, partial, CellType)
_OPEN = (object, list, set, dict, deque, defaultdict, OrderedDict, SimpleNamespace)
_VIEWS = type({0: 0}.keys()), type({0: 0}.values()), type({0: 0}.items())
_INSIDE_A_CALLABLE = ("__self__", "__func__", "__wrapped__", "fget")
_WRITTEN_IN_C = 1 << 8  # among a type's flags


class Unreadable(Exception):
    """The code rebinds a variable outside it, or holds something that no snapshot can show."""


@dataclass(frozen=True)
class Same:
    """A key for one very object. It keeps the object, so that no other can take its id."""

    id: int
    kept: object = field(compare=False)


def same(value: object) -> Same:
    return Same(id(value), value)


class Snapshot:
    def __init__(self, *roots: object) -> None:
        self._keys: list[object] = []
        self._holders: list[object] = []
        self._arrays: list[Any] = []
        self._names: set[str] = set()
        waiting, met = [*roots], dict[int, tuple[int, object]]()
        while waiting:
            item = waiting.pop()
            if (key := key_of_scalar(item)) is not None:
                self._keys.append(key)
            elif type(item) is not tuple and id(item) in met:  # two names for one list
                self._keys.append(met[id(item)][0])
            else:
                met[id(item)] = len(self._keys), item
                key, parts = self._open(item)
                before = len(waiting)
                waiting.extend(parts)
                self._keys.append((key, len(waiting) - before))
            if len(waiting) + len(self._keys) > _MOST_VALUES:
                raise Unreadable
        self.key = tuple(self._keys)
        """Equal for two snapshots only if no code could tell them apart."""
        self._held, self._bytes = self._contents()
        self.changeable = len(self._held) + len(self._holders) + len(self._arrays)
        """How many values `has_changed` compares; 0 if nothing in it can change."""
        self.changeable += sum(map(len, self._bytes)) // _BYTES_EACH

    def has_changed(self) -> bool:
        held, data = self._contents()
        alike = len(held) == len(self._held) and all(map(is_, held, self._held))
        return not alike or data != self._bytes

    def _contents(self) -> tuple[list[object], list[bytes]]:
        held: list[object] = []
        for holder in self._holders:
            held += holder, *_parts(holder)
        return held, [array.tobytes() for array in self._arrays]

    def _open(self, item: Any) -> tuple[object, Iterable[object]]:  # noqa: ANN401
        """What kind of thing it is, and what it holds."""
        kind = type(item)
        if kind is FunctionType:
            return self._function(item)
        if isinstance(item, Planned):
            plan = plan_of(item)
            if type(plan.node) is Draw:
                return same(plan), [plan.law.values] if type(plan.law) is Finite else []
            return type(plan.node), gc.get_referents(plan.node)
        if isinstance(item, type | ModuleType):
            return same(item), self._attributes(item)
        if isinstance(item, Sample):
            if len(item) > _MOST_VALUES:
                raise Unreadable
            return kind, item
        if kind is np.ndarray and item.nbytes <= _MOST_VALUES * _BYTES_EACH:
            self._arrays.append(item)
            inside = item.flat if item.dtype.hasobject else ()
            return (item.dtype, item.shape, item.tobytes()), inside
        base = next(each for each in kind.__mro__ if _is_built_in(each))
        wraps = is_library(kind.__module__) and hasattr(item, "__wrapped__")
        if not wraps and base in (*_FROZEN, *_OPEN, *_VIEWS):
            if base in _OPEN or (base is not kind and hasattr(item, "__dict__")):
                self._holders.append(item)
            return kind, _parts(item)
        if callable(item) or hasattr(kind, "__get__"):
            inside = [getattr(item, name, None) for name in _INSIDE_A_CALLABLE]
            return same(item), inside
        raise Unreadable

    def _function(self, f: FunctionType) -> tuple[object, Iterable[object]]:
        names, rebinds = _read(f.__code__)
        parts: list[object] = [*(f.__closure__ or ()), f.__defaults__, f.__kwdefaults__]
        if not is_library(f.__globals__.get("__name__")):
            if rebinds:
                raise Unreadable
            self._names.update(names)
            parts += [f.__globals__.get(name) for name in names]
            parts.append(f.__dict__ or None)
        return (id(f.__globals__), f.__code__), parts

    def _attributes(self, owner: type | ModuleType) -> list[object]:
        """Those of a user's module that some code names, or the methods and data of a class."""
        found: list[object] = []
        for each in owner.__mro__ if isinstance(owner, type) else [owner]:
            if not is_library(each.__module__ if isinstance(each, type) else each.__name__):
                self._holders += gc.get_referents(MappingProxyType(vars(each)))
                found += [
                    value
                    for name, value in vars(each).items()
                    if name in self._names
                    or (isinstance(each, type) and (name[0] != "_" or name[-1] != "_"))
                    or (isinstance(each, type) and type(value) is FunctionType)
                    if name != "_abc_impl"
                ]
        return found


def _parts(item: object) -> list[object]:
    if isinstance(item, dict | MappingProxyType):  # the collector passes over keys that are text
        return [*item, *item.values(), *([] if type(item) is dict else gc.get_referents(item))]
    getattr(item, "__dict__", None)  # which makes it, so that attributes are seen with their names
    return gc.get_referents(item)


def _is_built_in(kind: type) -> bool:
    own_new = isinstance(vars(kind).get("__new__"), BuiltinFunctionType)
    return own_new or bool(kind.__flags__ & _WRITTEN_IN_C)


@lru_cache(maxsize=4096)
def _read(code: CodeType) -> tuple[tuple[str, ...], frozenset[str]]:
    """The names that some code uses, and the variables from outside it that it rebinds."""
    inner = [_read(each) for each in code.co_consts if isinstance(each, CodeType)]
    names = {*code.co_names}.union(*(each for each, _ in inner))
    rebound = set[str]().union(*(each for _, each in inner))
    for step in dis.get_instructions(code):
        if step.opname in ("STORE_DEREF", "DELETE_DEREF"):
            rebound.add(step.argval)
        elif step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            rebound.add(f"global {step.argval}")
    return tuple(sorted(names)), frozenset(rebound - set(code.co_cellvars))
