"""Points that are a number or a row of numbers, as a matrix and back again."""

from collections.abc import Sequence

import numpy as np

from pacfn._base.checks import plain
from pacfn.columns import Array, Flat, Rows, pack
from pacfn.columns.records import take_apart
from pacfn.testing.inputs.source import Values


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
