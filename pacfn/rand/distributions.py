"""Distributions of numbers and of listed values. Each inverts its CDF at one word."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from pacfn import _checks
from pacfn.columns import Array, Column, Lazy, pack
from pacfn.rand.lanes import Lanes, Words
from pacfn.rand.laws import Finite, Law, Normal, Uniform
from pacfn.rand.layouts import Decode, Layout
from pacfn.rand.monad import Rand, coordinates
from pacfn.rand.primitives import from_word
from pacfn.rand.stdgen import StdGen, next_word
from pacfn.rand.tree import Draw, Map, Plan, Step

A = TypeVar("A")


def uniform(low: float, high: float) -> Rand[float]:
    """Uniform between `low` and `high`, in double precision."""
    low, high = _float(low), _float(high)
    if not 0 < high - low < math.inf:
        raise ValueError(f"uniform needs low < high, a finite way apart, got {low} and {high}")
    return _moved(unit, partial(_stretch, low, high - low), Uniform(low=low, high=high))


def normal(mean: float, sd: float) -> Rand[float]:
    """Gaussian, with standard deviation `sd`."""
    mean, sd = _float(mean), _float(sd)
    if not (sd > 0 and abs(mean) + 10 * sd < math.inf):
        raise ValueError(f"normal needs a finite mean and a finite sd above 0, got {mean} and {sd}")
    return _moved(_standard, partial(_stretch, mean, sd), Normal(mean=mean, sd=sd))


def bernoulli(p: float) -> Rand[bool]:
    """True with probability `p`."""
    p = _float(p)
    if not 0 <= p <= 1:
        raise ValueError(f"p must be from 0 to 1, got {p}")
    law = Finite(values=(True, False), weights=(p, 1 - p))
    if p in (0, 1):
        law = Finite(values=(p == 1,), weights=(1.0,))
    return _moved(unit, partial(_within, p), law, "b")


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


def _float(x: float) -> float:
    """`float(x)`, in a way that a traced number can follow."""
    if type(x) is float:
        return x
    if not hasattr(x, "__float__"):
        raise TypeError(f"expected a number, got {_checks.brief(x)}")
    return _checks.plain(x) * 1.0 if isinstance(x, int | float) else float(x)


def _unit(word: int) -> float:
    """Strictly inside the unit interval, where every quantile is finite."""
    return ((word >> 12) + 0.5) * 2.0**-52


def _units(words: Words) -> Array:
    return ((words >> np.uint64(12)).view(np.int64) + 0.5) * 2.0**-52


def inverting(name: str, quantile: Callable[[Any], Any], law: Law) -> Rand[float]:
    """The distribution with this quantile function, which takes a float or an array alike."""
    return from_word(name, partial(_invert_one, quantile), partial(_invert_many, quantile), law)


def _invert_one(quantile: Callable[[float], float], word: int) -> float:
    return float(quantile(_unit(word)))


def _invert_many(quantile: Callable[[Array], Array], words: Words) -> Array:
    return quantile(_units(words))


@cache
def _ndtri() -> Callable[[Array], Array]:
    from scipy.special import ndtri  # slow to import

    return ndtri


def _gaussian(u: Array) -> Array:
    return _ndtri()(u)


unit = from_word("uniform(0, 1)", _unit, _units, Uniform(low=0.0, high=1.0))
_standard = inverting("normal(0, 1)", _gaussian, Normal(mean=0.0, sd=1.0))


def _moved(
    standard: Rand[float], move: Callable[[Any], Any], law: Law, kind: str = "f"
) -> Rand[Any]:
    """`standard.map(move)`, with its law. `move` takes a float or an array alike."""
    inner: Any = standard._inner_value  # a primitive, so it has both a draw and a layout
    return Rand(
        Plan(
            node=Map(source=standard, function=move),
            draw=partial(_draw_moved, move, inner.draw),
            layout=Layout(width=1, decode=partial(_decode_moved, move, inner.layout.decode, kind)),
            law=law,
        )
    )


def _draw_moved(move: Callable[[float], A], draw: Step[float], gen: StdGen) -> tuple[A, StdGen]:
    value, gen = draw(gen)
    return move(value), gen


def _decode_moved(
    move: Callable[[Array], Array], decode: Decode, kind: str, lanes: Lanes
) -> Column[object]:
    return Lazy(lambda: move(decode(lanes).array), lanes.size, kind)


def _stretch(start: float, scale: float, x: float) -> float:
    return start + scale * x


def _within(p: float, u: float) -> bool:
    return u <= p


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
    return values[int(edges.searchsorted(_unit(word)))], gen


def _decode_choice(values: Column[A], edges: Array, lanes: Lanes) -> Column[A]:
    return values.take(edges.searchsorted(lanes.draw(_units)))
