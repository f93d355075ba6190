import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.maybe import Nothing, Some
from scipy import stats
from support import agrees, draw

import pacfn as p
from pacfn.concepts.loose_intervals import OpenInterval
from pacfn.lab import measure_delta, true_error

# Ends sit on the atoms often, where open and closed differ.
ends = st.sampled_from([-1.0, 0.0, 0.5, 1.0, 2.0]) | st.floats(-2, 3)
on_the_line = st.one_of(
    st.sampled_from([p.never, p.always]),
    st.builds(p.is_in_interval, ends, ends),
    st.builds(OpenInterval, ends, ends),
    st.builds(p.HalfLine, ends, st.booleans()),
    st.builds(p.Stump, ends, st.booleans()),
    st.lists(st.tuples(ends, ends), max_size=4).map(tuple).map(p.IntervalUnion),
)
simple = st.sampled_from(
    [
        p.random_float,
        p.uniform(-1, 2),
        p.normal(0.5, 1),
        p.random_int(-1, 2),
        p.Rand.from_value(0.5),
        p.weighted([(0.0, 1), (0.5, 2), (1.0, 3)]),
        p.from_scipy(stats.expon()),
        p.from_scipy(stats.geom(0.4)),
    ]
)


def mixtures(parts):
    return parts | st.lists(st.tuples(parts, st.integers(1, 3)), min_size=2, max_size=2).map(
        p.mixture
    )


lines = mixtures(simple)
boxes = st.builds(p.box_interval, on_the_line, on_the_line) | st.tuples(
    on_the_line, on_the_line
).map(p.Hyperbox)
circles = st.floats(0, 3).map(p.Circle) | st.just(p.never)
round_planes = st.sampled_from(
    [
        p.circle_pac.distribution,
        p.tuple_of(p.uniform(0.5, 2), p.uniform(-1, 0.25)),
        p.vector_of(2, p.normal(0, 1.5)),
    ]
)


@given(
    st.tuples(lines, on_the_line, on_the_line)
    | st.tuples(mixtures(st.builds(p.tuple_of, lines, lines)), boxes, boxes)
    | st.tuples(mixtures(round_planes), circles, circles)
)
def test_exact_error_agrees_with_a_large_sample(case):
    dist, target, hypothesis = case
    sampled = p.error_of(hypothesis, p.label_data(target, draw(p.sample_from(20_000, dist))))
    assert agrees(round(sampled * 20_000), 20_000, true_error(*case).unwrap())


@given(on_the_line, on_the_line)
def test_atoms_against_enumeration(target, hypothesis):
    expected = sum(target(x) != hypothesis(x) for x in range(-1, 3)) / 4
    for dist in (p.random_int(-1, 2), p.from_scipy(stats.randint(-1, 3))):
        assert true_error(dist, target, hypothesis).unwrap() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("family", "shapes"),
    [
        (stats.poisson, [3]),
        (stats.skellam, [2, 3]),
        (stats.hypergeom, [20, 7, 12]),
        (stats.yulesimon, [12]),
        (stats.binom, [10, 0.3]),
        (stats.rv_discrete(values=([0, 1.5, 4], [0.2, 0.3, 0.5])), []),
    ],
)
@pytest.mark.parametrize("loc", [0, 0.1])
def test_scipys_discrete_laws_between_and_at_their_atoms(family, shapes, loc):
    values = getattr(family, "xk", range(-40, 400))
    atoms = [(k + loc, family.pmf(k, *shapes)) for k in values]
    for frozen in (family(*shapes, loc), family(*shapes, loc=loc)):
        for concept in (
            p.HalfLine(2.5),
            p.Stump(4 + loc, above=False),
            p.is_in_interval(1 + loc, 4 + loc),
            OpenInterval(1 + loc, 4 + loc),
        ):
            expected = sum(weight for x, weight in atoms if concept(x))
            error = true_error(p.from_scipy(frozen), concept, p.never).unwrap()
            assert error == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("sides", "target", "hypothesis", "epsilon"), [(2000, 1002, 1001, 0.0005), (6, 5, 1, 2 / 3)]
)
def test_an_error_of_exactly_epsilon_passes(sides, target, hypothesis, epsilon):
    targets = p.Rand.from_value(p.is_in_interval(1, target))
    pac = p.PACTuple(
        p.random_int(1, sides), targets, lambda _: p.is_in_interval(1, hypothesis), epsilon
    )
    assert draw(measure_delta(pac, 0, 1, risk="exact")).failures == 0
    lower = pac._replace(epsilon=epsilon * (1 - 1e-9))
    assert draw(measure_delta(lower, 0, 1, risk="exact")).failures == 1


conjunctions = st.lists(st.sampled_from(p.Literal), min_size=3, max_size=4).map(p.satisfies_literal)


@given(
    st.tuples(*[st.floats(0, 1)] * 3), conjunctions, conjunctions | st.just(lambda v: sum(v) > 1)
)
def test_bits_against_enumeration(chances, target, hypothesis):
    expected = sum(
        math.prod(q if bit else 1 - q for q, bit in zip(chances, bits, strict=True))
        for bits in product([False, True], repeat=3)
        if target(bits) != hypothesis(bits)
    )
    dist = p.tuple_of(*map(p.bernoulli, chances))
    assert true_error(dist, target, hypothesis).unwrap() == pytest.approx(expected, abs=1e-12)


def test_any_concepts_over_finite_distributions():
    words = p.weighted([("ant", 1), ("bee", 2), ("wasp", 5)])
    assert true_error(words, lambda w: len(w) == 3, lambda w: "a" in w) == Some(7 / 8)
    odd = p.such_that(p.random_int(1, 8), lambda n: n % 2)
    assert true_error(odd, lambda n: n > 2, p.always) == Some(0.25)
    assert true_error(p.from_scipy(stats.binom(2, 0.5)), lambda n: n == 1, p.never) == Some(0.5)
    assert true_error(p.bernoulli(0.7), lambda bit: bit, p.always) == Some(0.3)
    coins = p.sequence([p.random_bool] * 2)
    assert true_error(coins, lambda both: both == [True, True], p.never) == Some(0.25)


def test_many_variables_need_no_enumeration():
    target = p.satisfies_literal([p.Literal.USED] * 200)
    assert true_error(p.random_bool_vector(200), target, p.never).unwrap() == pytest.approx(
        2.0**-200, rel=1e-12, abs=0
    )


@pytest.mark.parametrize(
    ("dist", "concept"),
    [
        (p.random_float, lambda x: x > 0.5),
        (p.random_float.map(abs), p.HalfLine(0.5)),
        (p.such_that(p.random_float, lambda x: x > 0.2), p.HalfLine(0.5)),
        (p.random_bounds, p.box_interval(p.HalfLine(0.5), p.always)),
        (p.tuple_of(p.normal(1, 1), p.normal(0, 1)), p.Circle(1)),
        (p.random_bool_vector(64), any),
        (p.tuple_of(*[p.random_bool] * 20, *[p.Rand.from_value(0)] * 1000), any),
        (p.random_int(0, 2**63), lambda n: n % 2 == 0),
        (p.mixture([(p.random_float, 1), (p.Rand.from_value(0.0), 9)]), lambda x: x > 0),
    ],
)
def test_it_never_falls_back_to_sampling(dist, concept):
    assert true_error(dist, concept, p.never) == Nothing
