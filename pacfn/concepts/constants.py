"""The two concepts that ignore the point."""

from dataclasses import dataclass
from typing import final

import numpy as np

from pacfn.columns import Column, Flat
from pacfn.pac import Concept


@final
@dataclass(frozen=True)
class Constant:
    """The same label everywhere."""

    label: bool

    def __call__(self, point: object) -> bool:
        return self.label

    def on_columns(self, points: Column[object]) -> Column[bool]:
        return Flat(np.full(len(points), self.label))


never: Concept[object, bool] = Constant(False)
always: Concept[object, bool] = Constant(True)
