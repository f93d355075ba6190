"""A learner's twin: the same code, with its own copy of whatever it could keep things in."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from types import CellType, FunctionType, MethodType
from typing import Any

from pacfn._types import A


def twin_of(value: A, depth: int = 4) -> A:
    """A learner with its own copy of each variable, list, dict and set that it can reach."""
    inner: Callable[[Any], Any] = partial(twin_of, depth=depth - 1)
    twin: Any = value
    if type(value) in (list, dict, set):
        twin = copy(value)
    elif not depth or isinstance(value, type):
        pass
    elif isinstance(value, FunctionType):
        scope, code = value.__globals__, value.__code__
        own = {name: inner(scope[name]) for name in code.co_names if _is_data(scope.get(name))}
        with suppress(ValueError):  # a variable that has no value yet
            cells = tuple(CellType(inner(cell.cell_contents)) for cell in value.__closure__ or ())
            twin = FunctionType(code, scope | own, None, inner(value.__defaults__), cells)
            twin.__kwdefaults__ = {k: inner(v) for k, v in (value.__kwdefaults__ or {}).items()}
            vars(twin).update(vars(value))
    elif type(value) is tuple:
        twin = tuple(map(inner, twin))
    elif isinstance(value, partial):
        twin = partial(inner(value.func), *inner(value.args), **value.keywords)
    elif isinstance(value, MethodType):
        twin = MethodType(value.__func__, _twin_object(value.__self__, inner))
    elif callable(value):
        twin = _twin_object(value, inner)
    result: A = twin
    return result


def _is_data(value: object) -> bool:
    return type(value) in (list, dict, set)


def _twin_object(value: object, inner: Callable[[Any], Any]) -> object:
    with suppress(Exception):  # it cannot be copied, so it is shared
        if (twin := copy(value)) is not value:
            vars(twin).update({name: inner(part) for name, part in vars(value).items()})
            return twin
    return value
