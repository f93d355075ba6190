"""A program written against the third release, commit 1bd241c. It uses nothing that came later.

Run as a script with that release importable, it records what `test_release.py` holds every later
one to. Record again only to add entries.
"""

import pickle
import warnings

import numpy as np
from first_release import DATA, draw, record, signatures
from second_release import ROWS
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from stand_in_models import Nearest

import pacfn as p
from pacfn import bounds, lab

RECORD, PICKLES = DATA / "release-3.json", DATA / "release-3.pickle"

LABELS, AMOUNTS = ROWS.sum(axis=1) + np.sin(99 * ROWS[:, 0]) / 3 > 1, ROWS[:, 0] ** 2 + ROWS[:, 1]


def missed(labels, predictions):
    return float((labels > predictions).mean())


def tables(model):
    options = {
        "recall": {"scoring": "recall"},
        "groups": {"groups": [row // 2 for row in range(60)]},
        "horizon": {"horizon": 8},
        "test": {"test": (ROWS[::3] * 1.1, LABELS[::3])},
        "loss": {"loss": missed, "stratify": True},
    }
    learner = p.from_estimator(model)
    return {name: lab.from_data(ROWS, LABELS, learner, 0.2, **own) for name, own in options.items()}


def trials():
    bayes, ridge = p.from_estimator(GaussianNB()), p.from_estimator(Ridge())
    problems = tables(GaussianNB()) | {
        "auc": lab.from_data(ROWS, LABELS, bayes, 0.2, scoring="roc_auc"),
        "log loss": lab.from_data(ROWS, LABELS, bayes, 0.2, scoring="neg_log_loss"),
        "amounts": lab.from_data(ROWS, AMOUNTS, ridge, 0.2, scoring="r2"),
        "noisy test": lab.Problem(p.stump_pac, noise=0.2, noisy_test=True),
        "gap": lab.Problem(p.interval_pac, gap=True),
        "own loss": lab.Problem(p.interval_pac, loss=missed),
    }
    return {
        name: np.round([found.errors, found.train_errors], 9).tolist()
        for name, problem in problems.items()
        for found in [draw(lab.run_trials(problem, 20, 3, test_size=200))]
    }


def answers():
    return {
        "mistakes": list(draw(lab.online_mistakes(p.conjunction_pac(6), 50))),
        "rademacher": lab.rademacher_complexity(p.interval_pac, [0.1, 0.3, 0.5, 0.7, 0.9]),
        "holdout size": bounds.holdout_size(0.1, 0.05, 0.04),
        "box lower": bounds.box_lower(4).sample_size(0.01, 0.05),
    }


def things_to_store():
    given = tables(Nearest())
    forecast = draw(lab.forecast(given["recall"], fits=30))
    return {
        "forecasts": [forecast, draw(lab.forecast(given["groups"], fits=30))],
        "range": forecast.error(200),
        "curves": [draw(lab.measure_curve(each, [2, 20], 3)) for each in given.values()],
        "kept": draw(lab.run_trials(given["loss"], 9, 3)),
        "trials": [draw(lab.run_trial(given["recall"], m)) for m in (2, 20)],
        "complexity": draw(lab.sample_complexity(given["recall"], 0.5, 0.4, trials=15)),
        "gap": draw(lab.run_trials(lab.Problem(p.interval_pac, gap=True), 9, 3)),
        "bound": bounds.box_lower(2),
    }


def stored():
    things = pickle.loads(PICKLES.read_bytes())
    kept = [things["kept"], things["gap"]]
    shown = [*things["forecasts"], *things["curves"], *things["trials"], *kept]
    assert all(str(each) and each._repr_html_() for each in [*shown, things["complexity"]])
    ranges = [things["range"]] + [
        each
        for found in things["forecasts"]
        for each in (found.error(30), found.error(500), found.sample_size(0.3))
    ]
    return {
        "ranges": [[each.value, each.low, each.high] for each in ranges],
        "curves": [[curve.columns, list(curve.cautions)] for curve in things["curves"]],
        "kept": [[list(each.errors), each.delta(0.1).failures] for each in kept],
        "trials": [
            [[bool(t.hypothesis(x)) for x, _ in t.examples], t.error, t.train_error]
            for t in things["trials"]
        ],
        "complexity": [things["complexity"].m, things["complexity"].table_range],
        "bound": things["bound"].sample_size(0.01, 0.05),
    }


PARTS = (signatures, trials, answers, stored)

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    import third_release  # so that the pickles name its functions by this name

    PICKLES.write_bytes(pickle.dumps(third_release.things_to_store()))
    record(RECORD, PARTS)
