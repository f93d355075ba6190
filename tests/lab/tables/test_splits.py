"""Groups, time, strata and a fixed test set."""

from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as theirs
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from support import agrees, draw

import pacfn as p
from pacfn import lab
from pacfn.lab.tables.held_out import HeldOut

N = 240
RNG = np.random.default_rng(0)
GROUPS = RNG.permutation(np.repeat(np.arange(40), [2, 10] * 20))
LABELS = (GROUPS % 4 == 1).astype(int)
FEATURES = RNG.normal(size=(N, 2)) + LABELS[:, None] + RNG.normal(size=(40, 2))[GROUPS]
TEST = RNG.normal(size=(90, 2)), np.arange(90) % 2
NEAREST = p.from_estimator(KNeighborsClassifier(1))


def splits(sizes, n=20, **options):
    """The rows that each trial trained on, and those that it was scored on."""
    seen = []

    def learn(data):
        seen.append(([x for x, _ in data], scored := []))
        return lambda x: scored.append(x) or 0

    problem = lab.from_data(range(N), LABELS, learn, 0.1, **options)
    with mock.patch.object(
        HeldOut, "uncertainty", return_value=None
    ):  # which would add a fit of its own
        draw(lab.measure_curve(problem, sizes, n))
    return [(train, scored[: len(scored) - len(train)]) for train, scored in seen]


def test_no_held_out_group_is_trained_on():
    for train, test in splits([7], groups=[f"patient {g}" for g in GROUPS]):
        assert sorted(train + test) == list(range(N))
        assert len(set(GROUPS[train])) == 7
        assert not set(GROUPS[train]) & set(GROUPS[test])


def test_no_later_row_is_trained_on_and_a_curve_has_one_range_of_cuts():
    for sizes, first in (([5, 100], 115), ([5, 200], 200)):
        found = splits(sizes, 150, horizon=10)
        for train, test in found:
            assert train + test == list(range(train[0], train[-1] + 11))
        cuts = [test[0] for _, test in found]
        for own in (cuts[:150], cuts[150:]):
            assert first <= min(own) <= max(own) <= N - 10
            assert agrees(sum(cut < first + 20 for cut in own), 150, 20 / (N - 9 - first))


@pytest.mark.parametrize("m", [1, 7, 100, 239])
def test_a_stratified_sample_has_the_tables_shares(m):
    found = splits([m], stratify=True)
    for train, test in found:
        assert sorted(train + test) == list(range(N))
        assert abs(LABELS[train].sum() - m * LABELS.mean()) <= 0.5
    assert len({tuple(train) for train, _ in found}) > 10


def test_a_stratified_sample_is_in_no_order_of_class():
    firsts = [LABELS[train[0]] for train, _ in splits([12], 300, stratify=True)]
    assert agrees(sum(firsts), 300, 5 / 12)


def test_options_together():
    test = range(1000, 1030), [0, 1] * 15
    for train, scored in splits([8, 40], groups=GROUPS, stratify=True, test=test):
        counts = Counter(dict(zip(GROUPS[train], LABELS[train], strict=True)).values())
        assert (counts[0], scored) == (3 * counts[1], list(test[0]))
    assert sorted(train) == list(range(N))


@pytest.mark.parametrize(
    ("options", "m", "splitter"),
    [
        ({"groups": GROUPS}, 20, theirs.GroupShuffleSplit(60, train_size=20, random_state=0)),
        ({"stratify": True}, 20, theirs.StratifiedShuffleSplit(60, train_size=20, random_state=0)),
        ({"horizon": 4}, 30, theirs.TimeSeriesSplit(30, max_train_size=30, test_size=4)),
    ],
)
def test_the_mean_is_scikit_learns(options, m, splitter):
    problem = lab.from_data(FEATURES, LABELS, p.from_estimator(GaussianNB()), 0.1, **options)
    ours = draw(lab.run_trials(problem, m, 60))
    assert ours == draw(lab.run_trials(problem, m, 60, jobs=2))
    cv = list(splitter.split(FEATURES, LABELS, options.get("groups")))
    errors = 1 - theirs.cross_val_score(GaussianNB(), FEATURES, LABELS, cv=cv)
    spread = (np.var(ours.errors) / 60 + errors.var() / len(errors)) ** 0.5
    assert abs(ours.mean_error - errors.mean()) < 5 * spread


def test_a_fixed_test_set_lets_m_reach_every_row():
    problem = lab.from_data(FEATURES, LABELS, NEAREST, 0.1, test=TEST)
    score = KNeighborsClassifier(1).fit(FEATURES, LABELS).score(*TEST)
    assert draw(lab.run_trial(problem, N)).error == pytest.approx(1 - score)
    with pytest.raises(ValueError, match="at most 240 rows"):
        lab.run_trial(problem, N + 1)


def test_patients_with_a_coin_each_are_not_learned():
    rng, patients = np.random.default_rng(1), np.repeat(np.arange(100), 10)
    features = rng.normal(size=(100, 4))[patients] + 0.05 * rng.normal(size=(1000, 4))
    problem = lab.from_data(
        features, (rng.random(100) < 0.5)[patients], NEAREST, 0.1, groups=patients
    )
    found = draw(lab.run_trials(problem, 50, 10))
    assert abs(found.mean_error - 0.5) < 5 * 0.5 / 100**0.5
    assert "m = 50 groups (about 500 rows)" in repr(found)
    with pytest.raises(ValueError, match=r"cannot be met with up to 80 groups \(about 800 rows\)"):
        draw(lab.sample_complexity(problem, 0.1, 0.3, trials=20, min_m=20))


def test_a_random_walk_is_not_learned():
    walk = pd.Series(
        np.random.default_rng(2).normal(size=3000).cumsum(), pd.date_range("2020", periods=3000)
    )
    frame = pd.DataFrame({str(k): walk.rolling(k).mean() for k in (5, 20, 50)})[50:-20]
    rises = (walk.shift(-20) > walk)[50:-20]
    shuffled = lab.from_data(frame, rises, NEAREST, 0.2, independent=True)
    assert draw(lab.run_trials(shuffled, 1400, 2)).mean_error < 0.3
    problem = lab.from_data(frame, rises, NEAREST, 0.2, horizon=200)
    found = draw(lab.run_trials(problem, 500, 30))
    assert abs(found.mean_error - 0.5) < 5 * 0.5 / (1500 / 20) ** 0.5  # a label spans 20 rows
    assert found.cautions == ()
    with pytest.raises(ValueError, match="No m up to 1,365 rows met it"):
        draw(lab.sample_complexity(problem, 0.2, 0.3, trials=20, min_m=200))


def test_show_replays_a_time_series(pacfn):
    Path("own.py").write_text(
        "import pacfn as p\nfrom pacfn import lab\nxs = [n * 7 % 100 for n in range(100)]\n"
        "ys = [n % 3 == 0 for n in range(100)]\n"
        "table = lab.from_data(xs, ys, p.learn_stump, 0.1, horizon=11)"
    )
    pacfn("curve own.py:table --sizes 9,70 --trials 3 --seed 1 --save-trials t.csv")
    for row in pd.read_csv("t.csv", dtype=str).itertuples():
        line = f"show own.py:table --m {row.m} --trial {row.trial} --seed 1 --max-m 70"
        assert f"error:       {row.error} (" in pacfn(line).out


FRAME = pd.DataFrame(FEATURES, pd.date_range("2020", periods=N), ["a", "b"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": GROUPS[1:]}, "240 rows of features, but 239 groups"),
        ({"groups": [*GROUPS[1:], None]}, r"group of row 239 \(from 0\) is missing"),
        ({"groups": [*GROUPS[1:], np.nan]}, "is missing"),
        ({"groups": ["one"] * N}, "a single group"),
        ({"groups": "patient"}, "groups must be one column"),
        ({"groups": np.arange(N) // 9, "stratify": True}, "stratify and groups"),
        *(
            ({"horizon": 5, name: value}, f"horizon and {name}")
            for name, value in [("groups", GROUPS), ("stratify", True), ("test", (FRAME, LABELS))]
        ),
        ({"horizon": 0}, "horizon must be at least 1"),
        ({"horizon": N}, "limit of 239"),
        ({"horizon": 5, "features": FRAME[::-1]}, "time order"),
        ({"stratify": LABELS}, "True or False"),
        ({"stratify": True, "labels": FEATURES[:, 0]}, "look like amounts"),
        ({"test": FRAME}, "a pair"),
        ({"test": (FRAME[["b", "a"]], LABELS)}, "the table's columns, in its order"),
        ({"test": (FEATURES[:, :1], LABELS), "features": FEATURES}, "the table's columns"),
        ({"test": (FRAME, LABELS[1:])}, "in the test set, there are 240 rows"),
        ({"test": (FRAME, LABELS.astype(str))}, "another kind"),
    ],
)
def test_bad_splits_are_refused_before_any_fit(options, message):
    given = {"features": FRAME, "labels": LABELS, "learn_fn": NEAREST, "epsilon": 0.1} | options
    with pytest.raises((TypeError, ValueError), match=message):
        lab.from_data(**given)
