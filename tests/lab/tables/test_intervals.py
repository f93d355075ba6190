"""An interval from one table holds the truth about the population, or has no end."""

import math
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import populations as pop
import pytest
from matplotlib.figure import Figure
from populations import Kind
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.linear_model import LinearRegression
from support import at_most, draw

import pacfn as p
from pacfn import lab, testing

NEAREST = p.from_arrays(pop.nearest_neighbour)


def least_size(table, epsilon, delta, trials=110):
    try:
        found = draw(lab.sample_complexity(table, epsilon, delta, trials=trials, min_m=8))
    except lab.GoalNotMet as unmet:
        return unmet.m_low, math.inf, str(unmet)
    return found.m_low, found.m_high, str(found)


def test_the_interval_for_m_holds_the_true_size():
    tables = [Kind(pop.bells, 1000).table(pop.nearer_mean, 0.15, seed) for seed in range(5)]
    low, high, _ = zip(*(least_size(each, 0.15, 0.05, 500) for each in tables), strict=True)
    assert at_most(sum(not a <= 30 <= b for a, b in zip(low, high, strict=True)), 5, 0.05, 0.01)
    assert np.median(np.divide(high, low)) <= 5


def lucky_table():
    """The first of which the best rule gets under 9% wrong, where its true error is 10%."""
    draws = (pop.bells(np.random.default_rng(seed), 2000) for seed in range(1000))
    x, y, _ = next(each for each in draws if pop.wrong(each[1], each[0].sum(axis=1) > 0) < 0.09)
    return lab.from_data(x, y, p.from_arrays(pop.nearer_mean), 0.099)


def test_a_lucky_table_does_not_confirm_an_impossible_goal():
    found = draw(lab.sample_complexity(table := lucky_table(), 0.099, 0.3, trials=40))
    assert (found.m_high, f"interval {found.m_low} or more" in str(found)) == (math.inf, True)
    assert testing.check_delta(table, 300, 0.3).verdict == "inconclusive"
    ax = lab.plot_complexity(Figure().add_subplot(), {1: found}, lambda _: table)
    assert np.isfinite(ax.get_ylim()).all()


def test_sixty_rows_cannot_show_an_error_of_a_hundredth():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x = rng.integers(2, size=60)
        table = lab.from_data(x, (x == 1) != (rng.random(60) < 0.02), lambda _: bool, 0.01)
        assert least_size(table, 0.01, 0.3, 25)[1] == math.inf


def test_a_goal_is_said_to_be_out_of_reach_only_if_the_table_shows_that():
    tables = [Kind(pop.bells, 300).table(pop.nearer_mean, 0.125, seed) for seed in range(12)]
    said = [least_size(each, 0.125, 0.05, 150)[2] for each in tables]
    assert any("this table cannot tell" in each for each in said)
    assert at_most(sum("cannot be met" in each for each in said), 12, 0.025)
    low, _, words = least_size(tables[0], 0.01, 0.3, 25)
    assert (low, "cannot be met with up to 240 rows" in words) == (math.inf, True)


def test_a_trial_that_stayed_unclear_counts_both_ways():
    target = p.vectorized(lambda x: x > 0.5)
    pac = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(target), lambda _: target, 0.201)
    problem = lab.Problem(pac, noise=0.2, noisy_test=True)
    counted, kept = draw(lab.measure_delta(problem, 5, 40)), draw(lab.run_trials(problem, 5, 40))
    assert counted.failures > 0 == counted.ci_low
    assert (kept.delta().ci_low, kept.delta().ci_high) == (0, counted.ci_high)
    assert kept.delta(0.15).ci_low > 0.9


def test_trials_on_every_row_of_a_table_are_one_sample():
    table = Kind(pop.bells, 100, test=50_000).table(pop.nearer_mean, 0.12, 0)
    found = draw(lab.measure_delta(table, 100, 30))
    assert (found.delta in (0, 1), found.ci_low, found.ci_high) == (True, 0, 1)


RNG = np.random.default_rng(0)
ROWS, COINS = RNG.normal(size=(200, 3)), RNG.integers(2, size=200)
WORDS = RNG.choice([*"abcdefghijklmnopqrstuvwxyz"], (200, 8))


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        ROWS[:, 0],
        np.c_[ROWS[:, 0], COINS, np.ones(200)],
        load_digits().data[:200],
        np.array([" ".join(each) for each in WORDS]),
    ],
    ids=["floats", "one column", "one fine column", "pixels", "sentences"],
)
def test_copies_that_chance_cannot_explain_are_refused(rows):
    given = rows.repeat(5, axis=0), COINS.repeat(5), NEAREST, 0.1
    with pytest.raises(ValueError, match=r"100% of the rows have an exact copy.*groups=.*independ"):
        lab.from_data(*given)
    assert lab.from_data(*given, independent=True)
    assert lab.from_data(*given, groups=np.arange(1000) // 5)


@pytest.mark.parametrize("kind", [pd.DataFrame, sparse.csr_array, np.ndarray.tolist])
def test_a_few_copies_are_seen_in_any_kind_of_table(kind):
    rows = [*range(200), *range(10)]
    with pytest.raises(ValueError, match="10% of the rows have an exact copy"):
        lab.from_data(kind(ROWS[rows]), COINS[rows], NEAREST, 0.1)


def test_copies_that_are_kept_together_are_not_learned():
    given = ROWS.repeat(5, axis=0), COINS.repeat(5), NEAREST, 0.1
    found = draw(lab.run_trials(lab.from_data(*given, groups=np.arange(1000) // 5), 100, 10))
    assert abs(found.mean_error - 0.5) < 5 * 0.5 / 200**0.5


CODES = RNG.integers(0, 60, 1000)


@pytest.mark.parametrize(
    ("features", "labels"),
    [
        (RNG.integers(0, 4, (1000, 3)), RNG.integers(2, size=1000)),
        (np.c_[CODES % 4, CODES % 5, CODES % 3], CODES % 2),
        (np.eye(60)[CODES], CODES % 2),
        (CODES / 100, CODES > 30),
        ([f"shop {code}" for code in CODES], CODES % 2),
        (ROWS[CODES], RNG.random(1000) < CODES / 60),
    ],
    ids=["categories", "that decide the label", "one-hot", "a grid", "names", "facts of a shop"],
)
def test_copies_by_nature_are_left_alone(features, labels):
    table = lab.from_data(features, labels, lambda _: p.never, 0.1)
    assert draw(lab.run_trials(table, 20, 2)).cautions == ()


def test_dated_rows_are_refused_only_if_their_neighbours_are_alike():
    days, walk = pd.date_range("2020", periods=1020), RNG.normal(size=1020).cumsum()
    frame, rises = pd.DataFrame({"level": walk}, days)[:-20], walk[20:] > walk[:-20]
    for order in (np.arange(1000), RNG.permutation(1000)):
        with pytest.raises(ValueError, match=r"next in time.*horizon=.*groups=.*independent=True"):
            lab.from_data(frame.iloc[order], rises[order], NEAREST, 0.2)
    for way in ({"independent": True}, {"horizon": 50}, {"groups": np.arange(1000) // 100}):
        assert lab.from_data(frame, rises, NEAREST, 0.2, **way)
    independent = lab.from_data(frame, RNG.random(1000) < 0.5, NEAREST, 0.2)
    assert draw(lab.run_trials(independent, 20, 2)).cautions == ()


@pytest.mark.parametrize(
    "xs", [(0, 1e-9), (1.7e9, 1.7e9 + 1), (1e15, 2e15), (1e15, 1e15 + 2), (-5, 0, 1e-12, 7)]
)
def test_a_half_space_is_found_at_any_scale(xs):
    for more in ((), (3.0,)):
        data = [((float(x), *more), at >= len(xs) / 2) for at, x in enumerate(xs)]
        assert p.error_of(p.learn_halfspace(data), data) == 0


def test_a_metric_of_probabilities_is_told_how_to_become_a_scorer():
    def brier(y, proba):
        return np.mean((y - proba) ** 2)

    with pytest.raises(TypeError, match=r'make_scorer\(.*response_method="predict_proba"'):
        lab.from_data(ROWS, COINS, NEAREST, 0.1, scoring=brier)


def test_a_scikit_learn_without_tags_is_too_old(monkeypatch):
    class Old:
        fit, predict, _get_tags = LinearRegression.fit, LinearRegression.predict, dict

    old = SimpleNamespace(__version__="1.5.2", utils=SimpleNamespace())
    monkeypatch.setitem(sys.modules, "sklearn", old)
    with pytest.raises(ValueError, match=r"scikit-learn 1\.5\.2 is too old: pacfn needs 1\.6"):
        p.from_estimator(Old())([(0.0, 1.0), (1.0, 2.0)])
