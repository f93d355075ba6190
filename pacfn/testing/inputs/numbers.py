"""Points that are a number or a row of numbers, as a matrix: read, rebuilt and kept apart."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from pacfn._base.checks import plain
from pacfn.columns import Array, Flat, Rows, pack
from pacfn.columns.records import matrix, spread, take_apart
from pacfn.columns.storage import Indices
from pacfn.testing.inputs.source import Values

_LEAST, _RELATIVE = 2e-7, 2.0**-22
_OF_THE_SPREAD = 1e-3  # the most that counts as close, for points that are all crowded together


def numbers_of(points: Values) -> Array | None:
    """A row for each point; None unless they hold ints and floats alone, and equally many.

    Where the two are mixed, it is a matrix of Python's own numbers, so that an int stays one.
    """
    fields = points.fields if type(points) is Rows else (points,)
    kinds = {each.array.dtype.kind if type(each) is Flat else "O" for each in fields}
    if kinds in ({"f"}, {"i"}):
        return np.column_stack([each.array for each in fields])
    rows = [*map(_parts, points)]
    types = {type(x) for row in rows for x in row}
    if len(set(map(len, rows))) != 1 or not types or not types <= {int, float}:
        return None
    return np.array(rows, float if types == {float} else object)


def are_floats(numbers: Array) -> Array:
    """Whether each of the numbers is a float."""
    if numbers.dtype.hasobject:
        return np.array([[type(x) is float for x in row] for row in numbers])
    return np.full(numbers.shape, numbers.dtype.kind == "f")


def with_numbers(like: Values, numbers: Array) -> Values:
    """Points of the same kind as the first of `like`, from the rows of a matrix."""
    point = like[0]
    if not numbers.dtype.hasobject and type(point) in (tuple, int, float):
        return as_points(numbers, type(point) is tuple)
    if isinstance(point, np.ndarray):
        return pack([np.reshape(row, point.shape) for row in numbers.tolist()])
    apart = take_apart(point)
    return pack([apart[0].build(row) if apart else row[0] for row in numbers.tolist()])


def as_points(numbers: Array, tuples: bool = True) -> Values:
    """A tuple for each row of the matrix; or else its one number."""
    columns = tuple(Flat[object](np.ascontiguousarray(column)) for column in numbers.T)
    return Rows(columns) if tuples else columns[0]


def _parts(point: object) -> Sequence[object]:
    if isinstance(point, np.ndarray):
        return list(point.ravel().tolist())
    return [*map(plain, apart[1] if (apart := take_apart(point)) else [point])]


class Spacing:
    """Keeps points of different labels far enough apart for single precision to part them.

    scikit-learn's trees work in single precision, and take a difference below 1e-7 for none.
    """

    def __init__(self, typical: Sequence[object], integers: bool) -> None:
        """`integers` says whether the learner turns those into floats too."""
        self._kinds = "fi" if integers else "f"
        numbers = self._numbers(pack(typical))
        self._most = None if numbers is None else _OF_THE_SPREAD * np.ptp(numbers, axis=0)

    def rows_to_use(self, points: Values, labels: Array) -> Indices:
        """Each point's own row, or that of an earlier point of another label that is too close."""
        rows = np.arange(len(points))
        numbers = self._numbers(points) if self._most is not None and points else None
        if self._most is None or numbers is None or numbers.shape[1] != len(self._most):
            return rows
        clusters = np.stack([*map(_clusters, numbers.T, self._most)], axis=1)
        _, firsts, which = np.unique(clusters, axis=0, return_index=True, return_inverse=True)
        earliest = firsts[which.ravel()]
        return np.where(labels != labels[earliest], earliest, rows)

    def _numbers(self, points: Values) -> Array | None:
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
