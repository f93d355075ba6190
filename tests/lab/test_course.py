"""Noisy test labels, the gap, Rademacher complexity and mistake bounds."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from support import agrees, at_most, draw

import pacfn as p
from pacfn import bounds, lab, testing


def near(values, mean):
    return abs(np.mean(values) - mean) < 5 * np.std(values) / len(values) ** 0.5


@pytest.mark.parametrize("risk", ["exact", "sampled"])
def test_a_noisy_stump(risk):
    problem = lab.Problem(p.stump_pac, noise=0.2, noisy_test=True)
    errors, gaps, clean = (
        draw(lab.run_trials(each, 20, 1500, risk=risk, test_size=2000))
        for each in (problem, replace(problem, gap=True), replace(problem, noisy_test=False))
    )
    assert near(errors.errors, 0.256)
    assert near(gaps.errors, 0.087)
    assert errors.train_errors == gaps.train_errors == clean.train_errors
    assert list(gaps.errors) == pytest.approx(np.subtract(errors.errors, errors.train_errors))
    assert min(gaps.errors) < 0


def test_the_excess_risk_under_noise_that_depends_on_the_point():
    pac = p.PACTuple(
        p.uniform(0, 1), p.Rand.from_value(p.HalfLine(0.5)), lambda _: p.HalfLine(0.8), 0.1
    )
    problem = lab.Problem(pac, noise=lambda x, _: min(x, 1 - x), noisy_test=True)
    risk = draw(lab.run_trial(problem, 0)).error
    assert agrees(round(10_000 * risk), 10_000, 0.25 + 0.3**2)
    claims = (
        bounds.agnostic_erm(9),
        bounds.finite_class(9),
        bounds.angluin_laird(9, 0.4),
        bounds.vc_sauer(1),
    )
    agnostic = replace(problem, best_in_class=lambda target: target, bounds=claims)
    assert near(draw(lab.run_trials(agnostic, 0, 30, test_size=2000)).errors, 0.3**2)
    assert agnostic.valid_bounds == replace(agnostic, noise=0.1).valid_bounds == claims[::3]
    assert testing.check_delta(agnostic, 0, 0.1, budget=2).risk == "sampled"
    with pytest.raises(ValueError, match="cannot be worked out exactly"):
        lab.run_trial(agnostic, 0, risk="exact")


def test_the_gap_is_compared_with_its_own_bounds():
    pac = p.PACTuple(
        p.uniform(0, 1), p.Rand.from_value(p.Interval(0.3, 0.9)), p.erm([p.never]), 0.105
    )

    class too_hopeful(bounds.hoeffding):
        def log_delta(self, m, epsilon):
            return -20.0

    problem = lab.Problem(
        pac, gap=True, bounds=[bounds.hoeffding(1), bounds.finite_class(1), too_hopeful(1)]
    )
    curve = draw(lab.measure_curve(problem, [100], 6000, risk="exact"))
    assert agrees(curve[0].failures, 6000, 0.0167617)
    assert ["too_hopeful" in caution for caution in curve.cautions] == [True]
    with pytest.raises(ValueError, match="give one of them"):
        replace(problem, best_in_class=lambda target: target)


@pytest.mark.parametrize(
    ("pac", "m", "value"),
    [
        (p.interval_pac, 4, 0.84375),
        (p.interval_pac, 8, 0.66796875),
        (p.half_line_pac, 4, 0.59375),
        (p.half_line_pac, 8, 0.4560546875),
    ],
)
def test_rademacher_complexity(pac, m, value):
    assert lab.rademacher_complexity(pac, range(m)) == value


def test_rademacher_complexity_is_its_definition_and_has_a_limit():
    points = [*draw(p.sample_from(6, p.random_point))] * 2
    signs = 2 * np.array(list(lab.labellings(p.box_pac, points))) - 1
    best = (np.array(list(product([-1, 1], repeat=12))) @ signs.T).max(axis=1)
    assert lab.rademacher_complexity(p.box_pac, points) == pytest.approx(best.mean() / 12)
    assert (
        0 < lab.rademacher_complexity(p.half_line_pac, range(20)) < math.sqrt(2 * math.log(21) / 20)
    )
    with pytest.raises(ValueError, match="limit of 20"):
        lab.rademacher_complexity(p.half_line_pac, range(21))


def test_the_tightest_half_line_errs_at_each_new_least_point():
    pac = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(p.always), p.learn_half_line_tightest, 0.1)
    xs = [x for x, _ in draw(lab.run_trial(pac, 100)).examples]
    assert draw(lab.online_mistakes(pac, 100)) == [
        at for at in range(100) if xs[at] == min(xs[: at + 1])
    ]
    assert near(draw(p.sample_from(100, lab.online_mistakes(pac, 100).map(len))), 5.187)


def test_the_conjunction_learner_makes_at_most_k_plus_one_mistakes():
    assert (
        max(draw(p.sample_from(100, lab.online_mistakes(p.conjunction_pac(3), 30).map(len)))) == 4
    )


def test_a_randomised_learner_has_fresh_coins_in_each_round():
    guess = p.randomised(lambda _: p.choice([p.never, p.always]))
    pac = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(p.always), guess, 0.1)
    assert agrees(len(draw(lab.online_mistakes(pac, 400))), 400, 0.5)


def test_a_union_takes_intervals():
    assert p.IntervalUnion([p.Interval(0, 1), (2, 3)]) == p.IntervalUnion(((0, 1), (2, 3)))
    with pytest.raises(TypeError, match="an Interval or a pair"):
        p.IntervalUnion([p.OpenInterval(0, 1)])


@p.do
def searched_edge(depth):
    """The points that a binary search asks about on one arm, and the edge that it finds."""
    low, high, asked = 0, 2**depth, []
    for _ in range(depth):
        asked.append(middle := (low + high) // 2)
        low, high = (middle, high) if (yield from p.random_bool) else (low, middle)
    return asked, low


@pytest.mark.parametrize(
    ("dim", "m", "learn"),
    [
        (2, 20, p.learn_hyperbox),
        (1, 10, lambda d: p.Hyperbox([p.learn_interval_loosest([(x, y) for (x,), y in d])])),
    ],
)
def test_learners_fail_on_the_hard_distribution_as_box_lower_says(dim, m, learn):
    epsilon, n = 0.1, 150

    def fails(arms):
        points = [
            tuple(sign * x * (axis == at // 2) for axis in range(dim))
            for at, ((asked, _), sign) in enumerate(zip(arms, [-1, 1] * dim, strict=True))
            for x in asked
        ]
        target = p.Hyperbox(p.Interval(-arms[2 * i][1], arms[2 * i + 1][1]) for i in range(dim))
        pac = p.PACTuple(p.choice(points), p.Rand.from_value(target), learn, epsilon)
        return lab.run_trial(pac, m, risk="exact").map(lambda trial: trial.error > epsilon)

    failures = sum(draw(p.sample_from(n, p.vector_of(2 * dim, searched_edge(100)).bind(fails))))
    assert at_most(n - failures, n, 1 - bounds.box_lower(dim).delta(m, epsilon))
    assert bounds.box_lower(dim).delta(m, epsilon) > 0.35
