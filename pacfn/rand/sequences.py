"""Several draws in a row, as a sequence or as a tuple."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypeVar, overload

from pacfn import _checks
from pacfn.columns import Column, Items, Rows, pack
from pacfn.rand.lanes import Lanes
from pacfn.rand.laws import Product
from pacfn.rand.monad import Do, Layout, Rand, Recipe, do, eval_rand, nested, recipe
from pacfn.rand.stdgen import StdGen, skip

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")

FEW = 8  # fewer draws than this are cheaper one at a time than as columns
_TOGETHER = 9000  # up to this many values, like columns are cheaper as one than each when read


def sequence(dists: Iterable[Rand[A]]) -> Rand[Sequence[A]]:
    """One draw from each distribution, in order."""
    return Rand(_in_turn(tuple(dists), 1, listed=True))


def replicate(n: int, dist: Rand[A]) -> Rand[Sequence[A]]:
    """`sequence([dist] * n)`, as columns where `dist` has an array form."""
    _, _, _, layout, law, values = recipe(dist)
    n = _checks.sample_size(n, values)
    if layout is None or n < FEW:
        return Rand(_in_turn((dist,), n, listed=True))
    whole = nested(n * layout.width, partial(_decode_rows, [layout], n, True), layout.depth)
    draw = partial(_draw_column, layout, n)
    return Rand(Recipe(draw, None, None, whole, Product((law,), n, True), n * values))


def draw_sample(n: int, dist: Rand[A], gen: StdGen) -> Column[A]:
    """`pack(eval_rand(replicate(n, dist), gen))`, without building the `Rand` in between."""
    layout = recipe(dist).layout
    if layout and n >= FEW:
        return layout.decode(Lanes.along(gen, n, layout.width))
    return pack(eval_rand(replicate(n, dist), gen))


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
    return Rand(_in_turn(dists, 1, listed=False))


def vector_of(n: int, dist: Rand[A]) -> Rand[tuple[A, ...]]:
    """`tuple_of(*[dist] * n)`."""
    return Rand(_in_turn((dist,), _checks.dimension(n), listed=False))


@do
def count_true(n: int, dist: Rand[bool]) -> Do[int]:
    """`replicate(n, dist).map(sum)`, in constant memory."""
    total = 0
    for _ in range(n):
        total += yield from dist
    return total


def _in_turn(dists: tuple[Rand[A], ...], times: int, listed: bool) -> Recipe:
    parts = [recipe(dist) for dist in dists]
    layouts = [part.layout for part in parts if part.layout]
    layout = None
    if parts and times and len(layouts) == len(parts):
        width = times * sum(each.width for each in layouts)
        decode = partial(_decode_rows, layouts, times, listed)
        layout = nested(width, decode, max(each.depth for each in layouts))
    return Recipe(
        block=partial(_draw_each, dists, times, listed),
        layout=layout,
        law=Product(tuple(part.law for part in parts), times, listed),
        values=times * sum(part.values for part in parts),
    )


def _draw_each(dists: tuple[Rand[object], ...], times: int, listed: bool) -> Do[Sequence[object]]:
    drawn = []
    for _ in range(times):
        for dist in dists:
            drawn.append((yield dist))
    return Items(drawn) if listed else tuple(drawn)


def _draw_column(layout: Layout, n: int, gen: StdGen) -> tuple[Column[object], StdGen]:
    return layout.decode(Lanes.along(gen, n, layout.width)), skip(gen, n * layout.width)


def _decode_rows(layouts: list[Layout], times: int, listed: bool, lanes: Lanes) -> Column[object]:
    n, first, total = lanes.size, layouts[0], len(layouts) * times
    if n * total <= _TOGETHER and layouts.count(first) == len(layouts):
        column = first.decode(lanes.repeated(total, first.width))
        parts = [column.take(slice(at, at + n)) for at in range(0, n * total, n)]
        return Rows(tuple(parts), listed)
    fields = []
    for layout in layouts * times:
        fields.append(layout.decode(lanes))
        lanes = lanes.skip(layout.width)
    return Rows(tuple(fields), listed)
