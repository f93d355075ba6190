"""Tables, beside scikit-learn's own tools and figures."""

from functools import partial

from sklearn import datasets, model_selection
from sklearn.linear_model import LogisticRegression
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
    large = datasets.make_classification(100_000, 20, random_state=0)
    for table, sizes, n in ((CANCER, [50, 150, 450], 40), (large, [100, 1000, 10_000], 5)):

        def theirs(table=table, sizes=sizes, n=n):
            for m in sizes:
                splits = model_selection.ShuffleSplit(n, train_size=m, random_state=0)
                model_selection.learning_curve(LOGISTIC, *table, train_sizes=[m], cv=splits)

        def ours(table=table, sizes=sizes, n=n):
            draw(
                lab.measure_curve(lab.from_data(*table, p.from_estimator(LOGISTIC), 0.05), sizes, n)
            )

        with one_core():
            (old, _), (new, _) = in_turns(
                options.rounds, partial(timed, theirs), partial(timed, ours)
            )
        yield f"{len(table[1]):,} rows: {new / old:.2f} of its time ({new:.2f} s, {old:.2f} s)"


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
