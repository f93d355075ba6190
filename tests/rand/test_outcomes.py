"""The rest of Control.Monad.Random, and the exact distribution of a finite Rand."""

import math
from collections import Counter
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from returns.maybe import Nothing
from scipy import stats
from support import TAIL, agrees, draw, gens

import pacfn as p
from pacfn import lab, testing


@p.do
def capped(coin, dist):
    total = 0
    while total < 2 and (yield from coin):
        total += 1 + (yield from dist)
    return total


leaves = st.sampled_from(
    [
        p.random_int(0, 2),
        p.bernoulli(0.3),
        p.choice([0, 1, 1]),
        p.weighted([(0, 1), (2, 3)]),
        p.Rand.from_value(1),
    ]
)
finite = st.recursive(
    leaves,
    lambda inner: st.one_of(
        inner.map(p.fork),
        inner.map(lambda d: d.map(lambda n: n % 2)),
        st.builds(lambda a, b: a.bind(lambda n: b if n else a), inner, inner),
        st.builds(lambda a, b: p.mixture([(a, 1), (b, 2)]), inner, inner),
        st.builds(lambda a, b: p.tuple_of(a, b).map(sum), inner, inner),
        leaves.map(lambda d: capped(p.random_bool, d)),
        inner.map(
            lambda d: p.such_that(p.tuple_of(d, p.random_int(0, 1)).map(sum), lambda n: n % 2 == 0)
        ),
    ),
    max_leaves=3,
)
arrows = st.builds(lambda a, b: lambda n: a if n % 2 else b, leaves, leaves)


def table(dist):
    return dict(p.outcomes(dist).unwrap())


@given(finite, arrows, arrows, st.integers(0, 3))
def test_the_monad_laws(d, f, g, n):
    assert table(p.Rand.from_value(n).bind(f)) == pytest.approx(table(f(n)))
    assert table(d.bind(p.Rand.from_value)) == pytest.approx(table(d))
    assert table(d.bind(f).bind(g)) == pytest.approx(table(d.bind(lambda x: f(x).bind(g))))
    expected = Counter()
    for x, weight in table(d).items():
        expected.update({y: weight * chance for y, chance in table(f(x)).items()})
    assert table(d.bind(f)) == pytest.approx(dict(expected))


@settings(max_examples=30)
@given(finite)
def test_large_samples_agree(d):
    exact, seen = table(d), Counter(draw(p.sample_from(2000, d)))
    assert sum(exact.values()) == pytest.approx(1)
    assert set(seen) <= set(exact)
    assert all(agrees(seen[x], 2000, min(1, chance)) for x, chance in exact.items())


def test_the_best_three_of_four_dice():
    best = p.vector_of(4, p.random_int(1, 6)).map(lambda dice: sum(sorted(dice)[1:]))
    assert table(best)[18] == pytest.approx(21 / 1296, rel=1e-12)


def test_a_list_that_a_block_changes_is_not_shared_between_paths():
    @p.do
    def grown():
        items = yield from p.random_bool.map(lambda bit: [bit])
        items.append((yield from p.random_bool))
        return len(items)

    assert table(grown) == {2: 1.0}


@p.do
def endless():
    while (yield from p.random_bool):
        pass


@pytest.mark.parametrize(
    "dist",
    [
        p.random_float.map(round),
        p.random_bool.bind(lambda b: p.normal(0, 1) if b else p.random_bool),
        p.from_scipy(stats.poisson(3)),
        p.random_bool_vector(40),
        p.random_int(0, 300_000),
        p.lift_rand(lambda gen: (0, gen)),
        p.shuffle(range(12)),
        endless,
    ],
)
def test_nothing_where_it_is_not_known(dist):
    assert p.outcomes(dist) == Nothing


def test_values_must_be_keys_and_a_predicate_possible():
    with pytest.raises(TypeError, match=r"\.map\(tuple\)"):
        p.outcomes(p.random_bool.map(lambda bit: [bit]))
    with pytest.raises(ValueError, match="never or almost never"):
        p.outcomes(p.such_that(p.random_bool, lambda _: False))


@given(gens)
def test_each_is_its_equation(gen):
    run = lambda dist: p.run_rand(dist, gen)  # noqa: E731
    assert run(p.traverse(p.bernoulli, iter([0.2, 0.9]))) == run(
        p.sequence(map(p.bernoulli, [0.2, 0.9]))
    )
    assert run(p.choice("abc")) == run(p.weighted([(x, 1) for x in "abc"]))
    assert run(p.lift_rand(p.split)) == p.split(gen)


def test_every_order_is_equally_likely():
    assert table(p.shuffle("abcd")) == pytest.approx(dict.fromkeys(permutations("abcd"), 1 / 24))
    assert draw(p.shuffle([])) == []


def test_misuse():
    with pytest.raises(ValueError, match="at least one item"):
        p.choice([])
    with pytest.raises(TypeError, match="sorted"):
        p.choice({"a", "b"})
    with pytest.raises(TypeError, match="next generator"):
        draw(p.lift_rand(lambda gen: gen))


newer = pytest.mark.skipif(not hasattr(stats, "Binomial"), reason="SciPy 1.16 has them all")


@newer
@pytest.mark.parametrize(
    "make",
    [
        lambda: stats.Normal(mu=1, sigma=2),
        lambda: stats.make_distribution(stats.gamma)(a=2),
        lambda: stats.Mixture([stats.Normal(), stats.Normal(mu=3)], weights=[0.3, 0.7]),
        lambda: stats.truncate(stats.Normal(), 0, 2),
    ],
)
def test_scipys_newer_objects(make):
    law = make()
    dist = p.from_scipy(law)
    assert stats.kstest(draw(p.sample_from(2000, dist)), law.cdf).pvalue > TAIL
    assert lab.true_error(dist, p.Interval(0.5, 1), p.never).unwrap() == pytest.approx(
        law.cdf(1) - law.cdf(0.5)
    )


@newer
def test_a_newer_discrete_law_and_counts_as_sizes():
    counts = p.from_scipy(stats.Binomial(n=2, p=0.5))
    assert table(counts) == pytest.approx({0: 0.25, 1: 0.5, 2: 0.25})
    assert lab.true_error(counts, p.HalfLine(1), p.never).unwrap() == pytest.approx(0.75)
    assert table(counts.bind(lambda n: p.sample_from(n, p.random_bool)).map(len)) == pytest.approx(
        table(counts)
    )


def test_a_multivariate_normal():
    mean, cov, n = [1, -2], np.array([[4, 1.5], [1.5, 1]]), 20_000
    dist = p.from_scipy(stats.multivariate_normal(mean, cov))
    sample = draw(p.sample_from(n, dist))
    assert sample[0] == draw(dist)
    for direction in np.array([[1, 0], [0, 1], [1, -2]]):
        along = stats.norm(direction @ mean, np.sqrt(direction @ cov @ direction))
        assert stats.kstest(np.array(sample) @ direction, along.cdf).pvalue > TAIL


def test_a_rand_shows_what_it_draws():
    dist = p.mixture([(p.vector_of(3, p.normal(0, 2)).map(sum), 1), (p.choice("ab"), 1)])
    assert repr(dist) == "<Rand: mixture(vector_of(3, normal(0, 2)).map(sum), choice('a', 'b'))>"
    assert repr(p.fork(p.random_box)) == "<Rand: fork(random_box)>"


@pytest.mark.parametrize("again", [1, 3, 6])
def test_a_die_that_is_rolled_again_is_given_up_on_soon(again):
    rolls = []

    @p.do
    def die():
        while rolls.append(0) or (face := (yield from p.random_int(1, 6))) == again:
            pass
        return face

    assert p.outcomes(die) == Nothing
    assert len(rolls) < 5000  # going through every shorter path first takes 370,000


def test_the_cost_follows_the_number_of_values():
    best = p.vector_of(4, p.random_int(1, 6)).map(max)
    found = p.outcomes(p.vector_of(2, best).map(sum)).unwrap()
    assert sorted(found) == [*range(2, 13)]
    assert found[12] == pytest.approx((1 - (5 / 6) ** 4) ** 2)
    heads = p.Rand.from_value(0)
    for _ in range(60):
        heads = heads.bind(lambda n: p.random_int(n, n + 1))
    assert p.outcomes(heads).unwrap()[30] == pytest.approx(math.comb(60, 30) / 2**60)


def armies_left(armies, attack, defence):
    wins = [a > d for a, d in zip(sorted(attack)[::-1], sorted(defence)[::-1], strict=False)]
    return armies[0] - wins.count(False), armies[1] - wins.count(True)


def one_round(armies):
    die = p.random_int(1, 3)
    dice = p.tuple_of(p.vector_of(min(3, armies[0] - 1), die), p.vector_of(min(2, armies[1]), die))
    return dice.map(lambda rolls: armies_left(armies, *rolls))


def is_over(armies):
    return armies[0] < 2 or not armies[1]


def by_name(armies):
    return p.Rand.from_value(not armies[1]) if is_over(armies) else one_round(armies).bind(by_name)


def by_lambda(armies, rule=is_over):
    if rule(armies):
        return p.Rand.from_value(not armies[1])
    return one_round(armies).bind(lambda left: by_lambda(left, rule))


@p.do
def by_block(armies):
    return (
        not armies[1] if is_over(armies) else (yield from by_block((yield from one_round(armies))))
    )


@cache
def chance_to_win(armies):
    if is_over(armies):
        return not armies[1]
    throws = [product((1, 2, 3), repeat=n) for n in (min(3, armies[0] - 1), min(2, armies[1]))]
    return np.mean([chance_to_win(armies_left(armies, *rolls)) for rolls in product(*throws)])


@pytest.mark.parametrize("invade", [by_name, by_lambda, by_block])
def test_a_recursion_works_each_state_out_once(invade):
    assert table(invade((14, 9)))[True] == pytest.approx(chance_to_win((14, 9)), rel=1e-12)


def test_one_function_that_holds_other_values_is_not_taken_for_the_same():
    @p.do
    def running():
        total, seen = 0, []

        def add(n):
            return p.Rand.from_value(total + n)

        for _ in range(3):
            total = yield from p.random_int(0, 1).bind(add)
            seen.append((yield from p.random_bool.bind(lambda _: p.Rand.from_value(len(seen)))))
        return total, *seen

    assert table(running) == {(n, 0, 1, 2): math.comb(3, n) / 8 for n in range(4)}


def test_a_fold_merges_at_each_step():
    heads = p.fold_m(lambda n, _: p.random_int(n, n + 1), 0, range(100))
    assert table(heads)[50] == pytest.approx(math.comb(100, 50) / 2**100)


def test_deep_nests_are_answered():
    mixed, filtered = p.Rand.from_value(0), p.random_int(0, 60)
    for _ in range(400):
        mixed = p.mixture([(mixed, 99), (p.Rand.from_value(1), 1)])
    for n in range(60):
        filtered = p.such_that(filtered, lambda x, n=n: x != n)
    assert table(mixed)[0] == pytest.approx(0.99**400)
    assert agrees(draw(p.sample_from(300, mixed)).count(0), 300, 0.99**400)
    assert table(filtered) == pytest.approx({60: 1})


def test_recursions_with_no_end_give_nothing():
    def count(n):
        return p.random_bool.bind(lambda stop: p.Rand.from_value(n) if stop else count(n + 1))

    def again(stop):
        return p.Rand.from_value(0) if stop else p.random_bool.bind(again)

    assert p.outcomes(count(0)) == p.outcomes(again(False)) == Nothing


def test_lists_are_made_afresh_on_each_path_however_deep():
    def bits(n):
        if not n:
            return p.Rand.from_value([])
        return p.random_bool.bind(lambda bit: bits(n - 1).map(lambda xs: xs.append(bit) or xs))

    assert table(bits(9).map(sum)) == {n: math.comb(9, n) / 512 for n in range(10)}
    assert table(p.such_that(bits(2), any).map(sum)) == pytest.approx({1: 2 / 3, 2: 1 / 3})


def test_values_that_are_equal_but_differ_are_not_merged_on_the_way():
    values = [1, True, 1.0, (1,), (True,), 0.0, -0.0]
    found = p.outcomes(p.choice(range(7)).map(values.__getitem__).map(repr)).unwrap()
    assert list(found) == list(map(repr, values))


def test_values_that_cannot_be_hashed_may_come_on_the_way():
    lists = p.random_int(1, 3).map(lambda n: [0] * n if n > 1 else ())
    assert p.outcomes(lists.map(len)).unwrap() == pytest.approx({0: 1 / 3, 2: 1 / 3, 3: 1 / 3})


def test_a_mapped_distribution_has_exact_error():
    dice = p.vector_of(2, p.random_int(1, 6)).map(sum)
    pac = p.PACTuple(dice, p.Rand.from_value(p.Interval(6, 8)), lambda _: p.Interval(7, 8), 0.1)
    assert draw(lab.run_trial(pac, 3)).error == pytest.approx(5 / 36)
    assert testing.check_delta(pac, 3, 0.1, budget=1).risk == "exact"
