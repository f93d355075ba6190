"""The exact distribution of a finite `Rand`, by following every way that it can go."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from types import MappingProxyType
from typing import Any

from returns.maybe import Maybe

from pacfn._checks import brief
from pacfn._types import A
from pacfn.rand.distributions.combinators import rejected
from pacfn.rand.laws import Finite, atoms
from pacfn.rand.merging import Weighted, key_of, merged
from pacfn.rand.monad import Rand
from pacfn.rand.replay import Descend, Looping, Replay, picked, walk
from pacfn.rand.tree import Bind, Draw, Filter, InTurn, Map, Mix, Plan, Planned, plan_of

MAX_PATHS = 300_000
MAX_STEPS = 2_000_000  # nodes met, over all paths
_DEEPEST = 40  # parts inside one another that are merged
_UNLIKELIEST = 1e-300  # of a path; a loop with no end gets there soon


def outcomes(dist: Rand[A]) -> Maybe[Mapping[A, float]]:
    """Each value with its probability; `Nothing` if it is continuous, or has too many paths.

    Equal values of a part are merged as soon as that part is complete. After that, 300,000 ways
    through it may be left.

    >>> from pacfn import random_bool, vector_of
    >>> dict(outcomes(vector_of(2, random_bool).map(sum)).unwrap())
    {0: 0.25, 1: 0.5, 2: 0.25}
    """
    return Maybe.from_optional(finite_law(dist)).map(_as_mapping)


def finite_law(dist: Rand[object], steps: float = math.inf) -> Finite | None:
    """Values and their probabilities, if they are found within so many steps."""
    plan_of(dist)
    budget = _Budget()
    budget.steps = int(min(steps, MAX_STEPS))
    try:
        found = _Paths(budget, parts={}).follow(dist)
    except _TooMany:
        return None
    values, weights = zip(*(merged(found) or found), strict=True)
    return Finite(values=values, weights=weights)


def _as_mapping(law: Finite) -> Mapping[Any, float]:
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
    def __init__(
        self,
        budget: _Budget,
        replay: Replay | None = None,
        parts: dict[Plan, Weighted | None] | None = None,
        depth: int = 0,
    ) -> None:
        """`parts` gathers each part's merged values, if they are to be merged."""
        self._budget, self._replay, self._weight = budget, replay or Replay(), 1.0
        self._parts, self._depth = parts, depth

    def follow(self, dist: Planned, only_plain: bool = False) -> Weighted:
        """Each path's value and probability; none, if `only_plain` and a value is not."""
        found: Weighted = []
        long = 20
        for _ in self._replay.paths():
            self._weight = 1.0
            try:
                value = walk(dist, partial(self._leaf, whole=plan_of(dist)))
            except _Rejected:
                continue
            if only_plain and not found and key_of(value) is None:
                return []
            found.append((value, self._weight))
            if self._replay.asked > long:  # going round its loop finds one with no end at once
                choices, long = self._replay.choices(), 2 * self._replay.asked
                _Paths(_Budget(), Looping(choices[:-4], choices[-16:-4])).follow(dist)
        return found

    def _part(self, plan: Plan) -> Weighted | None:
        """A part's merged values; None if it must be gone through on every path."""
        if self._parts is None or (self._depth >= _DEEPEST and plan not in self._parts):
            return None
        chain, link = [], plan  # of maps and binds, which may be too long for recursion
        while link not in self._parts and not _is_leaf(link):
            chain.append(link)
            if not isinstance(link.node, Map | Bind):
                break
            link = plan_of(link.node.source)
        for link in reversed(chain):
            left, inner = (
                self._budget.paths,
                _Paths(self._budget, None, self._parts, self._depth + 1),
            )
            self._parts[link] = merged(inner.follow(Rand(link), only_plain=True))
            self._budget.paths = left  # what is left of them is about to be counted for good
        return self._parts[plan]

    def _leaf(self, plan: Plan, whole: Plan | None = None) -> object:
        node = plan.node
        self._budget.steps -= 1
        if self._budget.steps < 0 or self._weight < _UNLIKELIEST:
            raise _TooMany
        if _is_leaf(plan) or (plan is not whole and self._part(plan)):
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

    def _answers(self, plan: Plan) -> Weighted:
        if not (pairs := self._parts and self._parts.get(plan)):
            if (listed := atoms(plan.law)) is None or len(listed.values) > self._budget.paths:
                raise _TooMany
            pairs = list(zip(listed.values, listed.weights.tolist(), strict=True))
        self._budget.paths -= len(pairs) - 1
        if self._budget.paths < 1:
            raise _TooMany
        return [(value, weight) for value, weight in pairs if weight][::-1]

    def _acceptance(self, node: Filter) -> list[float]:
        left = self._budget.paths
        found = _Paths(self._budget, None, self._parts, self._depth + 1).follow(node.source)
        self._budget.paths = left  # the same paths are about to be counted for good
        if not (chance := math.fsum([weight for value, weight in found if node.predicate(value)])):
            raise rejected(node.tries)
        return [chance]


def _is_leaf(plan: Plan) -> bool:
    """Whether its law lists it, which for a tuple is far quicker than going through its parts."""
    node = plan.node
    if type(node) is InTurn:
        several = len(node.parts) * node.times > 1
        return several and all(_is_single(plan_of(part)) for part in node.parts)
    return _is_single(plan)


def _is_single(plan: Plan) -> bool:
    return type(plan.node) is Draw or type(plan.law) is Finite
