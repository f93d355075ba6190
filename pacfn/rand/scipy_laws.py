"""SciPy's distributions as `Rand`s. Nothing here imports `scipy.stats`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np

from pacfn.columns import Array, Flat
from pacfn.rand.distributions import inverting
from pacfn.rand.laws import MAX_ATOMS, Atoms, Cdf, Finite, Law
from pacfn.rand.monad import Rand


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
    continuous = Cdf(partial(_as_float, scipy.cdf), _no_atoms, None)
    law = _discrete(scipy) if hasattr(scipy, "pmf") else continuous
    return inverting(partial(_finite, scipy.ppf), law)


def _finite(ppf: Callable[[Array], Array], u: Array) -> Array:
    with np.errstate(over="ignore"):  # a very heavy tail can pass the largest float
        finite: Array = np.nan_to_num(np.asarray(ppf(u), float), nan=math.nan)
    return finite


def _as_float(function: Callable[[float], float], x: float) -> float:
    return float(function(x))


def _no_atoms(x: float) -> float:
    return 0.0


def _discrete(scipy: Any) -> Law:  # noqa: ANN401
    family, loc = getattr(scipy, "dist", scipy), 0.0
    if family is not scipy:
        shapes, keywords = scipy.args[: family.numargs], dict(scipy.kwds)
        loc = float(keywords.pop("loc", sum(scipy.args[family.numargs :])))
        scipy = family(*shapes, **keywords)
    if hasattr(family, "xk"):  # `rv_discrete(values=...)`
        return Finite(Flat(family.xk + loc), family.pk)
    lattice, (low, high) = _Lattice(scipy, loc), map(float, scipy.support())
    listing = partial(lattice.atoms, low, high) if high - low < MAX_ATOMS else None
    return Cdf(lattice.cdf, lattice.pmf, listing)


@dataclass(frozen=True)
class _Lattice:
    """A law on the integers, moved by `loc`.

    SciPy is asked only at integers: elsewhere some of its laws give NaN or interpolate, and it
    loses an atom where `(k + loc) - loc` is not k.
    """

    unmoved: Any
    loc: float

    def cdf(self, x: float) -> float:
        return float(x > 0 if math.isinf(x) else self.unmoved.cdf(self._floor(x)))

    def pmf(self, x: float) -> float:
        on_atom = math.isfinite(x) and self._floor(x) + self.loc == x
        return float(self.unmoved.pmf(self._floor(x))) if on_atom else 0.0

    def atoms(self, low: float, high: float) -> Atoms:
        integers = np.arange(low, high + 1)
        return Flat(integers + self.loc), self.unmoved.pmf(integers)

    def _floor(self, x: float) -> float:
        nearest = float(round(x - self.loc))
        return nearest if nearest + self.loc <= x else nearest - 1
