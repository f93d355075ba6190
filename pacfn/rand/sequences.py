"""Several draws in a row, as a sequence or as a tuple."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar, overload

from pacfn import _checks
from pacfn.columns import Column, Items, Rows
from pacfn.rand.lanes import Lanes
from pacfn.rand.laws import Product
from pacfn.rand.monad import Do, Layout, Rand, Recipe, built_on, do, recipe
from pacfn.rand.stdgen import StdGen, skip

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")

FEW = 8  # fewer draws than this are cheaper one at a time than as columns


def sequence(dists: Iterable[Rand[A]]) -> Rand[Sequence[A]]:
    """One draw from each distribution, in order."""
    return Rand(_in_turn(tuple(dists), 1, Items))


def replicate(n: int, dist: Rand[A]) -> Rand[Sequence[A]]:
    """`sequence([dist] * n)`, as columns where `dist` has an array form."""
    _, _, _, layout, law, values = recipe(dist)
    n = _checks.sample_size(n, values)
    if layout is None or n < FEW:
        return Rand(_in_turn((dist,), n, Items))
    nested = built_on([layout], n * layout.width, partial(_decode_rows, [layout], n))
    draw = partial(_draw_column, layout, n)
    return Rand(Recipe(draw, None, None, nested, Product((law,), n), n * values))


@overload
def tuple_of(a: Rand[A], b: Rand[B], /) -> Rand[tuple[A, B]]: ...
@overload
def tuple_of(a: Rand[A], b: Rand[B], c: Rand[C], /) -> Rand[tuple[A, B, C]]: ...
@overload
def tuple_of(a: Rand[A], b: Rand[B], c: Rand[C], d: Rand[D], /) -> Rand[tuple[A, B, C, D]]: ...
@overload
def tuple_of(*dists: Rand[A]) -> Rand[tuple[A, ...]]: ...
def tuple_of(*dists: Rand[object]) -> Rand[tuple[object, ...]]:
    """A tuple of independent coordinates, drawn from left to right."""
    return Rand(_in_turn(dists, 1, tuple))


def vector_of(n: int, dist: Rand[A]) -> Rand[tuple[A, ...]]:
    """`tuple_of(*[dist] * n)`."""
    return Rand(_in_turn((dist,), _checks.dimension(n), tuple))


@do
def count_true(n: int, dist: Rand[bool]) -> Do[int]:
    """`replicate(n, dist).map(sum)`, in constant memory."""
    total = 0
    for _ in range(n):
        total += yield from dist
    return total


def _in_turn(
    dists: tuple[Rand[A], ...], times: int, collect: Callable[[list[A]], Sequence[A]]
) -> Recipe:
    parts = [recipe(dist) for dist in dists]
    layouts = [part.layout for part in parts if part.layout]
    layout = None
    if parts and times and len(layouts) == len(parts):
        width = times * sum(each.width for each in layouts)
        layout = built_on(layouts, width, partial(_decode_rows, layouts, times))
    return Recipe(
        block=partial(_draw_each, dists, times, collect),
        layout=layout,
        law=Product(tuple(part.law for part in parts), times),
        values=times * sum(part.values for part in parts),
    )


def _draw_each(
    dists: tuple[Rand[A], ...], times: int, collect: Callable[[list[Any]], Sequence[A]]
) -> Do[Sequence[A]]:
    drawn = []
    for _ in range(times):
        for dist in dists:
            drawn.append((yield dist))
    return collect(drawn)


def _draw_column(layout: Layout, n: int, gen: StdGen) -> tuple[Column[object], StdGen]:
    return layout.decode(Lanes.along(gen, n, layout.width)), skip(gen, n * layout.width)


def _decode_rows(layouts: list[Layout], times: int, lanes: Lanes) -> Column[object]:
    fields = []
    for layout in layouts * times:
        fields.append(layout.decode(lanes))
        lanes = lanes.skip(layout.width)
    return Rows(tuple(fields))
