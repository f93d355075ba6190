"""Points and labels as a model takes them, and its predictions as labels again."""

from __future__ import annotations

from typing import Generic, NamedTuple, cast

import numpy as np

from pacfn._checks import brief
from pacfn._types import A, Y
from pacfn.columns import Array, Column, Flat, pack
from pacfn.columns.labels import Quantities
from pacfn.columns.records import held_apart


def matrix(points: Column[object]) -> Array:
    """A row for each point and a column for each coordinate. Only numbers are converted."""
    if (held := held_apart(points)) and not held[0].names:
        return np.hstack([matrix(part) for part in held[1]])
    array = np.asarray(points if isinstance(points, Flat) else list(points))
    kept = array if array.dtype.kind in "biuf" else np.array(list(points), object)
    return kept.reshape(len(points), -1)


class Classes(NamedTuple, Generic[Y]):
    """The distinct labels of a sample."""

    labels: Column[Y]
    names: Array
    """What the model is told for each, in rising order: the label itself, if it will do."""
    amounts: bool = False
    """Whether the model is a regressor, which may predict any number."""

    @staticmethod
    def of(labels: Column[A], amounts: bool = False) -> Classes[A]:
        if not labels.array.dtype.hasobject:
            distinct = np.unique(labels.array)
            return Classes(Flat(distinct), distinct, amounts)
        found = list(dict.fromkeys(labels))
        if {type(y) for y in found} in ({str}, {int, float}):
            order = np.argsort(names := np.array(found))
            kind = object if names.dtype.kind == "U" else None  # as some models insist for text
            return Classes(pack(found).take(order), names[order].astype(kind), amounts)
        if amounts:
            raise TypeError(f"a regressor needs labels that are floats, got {brief(found[0])}")
        return Classes(pack(found), np.arange(len(found)), amounts)

    @property
    def are_numbered(self) -> bool:
        return list(self.names) == list(range(len(self.names)))

    def as_known_to(self, model: object) -> Classes[Y]:
        """A frozen model has classes of its own, and to a self-training one -1 is none."""
        known = np.asarray(getattr(model, "classes_", self.names))
        if known.shape == self.names.shape or self.labels != self.names.tolist():
            return self
        return Classes.of(pack(known.tolist()))

    def encode(self, labels: Column[Y]) -> Array:
        if not labels.array.dtype.hasobject:
            return self.names.take(self.labels.array.searchsorted(labels.array))
        place = {y: at for at, y in enumerate(self.labels)}
        return self.names[[place[y] for y in labels]]

    def decode(self, predictions: Array) -> Column[Y]:
        places = self.names.searchsorted(predictions).clip(max=len(self.names) - 1)
        strange = predictions[self.names[places] != predictions]
        if not (len(strange) or self.amounts):
            return self.labels.take(places)
        if self.names.dtype.kind in "biuf" and self.labels == self.names.tolist():
            return cast("Column[Y]", Quantities(predictions.astype(float)))
        raise TypeError(
            f"a model must predict one of its labels, such as {brief(self.labels[0])}, got "
            f"{brief(predictions.item(0))}; is it a regressor?"
        )
