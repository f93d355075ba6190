"""The helpers that the article's bodies use: Haskell's list functions, and pipelines.

A list function gives a whole sequence, and works on NumPy arrays where it can.

>>> map(fst, filter(snd, zip([1, 2, 3], [True, False, True])))
[1, 3]
>>> from pacfn import random_bool, random_int
>>> pipe(random_bool, fmap(int), bind(lambda n: random_int(n, 6)))
<Rand: random_bool.map(int).bind(<lambda>)>
"""

import builtins
from collections.abc import Callable, Iterable, Iterator, Sequence

from pacfn._base.checks import MAX_TRIALS, each_of, plain, whole
from pacfn._base.show import show
from pacfn._base.toolz import compose, pipe
from pacfn._base.types import A, B, C, Int, X, Y
from pacfn.columns import Column, Flat, Sample
from pacfn.columns import pack as as_list
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import bit, holds
from pacfn.columns.lists import foldr, map, maximum, mean, minimum, unzip
from pacfn.columns.parameters import Parameters
from pacfn.columns.storage import Repeated
from pacfn.prelude.guards import checked
from pacfn.rand.monad import Rand

__all__ = [
    "Int",
    "Parameters",
    "X",
    "Y",
    "as_list",
    "bind",
    "bit",
    "checked",
    "compose",
    "filter",
    "fmap",
    "foldr",
    "fst",
    "map",
    "maximum",
    "mean",
    "minimum",
    "not_",
    "pipe",
    "plain",
    "replicate",
    "show",
    "snd",
    "zip",
    "zip_with",
]


def replicate(n: Int, x: A) -> Sample[A]:
    """`[x] * n`."""
    return Repeated(whole("n", n, 0, MAX_TRIALS), x)


def zip(xs: Iterable[A], ys: Iterable[B]) -> Sample[tuple[A, B]]:
    """Pairs, as far as the shorter list goes."""
    return as_list(builtins.zip(each_of(xs), each_of(ys), strict=False))


def zip_with(f: Callable[[A, B], C], xs: Iterable[A], ys: Iterable[B]) -> Iterator[C]:
    """`f(x, y)` for each pair. As in Haskell, each is worked out only when it is read."""
    return builtins.map(f, xs, ys)


def filter(keep: Callable[[A], bool], xs: Sequence[A]) -> Sequence[A]:
    """The items of which `keep` is true."""
    items = as_list(xs)
    return items.take(holds(keep, items).nonzero()[0])


def fst(pair: tuple[A, object]) -> A:
    """The first of a pair."""
    return pair[0]


def snd(pair: tuple[object, B]) -> B:
    """The second of a pair."""
    return pair[1]


def not_(flag: bool) -> bool:
    """Haskell's `not`, as a function to pass on."""
    return not flag


def fmap(f: Callable[[A], B]) -> Callable[[Rand[A]], Rand[B]]:
    """`fmap(f)(dist) == dist.map(f)`: a step for `pipe`."""
    return lambda dist: dist.map(f)


def bind(f: Callable[[A], Rand[B]]) -> Callable[[Rand[A]], Rand[B]]:
    """`bind(f)(dist) == dist.bind(f)`: a step for `pipe`."""
    return lambda dist: dist.bind(f)


@on_columns.of(fst)
def _firsts(pairs: Column[tuple[A, object]]) -> Column[A]:
    return unzip(pairs)[0]


@on_columns.of(snd)
def _seconds(pairs: Column[tuple[object, B]]) -> Column[B]:
    return unzip(pairs)[1]


@on_columns.of(not_)
def _negated(flags: Column[bool]) -> Column[bool] | None:
    return Flat(~flags.array) if flags.array.dtype == bool else None
