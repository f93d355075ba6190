"""Running the file that holds a user's problem, and sending its code to workers."""

import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from pacfn._base import sending
from pacfn._base.types import A
from pacfn.lab import Problem

USER_MODULE = "pacfn_user_problem"
"""The module that the file becomes. A second file's name starts with this."""


def noting(what: str, action: Callable[[], A]) -> A:
    """`action()`, which runs the user's code. An exception is marked as theirs."""
    try:
        return action()
    except (Exception, SystemExit) as error:
        error.add_note(f"Raised while loading {what}.")
        raise


def run_file(path: Path, loaded: dict[Path, ModuleType]) -> ModuleType:
    """The file as a module. It is run only if it is not among those that are `loaded` already."""
    if (known := loaded.get(path.resolve())) is not None:
        return known
    name = USER_MODULE + "_" * len(loaded)
    found = importlib.util.spec_from_file_location(name, path) if path.is_file() else None
    if found is None or (loader := found.loader) is None:
        raise ValueError(f"file {str(path)!r} does not exist")
    sys.path.insert(0, str(path.resolve().parent))  # as `python file.py` does, for its imports
    module = sys.modules[name] = loaded[path.resolve()] = importlib.util.module_from_spec(found)
    noting(str(path), lambda: loader.exec_module(module))
    return module


def users_modules() -> list[ModuleType]:
    return [module for name, module in [*sys.modules.items()] if name.startswith(USER_MODULE)]


class WithItsCode(Problem[object, object]):
    """A problem that pickles with its code from the user's file, which no worker could import."""

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return sending.loads, (sending.dumps(Problem(**vars(self))),)
