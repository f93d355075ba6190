"""`Rand`, the sampler monad. A `Rand` is a recipe: nothing is drawn until it meets a generator."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Generator
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeAlias, TypeVar, overload

import numpy as np
from returns.interfaces.container import Container1
from returns.primitives.container import BaseContainer
from returns.primitives.hkt import SupportsKind1

from pacfn._checks import brief
from pacfn.columns import Column, Items, fmap, pack
from pacfn.rand.lanes import Lanes
from pacfn.rand.laws import Finite, Law
from pacfn.rand.stdgen import StdGen, mk_std_gen, split

if TYPE_CHECKING:
    from returns.io import IO

A = TypeVar("A")
B = TypeVar("B")
A_co = TypeVar("A_co", covariant=True)
P = ParamSpec("P")

Do: TypeAlias = Generator["Rand[object]", object, A]
"""The return annotation of a `@do` block whose result is an `A`."""

Step: TypeAlias = Callable[[StdGen], tuple[A, StdGen]]

_SEQUENCES = (tuple, list, Items, Column)
_MAX_DEPTH = 64  # decoders call each other, so longer chains are drawn one at a time


class Layout(NamedTuple):
    """The array form of a `Rand` that always uses `width` words: one draw from each lane."""

    width: int
    decode: Callable[[Lanes], Column[Any]]
    depth: int = 0


class Recipe(NamedTuple):
    """Exactly one of `draw`, `block` and `forked` says how to run; the rest is what is known."""

    draw: Step[Any] | None = None
    block: Callable[[], Do[Any]] | None = None
    forked: Rand[object] | None = None
    layout: Layout | None = None
    law: Law = None
    values: int = 1  # in one draw, for the limit on a sample's size


class Rand(BaseContainer, SupportsKind1["Rand[Any]", A_co], Container1[A_co]):  # type: ignore[type-var]  # Container1 is invariant, though nothing here consumes an A
    """A distribution of `A`s, and a `returns` container.

    >>> eval_rand(Rand.from_value(20).map(lambda n: n + 1), mk_std_gen(0))
    21
    """

    __slots__ = ()
    _inner_value: Recipe

    @classmethod
    def from_value(cls, inner_value: B) -> Rand[B]:
        """Always that value: Haskell's `return`."""
        layout = Layout(0, partial(_repeat, inner_value))
        law = Finite((inner_value,), (1.0,))
        draw = partial(_constant, inner_value)
        return Rand(Recipe(draw, layout=layout, law=law, values=coordinates(inner_value)))

    def map(self, function: Callable[[A_co], B]) -> Rand[B]:
        """`d.map(f)` draws what `d.bind(lambda a: Rand.from_value(f(a)))` draws."""
        known = self._inner_value
        inner, layout = known.layout, None
        if inner:
            layout = nested(inner.width, partial(_decode_map, function, inner), inner.depth)
        if layout and known.draw:  # shallow enough for plain calls, which are quicker
            return Rand(
                Recipe(partial(_draw_map, function, known.draw), layout=layout, values=known.values)
            )
        return Rand(Recipe(block=partial(_map, self, function), layout=layout, values=known.values))

    def bind(self, function: Callable[[A_co], Rand[B]]) -> Rand[B]:  # type: ignore[override]  # KindN would need the returns plugin
        """Draw a value, then draw from the distribution that it picks: Haskell's `>>=`."""
        return Rand(Recipe(block=partial(_bind, self, function)))

    def apply(self, container: Rand[Callable[[A_co], B]]) -> Rand[B]:  # type: ignore[override]  # as for bind
        """Draw a function, then its argument: Haskell's `container <*> self`."""
        return container.bind(self.map)

    def __iter__(self) -> Do[A_co]:
        """`x = yield from d`, inside `@do`."""
        return (yield self)  # type: ignore[return-value]  # run_rand sends back this one's draw

    # Recipes are functions, which have no equality; the inherited methods would also recurse.
    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        return "<Rand>"


def recipe(dist: Rand[object]) -> Recipe:
    if type(dist) is not Rand and not isinstance(dist, Rand):  # the first test is much quicker
        raise _not_a_rand(dist)
    return dist._inner_value


def coordinates(point: object) -> int:
    """How many values a point counts as, towards the limit on a sample's size."""
    return len(point) if isinstance(point, _SEQUENCES) else 1


def _not_a_rand(value: object) -> TypeError:
    return TypeError(f"expected a Rand, got {brief(value)}; Rand.from_value(x) is always x")


def nested(width: int, decode: Callable[[Lanes], Column[Any]], depth: int) -> Layout | None:
    """A layout whose decoder calls others of up to that depth, unless that nests too deep."""
    return Layout(width, decode, depth + 1) if depth < _MAX_DEPTH else None


def _constant(value: A, gen: StdGen) -> tuple[A, StdGen]:
    return value, gen


def _repeat(value: A, lanes: Lanes) -> Column[A]:
    return pack([value]).take(np.zeros(lanes.size, np.intp))


def _map(dist: Rand[A], function: Callable[[A], B]) -> Do[B]:
    return function((yield from dist))


def _draw_map(function: Callable[[A], B], draw: Step[A], gen: StdGen) -> tuple[B, StdGen]:
    value, gen = draw(gen)
    return function(value), gen


def _decode_map(function: Callable[[A], B], layout: Layout, lanes: Lanes) -> Column[B]:
    return fmap(function, layout.decode(lanes))


def _bind(dist: Rand[A], function: Callable[[A], Rand[B]]) -> Do[object]:
    return (yield function((yield from dist)))


def from_step(step: Step[A]) -> Rand[A]:
    """The `Rand` for which `run_rand(from_step(f), gen) == f(gen)`."""
    return Rand(Recipe(step))


def fork(dist: Rand[A]) -> Rand[A]:
    """Draw from a generator split off this one, as `evalRandIO` does inside a Haskell block.

    What follows is the same however many words `dist` uses.
    """
    return Rand(Recipe(None, None, dist, None, None, recipe(dist).values))


@overload
def do(block: Callable[[], Do[A]]) -> Rand[A]: ...
@overload
def do(block: Callable[P, Do[A]]) -> Callable[P, Rand[A]]: ...  # type: ignore[overload-cannot-match]  # it does match blocks that need arguments
def do(block: Callable[..., Do[A]]) -> Rand[A] | Callable[..., Rand[A]]:
    """Haskell's `do`, with `x = yield from d` for `x <- d`.

    A block that needs no arguments is a `Rand`; any other is a function to one.
    """
    if not inspect.isgeneratorfunction(inspect.unwrap(block)):
        raise TypeError(f"@do needs a function that uses `yield from`, got {block!r}")

    def start(*args: object, **kwargs: object) -> Do[A]:
        return block(*args, **kwargs)

    @wraps(block)
    def to_rand(*args: object, **kwargs: object) -> Rand[A]:
        return Rand(Recipe(block=partial(start, *args, **kwargs)))

    # The result takes the block's name, so tell pickle where under it `start` is found.
    start.__module__ = to_rand.__module__
    try:
        inspect.signature(block).bind()
    except TypeError:
        start.__qualname__ = f"{to_rand.__qualname__}._start"
        vars(to_rand)["_start"] = start
        return to_rand
    start.__qualname__ = f"{to_rand.__qualname__}._inner_value.block"
    return Rand(Recipe(block=start))


def run_rand(dist: Rand[A], gen: StdGen) -> tuple[A, StdGen]:
    """One draw, and the generator after it. Nesting uses a list here, never Python's stack."""
    if type(gen) is not StdGen:
        raise TypeError(f"expected a StdGen, got {brief(gen)}; mk_std_gen(seed) makes one")
    waiting: list[Do[Any] | StdGen] = []  # unfinished blocks, and generators set aside by forks
    current: Rand[object] = dist
    while True:
        if type(current) is not Rand and not isinstance(current, Rand):
            raise _not_a_rand(current)
        draw, block, forked, _, _, _ = current._inner_value
        value: Any = None
        if draw:
            value, gen = draw(gen)
        elif block:
            waiting.append(block())
        elif forked is not None:
            kept, gen = split(gen)
            waiting.append(kept)
            current = forked
            continue
        while waiting:
            top = waiting[-1]
            if isinstance(top, StdGen):
                gen = top
            else:
                try:
                    current = top.send(value)
                    break
                except StopIteration as done:
                    value = done.value
            waiting.pop()
        else:
            return value, gen


def eval_rand(dist: Rand[A], gen: StdGen) -> A:
    """`run_rand(dist, gen)[0]`."""
    return run_rand(dist, gen)[0]


def eval_rand_io(dist: Rand[A]) -> IO[A]:
    """One draw, seeded by the operating system. Nothing else in the library is impure."""
    from returns.io import IO  # slow to import, and rarely needed

    return IO(eval_rand(dist, mk_std_gen(int.from_bytes(os.urandom(8)))))
