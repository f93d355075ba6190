"""What a distribution knows of its own probabilities. Exact error reads this."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pacfn._labels import holds
from pacfn.columns import Array, Column, Rows, concat, pack, select

MAX_ATOMS = 2**20  # the most values that are listed to make an answer exact
_MAX_CELLS = 32 * MAX_ATOMS  # and the most coordinates in all of them


class Finite(NamedTuple):
    """Listed values, with probabilities that sum to 1."""

    values: Sequence[object]
    weights: Sequence[float]


class Uniform(NamedTuple):
    low: float
    high: float
    single_precision: bool = False

    def cdf(self, x: float) -> float:
        return 0.0 if x <= self.low else min(1.0, (x - self.low) / (self.high - self.low))


class Normal(NamedTuple):
    mean: float
    sd: float

    def cdf(self, x: float) -> float:
        return math.erfc((self.mean - x) / (self.sd * math.sqrt(2))) / 2


class Cdf(NamedTuple):
    """Any law on the line: P(X <= x), P(X = x), and a way to list it if it is finite."""

    cdf: Callable[[float], float]
    pmf: Callable[[float], float]
    listing: Callable[[], Atoms] | None


class Product(NamedTuple):
    """Independent coordinates: `parts`, repeated `times` over. `listed` is as in `Rows`."""

    parts: tuple[Law, ...]
    times: int
    listed: bool


class Mixture(NamedTuple):
    parts: tuple[Law, ...]
    weights: Sequence[float]


class Given(NamedTuple):
    """A law, conditioned on a predicate."""

    law: Law
    predicate: Callable[[Any], bool]


Law: TypeAlias = Finite | Uniform | Normal | Cdf | Product | Mixture | Given | None
Atoms: TypeAlias = tuple[Column[Any], Array]


def atoms(law: Law) -> Atoms | None:
    """Every value with its probability, if the law is finite and within `MAX_ATOMS`."""
    match law:
        case Finite(values, weights):
            return pack(values), np.asarray(weights)
        case Cdf(_, _, listing) if listing:
            return listing()
        case Product(parts, times, as_list) if parts and times:
            return _product(parts * times, as_list)
        case Mixture(parts, shares):
            found = [each for each in map(atoms, parts) if each]
            if len(found) == len(parts):
                scaled = [share * each[1] for share, each in zip(shares, found, strict=True)]
                return concat([each[0] for each in found]), np.concatenate(scaled)
        case Given(whole, predicate) if listed := atoms(whole):
            kept = holds(predicate, listed[0])
            if total := listed[1][kept].sum():
                return select(kept, listed[0]), listed[1][kept] / total
    return None


def _product(parts: tuple[Law, ...], listed: bool) -> Atoms | None:
    found: list[Atoms] = []
    size = 1
    for each in map(atoms, parts):
        if each is None or (size := size * len(each[0])) > min(MAX_ATOMS, _MAX_CELLS // len(parts)):
            return None
        found.append(each)
    rest, weights, fields = np.arange(size), np.ones(size), []
    for values, chances in found:
        rest, rows = np.divmod(rest, len(values))
        weights *= chances[rows]
        fields.append(values.take(rows))
    return Rows(tuple(fields), listed), weights
