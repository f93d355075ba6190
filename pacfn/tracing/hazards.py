"""What a stand-in would never be asked about, found by reading the code that a function reaches.

`x is True`, `case True`, `type(x)` and a global generator all bypass it. Rows are checked against
the plain function too, but a few rows would miss a rare case.
"""

import dis
import gc
import random
from dataclasses import dataclass
from enum import Enum, EnumType
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from pacfn._vectorized import Vectorized
from pacfn.rand.laws import Finite
from pacfn.rand.monad import Rand, recipe
from pacfn.rand.tree import Map
from pacfn.tracing.reasons import Reason, is_library

_ATOMS = frozenset({bool, int, float, str, type(None), np.ndarray, np.float64})
_CALLED_UNNAMED = frozenset(
    {"__call__", "__init__", "__post_init__", "__getitem__", "__contains__"}
)
_IS = "`is`, or `case True` or `case False` (`==` and `if` are followed)"
_MOST_OBJECTS, _MOST_PARTS = 2000, 200


@dataclass(frozen=True, eq=False)
class Code:
    """What has been read of a function's code, and of the code inside it."""

    code: CodeType
    names: frozenset[str]
    constants: frozenset[str]
    """Names such as USED that follow an `is`. They are harmless unless they name a number."""
    hazard: Reason | None


class Survey(NamedTuple):
    home: Code | None
    """The first of the user's own code that is reached."""
    hazard: Reason | None


def survey(start: object) -> Survey:
    """Follow closures and containers, and any global or attribute that is named on the way."""
    waiting: list[Any] = [start]
    seen: set[int] = set()
    names, home = _CALLED_UNNAMED, None
    compared: list[tuple[Code, dict[str, object]]] = []
    spaces: list[Any] = []  # of classes, modules and instances
    while waiting and len(seen) < _MOST_OBJECTS:
        item = waiting.pop()
        kind = type(item)
        if kind in _ATOMS or id(item) in seen or isinstance(kind, EnumType):
            continue
        seen.add(id(item))
        if kind is FunctionType:
            waiting += gc.get_referents(
                *item.__closure__ or (), item.__defaults__, item.__kwdefaults__
            )
            if not is_library(item.__module__):
                code = _read(item.__code__, item.__code__.co_filename)
                home = home or code
                if code.hazard:
                    return Survey(home=home, hazard=code.hazard)
                waiting += [
                    item.__globals__[name] for name in code.names if name in item.__globals__
                ]
                if code.constants:
                    compared.append((code, _named_by(item)))
                if not code.names <= names:
                    waiting += [
                        each[name] for each in spaces for name in code.names if name in each
                    ]
                    names |= code.names
        elif home and (what := _forbidden(item)):
            return Survey(home=home, hazard=at_start(what, home))
        elif kind is Rand:
            node, law = recipe(item).node, recipe(item).law
            waiting += law.values[:_MOST_PARTS] if isinstance(law, Finite) else ()
            whole = type(node) is Map and type(node.function) is Vectorized  # decoded, not called
            waiting += [node.source] if type(node) is Map and whole else gc.get_referents(node)
        else:
            found = _spaces(item)
            spaces += found
            waiting += [each[name] for each in found for name in names if name in each]
            if not issubclass(kind, type | ModuleType):
                waiting += [kind] if found else gc.get_referents(item)[:_MOST_PARTS]
    for code, own in compared:
        if any(
            isinstance(each.get(name), int | float) and not isinstance(each[name], Enum)
            for each in (own, *spaces)
            for name in code.constants
        ):
            return Survey(home=home, hazard=at_start(_IS, code))
    return Survey(home=home, hazard=None)


def at_start(what: str, home: Code | None) -> Reason:
    file, line = (home.code.co_filename, home.code.co_firstlineno) if home else ("<built-in>", 0)
    return Reason(what=what, file=file, line=line)


def _forbidden(item: object) -> str | None:
    if issubclass(type(item), random.Random) or type(item).__module__.startswith("numpy.random"):
        return "a random generator other than Rand's"
    return "a call of a vectorized function" if type(item) is Vectorized else None


def _spaces(item: Any) -> list[Any]:
    """Where the attributes of a user's own module, class or instance are kept."""
    kind = type(item)
    if issubclass(kind, type):
        return [vars(base) for base in item.__mro__ if not is_library(base.__module__)]
    own = not is_library(item.__name__ if kind is ModuleType else kind.__module__)
    return [vars(item)] if own and hasattr(item, "__dict__") and not isinstance(item, tuple) else []


@lru_cache(maxsize=4096)
def _read(code: CodeType, _file: str) -> Code:  # equal code may stand in two files
    inner = [_read(each, _file) for each in code.co_consts if isinstance(each, CodeType)]
    names = frozenset(code.co_names).union(*(each.names for each in inner))
    names -= {"__setattr__"}  # a frozen dataclass names object's, and not its own
    constants = set[str]().union(*(each.constants for each in inner))
    hazard = next((each.hazard for each in inner if each.hazard), None)
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname == "IS_OP" and _is_constant(before):
            constants.add(str(before.argval))
        elif what := _bypasses(step):
            line = (step.positions and step.positions.lineno) or code.co_firstlineno
            hazard = hazard or Reason(what=what, file=code.co_filename, line=line)
    return Code(code=code, names=names, constants=frozenset(constants), hazard=hazard)


def _is_constant(load: dis.Instruction) -> bool:
    if load.opname in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_DEREF"):
        return bool(load.argval[0].isupper() or load.argval.startswith("__"))
    if load.opname == "LOAD_COMMON_CONSTANT":  # from Python 3.14, in `all(...)` and its like
        return load.argrepr not in ("True", "False")
    return load.opname == "LOAD_CONST" and load.argval is None


def _bypasses(step: dis.Instruction) -> str | None:
    name = step.argval if step.opcode in dis.hasname else None
    if step.opname == "IS_OP" or name in ("is_", "is_not"):
        return _IS
    if step.opname == "LOAD_GLOBAL" and name in ("type", "id", "hasattr"):
        return f"{name}()"
    return "random, which is not pure" if name == "random" else None


def _named_by(function: FunctionType) -> dict[str, object]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return function.__globals__ | {
        name: value for name, cell in cells for value in gc.get_referents(cell)
    }
