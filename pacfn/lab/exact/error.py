"""Exact error, from a distribution's law and the shapes of the concepts."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, TypeAlias

from returns.maybe import Maybe

import pacfn
from pacfn import Box, Circle, Concept, Conjunction, Constant, Distribution, Hyperbox
from pacfn._base.as_written import edited
from pacfn._base.types import X, Y
from pacfn.columns import Column
from pacfn.columns.labels import NotTwoClasses, classify, differ, label, truths
from pacfn.concepts.shapes import factors, spans
from pacfn.lab.exact.geometry import disc_mass, overlap, ring_mass
from pacfn.rand.facts import law_of
from pacfn.rand.laws import (
    CANCELLED,
    Atoms,
    Finite,
    Law,
    Mixture,
    OnLine,
    Product,
    atoms,
    span_mass,
)
from pacfn.rand.outcomes import finite_law
from pacfn.tracing import regions
from pacfn.tracing.wrappers import Traced, trusted

_Concept: TypeAlias = Callable[[Any], object]  # its points follow from the law that it meets

# Exact error is a faster form of these, so it stands down if one has been edited.
_EDITED = edited(pacfn.sample_from, pacfn.label_data, pacfn.is_incorrect, pacfn.error_of)
_QUICK_TO_LIST = 1024  # points; up to here that is quicker than regions


def true_error(
    distribution: Distribution[X], target: Concept[X, Y], hypothesis: Concept[X, Y]
) -> Maybe[float]:
    """The chance that two concepts disagree on a random point; `Nothing` if no formula gives it.

    >>> from pacfn import is_in_interval, traced, uniform
    >>> true_error(uniform(0, 10), is_in_interval(1, 5), lambda x: x < 7)
    <Nothing>
    >>> true_error(uniform(0, 10), is_in_interval(1, 5), traced(lambda x: x < 7))
    <Some: 0.3>
    """
    return Maybe.from_optional(Exact(distribution).error(target, hypothesis))


class _NoFormula(Exception):
    pass


class Exact:
    """Exact error under one distribution, which is listed at most once."""

    def __init__(self, dist: Distribution[object], most: float = math.inf) -> None:
        """No more than `most` points, or steps to find them, are gone through."""
        self.law, self._dist, self._most = law_of(dist), dist, most
        self._atoms: dict[int, Atoms | None] = {}

    def error(self, one: _Concept, other: _Concept) -> float | None:
        if _EDITED:
            return None
        error = self._under(self.law, one, other)
        if error is None and (paths := self._by_paths):
            error = self._under(paths, one, other)
        if error is None:
            return None
        if math.isnan(error):  # a CDF from elsewhere had no answer
            return None
        # To 13 digits, so that an error of 1 - 0.7 does not exceed an epsilon of 0.3.
        return float(f"{min(max(0.0, error), 1.0):.12e}")

    def _under(self, law: Law, one: _Concept, other: _Concept) -> float | None:
        try:
            return _Pair(self, one, other).disagreement(law)
        except _NoFormula:
            return None

    @cached_property
    def _by_paths(self) -> Finite | None:
        """The law of a finite distribution that `map` or `@do` hides."""
        return finite_law(self._dist, self._most)

    def size(self, law: Law) -> float:
        if id(law) not in self._atoms:
            self._atoms[id(law)] = atoms(law)
        return len(found.values) if (found := self._atoms[id(law)]) else math.inf

    def listed(self, law: Law) -> Atoms:
        if self.size(law) > self._most or (found := self._atoms[id(law)]) is None:
            raise _NoFormula
        return found


class _Pair:
    """The error between two concepts. Each is called at most once on each listed point."""

    def __init__(self, under: Exact, one: _Concept, other: _Concept) -> None:
        self._under, self._both = under, (one, other)
        self._labels: dict[tuple[int, int], tuple[_Concept, Column[object]]] = {}

    def disagreement(self, law: Law) -> float:
        if isinstance(law, Mixture):
            return _mixed(law, self.disagreement)
        one, other = self._both
        size = self._under.size(law) if _has_traced(one) or _has_traced(other) else 0
        if size > _QUICK_TO_LIST and (error := self._by_regions(law, size)) is not None:
            return error
        if not isinstance(law, Finite):
            try:
                return self._by_masses(law)
            except (_NoFormula, NotTwoClasses):
                pass
        return self._by_points(law)

    def _by_masses(self, law: Law) -> float:
        both = self._mass(law, self._both)
        first, second = [self._mass(law, [concept]) for concept in self._both]
        error = first - both + (second - both)
        if error >= CANCELLED * both or self._alike():
            return error
        if any(key[0] == id(law) for key in self._labels):
            return self._by_points(law)
        careful = self._by_regions(law, math.inf)
        if careful is None and isinstance(law, Product):
            careful = ring_mass(law.parts * law.times, self._both)
        return error if careful is None else careful

    def _alike(self) -> bool:
        one, other = self._both
        return one is other or (_is_shaped(one) and _is_shaped(other) and one == other)

    def _by_points(self, law: Law) -> float:
        one, other = [self._labelled(law, concept) for concept in self._both]
        return float(self._under.listed(law).weights[differ(one, other)].sum())

    def _by_regions(self, law: Law, size: float) -> float | None:
        if not all(map(_is_shaped, self._both)):
            return None
        most = int(min(regions.MAX_REGIONS, size / 100 + 100))  # past that, listing is quicker
        try:
            return regions.disagreement(law, *self._both, most)
        except (regions.Differs, NotTwoClasses):
            return None

    def _labelled(self, law: Law, concept: _Concept) -> Column[object]:
        if (key := (id(law), id(concept))) not in self._labels:
            points = self._under.listed(law).values
            self._labels[key] = concept, classify(concept, points)  # kept, so that its id is too
        return self._labels[key][1]

    def _mass(self, law: Law, concepts: Sequence[_Concept]) -> float:
        """The chance that all the concepts hold."""
        if Constant in map(type, concepts):
            if not all(_truth(c.label) for c in concepts if type(c) is Constant):
                return 0.0
            if not (concepts := [c for c in concepts if type(c) is not Constant]):
                return 1.0
        if type(law) is Finite and len(law.weights) <= 2:  # a bit or a constant: spare the arrays
            pairs = zip(law.values, law.weights, strict=True)
            return sum([w for x, w in pairs if all(_truth(c(x)) for c in concepts)], 0.0)
        if isinstance(law, OnLine) and (common := overlap(concepts)) is not None:
            return math.fsum([span_mass(law, span) for span in common])
        if isinstance(law, Mixture):
            return _mixed(law, partial(self._mass, concepts=concepts))
        if isinstance(law, Product):
            return self._product_mass(law, concepts)
        weights = self._under.listed(law).weights
        for concept in concepts:
            weights = weights * truths(self._labelled(law, concept))
        return float(weights.sum())

    def _product_mass(self, law: Product, concepts: Sequence[_Concept]) -> float:
        axes = law.parts * law.times
        radii = [c.radius for c in concepts if type(c) is Circle]
        if len(radii) == len(concepts) and (mass := disc_mass(axes, min(radii))) is not None:
            return mass
        sides = [form() if (form := factors.find(concept)) else () for concept in concepts]
        if law.shape.names or any(not each or len(each) != len(axes) for each in sides):
            raise _NoFormula
        known: dict[tuple[int, ...], float] = {}  # many axes ask the same question
        mass, keys = 1.0, zip(*[map(id, each) for each in (axes, *sides)], strict=True)
        for key, axis, own in zip(keys, axes, zip(*sides, strict=True), strict=True):
            if key not in known:
                known[key] = self._mass(axis, own)
            mass *= known[key]
        return mass


def _mixed(law: Mixture, measure: Callable[[Law], float]) -> float:
    return math.fsum([w * measure(part) for part, w in zip(law.parts, law.weights, strict=True)])


def _truth(value: object) -> bool:
    if type(value) is not bool and label(value) not in (False, True):
        raise NotTwoClasses(value)
    return bool(value)


def _sides(concept: _Concept) -> Sequence[_Concept]:
    """Of a box. A conjunction's are all pacfn's own."""
    form = None if type(concept) is Conjunction else factors.find(concept)
    return form() if form else ()


def _has_traced(concept: _Concept) -> bool:
    kind = type(concept)
    return kind is Traced or (kind in (Box, Hyperbox) and Traced in map(type, _sides(concept)))


def _is_shaped(concept: _Concept) -> bool:
    """Whether a concept may be followed on regions: pacfn's own, or one that was called pure."""
    if type(concept) is Traced:
        return trusted(concept)
    if type(concept) in (Constant, Conjunction) or spans.find(concept):
        return True
    return bool(sides := _sides(concept)) and all(map(_is_shaped, sides))
