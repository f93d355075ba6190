"""What a `Rand` holds: a plan, which is one node of a small tree and what is known about it.

The tree says what is drawn. Sampling, `outcomes`, picking and tracing each read it their own way.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeAlias

from pacfn._checks import Undrawn, brief
from pacfn._types import A
from pacfn.columns import Items
from pacfn.rand.arrays.layouts import Layout
from pacfn.rand.laws import Law
from pacfn.rand.stdgen import StdGen

Step: TypeAlias = Callable[[StdGen], tuple[A, StdGen]]
Steps: TypeAlias = Generator["Planned", Any, Any]  # each draw's type follows its own Rand


class Planned(Undrawn):
    """The base of `Rand`, which is all that a node needs to know of its parts."""

    __slots__ = ()
    _inner_value: Plan


def plan_of(dist: object) -> Plan:
    if not isinstance(dist, Planned):
        raise TypeError(f"expected a Rand, got {brief(dist)}; Rand.from_value(x) is always x")
    return dist._inner_value


class _Whole:
    """A node that is not run part by part: its plan has a `draw`, or it is a `Fork`."""

    __slots__ = ()

    def start(self) -> Steps:
        raise NotImplementedError


@dataclass(slots=True, eq=False)
class Draw(_Whole):
    """A leaf. `name` is how it prints."""

    name: str


@dataclass(slots=True, eq=False)
class Map:
    source: Planned
    function: Callable[[Any], object]

    def start(self) -> Steps:
        return self.function((yield self.source))


@dataclass(slots=True, eq=False)
class Bind:
    source: Planned
    function: Callable[[Any], Planned]

    def start(self) -> Steps:
        return (yield self.function((yield self.source)))


@dataclass(slots=True, eq=False)
class Block:
    """A `@do` block: draws that may depend on one another."""

    start: Callable[[], Steps]
    name: str


@dataclass(slots=True, eq=False)
class Fork(_Whole):
    """`source`, on a generator of its own."""

    source: Planned


@dataclass(slots=True, eq=False)
class InTurn:
    """Each of `parts`, `times` over. The result is a sequence if `listed`, and else a tuple."""

    parts: tuple[Planned, ...]
    times: int
    listed: bool

    def start(self) -> Steps:
        drawn = []
        for _ in range(self.times):
            for part in self.parts:
                drawn.append((yield part))
        return Items(drawn) if self.listed else tuple(drawn)


@dataclass(slots=True, eq=False)
class Mix(_Whole):
    """The part that `which` picks, on a stream of its own."""

    which: Planned
    parts: tuple[Planned, ...]
    shares: tuple[float, ...]


@dataclass(slots=True, eq=False)
class Filter(_Whole):
    """`source`, again and again on streams of its own, until the predicate holds."""

    source: Planned
    predicate: Callable[[Any], object]
    tries: int


Node: TypeAlias = Draw | Map | Bind | Block | Fork | InTurn | Mix | Filter


@dataclass(slots=True, eq=False, kw_only=True)
class Plan:
    """A node, and what is known of it. Nothing changes one once it is made."""

    node: Node
    draw: Step[Any] | None = None
    """One draw in one call. A `Draw`, `Mix` or `Filter` always has it."""
    layout: Layout | None = None
    """Many draws at once."""
    law: Law = None
    """Its probabilities."""
    values: int = 1
    """In one draw, for the limit on a sample's size."""


class Bare(Plan):
    """A node of which nothing is known. It is quicker to make, and a trial makes several."""

    __slots__ = ()
    draw = layout = law = None

    def __init__(self, node: Node, values: int = 1) -> None:
        self.node, self.values = node, values

    def __reduce__(self) -> tuple[object, tuple[Node, int]]:
        return Bare, (self.node, self.values)
