"""Running the file that holds a user's problem, and sending its code to workers."""

import importlib.util
import io
import pickle
import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from pacfn._base.types import A
from pacfn.lab import Problem

USER_MODULE = "pacfn_user_problem"
"""The module that the file becomes. A second file's name starts with this."""

_CACHED = type(lru_cache(abs))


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
        import cloudpickle  # slow to import

        modules, reached = users_modules(), dict[tuple[str, str], object]()
        names = {id(x): (each.__name__, name) for each in modules for name, x in vars(each).items()}

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]  # it has no types
            def reducer_override(self, value: object) -> object:
                if id(value) in names:
                    reached[names[id(value)]] = value
                if isinstance(value, _CACHED) and value.__module__.startswith(USER_MODULE):
                    return _cached, (value.__wrapped__, value.cache_parameters())
                return super().reducer_override(value)

        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        # `reached` is full by the time that the pickler comes to it.
        Pickler(file := io.BytesIO()).dump((Problem(**vars(self)), reached))
        return _on_a_worker, (file.getvalue(),)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _on_a_worker(pickled: bytes) -> object:
    """The problem. The file's names become a module here too, so that its code can pickle them."""
    problem, reached = pickle.loads(pickled)
    for (module, name), value in reached.items():
        setattr(sys.modules.setdefault(module, ModuleType(module)), name, value)
    return problem
