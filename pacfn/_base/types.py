"""Type variables and aliases that the whole package shares."""

from collections.abc import Collection, Iterator
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
A_co = TypeVar("A_co", covariant=True)
X = TypeVar("X")  # a point
Y = TypeVar("Y")  # a label

Int: TypeAlias = int | np.integer[Any]
"""A whole number as users may give it: Python's, or NumPy's."""


class _NotRand(Protocol[A_co]):
    def __iter__(self) -> Iterator[A_co]: ...
    def __sizeof__(self) -> int: ...  # every object has this, but a `Rand` says that it has not


Listed: TypeAlias = Collection[A] | Iterator[A] | _NotRand[A]
"""Any iterable but a `Rand`, which is iterable only so that `yield from` can draw from it."""
