"""The numbers and flags that a concept holds, checked and made plain Python values."""

from dataclasses import Field
from enum import Enum
from typing import Any, ClassVar

from pacfn._base.checks import brief, plain
from pacfn.columns.labels import bit


class Parameters:
    """The base of a frozen dataclass whose fields are numbers, flags, or tuples of an enum."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __post_init__(self) -> None:
        fields = self.__dict__
        for name, value in fields.items():
            if type(value) is not float or value != value:
                fields[name] = _as_declared(self.__dataclass_fields__[name].type, value)


def _as_declared(declared: Any, value: Any) -> object:  # noqa: ANN401
    if getattr(declared, "__origin__", None) is not tuple:
        return bit(value) if declared in (bool, "bool") else number(value)
    kind, members = declared.__args__[0], tuple(value)
    if {*map(type, members)} <= {kind}:
        return members
    if strange := [each for each in members if not isinstance(each, Enum)]:
        example = next(iter(kind))
        raise TypeError(
            f"expected {kind.__name__.lower()}s such as {example!r}, got {strange[0]!r}"
        )
    return tuple(kind(each.value) for each in members)  # from a pasted copy of the enum


def number(value: float) -> float:
    if value != value:
        raise ValueError(f"a concept's parameter must be a number, got {brief(value)}")
    return plain(value)
