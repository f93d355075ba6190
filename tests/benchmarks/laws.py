"""`check_learner`: the flaws that it finds, and what it says of scikit-learn's models."""

import warnings

import numpy as np
from flawed_models import FLAWS
from hypothesis import settings
from sklearn import ensemble, linear_model, naive_bayes, neighbors, svm, tree
from sklearn.base import clone
from timing import timed

from pacfn import testing

FRESH = settings(database=None, derandomize=False)
MODELS = [
    neighbors.KNeighborsClassifier(1),
    neighbors.KNeighborsClassifier(),
    tree.DecisionTreeClassifier(),
    ensemble.RandomForestClassifier(5),
    ensemble.AdaBoostClassifier(n_estimators=5),
    linear_model.LogisticRegression(),
    linear_model.Perceptron(),
    naive_bayes.GaussianNB(),
    svm.SVC(),
    linear_model.LinearRegression(),
    linear_model.Ridge(),
]


def flaws(options):
    """Each planted flaw, and its mended model, with default settings on ten fresh seeds."""
    for name, flaw in FLAWS.items():
        found, alarms = (
            sum(flaw.check(mended, settings=FRESH) is not None for _ in range(10))
            for mended in (False, True)
        )
        yield f"{name}: found {found} times in 10; {alarms} alarms at the mended model"


def is_confirmed(model, law, report):
    """Whether the report's own lines show the failure, with nothing but scikit-learn."""
    exec(report.partition("\n")[2], facts := {})
    dataset, point = facts["dataset"], facts.get("point")

    def predicted(examples, at):
        fresh = clone(model)
        if "random_state" in fresh.get_params():
            fresh.set_params(random_state=0)
        rows, labels = map(np.array, zip(*examples, strict=True))
        return fresh.fit(rows, labels).predict(np.array([at or rows[0]]))[0]

    if " raised " in report.partition("\n")[0]:
        try:
            predicted(facts.get("given", dataset), point)
        except Exception:
            return True
        return False
    moves = {
        "scale": lambda x: [facts["factor"] * each for each in x],
        "feature order": lambda x: [x[at] for at in facts["features"]],
        "integers": lambda x: [*map(float, x)],
    }
    if law in moves:
        other = predicted([(moves[law](x), y) for x, y in dataset], moves[law](point))
    elif law == "label swap":
        other = 1 - predicted(facts["swapped"], point)
    elif law in ("order", "duplicates"):
        other = predicted(facts.get("reordered") or facts["twice"], point)
    else:
        other = facts["expected"] if (point, facts["expected"]) in dataset else np.nan
    return abs(predicted(dataset, point) - other) > 1e-7


def models(options):
    """A full report on each of scikit-learn's models, with each failure run again outside it."""
    for model in MODELS:
        seconds, found = timed(lambda model=model: testing.check_learner(model, settings=FRESH))
        failed = {name: each for name, each in found.items() if not each}
        with warnings.catch_warnings(action="ignore"):
            doubted = [n for n, each in failed.items() if not is_confirmed(model, n, each.report)]
        yield f"{model}, {seconds:.0f} s: fails {list(failed)}; not confirmed: {doubted}"
        yield from (failed[name].report for name in doubted)
