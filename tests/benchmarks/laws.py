"""`check_learner`: the flaws that it finds, and what it says of other people's models."""

import os
import subprocess
import sys
import warnings
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from flawed_models import FLAWS
from hypothesis import settings
from sklearn import metrics
from sklearn.base import clone
from sklearn.utils import all_estimators, get_tags
from timing import timed

from pacfn import testing
from pacfn.testing.laws.table import OWED, why_not
from pacfn.testing.search.subjects import subject_of

FRESH = settings(database=None, derandomize=False)
ONE_DATASET = settings(FRESH, max_examples=1, phases=["generate"])


def flaws(options):
    """Each planted flaw, and its mended model, with default settings on ten fresh seeds."""
    for name, flaw in FLAWS.items():
        found, alarms = (
            sum(flaw.check(mended, settings=FRESH) is not None for _ in range(10))
            for mended in (False, True)
        )
        yield f"{name}: found {found} times in 10; {alarms} alarms at the mended model"


def faults(model, like=None, **options):
    """The owed laws that make its verdict false. Traits do not count, so they are not checked."""
    subject = subject_of(model, 2, None, like)
    laws = [name for name, law in OWED.items() if not why_not(law, subject)]
    found = testing.check_learner(model, *laws, like=like, **{"settings": FRESH} | options)
    return [
        each
        for each in found.values()
        if each.verdict == "fails" or (each.name == "runs" and not each)
    ]


def outside_the_kit(model, report):
    """What the report's own lines show, with nothing but the model."""
    exec(report.partition("\n")[2], facts := {"testing": testing, "nan": np.nan})
    model = clone(model).set_params(**{"random_state": 0} if hasattr(model, "random_state") else {})
    try:
        if "X" in facts:
            answers = model.fit(facts["X"], facts["y"]).predict(facts["X_test"])
            score = metrics.r2_score if answers.dtype.kind == "f" else metrics.accuracy_score
            return f"{score.__name__} {score(facts['y_test'], answers):.2f}"
        for dataset in filter(None, (facts.get("earlier"), facts["dataset"])):
            rows, labels = map(np.array, zip(*dataset, strict=True))
            model.fit(rows, labels)
        point = np.array([facts.get("point", rows[0])])
        more = model.predict_proba(point) if "probabilities" in facts else ""
        return f"it predicts {model.predict(point)} {more}"
    except Exception as error:
        return f"it raises {error!r}"


def verdicts_on(made):
    """A slow model, such as a forest, gets 20 datasets for each law."""
    warnings.simplefilter("ignore")
    passed = 0
    for model in made:
        seconds, _ = timed(lambda model=model: faults(model, settings=ONE_DATASET))
        found = faults(model, settings=FRESH if seconds < 1 else settings(FRESH, max_examples=20))
        passed += not found
        for each in found:
            yield f"{type(model).__name__} breaks {each.name!r}: {each.report[:300]}"
            yield f"  Outside the kit, {outside_the_kit(model, each.report)}"
    yield f"{passed} of {len(made)} pass"


def models(options):
    """Each classifier and regressor of scikit-learn's that needs no argument and takes a table."""
    made = []
    for _, kind in all_estimators(["classifier", "regressor"]):
        try:
            tags = get_tags(model := kind())
        except (TypeError, AttributeError, ValueError):  # it needs another model inside it
            continue
        if tags.input_tags.two_d_array and tags.target_tags.single_output:
            made.append(model)
    return verdicts_on(made)


def boosters(options):
    """LightGBM and XGBoost, if they are installed."""
    made = [
        getattr(import_module(module), f"{prefix}{kind}")(**quiet)
        for module, prefix, quiet in (("lightgbm", "LGBM", {"verbose": -1}), ("xgboost", "XGB", {}))
        if find_spec(module)
        for kind in ("Classifier", "Regressor")
    ]
    return verdicts_on(made)


TIMED = """
import sys, time, numpy as np
from hypothesis import settings
from sklearn.tree import DecisionTreeClassifier
from pacfn import testing
class Nearest:
    def fit(self, X, y):
        self.X, self.y = np.array(X), np.array(y)
    def predict(self, X):
        return self.y[((np.asarray(X)[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]
start = time.perf_counter()
testing.check_learner(eval(sys.argv[1]), *sys.argv[2:], settings=settings(database=None))
print(time.perf_counter() - start)
"""


def report_times(options):
    """A full report, and the owed laws alone, as shares of another version's full report."""
    if not options.against:
        yield "skipped: it needs --against"
        return

    def seconds(*words, path=""):
        command, env = (
            [sys.executable, "-P", "-c", TIMED, *words],
            os.environ | {"PYTHONPATH": path},
        )
        return min(float(subprocess.check_output(command, env=env)) for _ in range(options.rounds))

    owed = ["runs", "no side effects", "refit", "batches", "learns"]
    for model, more in (("Nearest()", []), ("DecisionTreeClassifier()", ["probabilities"])):
        other = seconds(model, path=str(options.against))
        full, few = seconds(model), seconds(model, *owed, *more)
        yield f"{model}: {full / other:.2f} in full and {few / other:.2f} owed, of {other:.1f} s"
