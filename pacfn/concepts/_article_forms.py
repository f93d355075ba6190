"""The article's definitions on whole arrays, and as sets. Tests hold each to its original."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce

import numpy as np

from pacfn.columns import Column, Flat, Mask, Rows
from pacfn.columns.forms import on_columns, on_folds
from pacfn.columns.labels import bit, bits
from pacfn.columns.lists import fmap, unzip
from pacfn.columns.records import held_apart
from pacfn.columns.storage import compared
from pacfn.concepts.boxes import Box, Point, Side, random_point
from pacfn.concepts.conjunctions import (
    BoolVector,
    Conjunction,
    Literal,
    LiteralVector,
    float_to_literal,
    random_literal,
    update_literal,
    update_literal_vector,
)
from pacfn.concepts.constants import always
from pacfn.concepts.intervals import Interval
from pacfn.concepts.shapes import between, factors, spans
from pacfn.pac import Concept
from pacfn.rand.distributions.primitives import random_float
from pacfn.rand.laws import Span
from pacfn.rand.monad import draws_as
from pacfn.rand.sequences import tuple_of

_USED, _NEGATED, _UNUSED = Literal  # an Enum is slow to look up

draws_as(random_point, tuple_of(random_float, random_float))
draws_as(random_literal, random_float.map(float_to_literal))


@on_columns.of(Interval.__call__)
def _interval(c: Interval, vals: Column[float]) -> Column[bool]:
    return Flat(_inside(c, vals))


def _inside(c: Interval, vals: Column[float]) -> Mask:
    xs = compared(vals, c.lower, c.upper)
    inside: Mask = xs >= c.lower
    inside &= xs <= c.upper
    return inside


@spans.of(Interval.__call__)
def _interval_spans(c: Interval) -> list[Span]:
    return between((c.lower, False), (c.upper, True))


@on_columns.of(Box.__call__)
def _box(c: Box, points: Column[Point]) -> Column[bool] | None:
    xs, ys = unzip(points)
    if type(c.x_interval) is type(c.y_interval) is Interval:  # the article's own, made short
        return Flat(_inside(c.x_interval, xs) & _inside(c.y_interval, ys))
    return all_hold((c.x_interval, c.y_interval), (xs, ys))


@factors.of(Box.__call__)
def _box_sides(c: Box) -> Sequence[Side]:
    return c.x_interval, c.y_interval


def all_hold(sides: Sequence[Side], axes: Sequence[Column[float]]) -> Column[bool] | None:
    """Where each side is true of its axis; None if one gives anything but booleans."""
    inside: Mask | None = None
    for side, axis in zip(sides, axes, strict=True):
        # As with `and`, a side of the user's is not asked where an earlier one is false.
        rows = None if inside is None or spans.find(side) else inside.nonzero()[0]
        answers = fmap(side, axis if rows is None else axis.take(rows))
        if (held := answers.array).dtype.kind != "b":
            return None
        if inside is None or rows is None:
            inside = held if inside is None else inside & held
        else:
            inside = inside.copy()
            inside[rows] = held
    return None if inside is None else Flat(inside)


@on_columns.of(Conjunction.__call__)
def _conjunction(c: Conjunction, vectors: Column[BoolVector]) -> Column[bool] | None:
    held = held_apart(vectors)
    if held is None or held[0].names or len(held[1]) != len(c.literals):
        return None
    satisfied = np.ones(len(vectors), bool)
    for literal, bools in zip(c.literals, held[1], strict=True):
        if literal is not _UNUSED:  # a column that is not read is never drawn
            satisfied &= bits(bools) if literal is _USED else ~bits(bools)
    return Flat(satisfied)


@factors.of(Conjunction.__call__)
def _conjunction_literals(c: Conjunction) -> Sequence[Concept[bool, bool]]:
    return [always if x is _UNUSED else bit if x is _USED else _negated for x in c.literals]


def _negated(x: bool) -> bool:
    return not bit(x)


@on_folds.of(update_literal_vector)
def _by_variable(literals: Iterable[Literal], vectors: Rows[BoolVector]) -> LiteralVector:
    # A value that comes twice in a row changes nothing more, and three runs settle any literal.
    return tuple(map(_after_runs, literals, map(_last_runs, vectors.fields)))


def _last_runs(column: Column[bool]) -> tuple[bool, ...]:
    """The value of each of the last three runs of equal bits, last first."""
    raw = bits(column).tobytes()
    last, earlier = raw[-1] == 1, raw.rstrip(raw[-1:])
    return (last, not last, last)[: 1 + bool(earlier) + (raw[-1] in earlier)]


@cache
def _after_runs(literal: Literal, runs: tuple[bool, ...]) -> Literal:
    return reduce(update_literal, runs, literal)
