"""What can be declared of a concept class: its dimension and size, and its members as sets."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pacfn._checks import brief, plain
from pacfn.columns.forms import Forms
from pacfn.columns.labels import bit
from pacfn.rand.laws import Cut, Span

spans: Forms[list[Span]] = Forms()
"""Where a concept on the line is true, as disjoint spans in order."""

factors: Forms[Sequence[Callable[[Any], bool]]] = Forms()
"""A concept on tuples, as one concept for each coordinate."""


class ConceptClass(NamedTuple):
    """Each is a function of the class's own parameter: its dimensions, variables or intervals."""

    vc_dimension: Callable[[int], int]
    size: Callable[[int], int] | None = None


class Parameters:
    """A frozen dataclass of numbers and flags, each checked and made a plain Python value."""

    def __post_init__(self) -> None:
        fields = self.__dict__
        for name, value in fields.items():
            if (type(value) is not float or value != value) and name in _NORMAL:
                fields[name] = _NORMAL[name](value)


def number(value: float) -> float:
    if value != value:
        raise ValueError(f"a concept's parameter must be a number, got {brief(value)}")
    return plain(value)


_NORMAL: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("lower", "upper", "threshold", "radius"), number),
    **dict.fromkeys(("closed", "above"), bit),
}


def between(start: Cut, end: Cut) -> list[Span]:
    return [(start, end)] if start < end else []
