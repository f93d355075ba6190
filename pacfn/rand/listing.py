"""The search behind `outcomes`. It lists each part of a tree once, and builds the whole from those.

A part whose values could be changed in place, such as lists, cannot be shared between paths. It is
run afresh on each path through it, as the inside of a `@do` block is.

Each method is a generator, which yields the work that it needs and is sent the result. So parts
may nest far deeper than Python's own calls can.
"""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from itertools import product
from typing import Any, TypeAlias, assert_never, cast

from pacfn._base.types import A
from pacfn.columns import Items
from pacfn.rand.laws import Finite, atoms
from pacfn.rand.merging import Weighted, key_of, key_of_function, merged
from pacfn.rand.monad import Rand
from pacfn.rand.replay import DESCEND, Inside, Looping, Raised, Replay, result_of, walking
from pacfn.rand.tree import (
    Attempt,
    Bind,
    Block,
    Draw,
    Filter,
    Fold,
    Fork,
    InTurn,
    Map,
    Mix,
    Plan,
    Pure,
    Scaled,
    Steps,
    plan_of,
)

MAX_PATHS = 300_000  # through one part, before its equal values are merged
MAX_STEPS = 2_000_000  # nodes met and values made, in all
_MAX_WAITING = 100_000  # pieces of work. A part inside another makes three at most.
_UNLIKELIEST = 1e-300  # of a path; a loop with no end gets there soon

_Work: TypeAlias = Generator["_Work[Any]", Any, A]
_Shared: TypeAlias = Weighted | None
"""A part's merged values, or None if they cannot be shared."""


def list_all(plan: Plan, steps: float) -> Weighted | None:
    """Each value, or `Raised` exception, with its probability; None if there are too many."""
    waiting, result = [_Search(int(min(steps, MAX_STEPS))).every(plan)], None
    while 0 < len(waiting) <= _MAX_WAITING:
        try:
            waiting.append(waiting[-1].send(result))
            result = None
        except StopIteration as done:
            result = done.value
            waiting.pop()
        except _TooMany:
            break
    return None if waiting else result


class _TooMany(BaseException):
    """Not an `Exception`, so that nothing on the way out takes it for a fault."""


class _Rejected(BaseException):
    """A `such_that` turns down the value of this path."""


class _Search:
    def __init__(self, steps: int) -> None:
        self._steps = steps
        self._known: dict[object, Any] = {}
        self._open: set[object] = set()
        self._unshared: set[object] = set()
        """Code that has given such a value. Trying it at each level would double the work."""

    def every(self, plan: Plan) -> _Work[Weighted]:
        found: Weighted = (yield self._shared(plan)) or (yield self._paths(plan, Replay()))
        return found

    def _spend(self, steps: int, paths: int = 0) -> None:
        self._steps -= steps
        if self._steps < 0 or paths > MAX_PATHS:
            raise _TooMany

    def _once(self, key: object, work: Callable[..., _Work[A]], *args: object) -> _Work[A]:
        if key not in self._known:
            if key in self._open:  # it leads back to itself, so it can go on for ever
                raise _TooMany
            self._open.add(key)
            self._known[key] = yield work(*args)
        found: A = self._known[key]
        return found

    def _shared(self, plan: Plan) -> _Work[_Shared]:
        node, code = plan.node, object()
        if type(node) is Block:
            key, code = key_of_function(node.start), node.name
        else:
            key, code = plan, getattr(getattr(node, "function", None), "__code__", plan)
        if code in self._unshared:
            return None
        if (found := (yield from self._once(key, self._of_node, plan))) is None:
            self._unshared.add(code)
        return found

    def _of_node(self, plan: Plan) -> _Work[_Shared]:
        """From its parts' lists where that is quicker, and otherwise path by path."""
        node, pairs = plan.node, cast("_Shared", None)
        match node:
            case Pure() | Draw() | Scaled():
                return merged(self._listed(plan))
            case Map():
                if pairs := (yield self._shared(plan_of(node.source))):
                    self._spend(len(pairs))
                    f = node.function
                    return merged(
                        (x if type(x) is Raised else result_of(f, x), w) for x, w in pairs
                    )
            case Bind():
                if pairs := (yield self._shared(plan_of(node.source))):
                    return (yield from self._bound(pairs, node.function))
            case Fold():
                pairs = merged([(node.first, 1.0)])
                for item in node.items:
                    step = partial(_fold_step, node.function, item)
                    pairs = pairs and (yield from self._bound(pairs, step))
            case InTurn():
                pairs = yield from self._product(node)
            case Block() | Attempt() | Fork() | Mix() | Filter():
                pass
            case _:
                assert_never(node)
        return pairs or merged((yield self._paths(plan, Replay(), only_shared=True)))

    def _listed(self, plan: Plan) -> Weighted:
        if (listed := atoms(plan.law)) is None:
            raise _TooMany
        self._spend(1, len(listed.values))
        return list(zip(listed.values, listed.weights.tolist(), strict=True))

    def _bound(self, pairs: Weighted, function: Callable[[Any], object]) -> _Work[_Shared]:
        key, found = key_of_function(function), []
        for value, weight in pairs:
            after = yield from self._once((key, key_of(value)), self._after, function, value)
            if after is None:
                return None
            self._spend(len(after))
            found += [(each, weight * chance) for each, chance in after]
        return merged(found)

    def _after(self, function: Callable[[Any], object], value: object) -> _Work[_Shared]:
        plan = value if type(value) is Raised else result_of(lambda: plan_of(function(value)))
        return (yield from self._shared(plan)) if isinstance(plan, Plan) else merged([(plan, 1.0)])

    def _product(self, node: InTurn) -> _Work[_Shared]:
        lists: list[Weighted] = []
        for part in node.parts if node.times else ():
            pairs = yield self._shared(plan_of(part))
            if pairs is None or any(type(value) is Raised for value, _ in pairs):
                return None  # an exception would end the draws early
            lists.append(pairs)
        size = math.prod(map(len, lists)) ** min(node.times, 64)
        self._spend(size + node.times, size)
        rows = product(*[[value for value, _ in pairs] for pairs in lists], repeat=node.times)
        weights = product(*[[w for _, w in pairs] for pairs in lists], repeat=node.times)
        return list(
            zip(map(Items, rows) if node.listed else rows, map(math.prod, weights), strict=True)
        )

    def _paths(self, plan: Plan, replay: Replay, only_shared: bool = False) -> _Work[Weighted]:
        """Each path's value and probability. If `only_shared`, it stops at one that is not."""
        found: Weighted = []
        long = 20
        for _ in replay.paths():
            try:
                value, weight = yield from self._path(plan, replay)
            except _Rejected:
                continue
            found.append((value, weight))
            self._spend(0, len(found))
            if only_shared and key_of(value) is None:
                break
            if replay.asked > long:  # going round its loop finds one with no end at once
                choices, long = replay.choices(), 2 * replay.asked
                yield self._paths(plan, Looping(choices[:-4], choices[-16:-4]))
        return found

    def _path(self, plan: Plan, replay: Replay) -> _Work[tuple[object, float]]:
        weight, ways = 1.0, []
        with closing(walking(Rand(plan))) as path:
            met, whole = next(path), True
            while weight >= _UNLIKELIEST:
                self._spend(1)
                if replay.is_new:
                    shared = None if whole else (yield self._shared(met))
                    ways = [way for way in shared or (yield self._ways_in(met)) if way[1]]
                answer, share = replay.ask(_last_first, ways)
                weight *= share
                try:
                    met, whole = path.send(answer), False
                except StopIteration as done:
                    return done.value, weight
        raise _TooMany

    def _ways_in(self, plan: Plan) -> _Work[Weighted]:
        """The ways to go through a part whose values must be made afresh on each path."""
        node = plan.node
        if isinstance(node, Draw) and isinstance(plan.law, Finite):
            return [(Inside(partial(_item, at)), w) for at, w in enumerate(plan.law.weights)]
        if not isinstance(node, Filter):
            return [(DESCEND, 1.0)]
        chance = yield from self._once(node, self._acceptance, node)
        if not chance:
            return [(Raised(node.give_up()), 1.0)]
        gives_up = max(0.0, 1 - chance) ** node.tries
        return [(Inside(_accepted), (1 - gives_up) / chance), (Raised(node.give_up()), gives_up)]

    def _acceptance(self, node: Filter) -> _Work[float]:
        """The chance that one try is the last: its value is accepted, or it raises."""
        pairs = yield self.every(plan_of(node.source))
        self._spend(len(pairs))
        return math.fsum(
            w
            for x, w in pairs
            if type(x) is Raised or result_of(lambda x: bool(node.predicate(x)), x)
        )


def _last_first(ways: Weighted) -> Weighted:
    return ways[::-1]


def _fold_step(function: Callable[[Any, Any], object], item: object, value: object) -> object:
    return function(value, item)


def _item(at: int, plan: Plan) -> Steps:
    return Pure(cast("Finite", plan.law).values[at]).start()


def _accepted(plan: Plan) -> Steps:
    node = cast("Filter", plan.node)
    if not node.predicate(value := (yield node.source)):
        raise _Rejected
    return value
