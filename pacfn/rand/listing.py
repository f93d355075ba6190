"""The search behind `outcomes`. It lists each part of a tree once, and builds the whole from those.

A part's list is *shared*, and used again wherever the part is met, only while a snapshot of all
that the part can read is the same. Two kinds of part are never shared: one that changes what it
reads, and one whose values could be changed in place, such as lists. Those are run afresh on each
path through them, as the inside of a `@do` block is.

Each method is a generator, which yields the work that it needs and is sent the result. So parts
may nest far deeper than Python's own calls can.
"""

import gc
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import product
from types import ModuleType
from typing import Any, TypeAlias, assert_never, cast

from returns.result import Failure

from pacfn._base.types import A
from pacfn.columns import Items
from pacfn.rand.laws import Finite, atoms
from pacfn.rand.merging import Weighted, key_of, merged
from pacfn.rand.monad import Rand
from pacfn.rand.replay import DESCEND, Inside, Looping, Raised, Replay, result_of, walking
from pacfn.rand.sharing import Changed, Part, Parts, Work, code_of, name_of
from pacfn.rand.snapshots import same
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
_STEP_BYTES = 256  # of a value that is kept, which count as one step more
_MAX_WAITING = 100_000  # pieces of work. A part inside another makes three at most.
_UNLIKELIEST = 1e-300  # of a path; a loop with no end gets there soon

_Shared: TypeAlias = Weighted | None
"""A part's merged values, or None if they cannot be shared."""


def list_all(plan: Plan, steps: float) -> Weighted | None:
    """Each value, or `Raised` exception, with its probability; None if there are too many."""
    search = _Search(int(min(steps, MAX_STEPS)), set())
    waiting, result = [search.every(plan)], None
    while 0 < len(waiting) <= _MAX_WAITING:
        try:
            waiting.append(waiting[-1].send(result))
            result = None
        except StopIteration as done:
            result = done.value
            waiting.pop()
        except Changed as changed:
            search = _Search(search.steps, search.parts.in_context | {changed.args[0]})
            waiting, result = [search.every(plan)], None
        except _TooMany:
            break
    return None if waiting else result


class _TooMany(BaseException):
    """Not an `Exception`, so that nothing on the way out takes it for a fault."""


class _Rejected(BaseException):
    """A `such_that` turns down the value of this path."""


class _Search:
    def __init__(self, steps: int, in_context: set[object]) -> None:
        self.steps = steps
        self._unshared: set[object] = set()
        """Code whose values could be changed in place. To try it again would double the work."""
        self._known: dict[object, Any] = {}
        self._open: set[object] = set()
        self.parts = Parts(in_context, self._spend, self._fixed)

    def every(self, plan: Plan, part: Part | None = None) -> Work[Weighted]:
        found: Weighted = (yield self._shared(plan)) or (yield self._paths(plan, Replay(), part))
        return found

    def _spend(self, steps: int, paths: int = 0) -> None:
        self.steps -= steps
        if self.steps < 0 or paths > MAX_PATHS:
            raise _TooMany

    def _keep(self, value: object) -> None:
        self._spend(_bytes_in(value) // _STEP_BYTES)

    def _once(self, key: object, work: Callable[..., Work[A]], *args: object) -> Work[A]:
        if key not in self._known:
            if key in self._open:  # it leads back to itself, so it can go on for ever
                raise _TooMany
            self._open.add(key)
            self._known[key] = yield work(*args)
        found: A = self._known[key]
        return found

    def _fixed(self, plan: Plan) -> Work[_Shared]:
        """The values of a choice from a list, unless one of them could be changed in place."""
        return self._once(plan, self._of_node, plan, Part(plan, None, ()))

    def _applied(self, f: Callable[[Any], object], pairs: Weighted, part: Part) -> Iterator[Any]:
        for x, weight in pairs:
            yield x if type(x) is Raised else result_of(f, x), weight
            if part.watched:
                self.parts.check(part)

    # Listing a part from the lists of its own parts

    def _shared(self, plan: Plan) -> Work[_Shared]:
        if (code := code_of(plan)) in self._unshared or not (part := (yield self.parts.of(plan))):
            return None
        if (found := (yield from self._once(part.key, self._of_node, plan, part))) is None:
            self._unshared.add(code)
        return found

    def _of_node(self, plan: Plan, part: Part) -> Work[_Shared]:
        """From its parts' lists where that is quicker, and otherwise path by path."""
        node, pairs = plan.node, cast("_Shared", None)
        match node:
            case Pure() | Draw() | Scaled():
                return merged(self._listed(plan))
            case Map():
                if source := (yield self._shared(plan_of(node.source))):
                    self._spend(len(source))
                    pairs = merged(self._applied(node.function, source, part), self._keep)
                    self.parts.check(part, last=True)
                    return pairs
            case Bind():
                if source := (yield self._shared(plan_of(node.source))):
                    pairs = yield from self._bound(source, node.function, part, part.own)
                    self.parts.check(part, last=True)
                    return pairs
            case Fold():
                pairs = yield from self._folded(node, part)
            case InTurn():
                pairs = yield from self._product(node)
            case Block() | Attempt() | Fork() | Mix() | Filter():
                pass
            case _:
                assert_never(node)
        pairs = pairs or merged((yield self._paths(plan, Replay(), part, only_shared=True)))
        self.parts.check(part, last=True)
        return pairs

    def _listed(self, plan: Plan) -> Weighted:
        if (listed := atoms(plan.law)) is None:
            raise _TooMany
        self._spend(1, len(listed.values))
        return list(zip(listed.values, listed.weights.tolist(), strict=True))

    def _bound(
        self, pairs: Weighted, function: Callable[[Any], object], part: Part, key: object
    ) -> Work[_Shared]:
        found: Weighted = []
        for x, weight in pairs:
            after = yield from self._once((key, key_of(x)), self._after, function, x, part)
            if after is None:
                return None
            found += [(each, weight * chance) for each, chance in after]
            self._spend(len(after))
        pairs = merged(found, self._keep) or []
        self._spend(0, len(pairs))
        return pairs

    def _after(self, function: Callable[[Any], object], x: object, part: Part) -> Work[_Shared]:
        plan = x if type(x) is Raised else result_of(lambda: plan_of(function(x)))
        self.parts.check(part)
        if len(self.parts.known) > _MAX_WAITING:  # or they would keep every plan that was ever made
            self.parts.known.clear()
        return (yield from self._shared(plan)) if isinstance(plan, Plan) else merged([(plan, 1.0)])

    def _folded(self, node: Fold, part: Part) -> Work[_Shared]:
        pairs = merged([(node.first, 1.0)])
        for done, item in enumerate(node.items, 1):
            if not pairs:
                break
            step, key = partial(_fold_step, node.function, item), key_of(item) or same(item)
            steps, count = self.steps, len(pairs)
            pairs = yield from self._bound(pairs, step, part, (part.own, key))
            # Values that are still multiplying will not get cheaper, so do not wait to run out.
            rest = (steps - self.steps) * (len(node.items) - done)
            if len(pairs or ()) > 1.5 * count and rest > self.steps:
                raise _TooMany
        return pairs

    def _product(self, node: InTurn) -> Work[_Shared]:
        lists: list[Weighted] = []
        for part in node.parts if node.times else ():
            pairs = yield self._shared(plan_of(part))
            if pairs is None or any(type(value) is Raised for value, _ in pairs):
                return None  # an exception would end the draws early
            lists.append(pairs)
        size = math.prod(map(len, lists)) ** min(node.times, 64)
        self._spend(size * (1 + 8 * len(lists) * node.times // _STEP_BYTES) + node.times, size)
        rows = product(*[[value for value, _ in pairs] for pairs in lists], repeat=node.times)
        weights = product(*[[w for _, w in pairs] for pairs in lists], repeat=node.times)
        return list(
            zip(map(Items, rows) if node.listed else rows, map(math.prod, weights), strict=True)
        )

    # Listing a part path by path

    def _paths(
        self, plan: Plan, replay: Replay, part: Part | None, only_shared: bool = False
    ) -> Work[Weighted]:
        """Each path's value and probability. If `only_shared`, it stops at one that is not."""
        found: Weighted = []
        long = 20
        for _ in replay.paths():
            try:
                value, weight = yield from self._path(plan, replay)
            except _Rejected:
                continue
            self.parts.check(part)
            found.append((value, weight))
            self._spend(_bytes_in(value) // _STEP_BYTES, len(found))
            if only_shared and key_of(value) is None:
                break
            if replay.asked > long:  # going round its loop finds one with no end at once
                choices, long = replay.choices(), 2 * replay.asked
                yield self._paths(plan, Looping(choices[:-4], choices[-16:-4]), part)
        return found

    def _path(self, plan: Plan, replay: Replay) -> Work[tuple[object, float]]:
        weight, ways, errors, stale = 1.0, [], [], False
        with closing(walking(Rand(plan))) as path:
            met, whole = next(path), True
            while weight >= _UNLIKELIEST:
                self._spend(1)
                if replay.is_new:
                    shared = None if whole else (yield self._shared(met))
                    ways = [way for way in shared or (yield self._ways_in(met)) if way[1]]
                answer, share = replay.ask(_last_first, ways)
                weight *= share
                if type(answer) in (Raised, Failure):
                    errors.append((met, answer, key_of(answer)))
                # Once the path is inside users' code, each step may change a variable.
                if stale := stale or (type(answer) is Inside and code_of(met) is not met):
                    self.parts.known.clear()
                try:
                    met, whole = path.send(answer), False
                except StopIteration as done:
                    for source, error, key in errors:  # a handler may add to a shared exception
                        if key_of(error) != key:
                            raise Changed(name_of(source)) from None
                    return done.value, weight
        raise _TooMany

    def _ways_in(self, plan: Plan) -> Work[Weighted]:
        """The ways to go through a part whose values must be made afresh on each path."""
        node = plan.node
        if isinstance(node, Draw) and isinstance(plan.law, Finite):
            return [(Inside(partial(_item, at)), w) for at, w in enumerate(plan.law.weights)]
        if isinstance(node, Draw | Scaled):
            return self._listed(plan)
        # Tries are alike, and so can be summed, only if none changes anything.
        if not isinstance(node, Filter) or (part := (yield self.parts.of(plan))) is None:
            return [(DESCEND, 1.0)]
        chance = yield from self._once(("tries", part.key), self._acceptance, node, part)
        if not chance:
            return [(Raised(node.give_up()), 1.0)]
        gives_up = max(0.0, 1 - chance) ** node.tries
        return [(Inside(_accepted), (1 - gives_up) / chance), (Raised(node.give_up()), gives_up)]

    def _acceptance(self, node: Filter, part: Part) -> Work[float]:
        """The chance that one try is the last: its value is accepted, or it raises."""
        pairs = yield self.every(plan_of(node.source), part)
        self._spend(len(pairs))
        verdicts = self._applied(lambda x: bool(node.predicate(x)), pairs, part)
        chance = math.fsum(weight for accepted, weight in verdicts if accepted)
        self.parts.check(part, last=True)
        return chance


def _bytes_in(value: object) -> int:
    """Roughly the memory that a value takes, down to the parts of its parts' parts."""
    level: Iterable[object] = [value]
    total = 0
    for _ in range(4):
        level = [x for x in level if not (callable(x) or isinstance(x, ModuleType))]
        total += sum(map(sys.getsizeof, level))
        if not (level := gc.get_referents(*level)):
            break
    return total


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
