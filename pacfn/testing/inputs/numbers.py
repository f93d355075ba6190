"""Points that are a number or a row of numbers, taken apart and put together again."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from pacfn._base.checks import plain
from pacfn._base.types import X
from pacfn.columns.records import take_apart


def numbers_of(point: object) -> list[float] | None:
    """Its ints and floats; None if it holds anything else."""
    if isinstance(point, np.ndarray):
        parts = point.ravel().tolist()
    else:
        parts = [*map(plain, apart[1] if (apart := take_apart(point)) else [point])]
    return parts if set(map(type, parts)) <= {int, float} else None


def with_numbers(point: X, numbers: Sequence[float]) -> X:
    """A point of the same shape."""
    if isinstance(point, np.ndarray):
        return cast("X", np.reshape(numbers, point.shape))
    return cast("X", apart[0].build(numbers) if (apart := take_apart(point)) else numbers[0])
