from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from support import agrees, changed, draw, gens

import pacfn as p
from pacfn import bounds
from pacfn.lab import (
    Estimate,
    Problem,
    Trials,
    measure_curve,
    measure_delta,
    named_problem,
    run_trial,
    run_trials,
)
from pacfn.testing import find_hard_case

pacs = st.sampled_from([p.interval_pac, p.box_pac, p.conjunction_pac(5), p.stump_pac])


@given(pacs, st.integers(0, 300), gens)
def test_the_laboratorys_trial_is_pac_evaluate(pac, m, gen):
    succeeded = run_trial(pac, m).map(lambda trial: trial.error <= pac.epsilon)
    assert p.run_rand(succeeded, gen) == p.run_rand(p.pac_evaluate(pac, m), gen)


@settings(max_examples=25)
@given(st.sampled_from([(-1, 1), (0, 1), ("no", "yes"), (2, (3, 4))]), st.integers(0, 60), gens)
def test_and_so_it_is_for_any_labels(names, m, gen):
    def renamed(concept):
        return p.traced(lambda x: names[1] if concept(x) else names[0])

    def learn(data):
        assert {type(y) for _, y in data} <= set(map(type, names))
        return renamed(p.learn_interval([(x, y == names[1]) for x, y in data]))

    pac = p.PACTuple(p.random_float, p.random_interval.map(renamed), learn, 0.05)
    trial = run_trial(pac, m, test_size=500)
    assert (
        p.eval_rand(trial, gen).error
        == p.eval_rand(run_trial(p.interval_pac, m, test_size=500), gen).error
    )
    if m % 10 == 0:
        succeeded = run_trial(pac, m).map(lambda trial: trial.error <= pac.epsilon)
        assert p.run_rand(succeeded, gen) == p.run_rand(p.pac_evaluate(pac, m), gen)


def test_a_curve_is_measure_delta_at_each_size():
    gen, problem = p.mk_std_gen(2), named_problem("box", epsilon=0.05)
    curve, after = p.run_rand(measure_curve(problem, iter([10, 90]), 30, risk="exact"), gen)
    each = p.sequence(measure_delta(problem, m, 30, risk="exact") for m in (10, 90))
    assert (list(curve), after) == p.run_rand(each, gen)
    assert (curve.epsilon, curve[0].epsilon, curve[0].risk) == (0.05, 0.05, "exact")
    assert curve.columns["box_union"][1] == bounds.box_union(2).delta(90, 0.05)
    assert pd.DataFrame(curve)[["delta", "ci_high"]].values.tolist() == [
        [e.delta, e.ci_high] for e in curve
    ]


def test_results_display_small_and_as_text():
    trial = draw(run_trial(p.box_pac, 5000))._replace(target="<b>$x$")
    assert len(repr(trial)) < 1000
    assert "&lt;b&gt;<span>$</span>x" in trial._repr_html_()
    curve = draw(measure_curve(p.stump_pac, range(100), 1, risk="exact"))
    for result in (trial, curve, curve[0], draw(run_trials(p.box_pac, 5, 9))):
        assert result._repr_html_().startswith("<table>")
        assert result._repr_html_().count("<tr>") < 35


def test_three_ways_to_count_agree():
    gen = p.mk_std_gen(0)
    counted = p.run_rand(measure_delta(p.box_pac, 300, 70, risk="sampled"), gen)
    assert (
        p.run_rand(run_trials(p.box_pac, 300, 70, risk="sampled").map(Trials.delta), gen) == counted
    )
    assert p.run_rand(p.estimate_delta(p.box_pac, 300, 70), gen) == (counted[0].delta, counted[1])


def test_a_trial_replays_alone_and_under_either_risk():
    trials = draw(run_trials(p.box_pac, 50, 60))
    sampled, exact = (draw(run_trial(p.box_pac, 50, 57, risk=r)) for r in ("sampled", "exact"))
    assert exact.error == trials.errors[57]
    assert sampled[:3] == exact[:3]
    assert agrees(round(sampled.error * 10_000), 10_000, exact.error)


@given(st.lists(st.floats(1e-6, 0.99), min_size=1), st.floats(0.001, 0.999))
def test_epsilon_is_the_least_that_meets_delta(errors, delta):
    trials = Trials(5, 0.1, "exact", errors, errors)
    assert trials.epsilon(delta) == min(e for e in errors if trials.delta(e).delta <= delta)


@pytest.mark.parametrize("failures", [0, 1, 150, 300])
def test_clopper_pearson(failures):
    estimate = Estimate(1, 300, failures, 0.9)
    expected = binomtest(failures, 300).proportion_ci(0.9, "exact")
    assert (estimate.ci_low, estimate.ci_high) == pytest.approx(expected)


def test_trials_print_and_go_to_pandas():
    trials = draw(run_trials(p.interval_pac, 0, 20))
    frame = pd.DataFrame(trials.columns)
    assert list(frame) == ["m", "trial", "train_error", "error"]
    assert frame.error.tolist() == trials.errors
    assert (frame.error.dtype, frame.train_error.sum()) == (float, 0)
    assert "20 trials with exact error" in repr(trials)


def test_noise_flips_labels_and_moves_nothing():
    clean, noisy = (draw(run_trial(Problem(p.box_pac, noise=rate), 5000)) for rate in (0, 0.2))
    assert clean == draw(run_trial(p.box_pac, 5000))
    assert (noisy.target, [x for x, _ in noisy.examples]) == (
        clean.target,
        [x for x, _ in clean.examples],
    )
    flips = [(a[0][0] < 0.5, a != b) for a, b in zip(clean.examples, noisy.examples, strict=True)]
    for side in (False, True):  # at the same rate wherever the point is
        there = [flip for where, flip in flips if where == side]
        assert agrees(sum(there), len(there), 0.2)


def test_error_under_noise_is_against_the_clean_target():
    oracle = p.stump_pac._replace(learn_fn=lambda _: p.Stump(0.0))
    trials = draw(run_trials(Problem(oracle, noise=0.3), 100, 20))
    assert trials.mean_error == 0
    assert agrees(round(trials.mean_train_error * 2000), 2000, 0.3)


def test_only_bounds_that_survive_are_kept():
    robust = bounds.angluin_laird(10, 0.2)
    problem = Problem(p.stump_pac, bounds=(bounds.finite_class(10), robust))
    assert replace(problem, noise=0.1).valid_bounds == (robust,)
    assert replace(problem, noise=0.3).valid_bounds == ()
    assert replace(problem, test_distribution=p.normal(0, 1)).valid_bounds == ()


@pytest.mark.parametrize("risk", ["sampled", "exact"])
def test_another_test_distribution(risk):
    pac = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(p.always), p.learn_interval, 0.1)
    shifted = Problem(pac, test_distribution=p.uniform(1, 2))
    assert draw(run_trials(shifted, 500, 5, risk=risk)).errors == [1.0] * 5


def test_warnings_about_resolution(recwarn):
    tiny = changed(named_problem("interval"), epsilon=1e-7)
    run_trials(changed(tiny, distribution=p.random_double), 1, 1, risk="exact")
    run_trials(p.interval_pac, 1, 1)
    assert not recwarn
    run_trials(tiny, 1, 1, risk="sampled")
    first, second = (str(warning.message) for warning in recwarn)
    assert "test set of 10,000" in first
    assert "24-bit" in second


def test_bad_input():
    with pytest.raises(ValueError, match="no formula"):
        draw(run_trials(p.box_pac._replace(distribution=p.random_bounds), 5, 1, risk="exact"))
    with pytest.raises(ValueError, match="risk must be"):
        run_trials(p.box_pac, 5, 1, risk="true")
    with pytest.raises(ValueError, match=r"below 0\.5, got 0\.5"):
        Problem(p.box_pac, noise=0.5)
    with pytest.raises(ValueError, match="limit of 100,000,000"):
        run_trials(p.box_pac, 5, 10**9)
    with pytest.raises(TypeError, match="a learner must return a concept"):
        draw(run_trials(p.box_pac._replace(learn_fn=lambda _: None), 5, 1))


def test_wide_points_count_towards_the_limit_however_they_are_made():
    wide = (0.0,) * 1000
    for refused in (
        lambda: p.sample_from(10**6, p.Rand.from_value(wide)),
        lambda: p.sample_from(10**15, p.tuple_of()),
        lambda: find_hard_case(p.hyperbox_pac(1000), 10**6, 0.05),
        lambda: run_trials(
            p.box_pac._replace(distribution=p.random_float.map(lambda _: wide)), 10**6, 1
        ),
        lambda: p.learn_k_intervals(10_000)([(0.0, True)] * 500_000),
    ):
        with pytest.raises(ValueError, match="limit"):
            refused()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Problem(p.interval_pac, bounds=bounds.half_line()), "bounds must be a list"),
        (lambda: Problem(p.interval_pac, bounds=[bounds.half_line]), "bounds must be a list"),
        (lambda: p.estimate_delta(Problem(p.interval_pac), 1, 1), r"its \.pac"),
        (lambda: p.weighted({(0, 1): 1}), r"\.items\(\)"),
        (lambda: p.learn_box([(0.5, True)]), "expected tuples"),
        (
            lambda: draw(run_trial(p.interval_pac._replace(generate_concept=p.random_float), 1)),
            "generate_concept must draw a concept",
        ),
    ],
)
def test_likely_mistakes_are_named(mistake, message):
    with pytest.raises(TypeError, match=message):
        mistake()
