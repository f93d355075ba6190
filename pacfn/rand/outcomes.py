"""The exact distribution of a finite `Rand`, by following every way that it can go."""

import math
from collections import defaultdict
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from returns.maybe import Maybe

from pacfn._checks import brief
from pacfn._types import A
from pacfn.rand.distributions.combinators import rejected
from pacfn.rand.laws import Finite, atoms
from pacfn.rand.monad import Rand
from pacfn.rand.replay import Descend, Looping, Replay, picked, walk
from pacfn.rand.tree import Draw, Filter, InTurn, Mix, Plan, Planned, plan_of

MAX_PATHS = 300_000
MAX_STEPS = 2_000_000  # nodes met, over all paths
_UNLIKELIEST = 1e-300  # of a path; a loop with no end gets there soon


def outcomes(dist: Rand[A]) -> Maybe[Mapping[A, float]]:
    """Each value with its probability; `Nothing` if it is continuous, or has over 300,000 paths.

    >>> from pacfn import random_bool, vector_of
    >>> dict(outcomes(vector_of(2, random_bool).map(sum)).unwrap())
    {0: 0.25, 1: 0.5, 2: 0.25}
    """
    return Maybe.from_optional(finite_law(dist)).map(_merged)


def finite_law(dist: Rand[object]) -> Finite | None:
    """A value and a probability for each path."""
    plan_of(dist)
    try:
        values, weights = zip(*_Paths(_Budget()).follow(dist), strict=True)
    except _TooMany:
        return None
    return Finite(values=values, weights=weights)


def _merged(law: Finite) -> Mapping[Any, float]:
    found = defaultdict(list)
    for value, weight in zip(law.values, law.weights, strict=True):
        try:
            found[value].append(weight)
        except TypeError:
            raise TypeError(
                f"outcomes needs values that can be keys, got {brief(value)}; "
                "convert them first, as with .map(tuple)"
            ) from None
    return MappingProxyType({value: math.fsum(weights) for value, weights in found.items()})


class _TooMany(BaseException):
    """Not an `Exception`, so that nothing on the way out takes it for a fault."""


class _Rejected(BaseException):
    pass


class _Budget:
    paths, steps = MAX_PATHS, MAX_STEPS


class _Paths:
    def __init__(self, budget: _Budget, replay: Replay | None = None) -> None:
        self._budget, self._replay, self._weight = budget, replay or Replay(), 1.0

    def follow(self, dist: Planned) -> list[tuple[object, float]]:
        found, long = [], 20
        for _ in self._replay.paths():
            self._weight = 1.0
            try:
                value = walk(dist, self._leaf)
            except _Rejected:
                continue
            found.append((value, self._weight))
            if self._replay.asked > long:  # going round its loop finds one with no end at once
                choices, long = self._replay.choices(), 2 * self._replay.asked
                _Paths(_Budget(), Looping(choices[:-4], choices[-16:-4])).follow(dist)
        return found

    def _leaf(self, plan: Plan) -> object:
        node = plan.node
        self._budget.steps -= 1
        if self._budget.steps < 0 or self._weight < _UNLIKELIEST:
            raise _TooMany
        if (
            type(node) is Draw
            or type(plan.law) is Finite
            or (type(node) is InTurn and self._of_leaves(node))
        ):
            value, weight = self._replay.ask(self._answers, plan)
            self._weight *= weight
            return value
        if type(node) is Mix:
            return walk(picked(node, self._leaf), self._leaf)
        if type(node) is Filter:
            accepted = self._replay.ask(self._acceptance, node)
            if not node.predicate(value := walk(node.source, self._leaf)):
                raise _Rejected
            self._weight /= accepted
            return value
        return Descend

    def _of_leaves(self, node: InTurn) -> bool:
        """Whether its law lists it, which is far quicker than going through its parts."""
        plans = map(plan_of, node.parts)
        return len(node.parts) * node.times > 1 and all(
            type(p.node) is Draw or type(p.law) is Finite for p in plans
        )

    def _answers(self, plan: Plan) -> list[tuple[object, float]]:
        listed = atoms(plan.law)
        self._budget.paths -= len(listed.values) - 1 if listed else MAX_PATHS
        if listed is None or self._budget.paths < 1:
            raise _TooMany
        pairs = zip(listed.values, listed.weights.tolist(), strict=True)
        return [(value, weight) for value, weight in pairs if weight][::-1]

    def _acceptance(self, node: Filter) -> list[float]:
        left = self._budget.paths
        found = _Paths(self._budget).follow(node.source)
        self._budget.paths = left  # the same paths are about to be counted for good
        if not (chance := math.fsum([weight for value, weight in found if node.predicate(value)])):
            raise rejected(node.tries)
        return [chance]
