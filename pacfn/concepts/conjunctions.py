"""The article's conjunctions of literals, with its learner corrected and as published.

>>> examples = [((False, True), True), ((True, True), True)]
>>> learn_literal_expression(examples)
Conjunction(literals=(Literal.UNUSED, Literal.USED))
>>> learn_literal_expression_as_published(examples)
Conjunction(literals=(Literal.NEGATED, Literal.USED))
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import repeat
from typing import TypeAlias, assert_never, final

from pacfn._base.checks import dimension
from pacfn.concepts.constants import never
from pacfn.concepts.intervals import get_positive_points
from pacfn.concepts.shapes import ConceptClass
from pacfn.pac import Concept, Dataset, Distribution, PACTuple, sample_from
from pacfn.prelude import Parameters, as_list, bit, foldr, pipe, zip_with
from pacfn.rand.distributions.primitives import random_bool, random_float
from pacfn.rand.monad import Do, do
from pacfn.rand.sequences import vector_of


class Literal(Enum):
    """How a conjunction treats one variable: it must be true, must be false, or is ignored."""

    USED, NEGATED, UNUSED = "Used", "Negated", "Unused"

    def __repr__(self) -> str:
        return f"Literal.{self.name}"


BoolVector: TypeAlias = tuple[bool, ...]
LiteralVector: TypeAlias = tuple[Literal, ...]


# fmt: off
def eval_literal(literal: Literal, x: bool) -> bool:
    """Whether one variable's value satisfies its literal."""
    match literal:
        case Literal.UNUSED:  return True
        case Literal.NEGATED: return not bit(x)
        case Literal.USED:    return bit(x)
    assert_never(literal)


def satisfies_literal(literals: Iterable[Literal]) -> Concept[BoolVector, bool]:
    """The concept that is true of a vector if each of its bits satisfies its literal."""
    return Conjunction(tuple(literals))


def float_to_literal(val: float) -> Literal:
    """A tenth of the unit interval is used, a tenth negated, and the rest unused."""
    if val <= 0.1: return Literal.USED
    if val <= 0.2: return Literal.NEGATED
    return Literal.UNUSED


@do
def random_literal() -> Do[Literal]:
    """Draws a literal, which four times in five is unused."""
    val = yield from random_float
    return float_to_literal(val)


@do
def random_literal_expression(n: int) -> Do[Concept[BoolVector, bool]]:
    """Draws a conjunction over `n` variables."""
    random_val = yield from sample_from(n, random_literal)
    return satisfies_literal(random_val)


def random_bool_vector(n: int) -> Distribution[BoolVector]:
    """`n` fair coins."""
    return vector_of(n, random_bool)


def update_literal(literal: Literal, x: bool) -> Literal:
    """The article's table: what a literal becomes on seeing `x` in a positive example."""
    match Literal(literal), bit(x):
        case Literal.USED, True:     return Literal.USED
        case Literal.USED, False:    return Literal.NEGATED
        case Literal.NEGATED, True:  return Literal.UNUSED
        case Literal.NEGATED, False: return Literal.NEGATED
        case _:                      return Literal.UNUSED


def update_literal_vector(bools: BoolVector, literals: Iterable[Literal]) -> LiteralVector:
    """`update_literal` at each position, as far as the shorter of the two goes."""
    return tuple(zip_with(update_literal, literals, bools))


def points_to_bool_vector(data_list: Sequence[BoolVector]) -> Concept[BoolVector, bool]:
    """The most specific conjunction that is true of every vector."""
    vectors = as_list(data_list)
    # The article folds once, which forgets any True seen before a literal became Negated.
    once: Iterable[Literal] = foldr(update_literal_vector, repeat(Literal.USED), vectors)
    new_assign = foldr(update_literal_vector, once, vectors)
    return satisfies_literal(new_assign) if vectors else never


def learn_literal_expression(data_list: Dataset[BoolVector, bool]) -> Concept[BoolVector, bool]:
    """The most specific conjunction that is true of the positive examples."""
    return pipe(data_list, get_positive_points, points_to_bool_vector)
# fmt: on


# The article ends here. A concept is a value, so that it prints, compares and pickles.


@final
@dataclass(frozen=True)
class Conjunction(Parameters):
    """What `satisfies_literal` gives."""

    literals: LiteralVector

    def __call__(self, bools: BoolVector) -> bool:
        literals = self.literals
        return len(bools) == len(literals) and all(zip_with(eval_literal, literals, bools))


def learn_literal_expression_as_published(
    data_list: Dataset[BoolVector, bool],
) -> Concept[BoolVector, bool]:
    """The article's own learner, which folds once and so can get its own examples wrong."""
    vectors = get_positive_points(data_list)
    return (
        satisfies_literal(foldr(update_literal_vector, repeat(Literal.USED), vectors))
        if vectors
        else never
    )


def conjunction_pac(k: int) -> PACTuple[BoolVector, bool]:
    """Uniform vectors of `k` bits, a random conjunction, and the corrected learner."""
    k = dimension(k)
    return PACTuple(
        random_bool_vector(k), random_literal_expression(k), learn_literal_expression, 0.01
    )


# With the concept that is always false. The four of one variable shatter its two points.
CONJUNCTIONS = ConceptClass(vc_dimension=lambda k: max(k, 2), size=lambda k: 3**k + 1)
