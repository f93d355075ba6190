"""Checks of the labels that concepts return, so that a faulty concept raises an error."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

import numpy as np

from pacfn._base.checks import Undrawn, brief, plain
from pacfn._base.types import X, Y
from pacfn.columns.lists import fmap, unzip
from pacfn.columns.storage import Array, Column, Flat, Mask, Rows, Scalars, dtype_kind, pack

_BOOL = np.dtype(bool)
_ONE_LABEL = "an example must hold one label and a concept must return one label"


class NotTwoClasses(TypeError):
    """A label other than True or False, where only those make sense."""

    def __str__(self) -> str:
        (value,) = self.args
        return (
            f"{_ONE_LABEL}, and this needs two classes, True and False (or 1 and 0), got "
            f"{brief(value)}. Convert labels by comparing them, as in `label == {brief(value)}`"
        )


class Abstentions(Flat[bool]):
    """The answers of a hypothesis that saw no label: False, and wrong beside any other kind."""

    __slots__ = ()


class Quantities(Flat[float]):
    """The answers of a regressor, which are amounts and not classes."""

    __slots__ = ()


def label(value: Y) -> Y:
    """`value` as a plain Python value, unless it is None, NaN, an array or a `Rand`."""
    value = plain(cast("Y", value[()]) if isinstance(value, np.ndarray) else value)
    if isinstance(value, float) and value != value:
        raise TypeError("a label or a prediction is missing: it is NaN, which means not a number")
    if value is None or isinstance(value, np.ndarray | Undrawn):
        raise TypeError(f"{_ONE_LABEL}, such as True or False, got {brief(value)}")
    return value


def several(labels: Column[object]) -> tuple[Column[Any], ...]:
    """A column for each place, if the labels are tuples of numbers: several labels to a point."""
    if type(labels) is not Rows or labels.listed:
        return ()
    return labels.fields if all(dtype_kind(each) in "biuf" for each in labels.fields) else ()


def labels_in(values: Iterable[Y]) -> Column[Y]:
    """`fmap(label, values)`."""
    if type(values) is Flat and values.array.dtype is _BOOL:
        return values
    if fields := several(column := pack(values)):
        return Rows(tuple(map(labels_in, fields)))
    array = column.array
    kind = array.dtype.kind
    if (kind == "O" and set(map(type, array)) != {str}) or (kind == "f" and np.isnan(array).any()):
        return fmap(label, column)
    return Flat(array) if type(column) is Scalars else column


def as_array(labels: Column[Y]) -> Array:
    """A new array, of numbers or text if the labels are such. Several to a row make a matrix."""
    if fields := several(labels):
        return np.column_stack([each.array for each in fields])
    simple = labels.array.dtype.hasobject and set(map(type, labels)) in ({str}, {int, float})
    return np.array(list(labels) if simple else labels.array)


def mean_of(amounts: Column[Y], middle: Callable[..., Any] = np.mean) -> Y:
    """A float, or a tuple of them where each label is several."""
    found = middle(as_array(amounts).astype(float), axis=0).tolist()
    return cast("Y", tuple(found) if isinstance(found, list) else found)


def classify(concept: Callable[[X], Y], points: Sequence[X]) -> Column[Y]:
    """The concept's label for each point."""
    return labels_in(fmap(concept, points))


def bit(value: object) -> bool:
    """True or False, for which 1 and 0 may stand."""
    if value is True or value is False:
        return value
    if isinstance(value, np.ndarray) or value not in (False, True):
        raise ValueError(f"a bit must be True or False, or 1 or 0, got {brief(value)}")
    return bool(value)


def bits(column: Column[object]) -> Mask:
    """`fmap(bit, column)`, as a mask."""
    array = column.array
    if array.dtype.kind == "b":
        return array
    if array.dtype.hasobject or ((array != 0) & (array != 1)).any():
        return fmap(bit, column).array
    return array.astype(bool)


def truths(labels: Sequence[object]) -> Mask:
    """Two-valued labels as a mask. 0 and 1 stand for False and True."""
    array = (labels if type(labels) is Flat else pack(labels)).array
    if array.dtype.kind == "b":
        return array
    for value in array if array.dtype.hasobject else np.unique(array).tolist():
        if label(value) not in (False, True):
            raise NotTwoClasses(label(value))
    return array.astype(bool)


def holds(concept: Callable[[X], object], points: Sequence[X]) -> Mask:
    """Where a two-valued concept is true."""
    return truths(fmap(concept, points))


def satisfied(predicate: Callable[[X], object], points: Sequence[X]) -> Mask:
    """Where `if predicate(x):` would be taken."""
    return fmap(predicate, points).array.astype(bool, copy=False)


def differ(ours: Column[Y], theirs: Column[Y]) -> Mask:
    """Where two columns of labels disagree. Beside booleans, any other label is a fault."""
    if Quantities in map(type, [ours, *several(ours)]):
        raise TypeError(
            "a regressor predicts amounts, and the error rate would count every near miss as a "
            "mistake. Give the problem a loss, such as loss=mean_absolute_error, or use a "
            "classifier"
        )
    one, other = ours.array, theirs.array
    if (one.dtype.kind == "b") != (other.dtype.kind == "b"):
        try:
            one, other = truths(ours), truths(theirs)
        except NotTwoClasses as error:
            if Abstentions not in (type(ours), type(theirs)):
                error.add_note(
                    "That label was compared with True or False. A hypothesis must answer with "
                    "labels of the same kind as its examples have."
                )
                raise
            return np.ones(len(one), bool)
    unequal: Mask = one != other
    return unequal


def labelled(concept: Callable[[X], Y], points: Column[X]) -> Column[tuple[X, Y]]:
    """The array form of pairing a point with its label."""
    return Rows((points, fmap(concept, points)))


def mistakes(concept: Callable[[X], Y], examples: Sequence[tuple[X, Y]]) -> Column[bool]:
    """The array form of `is_incorrect`."""
    points, labels = unzip(examples)
    guesses = labels_in(fmap(concept, points))
    if (ours := guesses.array).dtype is (theirs := labels.array).dtype is _BOOL:
        return Flat(ours ^ theirs)
    return Flat(differ(guesses, labels_in(labels)))
