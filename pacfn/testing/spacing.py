"""Keeping points of different labels far enough apart for single precision to part them.

scikit-learn's trees work in single precision, and take a difference below 1e-7 for none.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Generic

import numpy as np

from pacfn._types import X
from pacfn.columns import Array, Column, pack
from pacfn.columns.records import spread
from pacfn.estimators.encoding import matrix

_LEAST, _RELATIVE = 2e-7, 2.0**-22
_OF_THE_SPREAD = 1e-3  # the most that counts as close, for points that are all crowded together


class Spacing(Generic[X]):
    def __init__(self, typical: Sequence[X], integers: bool) -> None:
        """`integers` says whether the learner turns those into floats too."""
        self._kinds = "fi" if integers else "f"
        numbers = self._numbers(pack(typical))
        self._most = None if numbers is None else _OF_THE_SPREAD * np.ptp(numbers, axis=0)

    def stand_ins(self, points: Column[X], labels: Array) -> list[int]:
        """Each point's own place, or that of an earlier point which it is too close to."""
        places = list(range(len(points)))
        numbers = self._numbers(points) if self._most is not None and points else None
        if self._most is None or numbers is None or numbers.shape[1] != len(self._most):
            return places
        later, earlier = np.tril(labels[:, None] != labels).nonzero()
        for axis, most in zip(numbers.T, self._most, strict=True):
            reach = np.minimum(most, np.maximum(_LEAST, _RELATIVE * abs(axis)))
            close = abs(axis[later] - axis[earlier]) <= reach[later]
            later, earlier = later[close], earlier[close]
        for at, other in zip(later.tolist(), earlier.tolist(), strict=True):
            if places[other] == other:
                places[at] = other
        return places

    def _numbers(self, points: Column[X]) -> Array | None:
        with suppress(ValueError):  # they are of different lengths
            numbers = matrix(spread(points))
            if numbers.dtype.kind in self._kinds and np.isfinite(numbers).all():
                return numbers.astype(float)
        return None
