"""The uniform, normal and Bernoulli distributions. Each transforms one standard draw."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from pacfn._base import checks
from pacfn.columns import Array, Column, Lazy
from pacfn.rand.arrays.lanes import Lanes
from pacfn.rand.arrays.layouts import Layout
from pacfn.rand.distributions.primitives import from_word, inverting, unit_of, units_of
from pacfn.rand.laws import Finite, Law, Normal, Uniform
from pacfn.rand.monad import Rand
from pacfn.rand.stdgen import StdGen, next_word
from pacfn.rand.tree import Plan, Scaled, plan_of


def uniform(low: float, high: float) -> Rand[float]:
    """Draws a number between `low` and `high`, with all of them equally likely."""
    low, high = _float(low), _float(high)
    if not 0 < high - low < math.inf:
        raise ValueError(f"uniform needs low < high, a finite way apart, got {low} and {high}")
    return Rand(_Uniform(low, high))


def normal(mean: float, sd: float) -> Rand[float]:
    """Draws from the bell curve with this mean and the standard deviation `sd`."""
    mean, sd = _float(mean), _float(sd)
    if not (sd > 0.0 and abs(mean) + 10.0 * sd < math.inf):
        raise ValueError(f"normal needs a finite mean and a finite sd above 0, got {mean} and {sd}")
    return Rand(_Normal(mean, sd))


def bernoulli(p: float) -> Rand[bool]:
    """Draws True with probability `p`, and otherwise False."""
    p = _float(p)
    if not 0 <= p <= 1:
        raise ValueError(f"p must be from 0 to 1, got {p}")
    return Rand(_Bernoulli(p, 1 - p))


def _float(x: float) -> float:
    """`float(x)`, in a way that a traced number can follow."""
    if type(x) is float or type(x) is int:
        return x * 1.0
    if not hasattr(x, "__float__"):
        raise TypeError(f"expected a number, got {checks.brief(x)}")
    return checks.plain(x) * 1.0 if isinstance(x, int | float) else float(x)


@cache
def _ndtri() -> Callable[[Any], Any]:
    from scipy.special import ndtri  # slow to import

    return ndtri


@cache
def _one_ndtri() -> Callable[[float], float]:
    """The same function, without a ufunc's overhead."""
    from scipy.special.cython_special import ndtri

    return ndtri


def _gaussian(u: Array) -> Array:
    found: Array = _ndtri()(u)
    return found


unit = from_word("uniform(0, 1)", unit_of, units_of, Uniform(low=0.0, high=1.0))


class _Family(Plan):
    """The plan of a `Scaled` primitive.

    Blocks make one for every draw, so it holds two parameters and works the rest out when asked.
    """

    __slots__ = ("first", "second")
    standard: Rand[float] = unit
    name, arity, kind, values = "uniform", 2, "f", 1

    def __init__(self, first: float, second: float) -> None:
        self.first, self.second = first, second

    def __reduce__(self) -> tuple[object, tuple[float, float]]:
        return type(self), (self.first, self.second)

    def move(self, x: Any) -> Any:  # noqa: ANN401
        """From a standard draw, or an array of them."""
        raise NotImplementedError

    def draw(self, gen: StdGen) -> tuple[Any, StdGen]:
        word, gen = next_word(gen)
        return self.move(unit_of(word)), gen

    @property
    def node(self) -> Scaled:  # type: ignore[override]  # no one writes to a plan
        return Scaled(self.name, (self.first, self.second)[: self.arity], self.standard, self.move)

    @property
    def layout(self) -> Layout:  # type: ignore[override]  # as for node
        return Layout(width=1, decode=self._decode)

    def _decode(self, lanes: Lanes) -> Column[object]:
        standard: Any = plan_of(self.standard).layout
        return Lazy(lambda: self.move(standard.decode(lanes).array), lanes.size, self.kind)


class _Uniform(_Family):
    __slots__ = ()

    def move(self, x: float) -> float:
        return self.first + (self.second - self.first) * x

    @property
    def law(self) -> Law:  # type: ignore[override]  # as for node
        return Uniform(low=self.first, high=self.second)


class _Normal(_Family):
    __slots__ = ()
    name = "normal"
    standard = inverting("normal(0, 1)", _gaussian, Normal(mean=0.0, sd=1.0))

    def move(self, x: float) -> float:
        return self.first + self.second * x

    def draw(self, gen: StdGen) -> tuple[float, StdGen]:
        word, gen = next_word(gen)
        return self.first + self.second * _one_ndtri()(unit_of(word)), gen

    @property
    def law(self) -> Law:  # type: ignore[override]  # as for node
        return Normal(mean=self.first, sd=self.second)


class _Bernoulli(_Family):
    __slots__ = ()
    name, arity, kind = "bernoulli", 1, "b"

    def move(self, x: float) -> bool:
        return x <= self.first

    @property
    def law(self) -> Law:  # type: ignore[override]  # as for node
        if self.first in (0, 1):
            return Finite(values=(self.first == 1,), weights=(1.0,))
        return Finite(values=(True, False), weights=(self.first, self.second))
