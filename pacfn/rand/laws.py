"""Laws: a distribution's probabilities, where pacfn knows them. Exact error is found from these."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pacfn.columns import Array, Column, pack
from pacfn.columns.labels import satisfied
from pacfn.columns.lists import concat, select
from pacfn.columns.records import Shape, records

MAX_ATOMS = 2**20  # the most values that are listed to make an answer exact
_MAX_CELLS = 32 * MAX_ATOMS  # and the most coordinates in all of them
CANCELLED = 1e-5  # a difference this much smaller than its terms has lost five digits
_TAIL = 0.99  # a CDF above this has lost digits to its leading nines

# (x, False) is just before x and (x, True) just after, so cuts sort with open and closed ends.
Cut: TypeAlias = tuple[float, bool]
Span: TypeAlias = tuple[Cut, Cut]

START: Cut = (-math.inf, True)
END: Cut = (math.inf, False)


class Finite(NamedTuple):
    """Listed values, with probabilities that sum to 1."""

    values: Sequence[object]
    weights: Sequence[float]


@dataclass(slots=True)
class Uniform:
    low: float
    high: float
    single_precision: bool = False

    def cdf(self, x: float) -> float:
        return 0.0 if x <= self.low else min(1.0, (x - self.low) / (self.high - self.low))


@dataclass(slots=True)
class Normal:
    mean: float
    sd: float

    def cdf(self, x: float) -> float:
        return math.erfc((self.mean - x) / (self.sd * math.sqrt(2))) / 2

    def sf(self, x: float) -> float:
        return math.erfc((x - self.mean) / (self.sd * math.sqrt(2))) / 2


class Cdf(NamedTuple):
    """Any law on the line: P(X <= x), P(X > x), P(X = x), and a way to list it if it is finite."""

    cdf: Callable[[float], float]
    sf: Callable[[float], float]
    pmf: Callable[[float], float]
    listing: Callable[[], Atoms] | None
    kind: type = float
    counted: Callable[[Span], float] | None = None
    """A span's mass with no subtraction, where there is a way."""
    ends: tuple[int, int] | None = None
    """The least and the greatest value, if it gives every integer between them."""
    quantile: Callable[[float], float] | None = None
    """The inverse of `cdf`."""


class Product(NamedTuple):
    """Records of independent coordinates: `parts`, repeated `times` over."""

    parts: tuple[Law, ...]
    times: int
    shape: Shape


class Mixture(NamedTuple):
    parts: tuple[Law, ...]
    weights: Sequence[float]


class Given(NamedTuple):
    """A law, conditioned on a predicate."""

    law: Law
    predicate: Callable[[Any], object]


class Deferred(NamedTuple):
    """A law that is found by running users' code, and so is found anew for each run."""

    find: Callable[[], Law]


OnLine: TypeAlias = Uniform | Normal | Cdf
Law: TypeAlias = Finite | OnLine | Product | Mixture | Given | Deferred | None


class Atoms(NamedTuple):
    values: Column[Any]
    weights: Array


def settled(law: Law) -> Law:
    """The same law, with nothing in it left to find."""
    match law:
        case Deferred():
            return settled(law.find())
        case Product() | Mixture():
            return law._replace(parts=tuple([settled(part) for part in law.parts]))
        case Given():
            return law._replace(law=settled(law.law))
    return law


def span_mass(law: OnLine, span: Span) -> float:
    (low, after_low), (high, after_high) = span
    below = law.cdf(low)
    if below > _TAIL and not isinstance(law, Uniform):
        mass = law.sf(low) - law.sf(high)
    else:
        mass = law.cdf(high) - below
    if isinstance(law, Cdf):  # a CDF counts an atom at the upper end, and none at the lower
        mass += (0 if after_low else law.pmf(low)) - (0 if after_high else law.pmf(high))
    if mass < CANCELLED * below:
        if isinstance(law, Cdf) and law.counted:
            return law.counted(span)
        if isinstance(law, Uniform):
            return max(0.0, min(high, law.high) - max(low, law.low)) / (law.high - law.low)
    return mass


def atoms(law: Law) -> Atoms | None:
    """Every value with its probability, if a settled law is finite and within `MAX_ATOMS`."""
    match law:
        case Finite():
            return Atoms(values=pack(law.values), weights=np.asarray(law.weights))
        case Cdf() if law.listing:
            return law.listing()
        case Product() if law.parts and law.times:
            return _product(law.parts * law.times, law.shape)
        case Mixture():
            found = [each for part in law.parts if (each := atoms(part))]
            if len(found) == len(law.parts):
                scaled = [w * each.weights for w, each in zip(law.weights, found, strict=True)]
                values = concat([each.values for each in found])
                return Atoms(values=values, weights=np.concatenate(scaled))
        case Given() if whole := atoms(law.law):
            kept = satisfied(law.predicate, whole.values)
            if total := whole.weights[kept].sum():
                return Atoms(values=select(kept, whole.values), weights=whole.weights[kept] / total)
    return None


def _product(parts: tuple[Law, ...], shape: Shape) -> Atoms | None:
    found: list[Atoms] = []
    size, most = 1, min(MAX_ATOMS, _MAX_CELLS // len(parts))
    for part in parts:
        if (each := atoms(part)) is None or (size := size * len(each.values)) > most:
            return None
        found.append(each)
    rest, weights, fields = np.arange(size), np.ones(size), []
    for each in found:
        rest, rows = np.divmod(rest, len(each.values))
        weights *= each.weights[rows]
        fields.append(each.values.take(rows))
    return Atoms(values=records(shape, tuple(fields)), weights=weights)
