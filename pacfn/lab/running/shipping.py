"""Packing a setting to send to workers, with the caller's configuration. It is done once a run."""

import os
import pickle
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Generic

import numpy as np

from pacfn._types import X, Y
from pacfn.columns import Array
from pacfn.estimators.library import configuration, configured
from pacfn.lab.settings.setting import Setting

_opened: dict[bytes, object] = {}  # on a worker: the last shipment, so that it is opened once


class Shipment(Generic[X, Y]):
    def __init__(self, setting: Setting[X, Y]) -> None:
        self.setting, self._home = setting, os.getpid()
        self._filters, self._numpy, self._sklearn = (
            [*warnings.filters],
            np.geterr(),
            configuration(),
        )
        self.told: set[str] = set()
        """The workers' warnings that have been passed on."""

    @contextmanager
    def as_at_home(self) -> Iterator[list[warnings.WarningMessage]]:
        """Apply the caller's settings for NumPy and scikit-learn, and collect the warnings."""
        with np.errstate(**self._numpy), configured(self._sklearn):
            if os.getpid() == self._home:  # a thread, whose warnings arrive by themselves
                yield []
                return
            with warnings.catch_warnings(record=True) as caught:
                vars(warnings)["filters"][:] = self._filters
                yield caught

    def __reduce__(self) -> tuple[object, tuple[bytes, Array]]:
        return _open, self._packed

    @cached_property
    def _packed(self) -> tuple[bytes, Array]:
        """As an array, since joblib shares a large one with its workers and does not copy it."""
        import cloudpickle  # slow to import

        return os.urandom(16), np.frombuffer(cloudpickle.dumps(vars(self)), np.uint8)


def _open(token: bytes, packed: Array) -> object:
    if (shipment := _opened.get(token)) is None:
        shipment = object.__new__(Shipment)
        vars(shipment).update(pickle.loads(packed.data))
        _opened.clear()
        _opened[token] = shipment
    return shipment
