"""On the same rows, pacfn gives the number that scikit-learn gives, or both raise."""

import warnings

import numpy as np
import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from support import draw

import pacfn as p
from pacfn import lab

N, M = 150, 90
FEATURES, THREE = make_classification(N, 5, n_informative=3, n_classes=3, random_state=0)
TWO = (THREE == 0).astype(int)
LABELS = [TWO, TWO == 1, 2 - TWO, 2 * TWO - 1, np.array(["no", "yes"])[TWO], THREE, 3 * THREE + 1]
MODELS = [
    LogisticRegression(),
    LogisticRegression(class_weight={0: 1, 1: 5}),
    RidgeClassifier(),
    GaussianNB(),
    KNeighborsClassifier(3),
    DecisionTreeClassifier(max_depth=3, random_state=0),
    DummyClassifier(strategy="constant", constant=0),
]
HIGHER = [
    *("accuracy", "balanced_accuracy", "recall", "precision", "f1", "f1_macro", "roc_auc"),
    *("roc_auc_ovr", "average_precision", "matthews_corrcoef"),
    metrics.make_scorer(metrics.fbeta_score, beta=2, pos_label=2),
    metrics.make_scorer(lambda y, p: np.mean(p.max(axis=-1)), response_method="predict_proba"),
]
LOWER = [
    *("neg_log_loss", "neg_brier_score"),
    metrics.make_scorer(
        metrics.hinge_loss, greater_is_better=False, response_method="decision_function"
    ),
]
SPLITS = [
    {},
    {"stratify": True},
    {"groups": np.arange(N) // 3},
    {"horizon": 40},
    {"test": (FEATURES[::2] + 0.1, slice(None, None, 2))},
]
PARAMS = [{}, {"sample_weight": 1 + np.arange(N) % 4}, {"sample_weight": [1.0, 3.0] * (N // 2)}]


def or_error(compute):
    try:
        with warnings.catch_warnings(action="ignore"):
            return compute()
    except (ValueError, TypeError, AttributeError):
        return "an error"


def rows_of(m, seed, **split):
    """Those that a trial trains on, and those that it is scored on, with the test set's after N."""
    asked = []
    if "test" in split:
        split["test"] = range(N, N + N // 2), split["test"][1]
    labels = split.pop("labels")
    spy = lab.from_data(
        range(N), labels, lambda _: lambda x: asked.append(x) or labels[0], 0.1, **split
    )
    return [x for x, _ in draw(lab.run_trial(spy, m), seed).examples], asked


@settings(max_examples=150)
@given(
    *(st.sampled_from(each) for each in (MODELS, LABELS, HIGHER + LOWER, SPLITS, PARAMS)),
    st.integers(0, 99),
)
def test_the_same_number_or_both_raise(model, labels, scoring, split, params, seed):
    m, features, every = M // 3 if "groups" in split else M, FEATURES, labels
    if "test" in split:
        split = {"test": (split["test"][0], labels[split["test"][1]])}
        features, every = np.r_[FEATURES, split["test"][0]], np.r_[labels, split["test"][1]]
    train, scored = rows_of(m, seed, labels=labels, **split)
    longer = {name: np.resize(each, len(every)) for name, each in params.items()}

    def ours():
        learner = p.from_estimator(model)
        table = lab.from_data(
            FEATURES, labels, learner, 0.1, scoring=scoring, params=params, **split
        )
        return draw(lab.measure_delta(table, m, 1), seed).mean_error

    def theirs():
        options = {"scoring": scoring, "params": longer, "error_score": "raise"}
        (score,) = cross_val_score(model, features, every, cv=[(train, scored)], **options)
        return pytest.approx((1 if scoring in HIGHER else 0) - score, abs=1e-9)

    expected = or_error(theirs)
    event("both raise" if isinstance(expected, str) else "a number")
    assert or_error(ours) == expected
