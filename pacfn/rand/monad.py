"""`Rand`, the sampler monad. It says how to draw a value, but draws nothing until it is run."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Generator
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Never, ParamSpec, Protocol, TypeAlias, cast, overload

from returns.interfaces.container import Container1
from returns.primitives.container import BaseContainer
from returns.primitives.hkt import SupportsKind1

from pacfn._base.checks import brief, not_a_list, warn_undrawn
from pacfn._base.types import A, A_co, B
from pacfn.columns import Column, Items
from pacfn.columns.lists import repeated
from pacfn.rand.arrays.lanes import Lanes
from pacfn.rand.arrays.layouts import Layout, mapped
from pacfn.rand.laws import Finite, Law
from pacfn.rand.printing import OwnHelp, describe, written_as
from pacfn.rand.stdgen import StdGen
from pacfn.rand.tree import (
    Bare,
    Bind,
    Block,
    Draw,
    Fork,
    Map,
    NotYetDrawn,
    Plan,
    Planned,
    Pure,
    Step,
    plan_of,
)

P = ParamSpec("P")

Do: TypeAlias = Generator["Rand[object]", object, A]
"""The return annotation of a `@do` block whose result is an `A`."""

_AnyRand: TypeAlias = "Rand[Any]"
_SEQUENCES = (tuple, list, Items, Column)
_LIFTED = Draw("lift_rand")


class Rand(BaseContainer, Planned, SupportsKind1[_AnyRand, A_co], Container1[A_co]):  # type: ignore[type-var]  # Container1 is invariant, though nothing here consumes an A
    """A distribution: a way to draw a random value of type `A`. `eval_rand` runs it.

    >>> from pacfn import eval_rand, mk_std_gen
    >>> eval_rand(Rand.from_value(20).map(lambda n: n + 1), mk_std_gen(0))
    21
    """

    __slots__ = ()
    _inner_value: Plan
    __doc__ = cast("str", OwnHelp(__doc__))

    def __init__(self, inner_value: Plan) -> None:
        if not isinstance(inner_value, Plan):
            raise TypeError(
                f"Rand({brief(inner_value)}) is not how one is made. Rand.from_value(x) is always "
                "x, and lift_rand makes a Rand from a function of the generator"
            )
        _hold(self, inner_value)

    @classmethod
    def from_value(cls, inner_value: B) -> Rand[B]:
        """Always that value: Haskell's `return`."""
        return Rand(_Constant(inner_value))

    def map(self, function: Callable[[A_co], B]) -> Rand[B]:
        """Draw a value, then apply the function to it: Haskell's `fmap`."""
        inner = self._inner_value
        node, layout = Map(source=self, function=function), mapped(inner.layout, function)
        return Rand(Plan(node=node, layout=layout, values=inner.values))

    def bind(self, function: Callable[[A_co], Rand[B]]) -> Rand[B]:  # type: ignore[override]  # KindN would need the returns plugin
        """Draw a value, then draw from the distribution that it picks: Haskell's `>>=`."""
        return Rand(Bare(Bind(source=self, function=function)))

    def apply(self, container: Rand[Callable[[A_co], B]]) -> Rand[B]:  # type: ignore[override]  # as for bind
        """Draw a function, then its argument: Haskell's `container <*> self`."""
        return container.bind(self.map)

    def __iter__(self) -> Do[A_co]:
        """`x = yield from d`, inside `@do`."""
        request = NotYetDrawn()
        request.dist = self
        value = yield request  # type: ignore[misc]  # to its users, a block yields `Rand`s
        if request.dist is not None:
            raise not_a_list()
        return value

    if not TYPE_CHECKING:

        def __call__(self, *args: object, **kwargs: object) -> None:
            raise TypeError(
                f"{self!r} is a distribution, and cannot be called. Draw from it with "
                "`yield from dist` in a @do block, or with eval_rand(dist, gen). A @do block that "
                "has no parameters is already a Rand, so it takes no brackets"
            )

    def __bool__(self) -> bool:
        warn_undrawn("was used as a condition, and is always true")
        return True

    # Plans hold functions, which have no equality; the inherited methods would also recurse.
    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float | str):
            warn_undrawn(f"was compared with {brief(other)}, and never equals it")
        return self is other

    def __hash__(self) -> int:
        return id(self)

    @property
    def __wrapped__(self) -> object:
        """The function that a `@do` block was written as, for `inspect.getsource`."""
        if (block := written_as(self._inner_value)) is None:
            raise AttributeError("__wrapped__")
        return block

    def __repr__(self) -> str:
        return f"<Rand: {describe(self._inner_value)}>"


# Half the cost of the inherited way past immutability. Blocks make a `Rand` for every draw.
_hold: Callable[[object, Plan], None] = vars(BaseContainer)["_inner_value"].__set__


class _Constant(Plan):
    """Binds make one at every draw, so it holds the value and works the rest out when asked."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value

    def __reduce__(self) -> tuple[object, tuple[object]]:
        return _Constant, (self.value,)

    def draw(self, gen: StdGen) -> tuple[object, StdGen]:
        return self.value, gen

    @property
    def node(self) -> Pure:  # type: ignore[override]  # no one writes to a plan
        return Pure(self.value)

    @property
    def layout(self) -> Layout:  # type: ignore[override]  # as for node
        return Layout(width=0, decode=partial(_repeat, self.value))

    @property
    def law(self) -> Law:  # type: ignore[override]  # as for node
        return Finite(values=(self.value,), weights=(1.0,))

    @property
    def values(self) -> int:  # type: ignore[override]  # as for node
        return coordinates(self.value)


def as_rand(part: Planned) -> Rand[object]:
    """A part of a node, which is always a `Rand`."""
    return cast("Rand[object]", part)


def coordinates(point: object) -> int:
    """How many values a point counts as, towards the limit on a sample's size."""
    return len(point) if isinstance(point, _SEQUENCES) else 1


def _repeat(value: A, lanes: Lanes) -> Column[A]:
    return repeated(value, lanes.size)


def then(dist: Rand[A], function: Callable[[A], B]) -> Rand[B]:
    """The same as `dist.map(function)`, but quicker to make where it is drawn only once."""
    return Rand(Bare(Map(source=dist, function=function)))


def draws_as(block: Rand[A], same: Rand[A]) -> None:
    """Declare, at import, that a `@do` block has the array form and the law of `same`."""
    known, node = same._inner_value, block._inner_value.node
    _hold(block, Plan(node=node, layout=known.layout, law=known.law, values=known.values))


def lift_rand(step: Callable[[StdGen], tuple[A, StdGen]]) -> Rand[A]:
    """Make a `Rand` from a function that takes a generator, and gives a value and the next one.

    It is Haskell's `liftRand`: `run_rand(lift_rand(step), gen) == step(gen)`.
    """
    return Rand(Plan(node=_LIFTED, draw=partial(_take_step, step)))


def _take_step(step: Step[A], gen: StdGen) -> tuple[A, StdGen]:
    result: object = step(gen)
    if not (isinstance(result, tuple) and len(result) == 2 and type(result[1]) is StdGen):
        raise TypeError(f"a step must return (value, next generator), got {brief(result)}")
    return result[0], result[1]


def _look(gen: StdGen) -> tuple[StdGen, StdGen]:
    return gen, gen


current_gen: Rand[StdGen] = lift_rand(_look)
"""The generator as it stands. No word is used."""


def fork(dist: Rand[A]) -> Rand[A]:
    """Draw from a generator split off this one, as `evalRandIO` does inside a Haskell block.

    What follows is the same however many words `dist` uses.
    """
    plan = dist._inner_value if type(dist) is Rand else plan_of(dist)
    return Rand(Bare(Fork(dist), plan.values))


class _TakesOne(Protocol[P, A_co]):
    """A block that can be given an argument. It may have a default, and so need none."""

    @overload
    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Do[A_co]: ...
    @overload
    def __call__(self, first: Never, /) -> object: ...  # type: ignore[overload-cannot-match]  # a block must fit both


@overload
def do(block: _TakesOne[P, A]) -> Callable[P, Rand[A]]: ...  # type: ignore[overload-overlap]  # such a block can also be called with nothing
@overload
def do(block: Callable[[], Do[A]]) -> Rand[A]: ...
@overload
def do(block: Callable[P, Do[A]]) -> Callable[P, Rand[A]]: ...  # type: ignore[overload-cannot-match]  # it does match blocks that need several
def do(block: Callable[..., Do[A]]) -> Rand[A] | Callable[..., Rand[A]]:
    """Haskell's `do`, with `x = yield from d` for `x <- d`.

    A block with no parameters is a `Rand`; any other is a function to one.
    """
    if not inspect.isgeneratorfunction(inspect.unwrap(block)):
        raise TypeError(f"@do needs a function that uses `yield from`, got {block!r}")
    name = getattr(block, "__name__", "do")

    def start(*args: object, **kwargs: object) -> Do[A]:
        return block(*args, **kwargs)

    @wraps(block)
    def to_rand(*args: object, **kwargs: object) -> Rand[A]:
        return Rand(Bare(Block(start=partial(start, *args, **kwargs), name=name)))

    # The result takes the block's name, so tell pickle where under it `start` is found.
    start.__module__ = to_rand.__module__
    if inspect.signature(block).parameters:
        start.__qualname__ = f"{to_rand.__qualname__}._start"
        vars(to_rand)["_start"] = start
        return to_rand
    start.__qualname__ = f"{to_rand.__qualname__}._inner_value.node.start"
    vars(start)["__wrapped__"] = block
    return Rand(Bare(Block(start=start, name=name)))
