"""SciPy's distributions as `Rand`s. Nothing here imports `scipy.stats`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, overload

import numpy as np

from pacfn.columns import Array, Flat
from pacfn.columns.vectorized import vectorized
from pacfn.rand.distributions.families import normal
from pacfn.rand.distributions.primitives import inverting
from pacfn.rand.laws import MAX_ATOMS, Atoms, Cdf, Finite, Law
from pacfn.rand.monad import Rand
from pacfn.rand.sequences import vector_of


class Frozen(Protocol):
    """A SciPy distribution of one number, with its parameters fixed."""

    def ppf(self, q: float, /) -> object: ...
    def cdf(self, x: float, /) -> object: ...


class RandomVariable(Protocol):
    """One of SciPy's newer objects, such as `Normal()`."""

    def icdf(self, p: float, /) -> object: ...
    def cdf(self, x: float, /) -> object: ...


class Gaussian(Protocol):
    """A frozen `multivariate_normal`."""

    @property
    def cov_object(self) -> object: ...


@overload
def from_scipy(frozen: Frozen | RandomVariable) -> Rand[float]: ...
@overload
def from_scipy(frozen: Gaussian) -> Rand[tuple[float, ...]]: ...
def from_scipy(frozen: Frozen | RandomVariable | Gaussian) -> Rand[object]:
    """A SciPy distribution of one number, such as `beta(2, 5)`, or a `multivariate_normal`."""
    scipy: Any = frozen  # its methods also take arrays
    if hasattr(scipy, "cov_object"):
        return _gaussian(np.ravel(scipy.mean), np.asarray(scipy.cov))
    newer = hasattr(scipy, "icdf")
    try:
        quantile = scipy.icdf if newer else scipy.ppf
        median = np.asarray(quantile(0.5))
    except (AttributeError, TypeError):
        median = np.asarray(math.nan)
    if median.ndim or not np.isfinite(median):
        raise ValueError(
            "from_scipy needs a frozen distribution of one number with valid parameters, such as "
            f"scipy.stats.beta(2, 5), or a multivariate_normal, got {frozen!r}"
        )
    line = _Line(below=scipy.cdf, above=getattr(scipy, "ccdf" if newer else "sf", None))
    law: Law = Cdf(cdf=line.cdf, sf=line.sf, pmf=_no_atoms, listing=None)
    # Among the newer objects a continuous one has a `pmf` too, so ask what it is.
    if any(kind.__name__ == "DiscreteDistribution" for kind in type(scipy).__mro__):
        law = _Lattice(unmoved=scipy, line=line, loc=0.0).law()
    elif not newer and hasattr(scipy, "pmf"):
        law = _discrete(scipy)
    name = getattr(getattr(scipy, "dist", scipy), "name", type(scipy).__name__)
    if isinstance(law, Cdf):
        law = law._replace(quantile=partial(_one_finite, quantile))
    return inverting(f"from_scipy({name})", partial(_finite, quantile), law)


def _one_finite(ppf: Callable[[Array], Array], u: float) -> float:
    return float(_finite(ppf, np.asarray(u)))


def _finite(ppf: Callable[[Array], Array], u: Array) -> Array:
    with np.errstate(over="ignore"):  # a very heavy tail can pass the largest float
        finite: Array = np.nan_to_num(np.asarray(ppf(u), float), nan=math.nan)
    return finite


def _no_atoms(x: float) -> float:
    return 0.0


@dataclass(frozen=True)
class _Line:
    """SciPy's CDF and its complement, kept from 0 to 1: on a circle they wind on past both."""

    below: Callable[[float], float]
    above: Callable[[float], float] | None

    def cdf(self, x: float) -> float:
        return float(x > 0 if math.isinf(x) else np.clip(self.below(float(x)), 0, 1))

    def sf(self, x: float) -> float:
        if self.above is None or math.isinf(x):
            return 1 - self.cdf(x)
        return float(np.clip(self.above(float(x)), 0, 1))


def _discrete(scipy: Any) -> Law:  # noqa: ANN401
    family, loc = getattr(scipy, "dist", scipy), 0.0
    if family is not scipy:
        shapes, keywords = scipy.args[: family.numargs], dict(scipy.kwds)
        loc = float(keywords.pop("loc", sum(scipy.args[family.numargs :])))
        scipy = family(*shapes, **keywords)
    if hasattr(family, "xk"):  # `rv_discrete(values=...)`
        return Finite(values=Flat(family.xk + loc), weights=family.pk)
    return _Lattice(unmoved=scipy, line=_Line(below=scipy.cdf, above=scipy.sf), loc=loc).law()


@dataclass(frozen=True)
class _Lattice:
    """A law on the integers, moved by `loc`.

    SciPy is asked only at integers: elsewhere some of its laws give NaN or interpolate, and it
    loses an atom where `(k + loc) - loc` is not k.
    """

    unmoved: Any
    line: _Line
    loc: float

    def law(self) -> Cdf:
        low, high = map(float, self.unmoved.support())
        listing = partial(self.atoms, low, high) if high - low < MAX_ATOMS else None
        return Cdf(cdf=self.cdf, sf=self.sf, pmf=self.pmf, listing=listing)

    def cdf(self, x: float) -> float:
        return self.line.cdf(self._floor(x))

    def sf(self, x: float) -> float:
        return self.line.sf(self._floor(x))

    def pmf(self, x: float) -> float:
        on_atom = math.isfinite(x) and self._floor(x) + self.loc == x
        return float(self.unmoved.pmf(self._floor(x))) if on_atom else 0.0

    def atoms(self, low: float, high: float) -> Atoms:
        integers = np.arange(low, high + 1)
        return Atoms(values=Flat(integers + self.loc), weights=self.unmoved.pmf(integers))

    def _floor(self, x: float) -> float:
        nearest = x if math.isinf(x) else float(round(x - self.loc))
        return nearest if nearest + self.loc <= x else nearest - 1


def _gaussian(mean: Array, cov: Array) -> Rand[tuple[float, ...]]:
    # The symmetric root is the only one of its kind, and a singular covariance has it too.
    variances, axes = np.linalg.eigh(cov)
    root = axes * np.sqrt(np.where(variances > 1e-14 * variances.max(), variances, 0)) @ axes.T
    correlate = vectorized(partial(_correlated, mean.tolist(), root.tolist()))
    return vector_of(len(mean), normal(0, 1)).map(correlate)


def _correlated(
    mean: list[float], root: list[list[float]], z: tuple[float, ...]
) -> tuple[float, ...]:
    # Not a matrix product, whose last digits depend on how many points it is given.
    return tuple(
        centre + sum(weight * x for weight, x in zip(row, z, strict=True))
        for centre, row in zip(mean, root, strict=True)
    )
