"""The rest of Haskell's Control.Monad, for `Rand`. Each draws in the order that Haskell does."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress

from returns.result import Result

from pacfn._base.checks import each_of, listed
from pacfn._base.types import A, B, C
from pacfn.columns import Items
from pacfn.rand.monad import Rand
from pacfn.rand.sequences import sequence, traverse, tuple_of
from pacfn.rand.tree import Attempt, Bare, Fold, plan_of


def fold_m(f: Callable[[B, A], Rand[B]], start: B, xs: Iterable[A]) -> Rand[B]:
    """`fold_m(f, start, [x, *rest]) == f(start, x).bind(lambda b: fold_m(f, b, rest))`"""
    return Rand(Bare(Fold(function=f, first=start, items=tuple(listed(xs)))))


def filter_m(f: Callable[[A], Rand[bool]], xs: Iterable[A]) -> Rand[Sequence[A]]:
    """`filter_m(f, xs) == traverse(f, xs).map(lambda keep: list(compress(xs, keep)))`"""
    items = listed(xs)
    return traverse(f, items).map(partial(_kept, items))


def zip_with_m(f: Callable[[A, B], Rand[C]], xs: Iterable[A], ys: Iterable[B]) -> Rand[Sequence[C]]:
    """`zip_with_m(f, xs, ys) == sequence([f(x, y) for x, y in zip(xs, ys)])`"""
    return sequence([f(x, y) for x, y in zip(each_of(xs), each_of(ys), strict=False)])


def lift_a2(f: Callable[[A, B], C], a: Rand[A], b: Rand[B]) -> Rand[C]:
    """`lift_a2(f, a, b) == a.bind(lambda x: b.map(lambda y: f(x, y)))`"""
    return tuple_of(a, b).map(partial(_of_pair, f))


def attempt(dist: Rand[A]) -> Rand[Result[A, Exception]]:
    """`Success(value)`, or `Failure(error)` if the draw raises. Either way the generator moves on.

    >>> from pacfn import Rand, eval_rand, mk_std_gen
    >>> eval_rand(attempt(Rand.from_value("one").map(int)), mk_std_gen(0))
    <Failure: invalid literal for int() with base 10: 'one'>
    """
    return Rand(Bare(Attempt(dist), plan_of(dist).values))


def _kept(items: Sequence[A], keep: Sequence[bool]) -> Sequence[A]:
    return Items(compress(items, keep))


def _of_pair(f: Callable[[A, B], C], pair: tuple[A, B]) -> C:
    return f(*pair)
