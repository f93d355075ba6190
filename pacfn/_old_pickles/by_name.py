"""The parts of results are pickled by name, so that a field can be added, moved or dropped."""

from importlib import import_module
from typing import Any, Self

# The order of the fields in pickles of version 0.1.0, which held these parts as tuples.
_POSITIONS = {
    "Allowance": "missed false_alarm",
    "Doubts": "sure possible allowed",
    "Limits": "low high open",
    "PowerLaw": "first floor parts course",
    "Split": "draw most usual scored unit rows_each note test cautions blocks all_later _ "
    "ever_scored",
    "Terms": "loss is_rate is_score quantity noise unit rows_each split",
    "Uncertainty": "points error is_difference looks shared",
    "_Reach": "lean gain growth",
    "_Unseen": "hidden tail above",
}


class ByName:
    """The base of a frozen dataclass. One in the table above must take only keywords."""

    def __new__(cls, *stored: object, **_: object) -> Self:
        made = super().__new__(cls)
        if stored and cls.__name__ in _POSITIONS:
            vars(made).update(zip(_POSITIONS[cls.__name__].split(), stored, strict=False))
        return made

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # The first forecasts did not hold the limits of their loss.
        if "_law" in state and "_limits" not in state and state["_terms"].is_rate:
            vars(self)["_limits"] = import_module("pacfn.lab.losses").Limits(high=1.0, open=True)
