"""A search for hazards in all the code that a function may run. Unreadable code counts as one."""

import gc
from collections.abc import Mapping
from enum import Enum
from functools import partial
from operator import attrgetter, methodcaller
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from pacfn._base.libraries import is_library
from pacfn.columns.vectorized import Vectorized
from pacfn.rand.laws import Finite
from pacfn.rand.monad import Rand
from pacfn.rand.tree import Block, Map, plan_of
from pacfn.tracing.hazards import HANDLER, IS, Code, at_start, forbidden, has_handler, read
from pacfn.tracing.reasons import Reason

_ATOMS = frozenset({bool, int, float, str, type(None), np.float64, np.int64})
_HOLDERS = frozenset({tuple, list, dict, set, frozenset})
_BY_ANY_NAME = frozenset({"getattr", "vars", "__dict__", "attrgetter", "methodcaller"})
_NOT_RUN = frozenset({"__repr__", "__str__", "__format__", "__annotate__", "__annotate_func__"})
_MOST_OBJECTS, _MOST_VALUES = 5000, 200_000
_LISTED = 200  # of a distribution's values; any other is surveyed if a path meets it


class Survey(NamedTuple):
    home: Code | None
    """The first of the user's own code that is reached."""
    hazard: Reason | None
    effort: int
    """Roughly how many plain calls of a short function take as long as the search did."""


def first_code(start: object) -> object:
    """A quick name for a piece of code, shared by all its closures. Only speed depends on it."""
    if type(start) is Rand:
        node = plan_of(start).node
        return node.name if type(node) is Block else first_code(getattr(node, "function", None))
    if type(start) is partial:
        return first_code(start.func)
    return start.__code__ if type(start) is FunctionType else type(start)


def survey(*starts: object) -> Survey:
    """Follow closures and containers, and any global or attribute that is named on the way."""
    search = _Search(starts)
    try:
        hazard = search.first_hazard()
    except Exception:  # objects answer in every way when they are looked into
        hazard = at_start("code that holds an object which cannot be searched", search.home)
    return Survey(home=search.home, hazard=hazard, effort=search.effort)


class _Search:
    def __init__(self, starts: tuple[object, ...]) -> None:
        self.home: Code | None = None
        self._waiting: list[Any] = [*reversed(starts)]
        self._values = 0
        self._seen: set[int] = set()
        self._names: frozenset[str] | None = frozenset()
        """Of the attributes that may be read; None if any may be."""
        self._spaces: list[Mapping[str, object]] = []  # of users' classes, modules and instances
        self._compared: list[tuple[Code, FunctionType]] = []

    @property
    def effort(self) -> int:
        return self._values + 20 * len(self._seen)

    def first_hazard(self) -> Reason | None:
        waiting, seen = self._waiting, self._seen
        while waiting:
            item = waiting.pop()
            if (kind := type(item)) in _ATOMS or id(item) in seen:
                continue
            seen.add(id(item))
            if len(seen) > _MOST_OBJECTS or self._values > _MOST_VALUES:
                return at_start("code that holds so many objects", self.home)
            if kind is FunctionType:
                if hazard := self._function(item):
                    return hazard
            elif (what := forbidden(item)) and (self.home or kind is not Vectorized):
                return at_start(what, self.home)
            else:
                self._object(item)
        return next((at_start(IS, code) for code, f in self._compared if self._is(code, f)), None)

    def _function(self, f: FunctionType) -> Reason | None:
        self._waiting += gc.get_referents(*f.__closure__ or (), f.__defaults__, f.__kwdefaults__)
        if is_library(f.__globals__.get("__name__")):  # but it may wrap the user's code in a `try`
            guards = f.__closure__ and has_handler(f.__code__)
            return at_start(HANDLER, self.home) if guards else None
        code = read(f.__code__, f.__code__.co_filename)
        self.home = self.home or code
        self._waiting += [f.__globals__[name] for name in code.names if name in f.__globals__]
        if f.__dict__:
            self._enter(f.__dict__)
        if code.constants:
            self._compared.append((code, f))
        self._name(code.names if code.names.isdisjoint(_BY_ANY_NAME) else None)
        return code.hazard

    def _object(self, item: Any) -> None:
        kind = type(item)
        if kind is Rand:
            node, law = plan_of(item).node, plan_of(item).law
            self._waiting.extend(law.values[:_LISTED] if isinstance(law, Finite) else ())
            whole = type(node) is Map and type(node.function) is Vectorized  # decoded, not called
            self._hold([node.source] if type(node) is Map and whole else gc.get_referents(node))
        elif issubclass(kind, type):
            for base in item.__mro__:
                if not is_library(base.__module__):
                    self._enter(vars(base))
                    self._waiting += [f for name, f in vars(base).items() if _is_hook(name, f)]
        elif issubclass(kind, ModuleType):
            if not is_library(item.__name__):
                self._enter(vars(item))
        elif issubclass(kind, np.ndarray):
            self._hold(item.ravel().tolist() if item.dtype.hasobject else [])
        elif _is_plain_instance(item):
            self._enter(vars(item))
            self._waiting.append(kind)
        else:
            self._hold(gc.get_referents(item))
            if kind in (attrgetter, methodcaller):
                self._name(None)

    def _hold(self, parts: list[Any]) -> None:
        """Data may be long, so lists and tuples of it are opened a whole level at a time."""
        while parts and self._values <= _MOST_VALUES:
            self._values += len(parts)
            parts = [part for part in parts if type(part) not in _ATOMS]
            if len(parts) < _LISTED or not _HOLDERS.issuperset(map(type, parts)):
                break
            parts = gc.get_referents(*parts)
        self._waiting += parts

    def _enter(self, space: Mapping[str, object]) -> None:
        self._spaces.append(space)
        self._waiting += _attributes(space, self._names)

    def _name(self, names: frozenset[str] | None) -> None:
        if self._names is not None and (names is None or not names <= self._names):
            self._names = None if names is None else self._names | names
            self._waiting += [x for space in self._spaces for x in _attributes(space, names)]

    def _is(self, code: Code, f: FunctionType) -> bool:
        """Whether a constant that follows an `is` may be a number."""
        cells = zip(f.__code__.co_freevars, f.__closure__ or (), strict=True)
        closed = {name: value for name, cell in cells for value in gc.get_referents(cell)}
        return any(
            isinstance(value, int | float | np.generic) and not isinstance(value, Enum)
            for space in (closed, f.__globals__, *self._spaces)
            for value in _attributes(space, code.constants)
        )


def _attributes(space: Mapping[str, object], names: frozenset[str] | None) -> list[object]:
    if names is None:
        return [value for name, value in space.items() if not name.startswith("__")]
    return [space[name] for name in names if name in space]


def _is_hook(name: str, value: object) -> bool:
    """Whether Python may call it unnamed, as it does `__call__`, `__lt__` or `_missing_`."""
    runs = callable(value) or type(value) is classmethod
    return runs and name[0] == name[-1] == "_" and name not in _NOT_RUN


def _is_plain_instance(item: object) -> bool:
    """Whether it is of a user's class, and holds nothing but its attributes."""
    *own, _ = type(item).__mro__
    return hasattr(item, "__dict__") and not any(
        is_library(base.__module__) or vars(base).get("__slots__") for base in own
    )
