"""Distributions over values that the user lists."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from pacfn._base import checks
from pacfn._base.types import A
from pacfn.columns import Array, Column, Items, pack
from pacfn.columns.tables import TableRows
from pacfn.rand.arrays.lanes import Lanes
from pacfn.rand.arrays.layouts import Layout
from pacfn.rand.distributions.integers import random_int
from pacfn.rand.distributions.primitives import unit_of, units_of
from pacfn.rand.laws import Finite
from pacfn.rand.monad import Rand, coordinates
from pacfn.rand.sequences import traverse
from pacfn.rand.stdgen import StdGen, next_word
from pacfn.rand.tree import Draw, Plan


def weighted(pairs: Iterable[tuple[A, float]]) -> Rand[A]:
    """Draws one of the listed values, with a chance in proportion to its weight."""
    values, shares = normalised(pairs)
    return _one_of("weighted", pack([checks.plain(value) for value in values]), shares)


def choice(xs: Iterable[A]) -> Rand[A]:
    """Draws one of the values, with each equally likely."""
    if isinstance(xs, set | frozenset):
        raise TypeError("a set's order can change from run to run; give choice sorted(xs)")
    if not (values := pack(xs)):
        raise ValueError("choice needs at least one item, got none")
    return _one_of("choice", values, (1 / len(values),) * len(values))


def normalised(pairs: Iterable[tuple[A, float]]) -> tuple[list[A], tuple[float, ...]]:
    """The values that can be drawn, and their weights scaled to sum to 1."""
    if isinstance(pairs, Mapping):
        raise TypeError("expected (value, weight) pairs, got a mapping; pass its .items()")
    listed = checks.listed(pairs)
    for _, weight in listed:
        if not 0 <= weight < math.inf:
            raise ValueError(f"a weight must be finite and at least 0, got {weight}")
    kept = [(value, float(weight)) for value, weight in listed if weight]
    if not kept:
        raise ValueError("at least one weight must be above 0")
    scale = 2.0 ** (math.frexp(max(weight for _, weight in kept))[1] - 1)  # exact; no overflow
    total = math.fsum(weight / scale for _, weight in kept)
    return [value for value, _ in kept], tuple(weight / scale / total for _, weight in kept)


def shuffle(xs: Iterable[A]) -> Rand[Sequence[A]]:
    """The items in a random order, with every order equally likely."""
    items = xs if isinstance(xs, Column) else tuple(checks.listed(xs))
    swaps = traverse(partial(random_int, 0), range(len(items) - 1, 0, -1))
    return swaps.map(partial(_swapped, items))


def _swapped(xs: Sequence[A], swaps: Sequence[int]) -> Sequence[A]:
    order = list(range(len(xs)))
    for last, other in zip(range(len(xs) - 1, 0, -1), swaps, strict=True):
        order[last], order[other] = order[other], order[last]
    if isinstance(xs, Column):  # so that a table's rows keep their frame and their weights
        return xs.take(np.array(order, np.intp))
    return Items([xs[at] for at in order])


def _one_of(name: str, values: Column[A], shares: tuple[float, ...]) -> Rand[A]:
    edges = np.cumsum(shares)[:-1]
    return Rand(
        Plan(
            node=Draw(name),
            draw=partial(_draw_choice, values, edges),
            layout=Layout(width=1, decode=partial(_decode_choice, values, edges)),
            law=Finite(values=values, weights=shares),
            # A table's rows are held by their numbers, and to read a sparse one makes it dense.
            values=1 if type(values) is TableRows else max(map(coordinates, values[:1000])),
        )
    )


def _draw_choice(values: Column[A], edges: Array, gen: StdGen) -> tuple[A, StdGen]:
    word, gen = next_word(gen)
    return values[int(edges.searchsorted(unit_of(word)))], gen


def _decode_choice(values: Column[A], edges: Array, lanes: Lanes) -> Column[A]:
    return values.take(edges.searchsorted(lanes.draw(units_of)))
