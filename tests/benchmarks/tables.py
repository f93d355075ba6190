"""Tables, beside scikit-learn's own tools and figures."""

import tracemalloc
import warnings
from functools import partial

import numpy as np
from sklearn import datasets, model_selection
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from support import draw
from timing import in_turns, one_core, timed

import pacfn as p
from pacfn import lab

CANCER = datasets.load_breast_cancer(return_X_y=True)
LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression())


def learning_curve(options):
    """A curve against `learning_curve`, with as many fits and as many rows held out."""
    warnings.simplefilter("ignore", UserWarning)  # that "always yes" has a recall of 1
    large, groups = (
        datasets.make_classification(100_000, 20, random_state=0),
        np.arange(100_000) // 10,
    )
    for table, sizes, n, more in (
        (CANCER, [50, 150, 450], 40, {}),
        (CANCER, [50, 150, 450], 40, {"scoring": "recall"}),
        (CANCER, [50, 150, 450], 40, {"scoring": "roc_auc"}),
        (large, [100, 1000, 10_000], 5, {}),
        (large, [10, 100, 1000], 5, {"groups": groups}),
        (large, [10, 100, 1000], 5, {"groups": groups, "scoring": "roc_auc"}),
    ):

        def theirs(table=table, sizes=sizes, n=n, more=more):
            split = (
                model_selection.GroupShuffleSplit
                if "groups" in more
                else model_selection.ShuffleSplit
            )
            for m in sizes:
                splits = split(n, train_size=m, test_size=None, random_state=0)
                model_selection.learning_curve(
                    LOGISTIC, *table, train_sizes=[1.0], cv=splits, **more
                )

        def ours(table=table, sizes=sizes, n=n, more=more):
            problem = lab.from_data(*table, p.from_estimator(LOGISTIC), 0.05, **more)
            draw(lab.measure_curve(problem, sizes, n))

        with one_core():
            (old, _), (new, _) = in_turns(
                options.rounds, partial(timed, theirs), partial(timed, ours)
            )
        what = ", ".join([f"{len(table[1]):,} rows", *more, more.get("scoring", "error rate")])
        yield f"{what}: {new / old:.2f} of its time ({new:.2f} s, {old:.2f} s)"


def table_memory(options):
    """The most memory that a curve over groups takes, beside the size of its table."""
    for rows in (100_000, 1_000_000):
        features, labels = datasets.make_classification(rows, 20, random_state=0)
        groups = np.arange(rows) // 10
        tracemalloc.start()
        table = lab.from_data(features, labels, p.from_estimator(LOGISTIC), 0.05, groups=groups)
        draw(lab.measure_curve(table, [rows // 1000, rows // 100], 3))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield f"{rows:,} rows: {peak / 1e6:.0f} MB, {peak / features.nbytes:.2f} times the table"


def known_losses(options):
    """Mean losses, beside those that scikit-learn's `ShuffleSplit` gives."""
    diabetes = datasets.load_diabetes(return_X_y=True), make_pipeline(StandardScaler(), Ridge())
    cancer = (CANCER[0], 1 - CANCER[1]), LOGISTIC
    for (table, model), scoring, known in (
        (diabetes, "neg_mean_absolute_error", {50: 48.39, 300: 44.49}),
        (diabetes, "r2", {50: 0.608, 300: 0.514}),
        (cancer, "recall", {30: 0.112, 200: 0.057}),
        (cancer, "roc_auc", {30: 0.0140, 200: 0.0065}),
        (cancer, "neg_log_loss", {30: 0.159, 200: 0.090}),
    ):
        problem = lab.from_data(*table, p.from_estimator(model), 0.01, scoring=scoring)
        for m, mean in known.items():
            run = draw(lab.run_trials(problem, m, 600, jobs=-1))
            spread = np.std(run.errors) / 600**0.5
            yield f"{scoring}, m = {m}: {run.mean_error:.4g} ± {spread:.2g}, against {mean}"


def known_tables(options):
    """Mean error and δ on scikit-learn's tables, and the search on one of them."""
    for name, table, classifier, sizes in (
        ("breast cancer, logistic", CANCER, LOGISTIC, [50, 100, 150, 300, 455]),
        ("breast cancer, tree", CANCER, DecisionTreeClassifier(), [100, 400]),
        (
            "digits, neighbours",
            datasets.load_digits(return_X_y=True),
            KNeighborsClassifier(),
            [100, 400],
        ),
    ):
        problem = lab.from_data(*table, p.from_estimator(classifier), 0.05)
        runs = [draw(lab.run_trials(problem, m, 300, jobs=-1)) for m in sizes]
        yield f"{name}: " + "; ".join(
            f"m = {r.m}: {r.mean_error:.3f}, δ = {r.delta().delta:.3f}" for r in runs
        )
    problem = lab.from_data(*CANCER, p.from_estimator(LOGISTIC), 0.05)
    for seed in range(5):
        fits = []
        search = lab.sample_complexity(
            problem, 0.05, 0.05, trials=300, jobs=-1, progress=fits.append
        )
        found = draw(search, seed)
        yield f"seed {seed}: m = {found.m} ({found.m_low} to {found.m_high}), in {sum(fits):,} fits"
