"""Haskell's list functions, under the names that the article uses.

Each means what Python's function of that name means, but gives a whole sequence, and works on
NumPy arrays where it can.

>>> map(fst, filter(snd, zip([1, 2, 3], [True, False, True])))
[1, 3]
"""

from collections.abc import Callable, Sequence

from pacfn._types import A, B
from pacfn.columns import Column, Rows, Sample
from pacfn.columns import pack as as_list
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import holds
from pacfn.columns.lists import fmap as map
from pacfn.columns.lists import foldr, maximum, mean, minimum, unzip

__all__ = ["as_list", "filter", "foldr", "fst", "map", "maximum", "mean", "minimum", "snd", "zip"]


def zip(xs: Sequence[A], ys: Sequence[B]) -> Sample[tuple[A, B]]:
    """The pairs of two sequences of one length."""
    return Rows((as_list(xs), as_list(ys)))


def filter(keep: Callable[[A], bool], xs: Sequence[A]) -> Sequence[A]:
    items = as_list(xs)
    return items.take(holds(keep, items).nonzero()[0])


def fst(pair: tuple[A, object]) -> A:
    return pair[0]


def snd(pair: tuple[object, B]) -> B:
    return pair[1]


@on_columns.of(fst)
def _firsts(pairs: Column[tuple[A, object]]) -> Column[A]:
    return unzip(pairs)[0]


@on_columns.of(snd)
def _seconds(pairs: Column[tuple[object, B]]) -> Column[B]:
    return unzip(pairs)[1]
