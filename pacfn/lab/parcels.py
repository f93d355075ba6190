"""An experiment on its way to workers: pickled once a run, and opened once by each of them."""

import io
import os
import pickle
import sys
from functools import cached_property, lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from pacfn.columns import Array

USER_MODULE = "pacfn_user_problem"
"""The name of a problem's file, once loaded. No worker could import it, so its code is sent."""

_CACHED = type(lru_cache(abs))
_opened: dict[bytes, "Parcel"] = {}  # on a worker: the last one


class Parcel:
    def __init__(self, content: Any) -> None:  # noqa: ANN401
        self.content = content
        self.told: set[str] = set()
        """The workers' warnings that have been passed on."""

    def __reduce__(self) -> tuple[object, tuple[bytes, Array]]:
        return _open, self._packed

    @cached_property
    def _packed(self) -> tuple[bytes, Array]:
        """As an array, since joblib shares a large one with its workers and does not copy it."""
        import cloudpickle  # slow to import

        module, defined = sys.modules.get(USER_MODULE), dict[str, object]()

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]  # it has no types
            def reducer_override(self, value: Any) -> object:  # noqa: ANN401
                if id(value) in names:
                    defined[names[id(value)]] = value
                if type(value) is _CACHED and value.__module__ == USER_MODULE:
                    return _cached, (value.__wrapped__, value.cache_parameters())
                return super().reducer_override(value)

        names = {id(value): name for name, value in vars(module).items()} if module else {}
        if module:
            cloudpickle.register_pickle_by_value(module)
        pickler = Pickler(file := io.BytesIO())
        pickler.dump((self.content, defined))  # `defined` is full by the time that it is reached
        return os.urandom(16), np.frombuffer(file.getvalue(), np.uint8)


def _cached(function: Any, parameters: dict[str, Any]) -> object:  # noqa: ANN401
    return lru_cache(**parameters)(function)


def _open(token: bytes, packed: Array) -> Parcel:
    if (parcel := _opened.get(token)) is None:
        content, defined = pickle.loads(packed.data)
        if not hasattr(sys.modules.get(USER_MODULE), "__file__"):  # so that its code can pickle
            vars(sys.modules.setdefault(USER_MODULE, ModuleType(USER_MODULE))).update(defined)
        _opened.clear()
        parcel = _opened[token] = Parcel(content)
    return parcel
