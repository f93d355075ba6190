"""Distributions that invert a CDF at one word, such as those of listed values."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np

from pacfn import _checks
from pacfn.columns import Array, Column, pack
from pacfn.rand.lanes import Lanes, Words
from pacfn.rand.laws import Finite, Law
from pacfn.rand.layouts import Layout
from pacfn.rand.monad import Rand, coordinates
from pacfn.rand.primitives import from_word
from pacfn.rand.stdgen import StdGen, next_word
from pacfn.rand.tree import Draw, Plan

A = TypeVar("A")


def weighted(pairs: Iterable[tuple[A, float]]) -> Rand[A]:
    """One of the listed values, with a chance in proportion to its weight."""
    values, shares = normalised(pairs)
    return _one_of("weighted", pack([_checks.plain(value) for value in values]), shares)


def choice(xs: Iterable[A]) -> Rand[A]:
    """`weighted([(x, 1) for x in xs])`."""
    if isinstance(xs, set | frozenset):
        raise TypeError("a set's order can change from run to run; give choice sorted(xs)")
    if not (values := pack(xs)):
        raise ValueError("choice needs at least one item, got none")
    return _one_of("choice", values, (1 / len(values),) * len(values))


def normalised(pairs: Iterable[tuple[A, float]]) -> tuple[list[A], tuple[float, ...]]:
    """The values that can be drawn, and their weights scaled to sum to 1."""
    if isinstance(pairs, Mapping):
        raise TypeError("expected (value, weight) pairs, got a mapping; pass its .items()")
    listed = _checks.listed(pairs)
    for _, weight in listed:
        if not 0 <= weight < math.inf:
            raise ValueError(f"a weight must be finite and at least 0, got {weight}")
    kept = [(value, float(weight)) for value, weight in listed if weight]
    if not kept:
        raise ValueError("at least one weight must be above 0")
    scale = 2.0 ** (math.frexp(max(weight for _, weight in kept))[1] - 1)  # exact; no overflow
    total = math.fsum(weight / scale for _, weight in kept)
    return [value for value, _ in kept], tuple(weight / scale / total for _, weight in kept)


def unit_of(word: int) -> float:
    """Strictly inside the unit interval, where every quantile is finite."""
    return ((word >> 12) + 0.5) * 2.0**-52


def units_of(words: Words) -> Array:
    return ((words >> np.uint64(12)).view(np.int64) + 0.5) * 2.0**-52


def inverting(name: str, quantile: Callable[[Any], Any], law: Law) -> Rand[float]:
    """The distribution with this quantile function, which takes a float or an array alike."""
    return from_word(name, partial(_invert_one, quantile), partial(_invert_many, quantile), law)


def _invert_one(quantile: Callable[[float], float], word: int) -> float:
    return float(quantile(unit_of(word)))


def _invert_many(quantile: Callable[[Array], Array], words: Words) -> Array:
    return quantile(units_of(words))


def _one_of(name: str, values: Column[A], shares: tuple[float, ...]) -> Rand[A]:
    edges = np.cumsum(shares)[:-1]
    return Rand(
        Plan(
            node=Draw(name),
            draw=partial(_draw_choice, values, edges),
            layout=Layout(width=1, decode=partial(_decode_choice, values, edges)),
            law=Finite(values=values, weights=shares),
            values=max(map(coordinates, values[:1000])),
        )
    )


def _draw_choice(values: Column[A], edges: Array, gen: StdGen) -> tuple[A, StdGen]:
    word, gen = next_word(gen)
    return values[int(edges.searchsorted(unit_of(word)))], gen


def _decode_choice(values: Column[A], edges: Array, lanes: Lanes) -> Column[A]:
    return values.take(edges.searchsorted(lanes.draw(units_of)))
