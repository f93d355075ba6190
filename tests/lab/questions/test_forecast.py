"""Forecasts. How often their ranges hold is measured in benchmarks/forecasts.py."""

import csv
import io
import json
import math
import pickle
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.signal import lfilter
from stand_in_models import Nearest
from support import at_most, draw

import pacfn as p
from pacfn import lab
from pacfn.lab.problem import labels_of
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.tables.doubts import likeness


def mean_label(data):
    return p.Constant(float(np.mean([y for _, y in data])))


def squared(labels, predictions):
    return np.mean((labels - predictions) ** 2)


def cube(seed, rows=500, **options):
    """The tightest box inside the unit cube of 4 dimensions, whose mean error is known."""
    points = np.random.default_rng(seed).uniform(0, 1.05, (rows, 4))
    return lab.from_data(points, (points <= 1).all(axis=1), p.learn_hyperbox, 0.01, **options)


def true_error(m):
    mass = 1.05**-4
    return mass * (1 - ((mass * m - 1) / (mass * m + 1)) ** 4)


def test_the_range_holds_the_truth_inside_the_table_and_beyond():
    found = [draw(lab.forecast(cube(seed))) for seed in range(100)]
    for m in (30, 200, 2000):
        said = [each.error(m) for each in found]
        assert at_most(sum(not r.low <= true_error(m) <= r.high for r in said), 100, 0.2, 0.01)
    ahead = np.mean([abs(each.error(2000).value - true_error(2000)) for each in found])
    assert ahead < np.mean([abs(each.mean_errors[-1] - true_error(2000)) for each in found]) / 2


def test_a_size_is_where_the_error_reaches_its_goal():
    found = draw(lab.forecast(cube(0)))
    size = found.sample_size(0.03)
    assert size.low <= size.value <= size.high
    for m, end in ((size.value, "value"), (size.low, "low"), (size.high, "high")):
        assert getattr(found.error(m), end) <= 0.03 < getattr(found.error(m - 1), end)
    assert found.sample_size() == found.sample_size(0.01)
    assert found.sample_size(1e-9).value == math.inf
    assert (found.error(8000).cautions, len(found.error(8001).cautions)) == ((), 1)
    assert pickle.loads(pickle.dumps(found)) == found


def test_it_spends_at_most_a_hundred_fits_and_workers_change_nothing():
    fits, told, table = [], [], cube(0)
    counting = table.pac._replace(learn_fn=lambda data: fits.append(0) or p.learn_hyperbox(data))
    found = draw(lab.forecast(counting, progress=told.append))
    assert 90 < len(fits) == sum(told) <= 100
    assert found == draw(lab.forecast(table, jobs=2))


@pytest.mark.parametrize("seed", range(6))
def test_coin_flips_forecast_a_half(seed):
    rng = np.random.default_rng(seed)
    table = lab.from_data(
        rng.normal(size=(500, 2)), rng.random(500) < 0.5, p.from_estimator(Nearest), 0.4
    )
    found = draw(lab.forecast(table))
    assert abs(found.error(10**5).value - 0.5) < 5 * 0.5 / 500**0.5
    assert found.sample_size(0.4).value == math.inf
    assert "unlikely to help" in found.cautions[0] or "rises" in found.cautions[0]
    assert not repr(found).startswith("Expect")
    # A fall of 0.1 could hide in the luck of 500 rows, but not one of 0.2.
    assert repr(replace(found, epsilon=0.3)).startswith("More rows are unlikely to reach a mean")


def test_a_curve_that_rises_is_told():
    def tiring(data):
        return p.HalfLine(0.5 + len(data) / 200)

    xs = np.linspace(0, 1, 80)
    found = draw(lab.forecast(lab.from_data(xs, xs > 0.5, tiring, 0.1)))
    assert "rises" in found.cautions[0]


def test_a_spike_at_a_small_size_is_left_out_and_told():
    def unstable(data):
        return p.Constant(100.0 if 60 < len(data) < 80 else 10 / len(data) ** 0.5)

    labels = np.tile([-0.1, 0.1], 250)
    found = draw(lab.forecast(lab.from_data(range(500), labels, unstable, 0.005, loss=squared)))
    assert "a step or a spike" in found.cautions[0]
    assert found.error(1000).low <= 0.01 + 100 / 1000 <= found.error(1000).high


def test_recall_is_forecast_though_a_constant_has_all_of_it():
    points = np.random.default_rng(0).uniform(0, 1.5, (500, 4))
    inside = (points <= 1).all(axis=1)
    found = draw(
        lab.forecast(lab.from_data(points, inside, p.learn_hyperbox, 0.05, scoring="recall"))
    )
    positives = 2000 / 1.5**4
    said, truth = found.error(2000), 1 - ((positives - 1) / (positives + 1)) ** 4
    assert abs(said.value - truth) < abs(found.mean_errors[-1] - truth)
    assert (found.error(1).high, found.cautions[0][:16]) == (1, "always answering")


LABELS = np.random.default_rng(0).normal(size=2000)


@pytest.mark.parametrize(
    ("options", "independent"),
    [
        ({}, 2000),
        ({"horizon": 1}, 1000),
        ({"test": (range(200), LABELS[:200])}, 200),
        ({"groups": np.arange(2000) // 10, "labels": LABELS[:200].repeat(10)}, 200),
    ],
)
def test_the_luck_of_the_table_is_that_of_its_independent_rows(options, independent):
    given = {"features": range(2000), "labels": LABELS, "learn_fn": mean_label, "epsilon": 0.5}
    found = draw(lab.forecast(lab.from_data(**given | options, loss=squared), fits=400))
    said = found.error(found.sizes[-1])
    luck = 1.28 * (1.3 * 2 / independent) ** 0.5  # a squared normal has variance 2
    shuffling = 1.25 * (2 / 60) ** 0.5 if "horizon" in options else 0  # of 60 single rows
    assert (said.high - said.low) / 2 == pytest.approx(math.hypot(luck, shuffling), rel=0.45)


def test_a_long_memory_is_measured_and_widens_the_range(monkeypatch):
    labels = lfilter([0.19**0.5], [1, -0.9], LABELS)
    table = lab.from_data(range(2000), labels, mean_label, 0.5, loss=squared, horizon=50)
    memory = likeness(labels_of(table).table, np.arange(2000))
    assert memory == pytest.approx(0.9, abs=5 * (0.19 / 2000) ** 0.5)
    wide = draw(lab.forecast(table)).error(1000)
    monkeypatch.setattr("pacfn.lab.tables.held_out.likeness", lambda *_: 0.0)
    narrow = draw(lab.forecast(table)).error(1000)
    assert wide.low < narrow.low < wide.value == narrow.value < narrow.high < wide.high


def test_a_goal_below_the_noise_is_not_to_be_expected():
    def said(seed):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(500, 20))

        def least_squares(data):
            points, labels = map(np.array, zip(*data, strict=True))
            weights = np.linalg.lstsq(points, labels)[0]
            return partial(np.dot, weights)

        def mean_squared(labels, guesses):
            return squared(labels, guesses)

        y = x.sum(axis=1) + rng.normal(size=500)
        return repr(
            draw(lab.forecast(lab.from_data(x, y, least_squares, 0.9, loss=mean_squared), fits=50))
        )

    found = [said(seed) for seed in range(8)]
    assert at_most(sum(each.startswith("Expect") for each in found), 8, 0.05)
    assert all("a mean_squared ≤ 0.9" in each for each in found)


def test_what_cannot_be_forecast_is_refused():
    with pytest.raises(ValueError, match="needs a table"):
        lab.forecast(p.interval_pac)
    with pytest.raises(ValueError, match="5 groups are too few"):
        lab.forecast(cube(0, groups=np.arange(500) % 5))
    with pytest.raises(ValueError, match="fits must be at least 30"):
        lab.forecast(cube(0), fits=5)


def test_the_figure():
    found = draw(lab.forecast(cube(0)))
    ax = lab.plot_forecast(Figure().add_subplot(), cube(0), found)
    lines = {line.get_label(): line for line in ax.lines}
    within, beyond = lines["fitted, within the table"], lines["forecast, beyond the table"]
    assert tuple(lines["measured"].get_ydata()) == found.mean_errors
    assert within.get_xdata()[-1] == beyond.get_xdata()[0] == 500
    assert within.get_linestyle() != beyond.get_linestyle()
    assert lines["the goal: error ≤ 0.01"].get_ydata()[0] == 0.01


def test_the_command(pacfn):
    Path("own.py").write_text(
        "import numpy as np, pacfn as p\nfrom pacfn import lab\n"
        "x = np.random.default_rng(0).uniform(0, 1.05, (500, 4))\n"
        "table = lab.from_data(x, (x <= 1).all(axis=1), p.learn_hyperbox, 0.01)"
    )
    found, line = draw(lab.forecast(cube(0)), 1), "forecast own.py:table --seed 1"
    status, out, err = pacfn(f"{line} --epsilon 4% --plot f.png")
    assert (status, err, Path("f.png").exists()) == (0, "", True)
    assert out.startswith(
        f"Expect a mean error ≤ 0.04 from about {found.sample_size(0.04).value} rows"
    )
    assert all(m in out for m in ("1,000", "2,000", "4,000", "no guarantee"))
    _, out, err = pacfn(f"{line} --at 50,1e5 --format csv")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [float(row["high"]) for row in rows] == [found.error(m).high for m in (50, 10**5)]
    assert "more than 16 times" in err
    assert (
        json.loads(pacfn(f"{line} --epsilon 1e-9 --format json").out)["sample_size"]["value"]
        is None
    )
    assert pacfn("forecast interval").status == 2


def test_complexity_says_how_far_another_table_could_move_it():
    small, large = (
        draw(lab.sample_complexity(cube(0, rows), 0.04, 0.3, trials=20)) for rows in (500, 4000)
    )
    for found in (small, large):
        low, high = found.table_range
        assert low <= found.m <= high
        assert f"Another table of this size could give an m from {low} to" in str(found)
    assert small.table_range[1] / small.table_range[0] > large.table_range[1] / large.table_range[0]
    assert draw(lab.sample_complexity(p.interval_pac, 0.3, 0.3, trials=30)).table_range is None


def test_a_missed_goal_carries_the_best_size():
    with pytest.raises(ValueError, match="pacfn forecast") as caught:
        draw(lab.sample_complexity(cube(0, 100), 0.01, 0.3, trials=20))
    error = pickle.loads(pickle.dumps(caught.value))
    best = draw(lab.run_trials(cube(0, 100), error.m, 20))
    assert isinstance(error, lab.GoalNotMet)
    assert (error.delta, error.epsilon) == (best.delta().delta, best.epsilon(0.3))


def test_a_range_has_width_where_no_mistake_was_seen():
    labels = np.arange(400) % 5 == 0
    for scoring, count in (("accuracy", 400), ("recall", 80)):
        perfect = lab.from_data(labels, labels, lambda _: bool, 0.001, scoring=scoring)
        said = draw(lab.forecast(perfect, fits=30)).error(400)
        assert said.value == said.low == 0
        assert 0.5 / count < said.high < 2 / count


@pytest.mark.parametrize("heavy", [True, False])
def test_a_very_heavy_tail_leaves_no_upper_end(heavy):
    rng = np.random.default_rng(0)
    labels = rng.standard_t(1.5, 600) if heavy else rng.normal(size=600)
    table = lab.from_data(range(600), labels, mean_label, 1e6, loss=squared)
    found = draw(lab.forecast(table))
    assert any("sets no limit" in each for each in found.cautions) == heavy
    assert (found.error(900).high == math.inf) == ("or more)" in repr(found)) == heavy
    assert repr(found).startswith("This table cannot tell" if heavy else "Expect")
    (band,) = lab.plot_forecast(Figure().add_subplot(), table, found).collections
    assert len(band.get_paths()) == 1


def test_the_range_holds_under_a_heavy_tail():
    def holds(seed):
        labels = np.random.default_rng(seed).standard_t(3, 300)  # whose variance is 3
        table = lab.from_data(range(300), labels, mean_label, 0.1, loss=squared)
        said = draw(lab.forecast(table, fits=30)).error(1200)
        return said.low <= 3 <= said.high

    assert at_most(sum(not holds(seed) for seed in range(100)), 100, 0.2, 0.01)


def test_a_test_sets_groups_widen_the_range_and_are_assumed_if_they_are_not_given():
    test = range(2000), LABELS[:100].repeat(20), np.arange(2000) // 20
    given = range(20_000), np.resize(LABELS, 20_000), mean_label, 0.5
    table = partial(lab.from_data, *given, loss=squared, groups=np.arange(20_000) // 20)
    tables = table(test=test[:2], independent=True), table(test=test[:2]), table(test=test)
    found = [draw(lab.forecast(each, fits=30)) for each in tables]
    rows, assumed, groups = (each.error(800).high - each.error(800).low for each in found)
    assert [assumed, groups] == pytest.approx([rows * (20 / 1.6) ** 0.5] * 2, rel=0.4)
    assert ["test set has none" in " ".join(each.cautions) for each in found] == [0, 1, 0]


def test_unequal_groups_are_worth_fewer():
    def width(sizes):
        groups = np.repeat(np.arange(len(sizes)), sizes)
        table = lab.from_data(groups, LABELS[groups], mean_label, 0.5, loss=squared, groups=groups)
        said = draw(lab.forecast(table)).error(100)
        return said.high - said.low

    # They are worth 120 and 18, so the ratio should be near 2.6.
    assert width([40] * 12 + [1] * 108) > 1.5 * width([5] * 120)


def test_the_first_sentence_says_only_what_the_range_shows():
    found = draw(lab.forecast(lab.from_data(range(500), LABELS[:500], mean_label, 1, loss=squared)))
    far = found.error(4000)
    goals = 2 * far.high, (far.low + far.value) / 2, far.low / 2
    sure, unsure, hopeless = (repr(replace(found, epsilon=goal)).split("\n")[0] for goal in goals)
    assert (sure[:6], "count on" in sure) == ("Expect", False)
    assert unsure.startswith("This table cannot tell whether more rows")
    assert hopeless.startswith("More rows are unlikely")
    for said in (unsure, hopeless):
        assert said.endswith(f"With 4,000 rows, count on a mean squared ≤ {far.high:.3g}.")


SCORED = (
    "import numpy as np, pacfn as p\nfrom pacfn import lab\n"
    "x = np.random.default_rng(0).uniform(0, 1, 120)\n"
    "table = lab.from_data(x, x > 0.5, p.learn_stump, 0.3, scoring='f1')\n"
    "plain = lab.from_data(x, x > 0.5, p.learn_stump, 0.3)"
)


@pytest.mark.parametrize(
    "command",
    [
        "curve --sizes 9 --trials 3",
        "show --m 9",
        "forecast --fits 30",
        "complexity --delta 0.5 --trials 12",
    ],
)
def test_a_goal_in_the_scores_own_units(command, pacfn):
    Path("own.py").write_text(SCORED)
    line = f"{command} own.py:table --seed 1"
    assert pacfn(f"{line} --score 85%") == pacfn(f"{line} --epsilon 0.15")
    assert "--score 0.85" in "".join(pacfn(f"{line} --epsilon 0.85")[1:])


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("table --score 95", "such as 0.95 or 95%"),
        ("table --score 0.9 --epsilon 0.1", "one or the other"),
        ("plain --score 0.9", "needs a table with scoring="),
    ],
)
def test_a_score_that_is_no_goal(more, words, pacfn):
    Path("own.py").write_text(SCORED)
    status, _, err = pacfn(f"show --m 9 own.py:{more}")
    assert (status, words in err) == (2, True)


def test_complexity_reads_as_a_tables_answer_and_shows_life_in_a_pipe(pacfn, monkeypatch):
    Path("own.py").write_text(SCORED)
    monkeypatch.setattr("pacfn.cli.writing.terminal.PULSE", 0)
    _, out, err = pacfn("complexity own.py:plain --delta 0.5 --trials 12 --seed 1")
    assert out.splitlines()[2].split() == ["rows", "needed", "95%", "interval"]
    assert "still running" in err


def test_amounts_that_each_come_once_are_no_rare_class():
    labels = np.random.default_rng(0).normal(size=400)
    table = lab.from_data(range(400), labels, mean_label, 0.5, loss=squared)
    pool = setting_of(table).pool()
    assert pool.fewest == pool.scored == 400


def test_nothing_is_claimed_below_the_measured_sizes():
    found = draw(lab.forecast(replace(easy := cube(0), pac=easy.pac._replace(epsilon=0.9))))
    least = found.sizes[0]
    assert f"from about {least} rows or fewer" in repr(found)
    assert found.error(least).cautions == ()
    assert f"nothing below {least} rows was measured" in str(found.error(least - 1))
