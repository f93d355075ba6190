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
"""The module that the file becomes."""

_CACHED = type(lru_cache(abs))


def noting(what: str, action: Callable[[], A]) -> A:
    """`action()`, which runs the user's code. An exception is marked as theirs."""
    try:
        return action()
    except (Exception, SystemExit) as error:
        error.add_note(f"Raised while loading {what}.")
        raise


def run_file(path: Path) -> ModuleType:
    found = importlib.util.spec_from_file_location(USER_MODULE, path) if path.is_file() else None
    if found is None or (loader := found.loader) is None:
        raise ValueError(f"problem file {str(path)!r} does not exist")
    sys.path.insert(0, str(path.resolve().parent))  # as `python file.py` does, for its imports
    module = sys.modules[USER_MODULE] = importlib.util.module_from_spec(found)
    noting(str(path), lambda: loader.exec_module(module))
    return module


class WithItsCode(Problem[object, object]):
    """A problem that pickles with its code from the user's file, which no worker could import."""

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        import cloudpickle  # slow to import

        module, reached = sys.modules[USER_MODULE], dict[str, object]()
        names = {id(value): name for name, value in vars(module).items()}

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]  # it has no types
            def reducer_override(self, value: object) -> object:
                if id(value) in names:
                    reached[names[id(value)]] = value
                if isinstance(value, _CACHED) and value.__module__ == USER_MODULE:
                    return _cached, (value.__wrapped__, value.cache_parameters())
                return super().reducer_override(value)

        cloudpickle.register_pickle_by_value(module)
        # `reached` is full by the time that the pickler comes to it.
        Pickler(file := io.BytesIO()).dump((Problem(**vars(self)), reached))
        return _on_a_worker, (file.getvalue(),)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _on_a_worker(pickled: bytes) -> object:
    """The problem. The file's names become a module here too, so that its code can pickle them."""
    problem, reached = pickle.loads(pickled)
    vars(sys.modules.setdefault(USER_MODULE, ModuleType(USER_MODULE))).update(reached)
    return problem
