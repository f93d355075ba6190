"""Every array form equals its one-at-a-time definition."""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import draw, gens

import pacfn as p
from pacfn import columns
from pacfn.columns import lists as ops
from pacfn.concepts.loose_intervals import OpenInterval
from pacfn.rand.stdgen import MIX_1, MIX_2
from pacfn.rand.tree import plan_of

LEAVES = [
    p.random_float,
    p.random_double,
    p.random_bool,
    p.random_word64,
    p.random_literal,
    p.random_point,
    p.random_int(-3, 9),
    p.random_bounds,
    p.Rand.from_value("x"),
    p.Rand.from_value((1, 2.5)),
    p.uniform(-2, 5),
    p.normal(1, 3),
    p.bernoulli(0.2),
    p.weighted([("a", 1), (2, 2), (2.5, 3), ((1, 2), 1)]),
    p.from_scipy(stats.expon()),
    p.random_float.map(p.vectorized(lambda x: (x * x, ~(x < 0.5)))),
    p.normal(0, 1).map(np.sin).map(lambda s: (s, ~(s > 0))),
    p.random_double.map(np.float32).map(lambda x: x * 3),
    p.random_float.map(partial(p.Interval, 0.0)),
    p.such_that(p.random_int(1, 9), lambda n: n % 3),
    p.random_int(2**60, 2**60 + 9),
    p.choice(["", "ab"]).map(p.Constant("cat")),
]
dists = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.one_of(
        inner.map(lambda d: d.map(repr)),
        st.lists(inner, max_size=3).map(lambda ds: p.tuple_of(*ds)),
        st.builds(p.vector_of, st.integers(1, 3), inner),
        st.lists(inner, max_size=3).map(p.sequence),
        st.builds(p.sample_from, st.sampled_from([2, 9]), inner),
        st.lists(st.tuples(inner, st.integers(1, 3)), min_size=1, max_size=3).map(p.mixture),
        inner.map(lambda d: p.such_that(p.tuple_of(d, p.random_float), lambda x: x[1] < 0.6)),
    ),
    max_leaves=4,
)


def one_at_a_time(n, dist, gen):
    values = []
    for _ in range(n):
        value, gen = p.run_rand(dist, gen)
        values.append(value)
    return values, gen


@given(dists, st.integers(0, 90), gens)
def test_sample_from(dist, n, gen):
    # Through repr, so that a NumPy scalar or a bool turned into 1 would show.
    assert repr(p.run_rand(p.sample_from(n, dist), gen)) == repr(one_at_a_time(n, dist, gen))


@pytest.mark.parametrize("dist", LEAVES[:7] + LEAVES[10:13])
def test_samples_longer_than_a_block(dist):
    gen = p.mk_std_gen(1)
    assert plan_of(dist).layout
    assert p.run_rand(p.sample_from(17_000, dist), gen) == one_at_a_time(17_000, dist, gen)


@given(st.sampled_from(LEAVES), st.integers(0, 10), st.integers(0, 10), gens)
def test_nested_samples_and_sequence(dist, n, k, gen):
    for inner in (p.sample_from(k, dist), p.sequence([dist] * k)):
        assert p.run_rand(p.sample_from(n, inner), gen) == one_at_a_time(n, inner, gen)


def generator_whose_next_word_is(word):
    for multiplier in (MIX_2, MIX_1):
        word = (word ^ word >> 33) * pow(multiplier, -1, 2**64) % 2**64
    return p.StdGen(((word ^ word >> 33) - 1) % 2**64, 1)


@pytest.mark.parametrize("word", [0, 1, 2**24 + 1, 2**32 - 1, 2**53 + 1, 2**63 + 1025, 2**64 - 1])
@pytest.mark.parametrize(
    "dist", [*LEAVES[:3], *LEAVES[10:13], *map(p.from_scipy, [stats.cauchy(), stats.pareto(0.01)])]
)
def test_extreme_words_agree_and_are_finite(word, dist):
    gen = generator_whose_next_word_is(word)
    assert p.eval_rand(p.random_word64, gen) == word
    assert p.eval_rand(p.sample_from(10, dist), gen)[0] == p.eval_rand(dist, gen)
    assert np.isfinite(p.eval_rand(dist, gen))


@given(gens)
def test_random_point_is_the_articles_do_block(gen):
    @p.do
    def pair():
        first = yield from p.random_float
        return first, (yield from p.random_float)

    assert p.run_rand(p.sample_from(20, p.random_point), gen) == one_at_a_time(20, pair, gen)


# Few enough values that points often land on a boundary.
reals = st.sampled_from([0.0, 0.1, float(np.float32(0.1)), 1.0, 1, -2]) | st.floats(allow_nan=False)
plane = st.tuples(*[reals.filter(lambda x: abs(x) < 1e300)] * 2)
wide = reals | st.sampled_from(
    [np.float32(0.1), np.float64(1), np.int64(1), 2**60, 2**60 + 1, 2.0**60]
)


class Outside(p.Interval):
    def __call__(self, x):
        return not super().__call__(x)


intervals = st.one_of(
    st.builds(p.is_in_interval, wide, wide),
    st.builds(Outside, reals, reals),
    st.just(lambda x: x > 0.1),
)
truthy = st.just(lambda x: "yes" * int(x > 0))
literals = st.sampled_from(p.Literal)
CONCEPTS = {
    "constant": (st.sampled_from([p.never, p.always, p.Constant(1)]), reals),
    "interval": (intervals, wide),
    "open interval": (st.builds(OpenInterval, reals, reals), reals),
    "half-line": (st.builds(p.HalfLine, wide, st.booleans()), wide),
    "stump": (st.builds(p.Stump, wide, st.integers(0, 1)), wide),
    "union": (st.lists(st.tuples(reals, reals)).map(tuple).map(p.IntervalUnion), reals),
    "box": (st.builds(p.box_interval, intervals, intervals), plane),
    "hyperbox": (st.tuples(*[intervals | truthy] * 3).map(p.Hyperbox), st.tuples(*[reals] * 3)),
    "circle": (st.builds(p.Circle, reals), plane),
    "conjunction": (
        st.tuples(literals, literals).map(p.satisfies_literal),
        st.tuples(st.booleans(), st.booleans()),
    ),
    "ragged conjunction": (
        st.lists(literals, max_size=2).map(p.satisfies_literal),
        st.lists(st.booleans(), max_size=2).map(tuple),
    ),
    "partial": (st.builds(partial, st.just(p.eval_literal), literals), st.booleans()),
}


@pytest.mark.parametrize("name", CONCEPTS)
@given(data=st.data())
def test_concepts(name, data):
    concepts, points = CONCEPTS[name]
    concept = data.draw(concepts)
    examples = data.draw(st.lists(st.tuples(points, st.booleans())))
    xs = [x for x, _ in examples]
    assert p.label_data(concept, xs) == [(x, concept(x)) for x in xs]
    wrong = [p.is_incorrect(concept, example) for example in examples]
    assert ops.fmap(partial(p.is_incorrect, concept), examples) == wrong


@given(st.lists(plane))
def test_vectorized_against_plain_python(points):
    concept = p.vectorized(lambda q: ~(q[0] < q[1]))
    assert p.label_data(concept, points) == [((x, y), not x < y) for x, y in points]
    assert [concept(point) for point in points] == [not x < y for x, y in points]


@given(st.lists(plane), truthy)
def test_labels_that_are_not_booleans(points, side):
    for concept in (p.Constant("cat"), p.box_interval(side, side)):
        assert list(p.label_data(concept, points)) == [(q, concept(q)) for q in points]


@given(gens, st.sampled_from([0.0, 1e-9, -1e-9]))
def test_single_precision_draws_are_compared_in_double(gen, nudge):
    fresh = partial(p.eval_rand, p.sample_from(20, p.random_float), gen)
    concept = p.Interval(fresh()[3] + nudge, 0.75)
    assert p.label_data(concept, fresh()) == [(x, concept(x)) for x in fresh()]


anything = st.one_of(st.booleans(), st.integers(), reals, st.text(), plane, st.just(()))
lists = st.one_of(*map(st.lists, [anything, reals, plane, st.booleans(), st.integers(0, 9)]))


@given(lists, lists, st.slices(8))
def test_columns_are_ordinary_sequences(xs, ys, cut):
    for column in (columns.pack(xs), columns.Items(xs)):
        assert column == xs == list(column)
        assert column == tuple(xs)
        assert hash(column) == hash(tuple(xs))
        assert repr(column) == repr(xs)
        assert column[cut] == xs[cut]
        assert [column[i] for i in range(-len(xs), len(xs))] == xs + xs
        assert (column == ys) == (xs == ys)
        with pytest.raises(IndexError):
            column[len(xs)]
    assert repr(ops.concat([columns.pack(xs), columns.pack(ys)])) == repr(xs + ys)


@given(st.lists(st.tuples(reals, st.booleans()), min_size=1))
def test_list_functions(pairs):
    xs, flags = map(list, zip(*pairs, strict=True))
    assert ops.unzip(pairs) == (xs, flags)
    assert ops.zipped(columns.pack(xs), columns.pack(flags)) == pairs
    assert ops.select(np.array(flags), xs) == [x for x, flag in pairs if flag]
    assert (ops.minimum(xs), ops.maximum(xs)) == (min(xs), max(xs))
    assert ops.mean(flags) == sum(flags) / len(flags)
    assert ops.foldr(lambda x, rest: [x, *rest], [], xs) == xs


@given(
    st.lists(st.sampled_from(p.Literal), max_size=4),
    st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans()), max_size=8),
)
def test_the_fold_of_literals(literals, vectors):
    fold = partial(ops.foldr, p.update_literal_vector, literals)
    assert fold(columns.pack(vectors)) == fold(vectors)


def test_a_box_asks_no_more_of_its_sides_than_one_point_would():
    box = p.box_interval(lambda x: x > 0, lambda y: math.sqrt(y) < 1)
    points = [(-1.0, -1.0), (1.0, 0.5), (1.0, 4.0)]
    assert p.label_data(box, points) == [(point, box(point)) for point in points]


def test_a_plain_function_never_gets_an_array():
    seen = set()
    p.label_data(lambda x: seen.add(type(x)) or True, draw(p.sample_from(50, p.random_float)))
    assert seen == {float}


def test_a_sample_cannot_be_changed():
    sample = draw(p.sample_from(50, p.random_float))
    before = list(sample)
    np.asarray(sample)[:] = 0
    with pytest.raises(ValueError, match="read-only"):
        p.label_data(p.vectorized(lambda x: x.fill(0)), sample)
    draw(p.sample_from(50, p.random_float), 1)[0]
    assert sample == before


def test_a_vectorized_function_must_answer_for_each_point():
    with pytest.raises(TypeError, match="one value for each of its 2 points"):
        p.label_data(p.vectorized(lambda x: x.sum() > 0), [1.0, 2.0])
