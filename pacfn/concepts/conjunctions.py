"""The article's conjunctions of literals, with its learner corrected and as published."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial, reduce
from itertools import repeat
from typing import TypeAlias, final

import numpy as np

from pacfn.columns import Column, Flat, Rows, foldr, last_runs, pack, with_array_form
from pacfn.concepts.constants import never
from pacfn.concepts.intervals import get_positive_points
from pacfn.pac import Concept, Distribution, PACTuple
from pacfn.rand.primitives import random_bool, random_float
from pacfn.rand.sequences import vector_of


class Literal(Enum):
    USED = "Used"
    NEGATED = "Negated"
    UNUSED = "Unused"

    def __repr__(self) -> str:
        return f"Literal.{self.name}"


USED, NEGATED, UNUSED = Literal

BoolVector: TypeAlias = tuple[bool, ...]
LiteralVector: TypeAlias = tuple[Literal, ...]


def eval_literal(literal: Literal, x: bool) -> bool:
    """Whether one variable's value satisfies its literal."""
    if literal is UNUSED:
        return True
    return not x if literal is NEGATED else x


@final
@dataclass(frozen=True)
class Conjunction:
    """What `satisfies_literal` gives."""

    literals: LiteralVector

    def __call__(self, bools: BoolVector) -> bool:
        return len(bools) == len(self.literals) and all(map(eval_literal, self.literals, bools))

    def on_columns(self, vectors: Column[BoolVector]) -> Column[bool]:
        if not isinstance(vectors, Rows) or len(vectors.fields) != len(self.literals):
            return pack(map(self, vectors))
        satisfied = np.ones(len(vectors), bool)
        for literal, bools in zip(self.literals, vectors.fields, strict=True):
            if literal is not UNUSED:  # a column that is not read is never drawn
                bits = bools.array.astype(bool, copy=False)
                satisfied &= bits if literal is USED else ~bits
        return Flat(satisfied)


def satisfies_literal(literals: Iterable[Literal]) -> Concept[BoolVector, bool]:
    """True of a vector of the same length that satisfies every literal."""
    return Conjunction(tuple(literals))


def float_to_literal(val: float) -> Literal:
    """A tenth of the unit interval is used, a tenth negated, and the rest unused."""
    return USED if val <= 0.1 else NEGATED if val <= 0.2 else UNUSED


random_literal: Distribution[Literal] = random_float.map(float_to_literal)


def random_literal_expression(n: int) -> Distribution[Concept[BoolVector, bool]]:
    """A random conjunction over `n` variables."""
    return vector_of(n, random_literal).map(satisfies_literal)


def random_bool_vector(n: int) -> Distribution[BoolVector]:
    """`n` fair coins."""
    return vector_of(n, random_bool)


def update_literal(literal: Literal, x: bool) -> Literal:
    """The article's table: what a literal becomes on seeing `x` in a positive example."""
    if literal is USED:
        return USED if x else NEGATED
    if literal is NEGATED:
        return UNUSED if x else NEGATED
    return UNUSED


def _update_by_variable(literals: Iterable[Literal], vectors: Rows[BoolVector]) -> LiteralVector:
    # A value that comes twice in a row changes nothing more, and three runs settle any literal.
    return tuple(map(partial(reduce, update_literal), map(last_runs, vectors.fields), literals))


@with_array_form(on_fold=_update_by_variable)
def update_literal_vector(bools: BoolVector, literals: Iterable[Literal]) -> LiteralVector:
    """`update_literal` at each position, as far as the shorter of the two goes."""
    return tuple(map(update_literal, literals, bools))


def _fold(literals: Iterable[Literal], data_list: Sequence[BoolVector]) -> Iterable[Literal]:
    return foldr(update_literal_vector, literals, data_list)


def points_to_bool_vector(data_list: Sequence[BoolVector]) -> Concept[BoolVector, bool]:
    """The most specific conjunction that is true of every vector."""
    if not len(data_list):
        return never
    # Turning Negated forgets the Trues seen so far. A second pass sees them again.
    return satisfies_literal(_fold(_fold(repeat(USED), data_list), data_list))


def learn_literal_expression(
    data_list: Sequence[tuple[BoolVector, bool]],
) -> Concept[BoolVector, bool]:
    """The most specific conjunction that is true of the positive examples.

    >>> learn_literal_expression([((False, True), True), ((True, True), True)])
    Conjunction(literals=(Literal.UNUSED, Literal.USED))
    """
    return points_to_bool_vector(get_positive_points(data_list))


def learn_literal_expression_as_published(
    data_list: Sequence[tuple[BoolVector, bool]],
) -> Concept[BoolVector, bool]:
    """The article's single pass, which can misfit its own examples: see docs/errata.md."""
    positive_points = get_positive_points(data_list)
    return satisfies_literal(_fold(repeat(USED), positive_points)) if positive_points else never


def conjunction_pac(k: int) -> PACTuple[BoolVector, bool]:
    """Uniform vectors of `k` bits, a random conjunction, and the corrected learner."""
    return PACTuple(
        random_bool_vector(k), random_literal_expression(k), learn_literal_expression, 0.01
    )
