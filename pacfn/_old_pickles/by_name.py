"""The parts of results are pickled by name, so that a field can be added, moved or dropped."""

from typing import Self

# The order of the fields in pickles of version 0.1.0, which held these parts as tuples.
_POSITIONS = {
    "Allowance": "missed false_alarm",
    "Doubts": "sure possible allowed",
    "Split": "draw most usual scored unit rows_each note test cautions blocks all_later _ "
    "ever_scored",
    "Uncertainty": "points error is_difference looks shared",
}


class ByName:
    """The base of a frozen dataclass that takes only keywords. Old pickles give it positions."""

    def __new__(cls, *stored: object, **_: object) -> Self:
        made = super().__new__(cls)
        if stored:
            vars(made).update(zip(_POSITIONS[cls.__name__].split(), stored, strict=False))
        return made
