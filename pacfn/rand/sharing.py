"""Which parts of a `Rand` may share one list of outcomes, wherever they are met.

Two parts may if snapshots of all that they can read are equal, and neither changes any of it.
"""

from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import fields
from functools import partial
from typing import Any, NamedTuple, TypeAlias, cast

from pacfn._base.types import A
from pacfn.rand.laws import Finite
from pacfn.rand.monad import Rand
from pacfn.rand.snapshots import Snapshot, Unreadable
from pacfn.rand.tree import Block, Draw, Plan, Planned, plan_of

_STEP_VALUES = 8  # of a snapshot that is taken, which count as one step of work
_COMPARED = 10_000_000  # values, after which one function's large snapshot is compared less often

Work: TypeAlias = Generator["Work[Any]", Any, A]
"""It yields the work that it needs, and is sent the result."""


class Changed(BaseException):
    """A shared part has changed something, so the search must start again without sharing it."""


class Part(NamedTuple):
    """A part that may be shared, as it stands now."""

    key: object
    """The same for two parts that are certain to give the same values."""
    own: object
    """The same, for its own function alone."""
    watched: tuple[tuple[object, Snapshot], ...]
    """The code in it that could change something, each with a snapshot of what that is."""


class Parts:
    def __init__(
        self,
        in_context: set[object],
        spend: Callable[[int], object],
        fixed: Callable[[Plan], Work[object]],
    ) -> None:
        """`spend` counts work. `fixed` gives the values of a choice, unless they are changeable."""
        self.in_context, self._spend, self._fixed = in_context, spend, fixed
        """Code that changes what it reads, or of which no snapshot can be taken."""
        self.known: dict[Plan, Part | None] = {}
        """To be emptied whenever a variable may have changed."""
        self._numbers: dict[object, int] = {}  # a short name for each long key
        self._compared, self._skipped = Counter[object](), Counter[object]()

    def of(self, plan: Plan) -> Work[Part | None]:
        if plan in self.known:
            return self.known[plan]
        node, found = plan.node, None
        if type(node) is Draw and (type(plan.law) is not Finite or (yield from self._fixed(plan))):
            return Part(plan, None, ())
        held = [Rand(plan)] if type(node) is Draw else [getattr(node, f.name) for f in fields(node)]
        children, inner = [] if type(node) is Draw else _take_children(held), list[Part | None]()
        for child in children:
            inner.append((yield self.of(plan_of(child))))
        if (code := name_of(plan)) not in self.in_context and None not in inner:
            try:
                snapshot = Snapshot(*held)
            except Unreadable:
                self.in_context.add(code_of(plan))
            else:
                self._spend(len(snapshot.key) // _STEP_VALUES)
                own, parts = self._number(snapshot.key), cast("list[Part]", inner)
                watched = [each for part in parts for each in part.watched]
                watched += [(code, snapshot)] if snapshot.changeable else []
                key = self._number((type(node), own, *[part.key for part in parts]))
                found = Part(key, own, tuple(dict.fromkeys(watched)))
        self.known[plan] = found
        return found

    def _number(self, key: object) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def check(self, part: Part | None, last: bool = False) -> None:
        """Start again if the part's code, which has just run, changed anything that it reads."""
        for code, snapshot in part.watched if part else ():
            self._skipped[code] += 1
            if (
                last
                or self._compared[code] < _COMPARED
                or self._skipped[code] > snapshot.changeable
            ):
                self._compared[code] += snapshot.changeable
                self._skipped[code] = 0
                if snapshot.has_changed():
                    raise Changed(code)


def _take_children(held: list[Any]) -> list[Planned]:
    """Take the parts of a node out of the list of its fields."""
    children: list[Planned] = []
    for at, value in enumerate(held):
        parts = value if type(value) is tuple else (value,)
        if parts and all(isinstance(part, Planned) for part in parts):
            children += parts
            held[at] = len(parts)
    return children


def name_of(plan: Plan) -> object:
    """What a part has in common with itself on another path, where it may be made anew."""
    code = code_of(plan)
    return (type(plan.node), type(getattr(plan.node, "value", None))) if code is plan else code


def code_of(plan: Plan) -> object:
    """A name for the code in a node; the plan itself if it has none."""
    node = plan.node
    if type(node) is Block:
        return node.name
    f = getattr(node, "function", None) or getattr(node, "predicate", None)
    while type(f) is partial:
        f = f.func
    return plan if f is None else (type(node), getattr(f, "__code__", type(f)))
