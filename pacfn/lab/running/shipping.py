"""Packing a setting to send to workers, with the caller's configuration. It is done once a run."""

import os
import pickle
import sys
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from importlib import import_module
from typing import Generic

import numpy as np

from pacfn._base.quiet import active_filters
from pacfn._base.types import X, Y
from pacfn.columns import Array
from pacfn.lab.settings.setting import Setting

_opened: dict[bytes, object] = {}  # on a worker: the last shipment, so that it is opened once


class Shipment(Generic[X, Y]):
    def __init__(self, setting: Setting[X, Y]) -> None:
        self.setting, self._home = setting, os.getpid()
        self._filters, self._numpy = [*active_filters()], np.geterr()
        self._sklearn = _SklearnSettings()
        self.told: set[str] = set()
        """The workers' warnings that have been passed on."""

    @contextmanager
    def as_at_home(self) -> Iterator[list[warnings.WarningMessage]]:
        """Apply the caller's settings for NumPy and scikit-learn, and collect the warnings."""
        with np.errstate(**self._numpy), self._sklearn.applied():
            if os.getpid() == self._home:  # a thread, whose warnings arrive by themselves
                yield []
                return
            with warnings.catch_warnings(record=True) as caught:
                active_filters()[:] = self._filters
                yield caught

    def __reduce__(self) -> tuple[object, tuple[bytes, Array]]:
        return _open, self._packed

    @cached_property
    def _packed(self) -> tuple[bytes, Array]:
        """As an array, since joblib shares a large one with its workers and does not copy it."""
        import cloudpickle  # slow to import

        return os.urandom(16), np.frombuffer(cloudpickle.dumps(vars(self)), np.uint8)


class _SklearnSettings:
    """What the caller gave to `sklearn.set_config`."""

    def __init__(self) -> None:
        self._settings, self._changed = dict[str, object](), False
        if sklearn := sys.modules.get("sklearn"):
            from concurrent.futures import ThreadPoolExecutor  # slow to import

            self._settings = sklearn.get_config()
            with ThreadPoolExecutor(1) as pool:  # a new thread has the defaults
                self._changed = pool.submit(sklearn.get_config).result() != self._settings

    def applied(self) -> AbstractContextManager[None]:
        # Importing it takes a worker longer than most runs do.
        needed = self._changed or (self._settings and sys.modules.get("sklearn"))
        context = import_module("sklearn").config_context if needed else None
        return context(**self._settings) if context else nullcontext()


def _open(token: bytes, packed: Array) -> object:
    if (shipment := _opened.get(token)) is None:
        shipment = object.__new__(Shipment)
        vars(shipment).update(pickle.loads(packed.data))
        _opened.clear()
        _opened[token] = shipment
    return shipment
