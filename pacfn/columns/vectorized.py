"""`vectorized`: a user's promise that a function also works on whole NumPy arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, final

import numpy as np

from pacfn._base.types import A, B
from pacfn.columns import Column, Flat, Rows, pack
from pacfn.columns.forms import on_columns


def vectorized(f: Callable[[A], B]) -> Callable[[A], B]:
    """Promise that `f` works elementwise on NumPy arrays, so that a sample takes one call.

    `f` gets a read-only array in place of each number, and so a tuple of arrays for a tuple.
    It returns an array, or a tuple of them. The result still takes single values.
    Arithmetic is NumPy's: `+` on two booleans is `or` (use `sum`), and integers wrap at 64 bits.

    >>> middle = vectorized(lambda x: (0.25 <= x) & (x <= 0.75))
    >>> middle(0.5), middle(0.9)
    (True, False)
    """
    return Vectorized(f)


@final
@dataclass(frozen=True)
class Vectorized(Generic[A, B]):
    function: Callable[[A], B]

    def __call__(self, x: A) -> B:
        # Through an array, so that both paths agree: `~True` is -2.
        return _on_columns(self, pack([x]))[0]


@on_columns.of(Vectorized.__call__)
def _on_columns(promised: Vectorized[A, B], xs: Column[A]) -> Column[B]:
    function: Callable[[Any], object] = promised.function  # typed for one value, given many
    return _column(function(_arrays(xs)), len(xs))


def _arrays(column: Column[object]) -> object:
    if isinstance(column, Rows):
        return tuple(map(_arrays, column.fields))
    view = column.array.view()
    view.flags.writeable = False
    return view


def _column(result: object, size: int) -> Column[Any]:
    if isinstance(result, tuple) and result:
        return Rows(tuple(_column(part, size) for part in result))
    array = np.array(result)  # a copy, since the function may reuse its buffer
    if array.shape != (size,):
        raise TypeError(
            f"a vectorized function must return one value for each of its {size} points, "
            f"got {type(result).__name__} of shape {array.shape}"
        )
    return Flat(array) if array.dtype in (bool, float) else pack(array.tolist())
