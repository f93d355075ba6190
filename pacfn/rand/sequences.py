"""Several draws in a row, as a sequence or as a tuple."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar, overload

from pacfn._base import checks
from pacfn._base.types import A, B, C, Int
from pacfn.columns import Sample
from pacfn.columns.records import LISTED, TUPLE
from pacfn.columns.storage import Repeated
from pacfn.rand.arrays import layouts
from pacfn.rand.laws import Product
from pacfn.rand.monad import Rand, coordinates
from pacfn.rand.sampling import eval_rand, run_rand
from pacfn.rand.stdgen import StdGen, mk_std_gen
from pacfn.rand.tree import InTurn, Plan, plan_of

D = TypeVar("D")

ALWAYS_FITS = checks.MAX_VALUES // checks.MAX_DIM  # points in a sample, however wide they are
FEW = 8  # fewer draws than this are cheaper one at a time than as columns
_FEW_VARYING = 48  # the same, where the draws must first be found


@overload
def sequence(dists: Sample[Rand[A]]) -> Rand[Sample[A]]: ...
@overload
def sequence(dists: Iterable[Rand[A]]) -> Rand[Sequence[A]]: ...
def sequence(dists: Iterable[Rand[A]]) -> Rand[Sequence[A]]:
    """One draw from each distribution, in order."""
    if isinstance(dists, Repeated):
        return in_turn(InTurn((dists.value,), dists.size, True))
    parts = tuple(checks.listed(dists))
    if parts and all(part is parts[0] for part in parts):  # so that they can be drawn as an array
        return in_turn(InTurn(parts=parts[:1], times=len(parts), listed=True))
    return in_turn(InTurn(parts=parts, times=1, listed=True))


def traverse(f: Callable[[A], Rand[B]], xs: Iterable[A]) -> Rand[Sequence[B]]:
    """Draw from `f(x)` for each x in turn: Haskell's `mapM`."""
    return sequence([f(x) for x in checks.listed(xs)])


def sample_size(m: Int, dist: Rand[object], name: str = "m", drawing: bool = True) -> int:
    """`m`, if that many of these points fit in one sample. With `drawing`, it may look at one."""
    m = checks.whole(name, m, 0)
    each = values_in(dist) if m > ALWAYS_FITS and drawing else plan_of(dist).values
    if m * each > checks.MAX_VALUES:
        raise checks.too_many_values(name, m, m * each)
    return m


def values_in(dist: Rand[object]) -> int:
    """How many values one point holds. Where `map` or `@do` hides that, a point is drawn to see."""
    declared, seen = plan_of(dist).values, 1
    with suppress(Exception):  # the first real draw will report it
        seen = coordinates(eval_rand(dist, mk_std_gen(0)))
    return max(1, seen, declared)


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
    return in_turn(InTurn(parts=dists, times=1, listed=False))


def vector_of(n: Int, dist: Rand[A]) -> Rand[tuple[A, ...]]:
    """Draws a tuple of `n` independent values from one distribution."""
    times = checks.whole("dim", n, 0, checks.MAX_DIM)
    return in_turn(InTurn(parts=(dist,), times=times, listed=False))


def in_turn(node: InTurn) -> Rand[Any]:
    return Rand(_Sample(node) if _as_column(node) else _in_turn(node))


def _in_turn(node: InTurn) -> Plan:
    plans = [plan_of(part) for part in node.parts]
    laws = tuple([plan.law for plan in plans])
    return Plan(
        node=node,
        layout=layouts.in_turn([plan.layout for plan in plans], node.times, node.listed),
        law=Product(parts=laws, times=node.times, shape=LISTED if node.listed else TUPLE),
        values=node.times * sum([plan.values for plan in plans]),
    )


def _as_column(node: InTurn) -> bool:
    layout = node.times >= FEW and node.listed and plan_of(node.parts[0]).layout
    return bool(layout and (isinstance(layout.width, int) or node.times >= _FEW_VARYING))


class _Sample(Plan):
    """The plan of a sample that is drawn as a column. Little else is usually asked of one."""

    __slots__ = ()
    node: InTurn

    def __init__(self, node: InTurn) -> None:
        self.node, self.values = node, node.times * node.parts[0]._inner_value.values
        if self.values > checks.MAX_VALUES:
            raise checks.too_many_values("n", node.times, self.values)

    def __reduce__(self) -> tuple[object, tuple[InTurn]]:
        return _Sample, (self.node,)

    def __getattr__(self, name: str) -> object:  # reached only while a field is not yet known
        known = _in_turn(self.node)
        self.layout, self.law = known.layout, known.law
        return getattr(known, name)

    def draw(self, gen: StdGen) -> tuple[object, StdGen]:
        node = self.node
        layout: Any = node.parts[0]._inner_value.layout
        return layouts.draw_column(layout, node.times, gen) or run_rand(Rand(Plan(node=node)), gen)
