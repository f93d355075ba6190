"""What a concept may return, so that a faulty one is an error and not a count of mistakes."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from pacfn._checks import brief
from pacfn.columns import Column, Flat, Mask, fmap, pack, unzip

X = TypeVar("X")
Y = TypeVar("Y")


def _refuse(value: object) -> TypeError:
    return TypeError(
        "an example must hold one label and a concept must return one label, such as True or "
        f"False, got {brief(value)}"
    )


def label(value: Y) -> Y:
    """`value`, unless it is None or an array."""
    if value is None or (isinstance(value, np.ndarray) and value.ndim):
        raise _refuse(value)
    return value


def classify(concept: Callable[[X], Y], points: Sequence[X]) -> Column[Y]:
    """The concept's label for each point."""
    labels = fmap(concept, points)
    if labels.array.dtype.hasobject:
        for value in labels:
            label(value)
    return labels


def truths(labels: Sequence[object]) -> Mask:
    """Two-valued labels as a mask. 0 and 1 stand for False and True."""
    column = pack(labels)
    array = column.array
    if array.dtype.kind == "b":
        return array
    for value in column if array.dtype.hasobject else np.unique(array).tolist():
        if label(value) not in (False, True):
            raise _refuse(value)
    return array.astype(bool)


def holds(concept: Callable[[X], object], points: Sequence[X]) -> Mask:
    """Where a two-valued concept is true."""
    return truths(fmap(concept, points))


def all_hold(concepts: Sequence[Callable[[X], object]], axes: Sequence[Column[X]]) -> Mask:
    """Where each concept is true of its axis. As with `and`, a later one may never be asked."""
    inside = holds(concepts[0], axes[0])
    for concept, axis in zip(concepts[1:], axes[1:], strict=True):
        if hasattr(concept, "on_columns"):
            inside = inside & holds(concept, axis)
        else:
            rows, inside = inside.nonzero()[0], inside.copy()
            inside[rows] = holds(concept, axis.take(rows))
    return inside


def mistakes(concept: Callable[[X], Y], examples: Sequence[tuple[X, Y]]) -> Column[bool]:
    """The array form of `is_incorrect`."""
    points, labels = unzip(examples)
    guesses = classify(concept, points)
    ours, theirs = guesses.array, labels.array
    if (ours.dtype.kind == "b") != (theirs.dtype.kind == "b"):
        ours, theirs = truths(guesses), truths(labels)
    return Flat(ours != theirs)
