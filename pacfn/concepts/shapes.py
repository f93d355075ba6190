"""What can be declared of a concept class: its dimension and size, and its members as sets."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pacfn.columns.forms import Forms
from pacfn.rand.laws import Cut, Span

spans: Forms[list[Span]] = Forms()
"""Where a concept on the line is true, as disjoint spans in order."""

factors: Forms[Sequence[Callable[[Any], bool]]] = Forms()
"""A concept on tuples, as one concept for each coordinate."""


class ConceptClass(NamedTuple):
    """Each is a function of the class's own parameter: its dimensions, variables or intervals."""

    vc_dimension: Callable[[int], int]
    size: Callable[[int], int] | None = None


def between(start: Cut, end: Cut) -> list[Span]:
    return [(start, end)] if start < end else []
