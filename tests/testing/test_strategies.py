"""Any `Rand` as a Hypothesis strategy: what it gives, and what that shrinks to."""

import math

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from scipy import stats

import pacfn as p
from pacfn import lab, testing

MILLION = p.random_int(0, 10**6)


def seen(strategy, n=100):
    found = []
    settings(max_examples=n)(given(strategy)(lambda value: found.append(value)))()
    return found


def least(strategy, condition):
    return find(strategy, condition, settings=settings(max_examples=500))


@p.do
def ordered_pair():
    low = yield from MILLION
    return low, (yield from p.random_int(low, 10**6))


@p.do
def tails_before_heads():
    tails = 0
    while not (yield from p.random_bool):
        tails += 1
    return tails


SHRINKS = {
    "an integer": (MILLION, lambda n: n >= 10, 10),
    "a signed integer": (p.random_int(-(10**6), 10**6), lambda n: n < -4, -5),
    "a word": (p.random_word64, lambda n: n > 99, 100),
    "a single": (p.random_float, lambda x: x >= 0.3, 0.5),
    "a double": (p.random_double, lambda x: 0.3 < x < 0.45, 0.375),
    "a range": (p.uniform(0, 100), lambda x: x >= 10, 10.0),
    "a normal": (p.normal(0, 1), lambda x: x > 1.5, 2.0),
    "a coin": (p.bernoulli(0.99), lambda _: True, False),
    "a list": (p.choice(["red", "green", "blue"]), lambda s: s != "red", "green"),
    "a count": (p.from_scipy(stats.poisson(3)), lambda n: n >= 5, 5.0),
    "map": (MILLION.map(lambda n: 2 * n), lambda n: n > 18, 20),
    "bind": (MILLION.bind(lambda n: p.random_int(n, n + 9)), lambda n: n >= 7, 7),
    "do": (ordered_pair, lambda pair: pair[0] >= 3, (3, 3)),
    "a loop": (tails_before_heads, lambda n: n >= 2, 2),
    "vector_of": (p.vector_of(3, MILLION), lambda v: v[1] >= 10, (0, 10, 0)),
    "mixture": (p.mixture([(p.random_int(-9, 0), 1), (MILLION, 1)]), lambda n: n >= 10, 10),
    "such_that": (p.such_that(MILLION, lambda n: n % 2), lambda n: n >= 10, 11),
    "fork": (p.fork(MILLION), lambda n: n >= 10, 10),
    "traced": (p.traced(ordered_pair), lambda pair: pair[0] >= 3, (3, 3)),
}


@pytest.mark.parametrize("name", SHRINKS)
def test_values_shrink_to_short_numbers(name):
    dist, condition, smallest = SHRINKS[name]
    assert repr(least(testing.values(dist), condition)) == repr(smallest)


GAPPED = stats.rv_histogram(([1, 0, 1], [0, 1, 2, 3]), density=False)
POSSIBLE = {
    "single": (p.random_float, lambda x: 0 <= x <= 1 and float(np.float32(x)) == x),
    "uniform": (p.uniform(0.1, 0.7), lambda x: type(x) is float and 0.1 <= x <= 0.7),
    "tiny": (p.uniform(1e-300, 2e-300), lambda x: 1e-300 <= x <= 2e-300),
    "normal": (p.normal(5, 2), lambda x: abs(x - 5) <= 10),
    "weight 0": (p.weighted([("no", 0), ("yes", 1), ("so", 1)]), lambda s: s != "no"),
    "SciPy's weight 0": (
        p.from_scipy(stats.rv_discrete(values=([0, 1, 2], [0, 0.5, 0.5]))),
        lambda x: x in (1, 2),
    ),
    "certain": (p.bernoulli(1), lambda x: x is True),
    "a gap": (p.from_scipy(GAPPED), lambda x: 0 <= x <= 1 or 2 <= x <= 3),
    "open at 0": (p.from_scipy(stats.lognorm(1)), lambda x: 0 < x < math.inf),
    "log": (p.uniform(0, 1).map(math.log), math.isfinite),
    "NumPy's log": (p.uniform(0, 1).map(np.log), math.isfinite),
    "an empty range": (p.random_bounds.bind(lambda ends: p.uniform(*ends)), math.isfinite),
    "rare": (
        p.such_that(p.random_double, lambda x: 0.123 < x < 0.124),
        lambda x: 0.123 < x < 0.124,
    ),
    "lift_rand": (p.lift_rand(lambda g: p.run_rand(p.random_int(5, 6), g)), lambda n: n in (5, 6)),
    "very wide": (p.vector_of(2000, p.random_word64), lambda v: len(v) == 2000),
}


@pytest.mark.parametrize("name", POSSIBLE)
def test_only_what_the_distribution_can_give(name):
    dist, possible = POSSIBLE[name]
    values = seen(testing.values(dist), 3 if name == "very wide" else 40)
    assert values
    assert [value for value in values if not possible(value)] == []


def test_a_fault_in_the_distribution_is_raised():
    with pytest.raises(ZeroDivisionError):
        seen(testing.values(MILLION.map(lambda n: n / 0)))


@pytest.mark.parametrize(
    ("dist", "ends"),
    [(p.random_int(-(10**6), 10**6), {-(10**6), 0, 10**6}), (p.uniform(-0.3, 7), {-0.3, 0, 7})],
)
def test_ends_and_zero_come_up(dist, ends):
    assert ends <= set(seen(testing.values(dist)))


def test_ties_and_neighbours_come_up_away_from_the_ends():
    pairs = seen(testing.values(p.vector_of(2, MILLION)), 300)
    assert {-1, 0, 1} <= {a - b for a, b in pairs if 1000 < a < 999_000}


@pytest.mark.parametrize(
    ("points", "target", "wanted"),
    [
        (MILLION, p.Interval(123_456, 654_321), {123_455, 123_456, 654_321, 654_322}),
        (p.uniform(0, 1), lambda x: x > 0.3, {0.3}),
    ],
)
def test_points_land_on_a_fixed_targets_numbers(points, target, wanted):
    pac = p.PACTuple(points, p.Rand.from_value(target), p.learn_interval, 0.1)
    assert wanted <= {x for data in seen(testing.datasets(pac), 30) for x, _ in data}


def test_datasets_run_from_empty_to_hundreds_and_repeat():
    sizes = list(map(len, seen(testing.datasets(p.interval_pac))))
    assert (min(sizes), 300 <= max(sizes) <= 400) == (0, True)
    repeated = least(testing.datasets(p.interval_pac), lambda d: len(set(d)) < len(d))
    assert (len(repeated), repeated[0][0] in (0, 0.5, 1)) == (2, True)


@pytest.mark.parametrize("points", [None, st.integers(5, 9)])
@pytest.mark.parametrize(("low", "high"), [(0, 0), (2, 3), (11, 14), (450, None)])
def test_sizes_and_points_are_the_users(points, low, high):
    found = seen(testing.datasets(p.interval_pac, points=points, min_size=low, max_size=high), 25)
    assert set(map(len, found)) <= set(range(low, (high or low) + 1))
    assert all((x >= 5) == (points is not None) for data in found for x, _ in data)


def test_noise_flips_only_where_it_can_and_only_if_asked():
    pac = p.PACTuple(p.random_int(-9, 9), p.Rand.from_value(p.never), p.learn_stump, 0.1)
    problem = lab.Problem(pac, noise=lambda x, _: 0.01 if x > 0 else 0)

    def flipped(**noisy):
        return {x for d in seen(testing.datasets(problem, **noisy), 30) for x, y in d if y}

    assert (min(flipped(noisy=True)), flipped()) == (1, set())
    assert len(least(testing.datasets(problem, noisy=True), lambda d: any(y for _, y in d))) == 1
