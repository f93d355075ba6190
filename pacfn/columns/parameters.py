"""The numbers and flags that a concept holds, checked and made plain Python values."""

from dataclasses import Field
from typing import Any, ClassVar

from pacfn._base.checks import brief, plain
from pacfn.columns.labels import bit


class Parameters:
    """The base of a frozen dataclass whose fields are numbers, or flags declared as `bool`."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __post_init__(self) -> None:
        fields = self.__dict__
        for name, value in fields.items():
            if type(value) is not float or value != value:
                declared = self.__dataclass_fields__[name].type
                fields[name] = bit(value) if declared in (bool, "bool") else number(value)


def number(value: float) -> float:
    if value != value:
        raise ValueError(f"a concept's parameter must be a number, got {brief(value)}")
    return plain(value)
