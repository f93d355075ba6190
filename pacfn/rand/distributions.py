"""Distributions of numbers and of listed values. Each inverts its CDF at one word."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np

from pacfn.columns import Array, Column, pack
from pacfn.rand.lanes import Lanes, Words
from pacfn.rand.laws import Finite, Law, Normal, Uniform
from pacfn.rand.monad import Layout, Rand, Recipe, coordinates
from pacfn.rand.primitives import from_word
from pacfn.rand.stdgen import StdGen, next_word

A = TypeVar("A")


def uniform(low: float, high: float) -> Rand[float]:
    """Uniform between `low` and `high`, in double precision."""
    if not 0 < high - low < math.inf:
        raise ValueError(f"uniform needs low < high, a finite way apart, got {low} and {high}")
    return inverting(partial(_stretch, float(low), float(high)), Uniform(float(low), float(high)))


def normal(mean: float, sd: float) -> Rand[float]:
    """Gaussian, with standard deviation `sd`."""
    if not (sd > 0 and math.isfinite(abs(mean) + 10 * sd)):
        raise ValueError(f"normal needs a finite mean and a finite sd above 0, got {mean} and {sd}")
    return inverting(partial(_gaussian, float(mean), float(sd)), Normal(float(mean), float(sd)))


def bernoulli(p: float) -> Rand[bool]:
    """True with probability `p`."""
    if not 0 <= p <= 1:
        raise ValueError(f"p must be from 0 to 1, got {p}")
    return weighted([(True, p), (False, 1 - p)])


def weighted(pairs: Iterable[tuple[A, float]]) -> Rand[A]:
    """One of the listed values, with a chance in proportion to its weight."""
    values, shares = normalised(pairs)
    edges = np.cumsum(shares)[:-1]
    column = pack(values)
    layout = Layout(1, partial(_decode_choice, column, edges))
    draw = partial(_draw_choice, column, edges)
    size = max(map(coordinates, values))
    return Rand(Recipe(draw, layout=layout, law=Finite(column, shares), values=size))


def normalised(pairs: Iterable[tuple[A, float]]) -> tuple[list[A], tuple[float, ...]]:
    """The values that can be drawn, and their weights scaled to sum to 1."""
    if isinstance(pairs, Mapping):
        raise TypeError("expected (value, weight) pairs, got a mapping; pass its .items()")
    listed = list(pairs)
    for _, weight in listed:
        if not 0 <= weight < math.inf:
            raise ValueError(f"a weight must be finite and at least 0, got {weight}")
    kept = [(value, float(weight)) for value, weight in listed if weight]
    if not kept:
        raise ValueError("at least one weight must be above 0")
    scale = 2.0 ** (math.frexp(max(weight for _, weight in kept))[1] - 1)  # exact; no overflow
    total = math.fsum(weight / scale for _, weight in kept)
    return [value for value, _ in kept], tuple(weight / scale / total for _, weight in kept)


def _unit(word: int) -> float:
    """Strictly inside the unit interval, where every quantile is finite."""
    return ((word >> 12) + 0.5) * 2.0**-52


def _units(words: Words) -> Array:
    return ((words >> np.uint64(12)).view(np.int64) + 0.5) * 2.0**-52


def inverting(quantile: Callable[[Any], Any], law: Law) -> Rand[float]:
    """The distribution with this quantile function, which takes a float or an array alike."""
    return from_word(partial(_invert_one, quantile), partial(_invert_many, quantile), law)


def _invert_one(quantile: Callable[[float], float], word: int) -> float:
    return float(quantile(_unit(word)))


def _invert_many(quantile: Callable[[Array], Array], words: Words) -> Array:
    return quantile(_units(words))


def _stretch(low: float, high: float, u: Array) -> Array:
    return low + (high - low) * u


def _gaussian(mean: float, sd: float, u: Array) -> Array:
    from scipy.special import ndtri  # slow to import

    return mean + sd * ndtri(u)


def _draw_choice(values: Column[A], edges: Array, gen: StdGen) -> tuple[A, StdGen]:
    word, gen = next_word(gen)
    return values[int(edges.searchsorted(_unit(word)))], gen


def _decode_choice(values: Column[A], edges: Array, lanes: Lanes) -> Column[A]:
    return values.take(edges.searchsorted(lanes.draw(_units)))
