"""Tracing on regions: a stand-in is a coordinate, and each comparison cuts its range in two.

A path is then a box of known mass, and those on which two concepts differ add up to their error.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from pacfn._base.checks import plain
from pacfn._base.types import A
from pacfn.columns.labels import differ, labels_in
from pacfn.columns.records import take_apart
from pacfn.rand.laws import END, START, Cdf, Law, Mixture, OnLine, Product, Span, atoms, span_mass
from pacfn.tracing.arithmetic import UFUNCS
from pacfn.tracing.stand_ins import COMPARISONS, Path, StandIn
from pacfn.tracing.survey import survey

MAX_REGIONS = 20_000

_TESTS: dict[object, Any] = {UFUNCS[op]: op for op in COMPARISONS}


class Differs(Exception):
    """A concept gave another answer at a point of a region than it gave for the whole."""


def disagreement(
    law: Law, one: Callable[[Any], object], other: Callable[[Any], object], most: int
) -> float | None:
    """The mass on which the concepts differ; None if over `most` regions, or not only cuts."""
    path, masses = _RegionPath(), []
    found: list[Any] = []

    def follow() -> None:
        path.axes, path.weight = [], 1.0
        point = path.point(law)
        found[:] = _resolved(one(point), _settled), _resolved(other(point), _settled), point

    for count, _ in enumerate(path.paths()):
        if count == most or not path.run(follow):
            return None
        ours, theirs, point = found
        if (one(_resolved(point, _witness)), other(_resolved(point, _witness))) != (ours, theirs):
            raise Differs
        if _unequal(ours, theirs):
            masses.append(path.weight * math.prod([axis.mass() for axis in path.axes]))
    unread = path.met and survey(one, other, *path.met.values()).hazard
    return None if unread else math.fsum(masses)


def _unequal(ours: object, theirs: object) -> bool:
    if type(ours) is type(theirs) is bool:
        return ours is not theirs
    return bool(differ(labels_in([ours]), labels_in([theirs]))[0])


def _resolved(value: Any, pick: Callable[[Any], object]) -> Any:
    """The value with each stand-in in it replaced."""
    if issubclass(type(value), StandIn):
        return pick(value)
    apart = take_apart(value)
    return apart[0].build([_resolved(part, pick) for part in apart[1]]) if apart else value


def _settled(axis: StandIn) -> object:
    return axis.settle("a coordinate as a label")


def _witness(axis: _Range | _Choice) -> object:
    return axis.witness()


class _RegionPath(Path):
    def __init__(self) -> None:
        super().__init__()
        self.axes: list[_Range | _Choice] = []
        self.weight = 1.0
        self._listed: dict[int, list[tuple[Any, float]]] = {}

    def choose(self, answers: Callable[..., list[Any]], *args: object) -> Any:
        if self.barred:
            self.stop(self.barred)
        return self.ask(answers, *args)

    def point(self, law: Law) -> object:
        if isinstance(law, Product):
            self.meet(law.shape.kind)
            return law.shape.build([self.point(part) for part in law.parts * law.times])
        if isinstance(law, Mixture):
            part, share = self.choose(list, zip(law.parts, law.weights, strict=True))
            self.weight *= share
            return self.point(part)
        if isinstance(law, OnLine):
            self.axes.append(_Range(self, law))
            return self.axes[-1]
        if id(law) not in self._listed:
            listed = atoms(law) or self.stop("a distribution of unknown law")
            self._listed[id(law)] = list(zip(listed.values, listed.weights.tolist(), strict=True))
        self.axes.append(choice := _Choice(self, self._listed[id(law)]))
        if type(choice.witness()) in (bool, int, float):
            return choice
        self.meet(value := choice.settle(""))
        return value


class _Range(StandIn):
    """A coordinate whose law has a CDF, within one span."""

    __slots__ = ("_law", "_span")

    def __init__(self, path: _RegionPath, law: OnLine) -> None:
        self.path, self._law = path, law
        self._span: Span = (START, END)

    def kind(self) -> type:
        return self._law.kind if isinstance(self._law, Cdf) else float

    def mass(self) -> float:
        return 1.0 if self._span == (START, END) else span_mass(self._law, self._span)

    def witness(self) -> float:
        return _inside(self._span, self.kind())

    def settle(self, what: str) -> Any:
        self.path.stop(what)

    def operate(self, op: Callable[..., Any], *operands: Any) -> Any:
        others = [_settled(x) if type(x) is _Choice else x for x in operands if x is not self]
        test = _TESTS.get(op, op)
        if test not in COMPARISONS or len(others) != 1 or type(others[0]) not in _CONSTANTS:
            self.path.stop("anything but a comparison with a constant")
        cut, first = others[0], operands[0] is self
        self._span, side = self.path.choose(self._pieces, plain(cut), test, first)
        # Only the side of the cut matters, and NumPy's comparisons give NumPy's booleans.
        answer = test(side, 0) if first else test(0, side)
        return np.bool_(answer) if op is not test or isinstance(cut, np.generic) else answer

    def _pieces(self, cut: float, test: Any, first: bool) -> list[tuple[Span, float]]:
        if cut != cut:
            return [(self._span, math.nan)]
        before, after = (cut, False), (cut, True)
        sides = [((START, before), -1.0), ((before, after), 0.0), ((after, END), 1.0)]
        if test not in (operator.eq, operator.ne):  # the cut itself goes with one side
            joins_left = (test in (operator.le, operator.gt)) == first
            edge = after if joins_left else before
            sides = [((START, edge), -1.0), ((edge, END), 1.0)]
        start, end = self._span
        pieces = [((max(start, low), min(end, high)), side) for (low, high), side in sides]
        pieces = [(span, side) for span, side in pieces if _holds_a_value(span, self.kind())]
        possible = [
            each for each in pieces if len(pieces) == 1 or span_mass(self._law, each[0]) > 0
        ]
        return possible or pieces[:1]


_CONSTANTS = frozenset({bool, int, float, np.int64, np.float64})


def _holds_a_value(span: Span, kind: type) -> bool:
    start, end = span
    return max(start, START) < min(end, END) and (_inside(span, kind), True) <= end


def _inside(span: Span, kind: type) -> float:
    (low, after_low), (high, _) = span
    if low == -math.inf:
        low, after_low = (0 if high == math.inf else high - 1 - abs(high) / 1e9), False
    if kind is int:
        return math.floor(low) + 1 if after_low else math.ceil(low)
    return math.nextafter(low, math.inf) if after_low else float(low)


class _Choice(StandIn):
    """A coordinate with listed values, among those that are left."""

    __slots__ = ("_left",)

    def __init__(self, path: _RegionPath, left: list[tuple[Any, float]]) -> None:
        self.path, self._left = path, left

    def kind(self) -> type:
        return self._by(type)

    def mass(self) -> float:
        return math.fsum([weight for _, weight in self._left])

    def witness(self) -> object:
        return self._left[0][0]

    def settle(self, what: str) -> Any:
        self._left = self.path.choose(lambda: [[each] for each in self._left])
        return self.witness()

    def __bool__(self) -> bool:
        return self._by(bool)

    def operate(self, op: Callable[..., Any], *operands: Any) -> Any:
        if any(type(x) is _Range for x in operands):
            return op(*[_settled(x) if x is self else x for x in operands])
        fixed = [_settled(x) if type(x) is _Choice and x is not self else x for x in operands]
        if op not in COMPARISONS:
            self.settle("")
        return self._by(lambda value: op(*[value if x is self else x for x in fixed]))

    def _by(self, question: Callable[[object], A]) -> A:
        """The answer, once only values that give one answer are left."""
        if len(self._left) > 1:
            self._left = self.path.choose(self._groups, question)
        return question(self.witness())

    def _groups(self, question: Callable[[Any], object]) -> list[list[tuple[Any, float]]]:
        groups: dict[object, list[tuple[Any, float]]] = {}
        for each in self._left:
            groups.setdefault(question(each[0]), []).append(each)
        return list(groups.values())
