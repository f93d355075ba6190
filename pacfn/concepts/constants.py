"""Concepts that ignore the point."""

from dataclasses import dataclass
from typing import Generic, final

import numpy as np
from typing_extensions import TypeVar

from pacfn.columns import Column
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import Abstentions
from pacfn.columns.lists import repeated
from pacfn.pac import Concept

Y = TypeVar("Y", covariant=True, default=bool)


@final
@dataclass(frozen=True)
class Constant(Generic[Y]):
    """The same label everywhere."""

    label: Y

    def __call__(self, point: object) -> Y:
        return self.label


@on_columns.of(Constant.__call__)
def _on_columns(c: Constant[object], points: Column[object]) -> Column[object]:
    if c is untaught:
        return Abstentions(np.zeros(len(points), bool))
    return repeated(c.label, len(points))


never: Concept[object, bool] = Constant(False)
always: Concept[object, bool] = Constant(True)
untaught: Concept[object, bool] = Constant(False)
"""`never`, from a learner of any labels that has seen none."""
