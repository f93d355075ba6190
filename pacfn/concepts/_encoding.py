"""Points and labels as a classifier takes them, and its predictions as labels again."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pacfn._checks import brief
from pacfn.columns import Array, Column, Flat, pack
from pacfn.columns.records import held_apart


def matrix(points: Column[object]) -> Array:
    """A row for each point and a column for each coordinate. Only numbers are converted."""
    if (held := held_apart(points)) and not held[0].names:
        return np.hstack([matrix(part) for part in held[1]])
    array = np.asarray(points if isinstance(points, Flat) else list(points))
    kept = array if array.dtype.kind in "biuf" else np.array(list(points), object)
    return kept.reshape(len(points), -1)


class Classes(NamedTuple):
    labels: Column[Any]
    names: Array
    """What the classifier is told for each, in rising order: the label itself, if it will do."""

    @staticmethod
    def of(labels: Column[Any]) -> Classes:
        array = labels.array
        if not array.dtype.hasobject:
            distinct = np.unique(array)
            whole = array.dtype.kind != "f" or not (distinct % 1).any()
            return Classes(
                labels=Flat(distinct), names=distinct if whole else np.arange(len(distinct))
            )
        found = list(dict.fromkeys(labels))
        if all(type(y) is str for y in found):
            return Classes(labels=pack(sorted(found)), names=np.array(sorted(found)))
        return Classes(labels=pack(found), names=np.arange(len(found)))

    def encode(self, labels: Column[Any]) -> Array:
        if not labels.array.dtype.hasobject:
            return self.names.take(self.labels.array.searchsorted(labels.array))
        place = {y: at for at, y in enumerate(self.labels)}
        return self.names[[place[y] for y in labels]]

    def decode(self, predictions: Array) -> Column[Any]:
        places = self.names.searchsorted(predictions).clip(max=len(self.names) - 1)
        if len(strange := predictions[self.names[places] != predictions]):
            raise TypeError(
                f"a classifier must predict one of its labels, got {brief(strange.item(0))}; "
                "is it a regressor?"
            )
        return self.labels.take(places)
