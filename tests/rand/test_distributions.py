import math

import pytest
from scipy import stats
from support import TAIL, agrees, draw

import pacfn as p

N = 20_000


@pytest.mark.parametrize(
    ("dist", "cdf"),
    [
        (p.uniform(-2, 5), stats.uniform(-2, 7).cdf),
        (p.normal(1, 3), stats.norm(1, 3).cdf),
        (p.from_scipy(stats.beta(2, 5)), stats.beta(2, 5).cdf),
        (p.such_that(p.normal(0, 1), lambda x: x > 0), stats.halfnorm.cdf),
        (
            p.mixture([(p.normal(0, 1), 1), (p.uniform(2, 3), 3)]),
            lambda x: stats.norm.cdf(x) / 4 + 3 * stats.uniform(2, 1).cdf(x) / 4,
        ),
    ],
)
def test_continuous(dist, cdf):
    assert stats.kstest(draw(p.sample_from(N, dist)), cdf).pvalue > TAIL


@pytest.mark.parametrize(
    ("dist", "chances"),
    [
        (p.bernoulli(0.2), {True: 0.2, False: 0.8}),
        (p.bernoulli(0), {False: 1}),
        (p.bernoulli(1), {True: 1}),
        (p.random_int(5, 5), {5: 1}),
        (p.weighted([("a", 1), ("b", 0), ("c", 3)]), {"a": 0.25, "c": 0.75}),
        (p.weighted([("a", 1e308), ("b", 1e308)]), {"a": 0.5, "b": 0.5}),
        (p.from_scipy(stats.binom(2, 0.5)), {0: 0.25, 1: 0.5, 2: 0.25}),
        (p.mixture([(p.random_int(1, 2), 1), (p.Rand.from_value(2), 1)]), {1: 0.25, 2: 0.75}),
    ],
)
def test_discrete(dist, chances):
    sample = list(draw(p.sample_from(N, dist)))
    assert set(sample) == set(chances)
    assert all(agrees(sample.count(x), N, chance) for x, chance in chances.items())


def test_a_mixture_is_the_same_whether_or_not_its_parts_have_array_forms():
    slow = p.random_point.bind(p.Rand.from_value)
    fast, plain = (p.mixture([(d, 1), (p.random_bounds, 1)]) for d in (p.random_point, slow))
    assert draw(p.sample_from(50, fast)) == draw(p.sample_from(50, plain))


@pytest.mark.parametrize("n", [1, 10_000])
def test_such_that_gives_up(n):
    with pytest.raises(ValueError, match="rejected 500 draws in a row"):
        draw(p.sample_from(n, p.such_that(p.random_float, lambda x: x > 2, max_tries=500)))


@pytest.mark.parametrize(
    ("make", "args", "message"),
    [
        (p.uniform, (1, 1), "low < high"),
        (p.uniform, (0, math.inf), "finite"),
        (p.normal, (0, 0), "sd above 0"),
        (p.normal, (math.nan, 1), "finite mean"),
        (p.bernoulli, (1.5,), "p must be"),
        (p.weighted, ([],), "at least one"),
        (p.weighted, ([(1, -1)],), "got -1"),
        (p.mixture, ([(p.random_float, math.nan)],), "got nan"),
        (p.from_scipy, (stats.beta,), "frozen"),
        (p.from_scipy, (stats.norm(0, -1),), "valid parameters"),
        (p.from_scipy, (stats.dirichlet([1, 1]),), "one number"),
        (p.random_int, (3, 2), "high must be at least 3"),
    ],
)
def test_bad_parameters(make, args, message):
    with pytest.raises(ValueError, match=message):
        make(*args)
