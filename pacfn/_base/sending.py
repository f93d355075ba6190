"""Pickling users' code for a fresh interpreter, which cannot import a script or a file by path."""

import io
import pickle
import sys
from collections.abc import Callable
from functools import lru_cache
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

_CACHED = type(lru_cache(abs))


def dumps(value: object) -> bytes:
    """`value`, with the code that it needs from modules that cannot be imported by name."""
    import cloudpickle  # slow to import

    modules = {name: each for name, each in [*sys.modules.items()] if _is_adrift(name, each)}
    names = {id(x): (module, key) for module in modules for key, x in vars(modules[module]).items()}
    reached: dict[tuple[str, str], object] = {}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]  # it has no types
        def reducer_override(self, part: object) -> object:
            if id(part) in names and getattr(part, "__module__", None) in modules:
                reached[names[id(part)]] = part
            if isinstance(part, _CACHED) and _named(part) is not part:
                return _cached, (part.__wrapped__, part.cache_parameters())
            return super().reducer_override(part)

    def _named(function: Any) -> object:  # noqa: ANN401
        home = None if function.__module__ in modules else sys.modules.get(function.__module__)
        return getattr(home, function.__qualname__, None)

    added = [modules[name] for name in modules.keys() - cloudpickle.list_registry_pickle_by_value()]
    try:
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        # `reached` is full by the time that the pickler comes to it.
        Pickler(file := io.BytesIO()).dump((value, reached))
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


def loads(pickled: bytes) -> Any:  # noqa: ANN401
    """The value. Its code goes into modules of the same names, so that it can be pickled again."""
    value, reached = pickle.loads(pickled)
    for (module, name), part in reached.items():
        setattr(sys.modules.setdefault(module, ModuleType(module)), name, part)
    return value


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _is_adrift(name: str, module: object) -> bool:
    """Whether it is a script, or was run from a file that is not on the path under that name."""
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    if name == "__main__" or not file or vars(module).get("__name__") != name:
        return name == "__main__"
    top = name.partition(".")[0]
    is_package = hasattr(sys.modules.get(top), "__path__") and hasattr(sys.modules[top], "__file__")
    if is_package or top in sys.stdlib_module_names or "site-packages" in file:
        return False
    return PathFinder.find_spec(top) is None or name != top
