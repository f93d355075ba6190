"""From a PROBLEM argument to a problem: a built-in name, `file.py:name` or `module:name`."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from pacfn._checks import brief
from pacfn.lab import Problem
from pacfn.lab.catalogue import Entry, build, find
from pacfn.lab.problem import as_problem
from pacfn.pac import PACTuple

A = TypeVar("A")

_MODULE = "pacfn_user_problem"
_DIM = 2  # for a function of the dimension, when --dim is not given


def load(spec: str) -> Entry:
    if ":" not in spec and not spec.endswith(".py"):
        return find(spec)
    source, _, name = spec.rpartition(":") if ":" in spec else (spec, "", "")
    if not (source and name):
        raise ValueError(f"problem must be file.py:name or module:name, got {spec!r}")
    module = _from_file(Path(source)) if source.endswith(".py") else _from_module(source)
    if not hasattr(module, name):
        found = [k for k, v in vars(module).items() if isinstance(v, PACTuple | Problem)]
        hint = f"; it has {', '.join(found)}" if found else ""
        raise ValueError(f"problem {spec!r}: {source} defines no {name!r}{hint}")
    value = getattr(module, name)
    if not _takes_dimension(value):
        problem = _checked(spec, value, "is")
        return Entry(spec, lambda _: problem)
    return Entry(
        spec, lambda dim: _checked(spec, _users(spec, partial(value, dim)), "returned"), _DIM
    )


def configure(
    spec: str, entry: Entry, dim: int | None, epsilon: float | None, noise: float | None
) -> Problem[object]:
    """The problem, with whatever the options change."""
    problem = build(spec, entry, dim)
    pac = problem.pac._replace(epsilon=epsilon or problem.pac.epsilon)
    return replace(problem, pac=pac, noise=problem.noise if noise is None else noise)


def _takes_dimension(value: object) -> bool:
    try:
        return callable(value) and bool(inspect.signature(value).bind(_DIM))
    except (TypeError, ValueError):
        return False


def _checked(spec: str, value: object, verb: str) -> Problem[object]:
    if not isinstance(value, PACTuple | Problem):
        raise ValueError(
            f"problem {spec!r} must be a PACTuple, a Problem or a function from a dimension to "
            f"one, but {verb} {type(value).__name__} {brief(value)}"
        )
    return as_problem(value)


def _users(what: str, action: Callable[[], A]) -> A:
    try:
        return action()
    except Exception as error:
        error.add_note(f"Raised while loading {what}.")
        raise


def _from_file(path: Path) -> ModuleType:
    found = importlib.util.spec_from_file_location(_MODULE, path) if path.is_file() else None
    if found is None or found.loader is None:
        raise ValueError(f"problem file {str(path)!r} does not exist")
    sys.path.insert(0, str(path.resolve().parent))  # as `python file.py` does, for its imports
    module = sys.modules[_MODULE] = importlib.util.module_from_spec(found)
    try:
        _users(str(path), partial(found.loader.exec_module, module))
    finally:
        # Workers could not import it by that name. Unlisted, its code is sent to them whole.
        del sys.modules[_MODULE]
    return module


def _from_module(name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))  # as `python -m` does
    missing = ValueError(f"problem module {name!r} was not found")
    if not all(part.isidentifier() for part in name.split(".")):
        raise missing
    try:
        return _users(name, partial(importlib.import_module, name))
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise missing from None
        raise
