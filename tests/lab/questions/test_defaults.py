"""With no options, δ and verdicts are right: exactly, on a test set that grows, and on tables."""

import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from support import agrees, changed, draw

import pacfn as p
from pacfn import bounds, lab, testing


def opaque(problem):
    """The same problem, with hypotheses for which no formula gives the error."""

    def learn(data):
        fitted = p.learn_interval(data)
        low, high = (fitted.lower, fitted.upper) if fitted != p.never else (1, 0)
        return p.vectorized(lambda x: (low <= x) & (x <= high))

    return changed(problem, learn_fn=learn)


def off_by(errors, epsilon, **options):
    """A problem whose hypothesis has a true error that is drawn from `errors`."""
    learn = p.randomised(lambda _: errors.map(lambda cut: p.vectorized(lambda x: x < cut)))
    pac = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(p.never), learn, epsilon)
    return lab.Problem(pac, **options)


def test_a_small_epsilon_is_measured_and_no_bound_is_said_to_break():
    problem = lab.named_problem("interval", epsilon=1e-4)
    curve = draw(lab.measure_curve(problem, [30_000, 60_000], 400))
    assert (curve.risk, curve.cautions) == ("exact", ())
    assert [agrees(e.failures, 400, d) for e, d in zip(curve, (0.199, 0.0174), strict=True)] == [
        True,
        True,
    ]


def test_a_growing_test_set_reads_the_crosss_delta_where_a_fixed_one_does_not():
    law = stats.beta(32, 4179 - 31)  # of the error of the tightest box on a cross in 16 dimensions
    problem, n = off_by(p.from_scipy(law), 0.01), 2500
    grown, fixed = (draw(lab.run_trials(problem, 0, n, risk=r)) for r in (None, "sampled"))
    truth = np.array(draw(lab.run_trials(replace(problem, exact_error=cut_of), 0, n)).errors)
    wrong = [np.sum((np.array(each.errors) > 0.01) != (truth > 0.01)) for each in (grown, fixed)]
    assert agrees(grown.delta().failures, n, 0.05)
    assert wrong[0] < wrong[1] / 2  # 16 times the points should leave a quarter
    assert grown.mean_error == pytest.approx(law.mean(), rel=0.03)


def cut_of(_target, hypothesis):
    return hypothesis.function.__closure__[0].cell_contents


@pytest.mark.parametrize("loss", [None, lambda y, guesses: np.mean(y != guesses)])
def test_a_near_verdict_is_settled_under_any_loss(loss):
    near = off_by(p.Rand.from_value(0.0085), 0.01, loss=loss)  # 1.6 standard errors of 10,000
    assert draw(lab.measure_delta(near, 0, 100)).failures == 0
    assert draw(lab.measure_delta(near, 0, 100, test_size=10_000)).failures > 0


def test_a_clear_trial_keeps_the_articles_test_set_and_workers_change_nothing():
    problem = opaque(lab.named_problem("interval"))
    grown, fixed = (draw(lab.run_trials(problem, 150, 60, risk=r)) for r in (None, "sampled"))
    same = [a == b for a, b in zip(grown.errors, fixed.errors, strict=True)]
    assert same == [not 0.007 < error <= 0.0132 for error in fixed.errors]
    assert draw(lab.run_trials(problem, 150, 60, jobs=2)) == grown
    assert type(error := draw(lab.run_trial(problem, 150, same.index(False))).error) is float
    assert error == grown.errors[same.index(False)]


def test_each_trial_is_exact_if_it_can_be_and_none_is_run_twice():
    fits = []

    def learn(data):
        fits.append(fitted := p.learn_interval(data))
        return fitted if len(data) < 50 else fitted.__call__

    curve = draw(lab.measure_curve(p.interval_pac._replace(learn_fn=learn), [10, 50], 5))
    assert ([e.risk for e in curve], curve.risk, len(fits)) == (["exact", "sampled"], "sampled", 10)


def test_a_large_test_set_is_never_held_whole():
    tracemalloc.start()
    draw(lab.run_trial(off_by(p.Rand.from_value(1e-4), 1e-4), 0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16e6  # a byte for each of its points


def test_an_epsilon_too_small_to_sample_is_refused_before_a_point_is_tested():
    asked = []
    pac = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(p.never), lambda _: asked.append, 1e-6)
    with pytest.raises(ValueError, match=r"epsilon of 1e-05 or more.*traced"):
        draw(lab.measure_delta(pac, 5, 10))
    assert asked == []


def test_a_tight_bound_stands_and_a_false_one_falls():
    law = p.from_scipy(stats.beta(2, 472))
    tight, false = (
        draw(lab.measure_curve(off_by(law, 0.01, bounds=[bound]), [473], 600)).cautions
        for bound in (bounds.box_binomial(1), bounds.support_binomial(1))
    )
    assert ["wholly above" in " ".join(each) for each in (tight, false)] == [False, True]


def wrong_on(count, rows=500, epsilon=0.05, **options):
    """A table, and a fixed rule that is wrong on so many of its rows."""
    x = np.arange(rows)
    labels = (x % 2 == 0) != (np.random.default_rng(0).permutation(rows) < count)
    if options.get("test"):
        options["test"] = x, labels
    return lab.from_data(x, labels, lambda _: lambda x: x % 2 == 0, epsilon, **options)


SPLITS = [
    {},
    {"scoring": "recall"},
    {"loss": lambda y, guesses: np.mean(y != guesses)},
    {"horizon": 100},
]


@pytest.mark.parametrize("options", SPLITS)
def test_the_luck_of_held_out_rows_is_no_failure(options):
    table = wrong_on(20, **options)
    m = 200 if "horizon" in options else 400
    found, kept = draw(lab.measure_delta(table, m, 100)), draw(lab.run_trials(table, m, 100))
    assert found.delta == np.mean(np.array(kept.errors) > 0.05) > 0.05
    assert (found.ci_low, kept.delta().ci_low, kept.delta().ci_high) == (0, 0, found.ci_high)
    check = testing.check_delta(table, m, 0.05)
    assert (check.verdict, check.ci_low, check.trials < 2000) == ("inconclusive", 0, True)


@pytest.mark.parametrize(
    "options",
    [*SPLITS[:3], {"horizon": 900}, {"test": True}, {"groups": np.arange(2000) // 2}],
)
def test_rows_that_can_settle_a_claim_do(options):
    tables = [wrong_on(count, 2000, **options) for count in (0, 480)]
    assert [testing.check_delta(each, 150, 0.2).verdict for each in tables] == ["holds", "violated"]


def test_all_trials_share_the_rows_that_are_scored():
    assert testing.check_delta(wrong_on(0), 490, 0.2).verdict == "inconclusive"
    assert testing.check_delta(wrong_on(42, test=True), 9, 0.2).verdict == "inconclusive"


def rare_positives(every=20):
    x = np.arange(600)
    rule = lambda _: lambda x: x % every == 7  # noqa: E731
    return lab.from_data(x, x % every == 7, rule, 0.1, scoring="recall", horizon=10)


def test_trials_with_no_value_are_left_out_by_every_question():
    table = rare_positives()
    found = draw(lab.measure_delta(table, 50, 200))
    assert (found.delta, found.trials + found.left_out) == (0, 200)
    assert agrees(found.left_out, 200, 0.5)
    assert f"no value in {found.left_out} of 200 trials" in str(found)
    assert draw(lab.run_trials(table, 50, 200)).epsilon(0.1) == 0
    assert draw(lab.sample_complexity(table, 0.1, 0.3, trials=60)).m == 0
    assert testing.check_delta(table, 50, 0.5).failures == 0


def test_a_search_on_a_distribution_leaves_them_out_too():
    def loss(labels, guesses):
        return np.mean(labels != guesses) if labels[0] else math.nan

    problem = lab.Problem(p.stump_pac, loss=loss)
    found = draw(lab.sample_complexity(problem, 0.1, 0.2, trials=200, test_size=1000))
    whole = draw(lab.sample_complexity(p.stump_pac, 0.1, 0.2, trials=200))
    assert found.m_low <= whole.m <= found.m_high


@pytest.mark.parametrize(
    "ask",
    [
        lambda table: draw(lab.measure_delta(table, 50, 9)),
        lambda table: draw(lab.run_trials(table, 50, 9)),
        lambda table: draw(lab.sample_complexity(table, 0.1, 0.5, trials=12, min_m=200)),
        lambda table: testing.check_delta(table, 50, 0.5, budget=30),
    ],
)
def test_no_value_at_all_is_an_error(ask):
    with pytest.raises(ValueError, match="no value in any trial"):
        ask(rare_positives(every=600))


def test_an_infinite_loss_is_a_failure():
    found = draw(lab.measure_delta(wrong_on(0, loss=lambda y, _: math.inf), 9, 5))
    assert (found.failures, found.left_out) == (5, 0)
