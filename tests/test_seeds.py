"""A seed gives what it gave when each of these was released. Add entries; never change one."""

import json
from dataclasses import replace

import pytest
from scipy import stats
from support import ROOT, draw

import pacfn as p
from pacfn import lab
from pacfn.lab.catalogue import PROBLEMS

RELEASED = json.loads((ROOT / "tests/data/released-seeds.json").read_text())

DISTRIBUTIONS = {
    "uniform": p.uniform(-3, 5),
    "normal": p.normal(1, 2),
    "bernoulli": p.bernoulli(0.4),
    "weighted": p.weighted([(1, 2), (2, 0.5), (3, 1)]),
    "mixture": p.mixture([(p.uniform(0, 1), 1), (p.random_int(5, 9), 2)]),
    "such_that": p.such_that(p.random_double, lambda x: x > 0.7),
    "from_scipy": p.from_scipy(stats.expon(1, 2)),
}


def sample(name):
    return list(draw(p.sample_from(8, DISTRIBUTIONS[name]), 42))


def errors(name):
    clean = lab.named_problem(name)
    runs = (lab.run_trials(problem, 30, 3) for problem in (clean, replace(clean, noise=0.1)))
    return [error for run in draw(p.sequence(runs), 42) for error in run.errors]


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_distributions(name):
    assert sample(name) == pytest.approx(RELEASED[name], rel=1e-12)  # SciPy's last digits may vary


@pytest.mark.parametrize("name", PROBLEMS)
def test_problems(name):
    assert errors(name) == RELEASED[name]
