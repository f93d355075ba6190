"""Points and labels as a model takes them, and its predictions as labels again."""

from typing import Generic, NamedTuple, TypeAlias, cast

import numpy as np

from pacfn._base.checks import brief
from pacfn._base.types import A, Y
from pacfn.columns import Array, Column, Flat, Rows, pack
from pacfn.columns.labels import Quantities, as_array, several, truths

Names: TypeAlias = tuple[object, object] | type[float]
"""A model's own labels for False and True, or `float` for a regressor."""


def checked_names(labels: Names | None) -> Names | None:
    if labels is None or labels is float:
        return labels
    if not (isinstance(labels, tuple | list) and len(labels) == 2 and labels[0] != labels[1]):
        raise TypeError(
            "labels must be the model's two names for False and True, such as (-1, 1), or float "
            f"for a regressor, got {brief(labels)}"
        )
    return labels[0], labels[1]


class StrangeLabel(TypeError):
    """A model predicted what is none of its labels, which more examples would not mend."""


class Classes(NamedTuple, Generic[Y]):
    """The distinct labels of a sample; or, if a row has several, one row of them."""

    labels: Column[Y]
    names: Array
    """What the model is told for each: the label itself, if it will do."""
    amounts: bool = False
    """Whether the model is a regressor, which may predict any number."""

    @staticmethod
    def of(labels: Column[A], amounts: bool = False) -> "Classes[A]":
        if several(labels):
            return Classes(labels.take(slice(1)), as_array(labels.take(slice(1))), amounts)
        if not labels.array.dtype.hasobject:
            distinct = np.unique([False, True] if labels.array.dtype == bool else labels.array)
            return Classes(Flat(distinct), distinct, amounts)
        found = list(dict.fromkeys(labels))
        if {type(y) for y in found} in ({str}, {int, float}):
            order = np.argsort(names := np.array(found))
            kind = object if names.dtype.kind == "U" else None  # as some models insist for text
            return Classes(pack(found).take(order), names[order].astype(kind), amounts)
        if amounts:
            raise TypeError(f"a regressor needs labels that are floats, got {brief(found[0])}")
        return Classes(pack(found), np.arange(len(found)), amounts)

    def as_known_to(self, model: object) -> "Classes[Y]":
        """A frozen model has classes of its own, and to a self-training one -1 is none."""
        if self.names.ndim > 1 or self.labels != self.names.tolist():
            return self
        known = np.asarray(getattr(model, "classes_", self.names))
        return self if set(known) <= set(self.names) else Classes.of(pack(known.tolist()))

    def encode(self, labels: Column[Y]) -> Array:
        if self.names.ndim > 1:
            return as_array(labels)
        if self.labels.array.dtype == bool:
            return self.names[truths(labels).astype(np.intp)]
        if not labels.array.dtype.hasobject:
            return self.names.take(self.labels.array.searchsorted(labels.array))
        place = {y: at for at, y in enumerate(self.labels)}
        return self.names[[place[y] for y in labels]]

    def decode(self, predictions: Array) -> Column[Y]:
        """From a row for each point."""
        if self.names.ndim > 1:
            pairs = zip(several(self.labels), predictions.T, strict=True)
            return Rows(tuple(self._like(field, column) for field, column in pairs))
        order, flat = self.names.argsort(), predictions.reshape(len(predictions))
        places = order.take(self.names[order].searchsorted(flat), mode="clip")
        if not (len(strange := flat[self.names[places] != flat]) or self.amounts):
            return self.labels.take(places)
        numbers = self.names.dtype.kind in "biuf" and self.labels == self.names.tolist()
        # One label tells a model nothing of the others. -1 is a class's name, and not an amount.
        if numbers and (self.amounts or len(order) == 1 or set(flat.tolist()) - {-1, 1}):
            return self._like(self.labels, flat)
        raise StrangeLabel(
            f"a model must predict one of its labels, {brief(self.names.tolist())}, got "
            f"{brief(strange.item(0))}. Name its own with labels=, as in (-1, 1), or float"
        )

    def _like(self, labels: Column[Y], numbers: Array) -> Column[Y]:
        """Labels of the same type where that loses nothing, and otherwise amounts."""
        same = numbers if self.amounts else np.nan_to_num(numbers).astype(labels.array.dtype)
        exact = not (self.amounts or (same % 1).any() or (same != numbers).any())
        return cast("Column[Y]", Flat(same) if exact else Quantities(numbers.astype(float)))
