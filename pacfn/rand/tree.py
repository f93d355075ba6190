"""What a `Rand` holds: a plan, which is one node of a small tree and what is known about it.

The tree says what is drawn. Sampling, `outcomes`, picking and tracing each read it their own way,
in one `match`. A node's `start` says what it means: it yields each part, and is sent its value.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, NoReturn, TypeAlias

from returns.result import Failure, Success

from pacfn._base.checks import Undrawn, brief, not_a_list
from pacfn._base.types import A
from pacfn.columns import Items, pack
from pacfn.columns.lists import concat
from pacfn.rand.arrays.layouts import Layout
from pacfn.rand.laws import Law
from pacfn.rand.stdgen import StdGen

Step: TypeAlias = Callable[[StdGen], tuple[A, StdGen]]
Steps: TypeAlias = Generator["Planned", Any, Any]  # each draw's type follows its own Rand

_UNPACKED = 16_384  # draws in a row, after which they are packed: a flag then takes one byte


class Planned(Undrawn):
    """The base of `Rand`, which is all that a node needs to know of its parts."""

    __slots__ = ()
    _inner_value: Plan


class NotYetDrawn:
    """What `yield from dist` hands over. Whatever runs the block takes `dist` out of it.

    A loop over a `Rand` is handed one too, and can do nothing with it but learn of its mistake.
    """

    __slots__ = ("dist",)
    dist: Planned | None

    def _refuse(self, *_: object) -> NoReturn:
        raise not_a_list()

    __bool__ = __float__ = __index__ = __iter__ = __getitem__ = __neg__ = __abs__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __radd__ = __sub__ = __rsub__ = _refuse
    __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __pow__ = __mod__ = _refuse


def plan_of(dist: object) -> Plan:
    if type(dist) is NotYetDrawn:
        dist.dist, dist = None, dist.dist
    if not isinstance(dist, Planned):
        raise TypeError(f"expected a Rand, got {brief(dist)}; Rand.from_value(x) is always x")
    return dist._inner_value


@dataclass(slots=True, eq=False)
class Pure:
    """Always this value."""

    value: object

    def start(self) -> Steps:
        yield from ()
        return self.value


@dataclass(slots=True, eq=False)
class Draw:
    """A primitive, which reads the generator itself. `name` is how it prints."""

    name: str


@dataclass(slots=True, eq=False)
class Scaled:
    """A primitive with parameters, such as `uniform(2, 5)`: a standard one, moved into place."""

    name: str
    parameters: tuple[float, ...]
    standard: Planned
    move: Callable[[Any], object]

    def start(self) -> Steps:
        return self.move((yield self.standard))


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
class Fold:
    """A draw for each item, from the item and the draw before it."""

    function: Callable[[Any, Any], Planned]
    first: object
    items: tuple[object, ...]

    def start(self) -> Steps:
        value = self.first
        for item in self.items:
            value = yield self.function(value, item)
        return value


@dataclass(slots=True, eq=False)
class Attempt:
    """The value of `source`, or the exception that it raises, as a `Result`."""

    source: Planned

    def start(self) -> Steps:
        try:
            return Success((yield self.source))
        except Exception as error:
            return Failure(error)


@dataclass(slots=True, eq=False)
class Fork:
    """`source`, on a generator of its own."""

    source: Planned

    def start(self) -> Steps:
        return (yield self.source)


@dataclass(slots=True, eq=False)
class InTurn:
    """Each of `parts`, `times` over. The result is a sequence if `listed`, and else a tuple."""

    parts: tuple[Planned, ...]
    times: int
    listed: bool

    def start(self) -> Steps:
        packed, drawn = [], []
        for part in chain.from_iterable(repeat(self.parts, self.times)):
            drawn.append((yield part))
            if self.listed and len(drawn) == _UNPACKED:
                packed.append(pack(drawn))
                drawn = []
        if packed:
            return concat([*packed, pack(drawn)])
        return Items(drawn) if self.listed else tuple(drawn)


@dataclass(slots=True, eq=False)
class Mix:
    """The part that `which` picks, on a stream of its own."""

    which: Planned
    parts: tuple[Planned, ...]
    shares: tuple[float, ...]

    def start(self) -> Steps:
        return (yield self.parts[(yield self.which)])


@dataclass(slots=True, eq=False)
class Filter:
    """`source`, again and again on streams of its own, until the predicate holds."""

    source: Planned
    predicate: Callable[[Any], object]
    tries: int

    def start(self) -> Steps:
        for _ in range(self.tries):
            if self.predicate(value := (yield self.source)):
                return value
        raise self.give_up()

    def give_up(self) -> GaveUp:
        return GaveUp(
            f"such_that rejected {self.tries:,} draws in a row: the predicate is never or almost "
            "never true. Draw from a narrower distribution, or raise max_tries"
        )


class GaveUp(ValueError):
    """A `such_that` has used all its tries."""


Node: TypeAlias = (
    Pure | Draw | Scaled | Map | Bind | Block | Fold | Attempt | Fork | InTurn | Mix | Filter
)


@dataclass(slots=True, eq=False, kw_only=True)
class Plan:
    """A node, and what is known of it. Nothing changes one once it is made."""

    node: Node
    draw: Step[Any] | None = None
    """One draw in one call. A `Pure`, `Draw`, `Scaled` or `Filter` always has it."""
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
