"""On the same rows, pacfn gives the number that scikit-learn gives, or both raise."""

import operator
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
from hypothesis import event, given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.multiclass import OneVsRestClassifier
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


SIGNS, AMOUNTS = (FEATURES[:, :3] > 0).astype(int), FEATURES @ np.arange(10.0).reshape(5, 2)
NAMED = {str(at): column for at, column in enumerate(FEATURES.T)}
TABLES = [FEATURES, FEATURES.tolist(), sparse.csr_array(FEATURES)]
TABLES += [pd.DataFrame(NAMED), pl.DataFrame(NAMED), pa.table(NAMED)]
SHAPES = [TWO, THREE, AMOUNTS[:, 0], SIGNS, SIGNS == 1, AMOUNTS]
SHAPES += [pd.DataFrame(SIGNS), [*map(tuple, SIGNS.tolist())], AMOUNTS.tolist()]
ONE_VS_REST = OneVsRestClassifier(LogisticRegression())
ANY_MODELS = [ONE_VS_REST, Ridge(), *MODELS[:1], *MODELS[4:6]]


def brier(model, features, labels):
    return 1 - metrics.brier_score_loss(labels, model.predict_proba(features)[:, 1])


SCORERS = [
    *("accuracy", "f1_macro", "f1_samples", "roc_auc", "r2", "neg_mean_absolute_error"),
    metrics.make_scorer(metrics.hamming_loss, greater_is_better=False),
    brier,
    lambda model, features, labels: model.score(features, labels),
    lambda model, features, labels: -np.abs(model.coef_).sum(),
]


def both(model, features, labels, m=M, seed=0, *, theirs=None, wrap=None, **options):
    """pacfn's loss and scikit-learn's, on the rows of one trial."""
    split = [rows_of(m, seed, labels=TWO)]

    def ours():
        learner = p.from_estimator(model)
        table = lab.from_data(features, labels, wrap(learner) if wrap else learner, 0.1, **options)
        return draw(lab.run_trial(table, m), seed).error

    def score():
        scoring = theirs or options.get("scoring")
        given = {"scoring": scoring, "params": options.get("params"), "error_score": "raise"}
        rows = FEATURES if isinstance(features, pa.Table) else features  # which 1.6 cannot cut
        (found,) = cross_val_score(model, rows, labels, cv=split, **given)
        best = getattr(metrics.get_scorer(scoring), "_sign", 1) > 0
        return pytest.approx(best - found, abs=1e-9)

    return or_error(ours), or_error(score)


@settings(max_examples=200)
@given(*map(st.sampled_from, (ANY_MODELS, TABLES, SHAPES, SCORERS)), st.integers(0, 99))
def test_any_scorer_any_labels_and_any_kind_of_table(model, features, labels, scoring, seed):
    ours, theirs = both(model, features, labels, seed=seed, scoring=scoring)
    event("both raise" if isinstance(theirs, str) else "a number")
    assert ours == theirs


class Frozen(FrozenEstimator):
    pass


HAMMING = {"loss": metrics.hamming_loss, "theirs": SCORERS[6]}
WEIGHTS = {"params": {"sample_weight": 1.0 + 30 * TWO}}
CASES = {
    "tuples of flags": (ONE_VS_REST, FEATURES, SHAPES[7], HAMMING),
    "a matrix of flags": (ONE_VS_REST, FEATURES, SIGNS, {}),
    "a frame of amounts": (Ridge(), FEATURES, pd.DataFrame(AMOUNTS), {"scoring": "r2"}),
    "a plain scorer": (LogisticRegression(), FEATURES, TWO, {"scoring": brier}),
    "a frozen subclass": (Frozen(GaussianNB().fit(FEATURES, TWO)), FEATURES, TWO, {"m": 1}),
    "a sum with no list": (
        GaussianNB(),
        FEATURES,
        TWO,
        WEIGHTS | {"wrap": lambda f: lambda d: f(operator.add([], d))},
    ),
    "one amount": (
        DummyRegressor(strategy="constant", constant=50),
        FEATURES,
        AMOUNTS[:, 0],
        {"m": 1, "scoring": "r2"},
    ),
    "an Arrow table": (LogisticRegression(), TABLES[-1], TWO, {}),
}


@pytest.mark.parametrize("name", CASES)
def test_each_gives_scikit_learns_number(name):
    *given, options = CASES[name]
    ours, theirs = both(*given, **options)
    assert (type(ours), ours) == (float, theirs)


@pytest.mark.parametrize(
    ("to_fit", "to_score"), [("w", False), (False, "w"), ("w", "w"), (False, False)]
)
def test_params_are_routed_as_cross_val_score_routes_them(to_fit, to_score):
    with sklearn.config_context(enable_metadata_routing=True):
        model = LogisticRegression().set_fit_request(sample_weight=to_fit)
        scorer = metrics.get_scorer("accuracy").set_score_request(sample_weight=to_score)
        ours, theirs = both(model, FEATURES, TWO, scoring=scorer, params={"w": 1.0 + 30 * TWO})
    assert (ours, isinstance(ours, float)) == (theirs, bool(to_fit or to_score))


def test_params_are_never_lost_in_silence():
    learn = p.from_estimator(GaussianNB())
    with pytest.warns(UserWarning, match="params reach only"):
        table = lab.from_data(FEATURES, TWO, lambda data: learn(list(data)), 0.1, **WEIGHTS)
    with pytest.raises(ValueError, match="a new list of examples"):
        draw(lab.run_trial(table, M))
    with sklearn.config_context(enable_metadata_routing=True):
        model = GaussianNB().set_fit_request(sample_weight=True)
        scorer = metrics.get_scorer("accuracy").set_score_request(sample_weight=True)
        for each, options, words in [
            (model, {"scoring": scorer, "test": (FEATURES + 1, TWO)}, "a test set has none"),
            (model.set_score_request(sample_weight=True), {}, "give scoring="),
        ]:
            table = lab.from_data(FEATURES, TWO, p.from_estimator(each), 0.1, **options, **WEIGHTS)
            with pytest.raises(ValueError, match=words):
                draw(lab.run_trial(table, M))


def test_a_metric_is_known_by_its_function_and_a_name_by_its_scorer():
    def recall(labels, predictions):
        return np.mean(labels == predictions)

    def on_negatives(scoring):
        test = FEATURES[TWO == 0] + 0.1, TWO[TWO == 0]
        table = lab.from_data(
            FEATURES, TWO, p.from_estimator(GaussianNB()), 0.1, scoring=scoring, test=test
        )
        return draw(lab.run_trials(table, M, 1))

    assert on_negatives(metrics.make_scorer(recall)).errors == on_negatives("accuracy").errors
    named, made = (on_negatives(f("neg_log_loss")) for f in (str, metrics.get_scorer))
    assert (repr(named), np.isfinite(named.errors[0])) == (repr(made), True)
    for made in (str, metrics.get_scorer):
        with pytest.raises(ValueError, match="best positive_likelihood_ratio is not 1"):
            on_negatives(made("positive_likelihood_ratio"))


def test_sparse_text_is_never_made_dense():
    texts = [f"word{at % 7} {'good' if label else 'bad'} n{at}" for at, label in enumerate(TWO)]
    features, model = HashingVectorizer().transform(texts), KNeighborsClassifier(1)
    tracemalloc.start()
    try:
        ours, theirs = both(model, features, TWO, scoring="f1")
        assert tracemalloc.get_traced_memory()[1] < 50e6  # ten dense rows would take more
    finally:
        tracemalloc.stop()
    assert (type(ours), ours) == (float, theirs)


@pytest.mark.parametrize(
    ("model", "labels", "scoring"),
    [
        (ONE_VS_REST, SIGNS, "roc_auc"),
        (KNeighborsClassifier(), SIGNS, None),
        (Ridge(), AMOUNTS, "r2"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_question_takes_several_labels(model, labels, scoring):
    table = lab.from_data(FEATURES, labels, p.from_estimator(model), 0.3, scoring=scoring)
    small, large = draw(lab.measure_curve(table, [3, 100], 3))
    assert large.mean_error < small.mean_error
    assert draw(lab.forecast(table, fits=30)).error(300).value < small.mean_error
