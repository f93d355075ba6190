"""Measured failure rates against closed forms and bounds."""

import math

import pytest
from support import CLOSED_FORMS, agrees, at_most, changed, closed_form_problem, draw, with_target

import pacfn as p
from pacfn import bounds
from pacfn.lab import measure_delta, named_problem, run_trials
from pacfn.lab.catalogue import PROBLEMS


def failures(problem, m, n):
    return draw(measure_delta(problem, m, n, risk="exact")).failures


@pytest.mark.parametrize(
    "row", [r for r in CLOSED_FORMS if (r["epsilon"], r["m"]) in [(0.1, 30), (0.01, 300)]], ids=str
)
def test_closed_forms(row):
    assert agrees(failures(closed_form_problem(row), row["m"], 1000), 1000, row["delta"])


@pytest.mark.parametrize("name", [name for name in PROBLEMS if name != "conjunction-as-published"])
def test_each_listed_bound_is_respected(name):
    problem = changed(named_problem(name, 3 if PROBLEMS[name].dim else None), epsilon=0.2)
    assert problem.valid_bounds
    failed = None
    for bound in sorted(problem.valid_bounds, key=lambda each: each.sample_size(0.2, 0.2)):
        m = bound.sample_size(0.2, 0.2)
        n = 400 if m < 500 else 40
        if failed != 0 or not problem.monotone:  # or these same trials pass with more examples too
            failed = failures(problem, m, n)
        assert at_most(failed, n, bound.delta(m, 0.2)), bound


def test_the_widest_gap_refutes_its_text():
    problem = named_problem("interval-widest-gap")
    assert problem.disputed == (bounds.consistent_interval(),)
    failed = failures(problem, 877, 2000)
    assert agrees(failed, 2000, 0.122984)
    assert not at_most(failed, 2000, 0.05)


@pytest.mark.parametrize(("dim", "m"), [(1, 17), (3, 60)])
def test_the_cross_attains_the_binomial_bound(dim, m):
    failed = failures(changed(named_problem("box-cross", dim), epsilon=0.1), m, 1500)
    assert agrees(failed, 1500, bounds.box_binomial(dim).delta(m, 0.1))


def test_circles_and_the_midpoint_rule():
    assert agrees(
        failures(changed(named_problem("circle"), epsilon=0.02), 100, 2000), 2000, 0.98**100
    )
    midpoint = with_target(named_problem("half-line"), p.HalfLine(0.5))
    assert agrees(failures(midpoint, 100, 2000), 2000, 0.98**100)


@pytest.mark.parametrize(("m", "rate"), [(25, 0.42), (400, 0.05)])
def test_how_often_the_published_learner_misfits(m, rate):
    trials = draw(run_trials(named_problem("conjunction-as-published"), m, 1000, risk="exact"))
    assert agrees(sum(error > 0 for error in trials.train_errors), 1000, rate)


def test_the_published_learner_breaks_the_bound_on_a_skewed_bit():
    skewed = changed(named_problem("conjunction-as-published", 1), epsilon=0.1)
    skewed = changed(with_target(skewed, p.always), distribution=p.tuple_of(p.bernoulli(0.99)))
    promised = skewed.disputed[0].delta(100, 0.1)
    assert promised == pytest.approx(4 * math.exp(-10))
    failed = failures(skewed, 100, 8000)
    assert agrees(failed, 8000, 0.003735)
    assert not at_most(failed, 8000, promised)
