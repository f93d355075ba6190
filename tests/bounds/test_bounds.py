import math
import pickle
from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from pacfn import bounds as b
from pacfn.cli.commands.bound import NAMES, parameters

BOUNDS = {name: kind for name, kind in NAMES.items() if issubclass(kind, b.Bound)}

WORKED = [
    (b.half_line(), 0.1, 0.05, 37),
    (b.consistent_interval(), 0.1, 0.05, 88),
    (b.box_union(2), 0.1, 0.05, 176),
    (b.box_binomial(2), 0.1, 0.05, 76),
    (b.finite_class(1000), 0.1, 0.05, 100),
    (b.conjunction_binomial(16), 0.1, 0.05, 239),
    (b.hoeffding(1000), 0.1, 0.05, 530),
    (b.agnostic_erm(1000), 0.1, 0.05, 2120),
    (b.angluin_laird(1000, 0.2), 0.1, 0.05, 5888),
    (b.vc_blumer(3), 0.1, 0.05, 1686),
    (b.vc_anthony_bartlett(3), 0.1, 0.05, 723),
    (b.vc_deviation(3), 0.1, 0.05, 29903),
    *(
        (kind(d), 0.01, 0.05, m)
        for kind, sizes in [
            (b.box_union, [738, 1753, 4061, 9230, 20677, 100452]),
            (b.box_binomial, [473, 773, 1312, 2306, 4179, 14706]),
        ]
        for d, m in zip([1, 2, 4, 8, 16, 64], sizes, strict=True)
    ),
    (b.finite_class(3**16 + 1), 0.01, 0.05, 2058),
    (b.conjunction_binomial(16), 0.01, 0.05, 2426),
    (b.finite_class(3**10), 0.1, 0.05, 140),
    (b.finite_class(3**10), 0.1, 0.02, 149),
    (b.finite_class(973), 0.1, 0.05, 99),
    (b.hoeffding(1), 0.05, 0.03, 840),
    (b.hoeffding(10), 0.05, 0.03, 1301),
    (b.hoeffding(100), 0.05, 0.03, 1761),
    (b.vc_deviation(10), 0.05, 0.05, 452957),
    (b.consistent_interval(), 0.01, 0.05, 877),
    *(
        (kind(d), 0.1, 0.05, m)
        for kind, sizes in [
            (b.vc_consistent, {1: 146, 3: 317, 10: 932}),
            (b.vc_sauer, {3: 28341}),
            (b.compression, {1: 70, 2: 114, 4: 205}),
            (b.support_binomial, {1: 29, 2: 46, 4: 76}),
            (b.vc_lower, {2: 22, 4: 33, 8: 43, 16: 64, 32: 103}),
        ]
        for d, m in sizes.items()
    ),
    (b.vc_sauer(10), 0.05, 0.05, 400700),
    (b.hoeffding_one_sided(20), 0.05, 0.05, 1199),
    *(
        (b.vc_lower(d), 0.01, 0.05, m)
        for d, m in {2: 230, 4: 337, 8: 446, 16: 656, 32: 1050, 256: 5817}.items()
    ),
]


@pytest.mark.parametrize(("bound", "epsilon", "delta", "m"), WORKED)
def test_worked_values(bound, epsilon, delta, m):
    assert bound.sample_size(epsilon, delta) == m


def test_rademachers_epsilon():
    assert b.rademacher(3).epsilon(1000, 0.05) == pytest.approx(0.2332865, abs=5e-8)


@pytest.mark.parametrize(
    ("mistakes", "m", "size", "error"),
    [
        (0, 100, 1, 0.02951305),
        (10, 100, 1, 0.1637176),
        (10, 100, 1000, 0.2619982),
        (50, 1000, 3**10, 0.0907697),
        (7, 7, 1, 1),
    ],
)
def test_holdout_error(mistakes, m, size, error):
    assert b.holdout_error(mistakes, m, 0.05, size) == pytest.approx(error, abs=5e-8)


def test_holdout_error_where_delta_over_size_underflows():
    p = Decimal(b.holdout_error(20, 10_000, 0.05, 3**1000))
    tail = sum(math.comb(10_000, i) * p**i * (1 - p) ** (10_000 - i) for i in range(21))
    assert float(tail * 3**1000) == pytest.approx(0.05, rel=1e-8)


@pytest.mark.parametrize(
    ("dim", "m", "epsilon", "delta"),
    [(4, 30, 0.1, 0.0626610998), (16, 50, 0.1, 0.1451548115), (32, 1000, 0.01, 0.0688942279)],
)
def test_the_lower_bound(dim, m, epsilon, delta):
    lower = b.vc_lower(dim)
    assert lower.delta(m, epsilon) == pytest.approx(delta, abs=5e-11)
    assert lower.epsilon(m, delta) == pytest.approx(epsilon, rel=1e-8)
    assert not isinstance(lower, b.Bound)


def test_the_lower_bound_at_a_tiny_epsilon():
    assert b.vc_lower(2).sample_size(1e-9, 0.05) == math.ceil(math.log(0.1) / math.log1p(-1e-9))


PARAMETERS = {
    "dim": st.integers(1, 200),
    "size": st.integers(1, 3**1000),
    "noise": st.floats(0, 0.49),
}
each_kind = pytest.mark.parametrize("kind", BOUNDS.values())
epsilons = st.floats(1e-9, 0.999) | st.floats(-9, -0.1).map(lambda e: 10**e)
deltas = st.floats(1e-6, 0.999) | st.floats(-300, -0.1).map(lambda e: 10**e)


def instance(kind, data):
    return kind(*(data.draw(PARAMETERS[name]) for name in parameters(kind)))


@each_kind
@given(data=st.data(), epsilon=epsilons, delta=deltas, factor=st.floats(0.1, 0.99))
def test_the_three_solvers_agree_and_move_the_right_way(kind, data, epsilon, delta, factor):
    bound = instance(kind, data)
    m = bound.sample_size(epsilon, delta)
    assert bound.delta(m, epsilon) <= delta
    assert bound.delta(m - 10 ** max(0, len(str(m)) - 12), epsilon) > delta
    least = bound.epsilon(m, delta)
    assert least <= epsilon * (1 + 1e-12)
    assert bound.delta(m, least) <= delta < bound.delta(m, math.nextafter(least, 0))
    if m <= 10**12 and (reached := bound.delta(m, epsilon)) > 1e-300:
        assert bound.sample_size(epsilon, reached) == m

    assert bound.sample_size(epsilon * factor, delta) >= m
    assert bound.sample_size(epsilon, delta * factor) >= m
    assert 1 >= bound.delta(int(m * factor), epsilon) >= bound.delta(m, epsilon) >= 0
    assert bound.delta(m, epsilon * factor) >= bound.delta(m, epsilon)
    assert bound.epsilon(2 * m, delta) <= least
    assert bound.epsilon(m, delta**factor) <= least


@pytest.mark.parametrize("epsilon", [1e-8, 1e-9, 1e-15])
def test_extremes_against_long_arithmetic(epsilon):
    with localcontext(prec=60):
        exact = math.ceil((Decimal(3**1000) / Decimal.from_float(1e-300)).ln() / Decimal(epsilon))
    unit = 10 ** max(0, len(str(exact)) - 12)
    assert b.finite_class(3**1000).sample_size(epsilon, 1e-300) == -(-exact // unit) * unit


@pytest.mark.parametrize("delta", [0.05, 1e-300])
def test_the_binomial_tail_against_long_arithmetic(delta):
    def tail(m):
        e = Decimal.from_float(1e-9)
        with localcontext(prec=60):
            return sum(math.comb(m, i) * e**i * (1 - e) ** (m - i) for i in range(4))

    m = b.box_binomial(2).sample_size(1e-9, delta)
    assert tail(m) <= delta < tail(m - 1)


@each_kind
def test_bounds_are_values_that_describe_themselves(kind):
    bound = kind(*({"dim": 2, "size": 3**10_000, "noise": 0.1}[name] for name in parameters(kind)))
    assert len({bound, pickle.loads(pickle.dumps(bound))}) == 1
    assert repr(bound).startswith(f"{kind.__name__}(")
    assert all([bound.formula, bound.assumes, bound.source])
    assert bound.delta(0, 0.5) == 1
    with pytest.raises(b.NoGuarantee, match="no epsilon below 1"):
        bound.epsilon(1, 0.05)
    with pytest.raises(AttributeError):
        setattr(bound, [*parameters(kind), "formula"][0], 3)


def test_different_bounds_differ():
    assert b.box_union(2) != b.box_binomial(2) != b.box_binomial(3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: b.box_union(0), "dim must be at least 1, got 0"),
        (lambda: b.finite_class(2.5), "size must be a whole number"),
        (lambda: b.vc_lower(513), "limit of 512"),
        (lambda: b.holdout_error(5, 4, 0.05), "at most m = 4"),
        (lambda: b.angluin_laird(5, 0.5), "below 0.5"),
        (lambda: b.half_line().delta(-1, 0.1), "m must be at least 0, got -1"),
        (lambda: b.half_line().sample_size(math.nan, 0.1), "epsilon must be"),
        (lambda: b.half_line().epsilon(9, 1), "delta must be"),
        (lambda: b.hoeffding(2).sample_size(1e-200, 0.1), "no m up to the limit"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("dim", "m"), [(1, 236), (2, 386), (4, 655), (8, 1151), (16, 2087)])
def test_box_lower(dim, m):
    lower = b.box_lower(dim)
    assert lower.sample_size(0.01, 0.05) == m > b.vc_lower(2 * dim).sample_size(0.01, 0.05)
    assert lower.delta(3, 1 / (4 * dim)) > 0 == lower.delta(3, 1.01 / (4 * dim))
    assert not isinstance(lower, b.Bound)


def test_a_default_takes_the_place_of_no_guarantee():
    bound = b.rademacher(3)
    assert bound.epsilon(5, 0.05, default=1.0) == 1.0
    assert bound.epsilon(1000, 0.05, default=1.0) == bound.epsilon(1000, 0.05)


@pytest.mark.parametrize(
    ("epsilon", "expected", "m", "mistakes"),
    [(0.01, 0, 299, 0), (0.05, 0.03, 694, 25), (0.01, 0.005, 2185, 14)],
)
def test_holdout_size(pacfn, epsilon, expected, m, mistakes):
    assert b.holdout_size(epsilon, 0.05, expected) == m
    assert b.holdout_error(mistakes, m, 0.05) <= epsilon < b.holdout_error(mistakes + 1, m, 0.05)
    said = pacfn(f"bound holdout --epsilon {epsilon} --expected {expected} --delta 5%").out
    assert f"m = {m} test examples, with at most {mistakes} mistakes" in said


@settings(max_examples=20)
@given(st.floats(0.05, 0.9), st.floats(0.001, 0.6), st.floats(0.01, 0.7), st.floats(0.1, 0.99))
def test_holdout_size_is_the_least_from_which_every_size_has_the_power(
    epsilon, delta, share, power
):
    m = b.holdout_size(epsilon, delta, share * epsilon, power)
    sizes = np.arange(m - 1, 3 * m + 50)
    marks = binom.ppf(delta, sizes, epsilon)
    marks -= binom.cdf(marks, sizes, epsilon) > delta
    enough = binom.cdf(marks, sizes, share * epsilon) >= power
    assert (enough[0], enough[1:].all()) == (False, True)


@pytest.mark.parametrize(
    ("expected", "message"), [(0.05, "must be below epsilon"), (0.04999, "too close")]
)
def test_a_test_set_that_cannot_show_the_goal(expected, message):
    with pytest.raises(ValueError, match=message):
        b.holdout_size(0.05, 0.05, expected)
