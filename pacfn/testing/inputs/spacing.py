"""Keeping points of different labels far enough apart for single precision to part them.

scikit-learn's trees work in single precision, and take a difference below 1e-7 for none.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Generic

import numpy as np

from pacfn._base.types import X
from pacfn.columns import Array, Column, pack
from pacfn.columns.records import matrix, spread
from pacfn.columns.storage import Indices

_LEAST, _RELATIVE = 2e-7, 2.0**-22
_OF_THE_SPREAD = 1e-3  # the most that counts as close, for points that are all crowded together


class Spacing(Generic[X]):
    def __init__(self, typical: Sequence[X], integers: bool) -> None:
        """`integers` says whether the learner turns those into floats too."""
        self._kinds = "fi" if integers else "f"
        numbers = self._numbers(pack(typical))
        self._most = None if numbers is None else _OF_THE_SPREAD * np.ptp(numbers, axis=0)

    def rows_to_use(self, points: Column[X], labels: Array) -> Indices:
        """Each point's own row, or that of an earlier point of another label that is too close."""
        rows = np.arange(len(points))
        numbers = self._numbers(points) if self._most is not None and points else None
        if self._most is None or numbers is None or numbers.shape[1] != len(self._most):
            return rows
        clusters = np.stack([*map(_clusters, numbers.T, self._most)], axis=1)
        _, firsts, which = np.unique(clusters, axis=0, return_index=True, return_inverse=True)
        earliest = firsts[which.ravel()]
        return np.where(labels != labels[earliest], earliest, rows)

    def _numbers(self, points: Column[X]) -> Array | None:
        with suppress(ValueError):  # they are of different lengths
            numbers = matrix(spread(points))
            if numbers.dtype.kind in self._kinds and np.isfinite(numbers).all():
                return numbers.astype(float)
        return None


def _clusters(axis: Array, most: float) -> Indices:
    """A number for each value, which it shares with its neighbours if they are too close."""
    values, which = np.unique(axis, return_inverse=True)
    reach = np.minimum(most, np.maximum(_LEAST, _RELATIVE * abs(values)))
    return np.cumsum(np.diff(values, prepend=values[0]) > reach, dtype=np.intp)[which]
