"""Exact error, from a distribution's law and the shapes of the concepts."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from typing import Any, TypeAlias, TypeVar

from returns.maybe import Maybe

from pacfn._labels import holds, label
from pacfn.concepts.circles import Circle
from pacfn.concepts.constants import Constant
from pacfn.lab.shapes import Span, disc_area, factors, overlap
from pacfn.pac import Concept, Distribution
from pacfn.rand.laws import Atoms, Cdf, Finite, Law, Mixture, Normal, Product, Uniform, atoms
from pacfn.rand.monad import recipe

X = TypeVar("X")

_Concept: TypeAlias = Callable[[Any], bool]  # its points follow from the law that it meets
_OnLine: TypeAlias = Uniform | Normal | Cdf


class _NoFormula(Exception):
    pass


def true_error(
    distribution: Distribution[X], target: Concept[X, bool], hypothesis: Concept[X, bool]
) -> Maybe[float]:
    """The chance that the two concepts disagree, or `Nothing` where it is not known exactly.

    >>> from pacfn import is_in_interval, uniform
    >>> true_error(uniform(0, 10), is_in_interval(1, 5), is_in_interval(2, 7))
    <Some: 0.3>
    >>> true_error(uniform(0, 10), is_in_interval(1, 5), lambda x: x < 7)
    <Nothing>
    """
    return error_under(distribution, target, hypothesis, math.inf)


def error_under(dist: Distribution[X], one: _Concept, other: _Concept, most: float) -> Maybe[float]:
    """`true_error`, except that no more than `most` points are listed for want of a formula."""
    try:
        error = _disagreement(recipe(dist).law, one, other, most)
    except _NoFormula:
        return Maybe.empty
    if math.isnan(error):  # a CDF from elsewhere had no answer
        return Maybe.empty
    # To 13 digits, so that an error of 1 - 0.7 does not exceed an epsilon of 0.3.
    return Maybe.from_value(float(f"{min(max(0.0, error), 1.0):.12e}"))


def _disagreement(law: Law, one: _Concept, other: _Concept, most: float) -> float:
    if isinstance(law, Mixture):
        return _mixed(law, partial(_disagreement, one=one, other=other, most=most))
    if not isinstance(law, Finite):
        try:
            both = _mass(law, [one, other], most)
            return _mass(law, [one], most) - both + (_mass(law, [other], most) - both)
        except _NoFormula:
            pass
    points, weights = _listed(law, most)
    return float(weights[holds(one, points) != holds(other, points)].sum())


def _listed(law: Law, most: float) -> Atoms:
    found = atoms(law)
    if found is None or len(found[0]) > most:
        raise _NoFormula
    return found


def _mixed(law: Mixture, measure: Callable[[Law], float]) -> float:
    return math.fsum(w * measure(part) for part, w in zip(law.parts, law.weights, strict=True))


def _mass(law: Law, concepts: Sequence[_Concept], most: float) -> float:
    """The chance that all the concepts hold."""
    if Constant in map(type, concepts):
        concepts = [c for c in concepts if type(c) is not Constant or not c.label]
        if not concepts or Constant in map(type, concepts):
            return 0.0 if concepts else 1.0
    if type(law) is Finite and len(law.weights) <= 2:  # a bit or a constant: spare the arrays
        pairs = zip(law.values, law.weights, strict=True)
        return sum([w for x, w in pairs if all(label(c(x)) for c in concepts)], 0.0)
    if isinstance(law, _OnLine) and (common := overlap(concepts)) is not None:
        return math.fsum([_span_mass(law, span) for span in common])
    if isinstance(law, Mixture):
        return _mixed(law, partial(_mass, concepts=concepts, most=most))
    if isinstance(law, Product):
        return _product_mass(law.parts * law.times, concepts, most)
    points, weights = _listed(law, most)
    for concept in concepts:
        weights = weights * holds(concept, points)
    return float(weights.sum())


def _span_mass(law: _OnLine, span: Span) -> float:
    (low, after_low), (high, after_high) = span
    mass = law.cdf(high) - law.cdf(low)
    if isinstance(law, Cdf):  # a CDF counts an atom at the upper end, and none at the lower
        mass += (0 if after_low else law.pmf(low)) - (0 if after_high else law.pmf(high))
    return mass


def _product_mass(axes: tuple[Law, ...], concepts: Sequence[_Concept], most: float) -> float:
    radii = [c.radius for c in concepts if type(c) is Circle]
    if len(radii) == len(concepts):
        return _disc_mass(axes, min(radii))
    sides = [factors(concept) for concept in concepts]
    if any(not each or len(each) != len(axes) for each in sides):
        raise _NoFormula
    return math.prod(map(_mass, axes, zip(*sides, strict=True), repeat(most)))


def _disc_mass(axes: tuple[Law, ...], radius: float) -> float:
    radius = max(radius, 0.0)
    match axes:
        case (Uniform(left, right), Uniform(bottom, top)):
            return disc_area(radius, left, right, bottom, top) / ((right - left) * (top - bottom))
        case (Normal(0, sd), Normal(0, other_sd)) if sd == other_sd:
            return -math.expm1(-(radius / sd) * (radius / sd) / 2)
    raise _NoFormula
