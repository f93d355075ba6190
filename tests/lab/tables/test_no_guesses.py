"""Inputs on which a guess would give a wrong number, a wrong caution, or a crash."""

import datetime
import threading
import warnings
from contextvars import copy_context
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from joblib import parallel_config
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.semi_supervised import SelfTrainingClassifier
from stand_in_models import Consecutive, Nearest
from support import draw

import pacfn as p
from pacfn import lab, testing
from pacfn._base.quiet import quietly

X, Y = make_classification(600, weights=[0.85], flip_y=0.05, class_sep=0.7, random_state=0)
LOGISTIC = LogisticRegression()


def table(model=LOGISTIC, features=X, labels=Y, epsilon=0.1, **options):
    return lab.from_data(features, labels, p.from_estimator(model), epsilon, **options)


def cautions(problem, m=200):
    return " ".join(draw(lab.measure_delta(problem, m, 1)).cautions)


def split_of(trial, rows=600):
    train = trial.examples.fields[0].rows
    return [(train, np.setdiff1d(np.arange(rows), train))]


def test_a_label_that_a_parameter_names_is_never_renumbered():
    weighted = LogisticRegression(class_weight={0: 1, 1: 5})
    with pytest.raises(ValueError, match="not in class_weight"):
        draw(lab.run_trial(table(weighted, labels=2 - Y, scoring="recall"), 200))

    class Weighted(Consecutive):
        def get_params(self):
            return {"class_weight": {1: 5}}

    with pytest.raises(ValueError, match="Invalid classes"):
        draw(lab.run_trial(table(Weighted, labels=2 - Y), 200))
    one, other = (draw(lab.run_trial(table(m, labels=2 - Y), 200)) for m in (Consecutive, Nearest))
    assert one.error == other.error


@pytest.mark.parametrize(
    ("metric", "advice"),
    [
        (metrics.roc_auc_score, "scoring='roc_auc'"),
        (metrics.average_precision_score, "scoring='average_precision'"),
        (partial(metrics.top_k_accuracy_score, k=3), "scoring='top_k_accuracy'"),
        (metrics.brier_score_loss, "scoring='neg_brier_score'"),
        (metrics.d2_log_loss_score, "d2_log_loss_score"),
        (metrics.hinge_loss, "response_method='decision_function', greater_is_better=False"),
        (metrics.get_scorer("f1"), "give it as scoring="),
    ],
)
def test_a_metric_that_is_no_loss_of_labels_names_its_scorer(metric, advice):
    with pytest.raises(ValueError, match=advice) as caught:
        table(loss=metric)
    assert "lambda" not in str(caught.value)


def test_the_scorer_that_is_advised_for_hinge_loss_gives_its_value():
    with pytest.raises(ValueError, match="scoring=") as caught:
        table(loss=metrics.hinge_loss)
    scorer = eval(str(caught.value).partition("scoring=")[2], vars(metrics).copy())
    trial = draw(lab.run_trial(table(scoring=scorer), 200))
    margins = p.estimator_of(trial.hypothesis, LogisticRegression).decision_function(X)
    ((_, held),) = split_of(trial)
    assert trial.error == pytest.approx(metrics.hinge_loss(Y[held], margins[held]))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
@pytest.mark.parametrize(
    ("scoring", "loss"),
    [("precision", 1), ("f1", 1), ("jaccard", 1), ("f1_macro", 1), ("recall", np.nan)],
)
def test_a_yes_where_there_is_no_positive_scores_zero_and_counts(scoring, loss):
    negatives = [1.0, 2.0], [False, False]
    eager = lab.from_data(
        [0.0, 1.0], [True, False], lambda _: p.always, 0.1, scoring=scoring, test=negatives
    )
    assert draw(lab.run_trial(eager, 2)).error == pytest.approx(loss, nan_ok=True)


def with_own_categories(rows):
    codes = np.arange(rows) % 2
    labels, codes[::100] = codes == 1, 2 + np.arange(rows // 100)
    return np.c_[codes, np.arange(rows) / rows], labels


ENCODED = make_pipeline(make_column_transformer((OneHotEncoder(), [0])), LOGISTIC)


@pytest.mark.parametrize("rows", [1000, 6000])
def test_rows_of_unseen_categories_meet_no_cliff(rows):
    features, labels = with_own_categories(rows)
    with pytest.warns(UserWarning, match="refused 1 of 1"):
        trial = draw(lab.run_trial(table(ENCODED, features, labels), 201))
    ((train, held),) = split_of(trial, rows)
    commonest = labels[train].mean() > 0.5
    assert trial.error == np.mean((held % 100 == 0) & (labels[held] != commonest)) <= 0.011


def test_refused_rows_get_margins_among_margins():
    features, labels = with_own_categories(1000)
    seen = []
    spy = metrics.make_scorer(lambda _, d: seen.append(d) or 0, response_method="decision_function")
    trial = draw(lab.run_trial(table(ENCODED, features, labels, scoring=spy), 201))
    ((train, held),) = split_of(trial, 1000)
    share = labels[train].mean()
    assert seen[0][held % 100 == 0] == pytest.approx(np.log(share / (1 - share)))


def test_a_refusal_is_counted_in_its_own_trial_and_told_briefly():
    class Wordy(Nearest):
        def fit(self, features, labels):
            if len(labels) < 9:
                raise ValueError("too few " * 200)
            super().fit(features, labels)

    assert 100 < len(cautions(table(Wordy, labels=np.arange(600) % 2), 8)) < 350
    small = p.from_estimator(Wordy)

    def learn(data):
        with pytest.warns(UserWarning, match="refused"):
            small([(0.0, 0), (1.0, 1)])  # a model that is not the trial's
        return p.from_estimator(GaussianNB())(data)

    assert "refused" not in cautions(lab.from_data(X, Y, learn, 0.1))


def test_a_test_sets_luck_is_allowed_for_under_any_loss():
    def verdict(cut):
        pac = p.stump_pac._replace(learn_fn=lambda _: p.Stump(cut))
        problem = lab.Problem(pac, loss=lambda y, guesses: np.mean(y != guesses))
        return testing.check_delta(problem, 0, 0.05, budget=400, risk="sampled")

    close = verdict(0.019)  # its true loss is 0.0095, and epsilon is 0.01
    assert (close.verdict, close.delta > 0.2) == ("inconclusive", True)
    assert "estimated" in close.cautions[-1]
    assert [verdict(cut).verdict for cut in (0.004, 0.04)] == ["holds", "violated"]


def test_a_bound_for_the_fewest_mistakes_is_dropped_where_the_learner_does_not_make_them():
    clean = lab.named_problem("conjunction", 4)
    noisy = replace(clean, noise=0.2, noisy_test=True)
    names = [{bound.name for bound in each.valid_bounds} for each in (clean, noisy)]
    assert ["agnostic_erm" in each for each in names] == [True, False]
    assert "hoeffding" in names[1]


@pytest.mark.parametrize(
    "other", [lambda a: a.astype(float), np.float32, np.ndarray.tolist, pd.DataFrame]
)
def test_copies_are_seen_whatever_their_type(other):
    whole = (100 * X).astype(int)
    features = pd.DataFrame(whole / 1) if other is pd.DataFrame else whole
    with pytest.raises(ValueError, match="100% of the test rows have an exact copy"):
        table(GaussianNB(), features, test=(other(whole), Y))


def test_accuracy_has_the_error_rates_cautions():
    assert "rows are held out" in cautions(table(scoring="accuracy"), 595)


DAYS = [datetime.date(2020, 1, 1) + datetime.timedelta(day) for day in range(600)]


def dated(kind, days):
    columns = {"day": days, "x": X[:, 0]}
    return {
        "index": lambda: pd.DataFrame(X, days),
        "levels": lambda: pd.DataFrame(X, pd.MultiIndex.from_arrays([Y, pd.to_datetime(days)])),
        "pandas": lambda: pd.DataFrame(columns),
        "polars": lambda: pl.DataFrame(columns),
        "arrow": lambda: pa.table(columns | {"day": pa.array(pd.to_datetime(days))}),
    }[kind]()


@pytest.mark.parametrize("kind", ["index", "levels", "pandas", "polars", "arrow"])
def test_rows_out_of_time_order_are_noticed(kind):
    def said(order, **split):
        days, seasons = [DAYS[at] for at in order], [at // 30 % 2 for at in order]
        try:
            return cautions(
                lab.from_data(dated(kind, days), seasons, lambda _: p.never, 0.1, **split)
            )
        except ValueError as error:
            return str(error)

    assert "time order" in said(draw(p.shuffle(range(600))), horizon=50)
    assert said(range(600), horizon=50) == ""
    assert "give horizon=" in said(range(600))


def test_a_constants_probabilities_are_named():
    said = cautions(table(epsilon=0.6, scoring="neg_log_loss"))
    assert "always answering with the classes' shares" in said


@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_many_integer_classes_are_no_amounts():
    labels = np.arange(500) % 50
    problem = table(KNeighborsClassifier(1), X[:500], labels, stratify=True)
    assert sorted(y for _, y in draw(lab.run_trial(problem, 50)).examples) == [*range(50)]
    assert cautions(problem) == ""


def test_lists_of_words_have_no_columns():
    texts = [["good"] * (1 + n % 3) if n % 2 else ["bad", "day"] for n in range(40)]
    model = make_pipeline(CountVectorizer(analyzer=list), MultinomialNB())
    problem = table(model, texts, np.arange(40) % 2, test=([["good"], ["bad"]], [1, 0]))
    assert draw(lab.run_trial(problem, 20)).error == 0


@pytest.mark.parametrize(
    ("model", "labels", "m"),
    [
        (FrozenEstimator(LogisticRegression().fit(X, Y)), Y, 1),
        (FrozenEstimator(LogisticRegression().fit(X, Y)), Y, 200),
        (SelfTrainingClassifier(LOGISTIC), np.where(np.arange(600) % 3, Y, -1), 200),
        (SelfTrainingClassifier(LOGISTIC), np.array(["no", "yes"], object)[Y], 200),
    ],
)
@pytest.mark.filterwarnings("ignore:y contains no unlabeled")
def test_models_with_classes_of_their_own(model, labels, m):
    trial = draw(lab.run_trial(table(model, labels=labels), m))
    assert 1 - trial.error == pytest.approx(
        cross_val_score(model, X, labels, cv=split_of(trial))[0]
    )


def test_a_loss_with_no_module_and_a_dollar_in_its_name():
    def loss(labels, predictions):
        return np.mean(labels != predictions)

    loss.__module__, loss.__name__ = None, "$cost$"
    found = draw(lab.run_trials(table(loss=loss), 200, 1))
    assert "$cost" not in found._repr_html_()


def test_params_reach_fit_and_are_cut_to_the_sample():
    search = GridSearchCV(LOGISTIC, {"C": [0.01, 1]}, cv=GroupKFold(2))
    params = {"groups": pd.Series(np.arange(600) // 7), "sample_weight": 1 + 4 * Y}
    trial = draw(lab.run_trial(table(search, params=params), 200))
    (theirs,) = cross_val_score(search, X, Y, cv=split_of(trial), params=params)
    assert 1 - trial.error == pytest.approx(theirs)
    with pytest.raises(TypeError, match="params must be a dict"):
        table(params=[1])
    with pytest.warns(UserWarning, match="params reach only"):
        lab.from_data(X, Y, lambda _: p.never, 0.1, params=params)


@pytest.mark.parametrize("backend", ["multiprocessing", "threading"])
def test_joblibs_other_backends(backend):
    problem = table(GaussianNB(), scoring="f1", horizon=10)
    with warnings.catch_warnings():
        with parallel_config(backend=backend):
            assert draw(lab.run_trials(problem, 50, 40, jobs=2)) == draw(
                lab.run_trials(problem, 50, 40)
            )
        with warnings.catch_warnings(record=True) as caught:
            warnings.warn("still heard", stacklevel=1)
        assert len(caught) == 1


def test_quiet_is_for_one_thread_and_cannot_be_restored_by_another():
    with warnings.catch_warnings(record=True, action="always") as caught:
        outside = copy_context()  # where the record is kept, if warnings are context-aware
        with quietly():
            warnings.warn("unheard", stacklevel=1)
            thread = threading.Thread(
                target=outside.run, args=[warnings.warn, "from another thread"]
            )
            thread.start()
            thread.join()
            saved = list(warnings.filters)
        warnings.filters[:] = saved
        warnings.warn("afterwards", stacklevel=1)
    assert [str(each.message) for each in caught] == ["from another thread", "afterwards"]


def test_shuffled_examples_keep_their_weights_and_names():
    by_name = make_column_transformer(("passthrough", ["0", "1", "2"]))
    learn = p.from_estimator(make_pipeline(by_name, GaussianNB()))
    shuffled = p.randomised(lambda data: p.shuffle(data).map(learn))
    frame, params = pd.DataFrame(X).rename(columns=str), {"gaussiannb__sample_weight": 1 + 99 * Y}
    with pytest.warns(UserWarning, match="params reach only"):
        tables = [lab.from_data(frame, Y, each, 0.1, params=params) for each in (learn, shuffled)]
    plain, ours = (draw(lab.run_trials(each, 200, 3)).errors for each in tables)
    assert ours == plain
    assert min(ours) > 0.5  # so heavy a rare class is nearly always answered


def test_a_scorer_that_points_the_wrong_way_is_refused():
    with pytest.raises(ValueError, match="greater_is_better=False"):
        table(scoring=metrics.make_scorer(metrics.mean_absolute_error))
    for name in [each for each in metrics.get_scorer_names() if each.startswith(("neg_", "d2_"))]:
        assert isinstance(table(scoring=name), lab.Problem)
