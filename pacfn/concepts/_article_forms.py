"""Faster forms of the article's definitions: on whole arrays, and as sets for exact error.

Tests hold each to its definition. The last lines declare each only if that has not been edited.
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce

import numpy as np

from pacfn._base.as_written import edited
from pacfn.columns import Column, Flat, Mask, Rows
from pacfn.columns.forms import on_columns, on_folds
from pacfn.columns.labels import bit, bits, labelled, mistakes
from pacfn.columns.lists import fmap, unzip
from pacfn.columns.records import held_apart
from pacfn.columns.storage import compared
from pacfn.concepts.boxes import Box, Point, Side, random_point
from pacfn.concepts.conjunctions import (
    BoolVector,
    Conjunction,
    Literal,
    LiteralVector,
    eval_literal,
    float_to_literal,
    random_literal,
    update_literal,
    update_literal_vector,
)
from pacfn.concepts.constants import always
from pacfn.concepts.intervals import Interval
from pacfn.concepts.shapes import between, factors, spans
from pacfn.pac import Concept, is_incorrect, label_data
from pacfn.rand.distributions.primitives import random_float
from pacfn.rand.laws import Span
from pacfn.rand.monad import draws_as
from pacfn.rand.sequences import tuple_of

_USED, _NEGATED, _UNUSED = Literal  # an Enum is slow to look up
_INTERVAL_AS_WRITTEN = not edited(Interval.__call__)


def _interval(c: Interval, vals: Column[float]) -> Column[bool]:
    return Flat(_inside(c, vals))


def _inside(c: Interval, vals: Column[float]) -> Mask:
    xs = compared(vals, c.lower, c.upper)
    inside: Mask = xs >= c.lower
    inside &= xs <= c.upper
    return inside


def _interval_spans(c: Interval) -> list[Span]:
    return between((c.lower, False), (c.upper, True))


def _box(c: Box, points: Column[Point]) -> Column[bool] | None:
    xs, ys = unzip(points)
    if type(c.x_interval) is type(c.y_interval) is Interval and _INTERVAL_AS_WRITTEN:
        return Flat(_inside(c.x_interval, xs) & _inside(c.y_interval, ys))
    return all_hold((c.x_interval, c.y_interval), (xs, ys))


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


def _conjunction(c: Conjunction, vectors: Column[BoolVector]) -> Column[bool] | None:
    held = held_apart(vectors)
    if held is None or held[0].names or len(held[1]) != len(c.literals):
        return None
    satisfied = np.ones(len(vectors), bool)
    for literal, bools in zip(c.literals, held[1], strict=True):
        if literal is not _UNUSED:  # a column that is not read is never drawn
            satisfied &= bits(bools) if literal is _USED else ~bits(bools)
    return Flat(satisfied)


def _conjunction_literals(c: Conjunction) -> Sequence[Concept[bool, bool]]:
    return [always if x is _UNUSED else bit if x is _USED else _negated for x in c.literals]


def _negated(x: bool) -> bool:
    return not bit(x)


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


if not edited(label_data):
    on_columns.of_lambda_in(label_data)(labelled)
if not edited(is_incorrect):
    on_columns.of(is_incorrect)(mistakes)
if _INTERVAL_AS_WRITTEN:
    on_columns.of(Interval.__call__)(_interval)
    spans.of(Interval.__call__)(_interval_spans)
if not edited(Box.__call__):
    on_columns.of(Box.__call__)(_box)
    factors.of(Box.__call__)(_box_sides)
if not edited(random_point):
    draws_as(random_point, tuple_of(random_float, random_float))
if not edited(Conjunction.__call__, eval_literal):
    on_columns.of(Conjunction.__call__)(_conjunction)
    factors.of(Conjunction.__call__)(_conjunction_literals)
if not edited(random_literal):
    draws_as(random_literal, random_float.map(float_to_literal))
if not edited(update_literal_vector, update_literal):
    on_folds.of(update_literal_vector)(_by_variable)
