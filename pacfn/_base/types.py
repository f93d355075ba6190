"""Type variables and aliases that the whole package shares."""

from typing import Any, TypeAlias, TypeVar

import numpy as np

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
A_co = TypeVar("A_co", covariant=True)
X = TypeVar("X")  # a point
Y = TypeVar("Y")  # a label

Int: TypeAlias = int | np.integer[Any]
"""A whole number as users may give it: Python's, or NumPy's."""
