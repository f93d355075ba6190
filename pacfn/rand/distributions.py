"""Distributions of numbers and of listed values. Each inverts its CDF at one word."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np

from pacfn.columns import Array, Column, pack
from pacfn.rand.lanes import Lanes, Words
from pacfn.rand.laws import Cdf, Finite, Law, Normal, Uniform
from pacfn.rand.monad import Layout, Rand, Recipe
from pacfn.rand.primitives import from_word
from pacfn.rand.stdgen import StdGen, next_word

A = TypeVar("A")


def uniform(low: float, high: float) -> Rand[float]:
    """Uniform between `low` and `high`, in double precision."""
    if not 0 < high - low < math.inf:
        raise ValueError(f"uniform needs low < high, a finite way apart, got {low} and {high}")
    return _inverting(partial(_stretch, float(low), float(high)), Uniform(float(low), float(high)))


def normal(mean: float, sd: float) -> Rand[float]:
    """Gaussian, with standard deviation `sd`."""
    if not (sd > 0 and math.isfinite(abs(mean) + 10 * sd)):
        raise ValueError(f"normal needs a finite mean and a finite sd above 0, got {mean} and {sd}")
    return _inverting(partial(_gaussian, float(mean), float(sd)), Normal(float(mean), float(sd)))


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
    size = len(values[0]) if isinstance(values[0], tuple) else 1
    return Rand(Recipe(draw, layout=layout, law=Finite(column, shares), values=size))


class Frozen(Protocol):
    """A SciPy distribution of one number, with its parameters fixed."""

    def ppf(self, q: float, /) -> object: ...
    def cdf(self, x: float, /) -> object: ...


def from_scipy(frozen: Frozen) -> Rand[float]:
    """A frozen `scipy.stats` distribution, such as `beta(2, 5)` or `poisson(3)`."""
    scipy: Any = frozen  # its methods also take arrays
    try:
        median = np.asarray(scipy.ppf(0.5))
    except (AttributeError, TypeError):
        median = np.asarray(math.nan)
    if median.ndim or not np.isfinite(median):
        raise ValueError(
            "from_scipy needs a frozen distribution of one number with valid parameters, "
            f"such as scipy.stats.beta(2, 5), got {frozen!r}"
        )
    pmf = partial(_as_float, scipy.pmf) if hasattr(scipy, "pmf") else _no_atoms
    law = Cdf(partial(_as_float, scipy.cdf), pmf, _support(scipy))
    return _inverting(partial(_finite, scipy.ppf), law)


def normalised(pairs: Iterable[tuple[A, float]]) -> tuple[list[A], tuple[float, ...]]:
    """The values that can be drawn, and their weights scaled to sum to 1."""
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


# A quantile function takes a float or an array alike.
def _inverting(quantile: Callable[[Any], Any], law: Law) -> Rand[float]:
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


def _finite(ppf: Callable[[Array], Array], u: Array) -> Array:
    with np.errstate(over="ignore"):  # a very heavy tail can pass the largest float
        finite: Array = np.nan_to_num(np.asarray(ppf(u), float), nan=math.nan)
    return finite


def _as_float(function: Callable[[float], float], x: float) -> float:
    return float(function(x))


def _no_atoms(x: float) -> float:
    return 0.0


def _support(scipy: Any) -> range | tuple[float, ...] | None:  # noqa: ANN401
    if not hasattr(scipy, "pmf"):
        return None
    low, high = map(float, scipy.support())
    listed = getattr(getattr(scipy, "dist", scipy), "xk", None)  # of `rv_discrete(values=...)`
    if listed is not None:
        return tuple((listed + (low - listed[0])).tolist())
    return range(int(low), int(high) + 1) if low.is_integer() and high.is_integer() else None


def _draw_choice(values: Column[A], edges: Array, gen: StdGen) -> tuple[A, StdGen]:
    word, gen = next_word(gen)
    return values[int(edges.searchsorted(_unit(word)))], gen


def _decode_choice(values: Column[A], edges: Array, lanes: Lanes) -> Column[A]:
    return values.take(edges.searchsorted(lanes.draw(_units)))
