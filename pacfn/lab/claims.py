"""A problem's bounds, as tables and figures show them beside its measurements."""

import math
from typing import NamedTuple

from pacfn._base.types import X, Y
from pacfn.bounds import LowerBound, NoGuarantee
from pacfn.bounds.solvers import Relation
from pacfn.lab.problem import Problem, quantity_of, surviving, terms_of
from pacfn.lab.report.terms import QUANTITIES


class Claim(NamedTuple):
    """A bound, and how it stands to what is measured."""

    column: str
    """Its name in CSV and JSON."""
    bound: Relation
    disputed: bool = False
    comparable: bool = True
    """Whether it is about the quantity that is measured."""

    @property
    def is_lower(self) -> bool:
        return isinstance(self.bound, LowerBound)

    @property
    def is_promise(self) -> bool:
        return self.comparable and not (self.disputed or self.is_lower)

    @property
    def label(self) -> str:
        if self.disputed:
            return f"{self.bound.name} (not guaranteed)"
        if self.is_lower:
            return f"{self.column} (necessary)"
        return self.column if self.comparable else f"{self.column} (of the {self.bound.about})"

    def size(self, epsilon: float, delta: float) -> int | None:
        return sufficient(self.bound, epsilon, delta)

    def looseness(self, epsilon: float, delta: float) -> float:
        """To sort by: the tightest bound on what is measured comes first."""
        return (self.comparable and self.size(epsilon, delta)) or math.inf


def claims_of(problem: Problem[X, Y]) -> list[Claim]:
    """The problem's upper bounds, in the order of their columns."""
    disputed, quantity = surviving(problem, problem.disputed), quantity_of(problem).name
    found: dict[str, Claim] = {}
    for bound in sorted((*problem.valid_bounds, *disputed), key=release_of):
        name = f"{bound.name}_not_guaranteed" if bound in disputed else bound.name
        column = f"{name}_{len(found) + 1}" if name in found else name
        found[column] = Claim(column, bound, bound in disputed, bound.about == quantity)
    return list(found.values())


def with_lower_claims(problem: Problem[X, Y], epsilon: float | None) -> list[Claim]:
    """Its upper bounds, and then those of its lower bounds that say anything at `epsilon`."""
    lower = quantity_of(problem).in_theory(problem.lower_bounds)
    said = [bound for bound in lower if epsilon is None or bound.delta(0, epsilon)]
    return claims_of(problem) + [Claim(bound.name, bound) for bound in said]


def no_bound_note(problem: Problem[X, Y]) -> str:
    """A sentence, if none of the problem's bounds is a promise about what is measured."""
    claims, terms = claims_of(problem), terms_of(problem)
    if not terms.is_rate:
        return f"No bound is shown, since bounds are about the error rate and not {terms.loss}."
    if any(claim.is_promise for claim in claims):
        return ""
    others = [
        f" {c.column} is about {QUANTITIES[c.bound.about]}." for c in claims if not c.comparable
    ]
    return "No bound is guaranteed here." + "".join(others)


def release_of(bound: Relation) -> int:
    """Columns of later releases go after those of earlier ones, which keep their places."""
    return bound._release


def sufficient(bound: Relation, epsilon: float, delta: float) -> int | None:
    try:
        return bound.sample_size(epsilon, delta)
    except NoGuarantee:
        return None


def promised(bound: Relation, m: int, delta: float) -> float | None:
    try:
        return bound.epsilon(m, delta)
    except NoGuarantee:
        return None
