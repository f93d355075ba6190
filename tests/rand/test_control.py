"""The functions of Control.Monad, and the prelude: each is its equation, and draws as GHC does."""

import operator
import tracemalloc
from itertools import compress, count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import draw, gens, runs_on_arrays

import pacfn as p
from pacfn import prelude

sizes = st.lists(st.integers(1, 9), max_size=12)


def die(n):
    return p.random_int(1, n)


def doubled(total, n):
    return die(n).map(lambda k: 2 * total + k)


def alike(gen, one, other):
    return p.run_rand(one, gen) == p.run_rand(other, gen)


@pytest.mark.parametrize(
    ("dist", "value", "next_die"),
    [
        (p.fold_m(doubled, 0, [4, 6, 8, 12, 20]), 52, 96),
        (p.filter_m(lambda _: p.random_bool, range(1, 11)), [2, 3, 4, 7, 8, 9, 10], 501),
        (p.zip_with_m(p.random_int, [1, 10, 100], [5, 50, 500, 5000]), [1, 33, 195], 784),
        (p.lift_a2(operator.sub, die(100), die(6)), 48, 467),
    ],
)
def test_what_ghc_gives(dist, value, next_die):
    assert draw(p.tuple_of(dist, die(1000)), 42) == (value, next_die)


@given(gens, st.integers(1, 9), sizes)
def test_fold_m(gen, x, rest):
    assert alike(gen, p.fold_m(doubled, 7, []), p.Rand.from_value(7))
    stepped = doubled(7, x).bind(lambda b: p.fold_m(doubled, b, rest))
    assert alike(gen, p.fold_m(doubled, 7, iter([x, *rest])), stepped)


@given(gens, sizes)
def test_filter_m(gen, xs):
    def f(n):
        return p.bernoulli(1 / n)

    expected = p.traverse(f, xs).map(lambda keep: list(compress(xs, keep)))
    assert alike(gen, p.filter_m(f, iter(xs)), expected)


@given(gens, sizes, sizes)
def test_zip_with_m(gen, xs, ys):
    expected = p.sequence([doubled(x, y) for x, y in zip(xs, ys, strict=False)])
    assert alike(gen, p.zip_with_m(doubled, xs, ys), expected)
    assert len(draw(p.zip_with_m(doubled, count(), ys))) == len(ys)


@given(gens, st.integers(1, 99), st.integers(1, 99))
def test_lift_a2_and_the_steps_of_a_pipe(gen, m, n):
    expected = die(m).bind(lambda x: die(n).map(lambda y: x - y))
    assert alike(gen, p.lift_a2(operator.sub, die(m), die(n)), expected)
    steps = prelude.fmap(lambda x: x + n), prelude.bind(die)
    expected = die(m).map(lambda x: x + n).bind(die)
    assert alike(gen, prelude.pipe(die(m), *steps), expected)
    assert alike(gen, prelude.compose(*steps[::-1])(die(m)), expected)


def test_none_is_limited_by_pythons_stack():
    ones = [1] * 20_000
    assert draw(p.fold_m(lambda n, k: die(k).map(lambda x: n + x), 0, ones)) == 20_000
    assert draw(p.filter_m(lambda _: p.bernoulli(1), ones)) == ones
    assert draw(p.zip_with_m(p.random_int, ones, ones)) == ones
    total = die(1)
    for _ in range(5000):
        total = p.lift_a2(operator.add, total, die(1))
    assert draw(total) == 5001


def test_sequence_notices_a_repeated_distribution():
    for many in (prelude.replicate(20, p.random_float), [p.random_float] * 20):
        assert repr(p.sequence(many)) == "<Rand: sample_from(20, random_float)>"
    with pytest.raises(ValueError, match="limit"):
        p.sequence(prelude.replicate(10**9, p.random_float))


def test_a_long_run_of_trials_keeps_a_byte_or_two_for_each():
    flags = p.sequence(prelude.replicate(100_000, p.fork(p.Rand.from_value(True))))
    tracemalloc.start()
    try:
        assert prelude.mean(prelude.map(prelude.not_, draw(flags))) == 0
        assert tracemalloc.get_traced_memory()[1] < 6 * 100_000  # a list takes 8 for each
    finally:
        tracemalloc.stop()


def test_the_list_functions_act_as_haskells():
    assert prelude.zip([1, 2, 3], "ab") == [(1, "a"), (2, "b")]
    assert prelude.zip(count(), [True]) == [(0, True)]
    assert list(prelude.zip_with(operator.sub, [5, 6], [1])) == [4]
    assert prelude.replicate(3, "x") == ["x"] * 3
    assert prelude.replicate(3, "x")[1:] == ["x"] * 2
    assert prelude.mean([0.5, 2, 0]) == 2.5 / 3
    assert prelude.map(prelude.not_, [0, 2]) == [True, False]


def test_the_articles_points_and_literals_are_drawn_on_arrays():
    assert runs_on_arrays(p.random_point)
    assert runs_on_arrays(p.random_literal)
    asked = []
    p.label_data(p.vectorized(lambda x: asked.append(len(x)) or x > 1), [1.0, 2.0, 3.0])
    assert asked == [3]
