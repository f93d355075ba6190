"""Any function of labels and predictions, and scikit-learn's scores, in place of the error rate."""

import json
import pickle
import warnings
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn import datasets, metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_validate
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from support import draw

import pacfn as p
from pacfn import bounds, lab, testing

DIABETES, WINE = datasets.load_diabetes(return_X_y=True), datasets.load_wine(return_X_y=True)
_features, _benign = datasets.load_breast_cancer(return_X_y=True)
CANCER = _features, 1 - _benign
RIDGE, LOGISTIC = (make_pipeline(StandardScaler(), m) for m in (Ridge(), LogisticRegression()))


def table(data, model, epsilon=0.2, **options):
    return lab.from_data(*data, p.from_estimator(model), epsilon, **options)


@pytest.mark.parametrize(
    ("data", "model", "scoring", "m", "mean", "sd"),
    [
        (DIABETES, RIDGE, "neg_mean_absolute_error", 50, 48.39, 2.25),
        (DIABETES, RIDGE, "r2", 300, 0.514, 0.050),
        (CANCER, LOGISTIC, "recall", 30, 0.112, 0.059),
        (CANCER, LOGISTIC, "roc_auc", 200, 0.0065, 0.0025),
        (CANCER, LOGISTIC, "neg_log_loss", 30, 0.159, 0.043),
    ],
)
def test_known_means(data, model, scoring, m, mean, sd):
    found = draw(lab.measure_delta(table(data, model, scoring=scoring), m, 30))
    assert abs(found.mean_error - mean) < 5 * sd * (1 / 30 + 1 / 600) ** 0.5


@pytest.mark.parametrize(
    ("data", "model", "scoring"),
    [
        *((CANCER, LOGISTIC, name) for name in ("f1", "average_precision", "neg_brier_score")),
        (CANCER, SVC(), "roc_auc"),
        ((CANCER[0], np.where(CANCER[1], "ill", "well")), KNeighborsClassifier(), "roc_auc"),
        *((WINE, LOGISTIC, name) for name in ("roc_auc_ovr", "top_k_accuracy", "f1_macro")),
        (DIABETES, RIDGE, "neg_root_mean_squared_error"),
    ],
)
def test_the_same_rows_give_scikit_learns_score(data, model, scoring):
    with warnings.catch_warnings(action="error"):
        trial = draw(lab.run_trial(table(data, model, 1e-9, scoring=scoring), 60))
    train = trial.examples.fields[0].rows
    split = [(train, np.setdiff1d(np.arange(len(data[1])), train))]
    theirs = cross_validate(model, *data, cv=split, scoring=scoring, return_train_score=True)
    best = not scoring.startswith("neg_")
    assert (trial.error, trial.train_error) == pytest.approx(
        (best - theirs["test_score"][0], best - theirs["train_score"][0])
    )
    assert pickle.loads(pickle.dumps(trial)).train_error == trial.train_error


def test_a_function_of_arrays_with_any_learner_and_any_jobs():
    def mean_label(data):
        return p.Constant(float(np.mean([y for _, y in data])))

    for learn in (p.from_estimator(RIDGE), mean_label):
        named, own = (
            lab.from_data(*DIABETES, learn, 50, loss=loss)
            for loss in (metrics.mean_absolute_error, lambda y, p: np.abs(y - p).mean())
        )
        runs = [lab.run_trials(named, 99, 12), lab.run_trials(own, 99, 12, jobs=2)]
        one, two, bare = map(draw, [*runs, lab.run_trials(named.pac, 99, 12)])
        assert one == two == bare
        assert one.delta(100).delta == 0 < one.delta(40).delta


def test_a_loss_on_a_distribution():
    def misses(labels, predictions):
        return np.mean(labels != predictions)

    problem = lab.Problem(p.interval_pac, bounds=[bounds.box_union(1)], monotone=True, loss=misses)
    own, plain = (lab.run_trials(each, 50, 9, risk="sampled") for each in (problem, p.interval_pac))
    assert draw(own) == draw(plain)
    assert problem.valid_bounds == ()
    with pytest.raises(ValueError, match="only the error rate can be worked out exactly"):
        lab.run_trials(problem, 5, 1, risk="exact")
    size = draw(lab.sample_complexity(problem, 0.2, 0.3, trials=30, test_size=200))
    assert (size.risk, "taken as measured" in size.method) == ("sampled", True)
    assert testing.check_delta(problem, 900, 0.3, test_size=2000)


def test_a_constant_has_the_samples_shares_or_mean():
    trial = draw(lab.run_trial(table(CANCER, KNeighborsClassifier(9), scoring="neg_log_loss"), 8))
    seen = [y for _, y in trial.examples]
    share, held = np.mean(seen), (CANCER[1].sum() - sum(seen)) / (569 - 8)
    assert trial.error == pytest.approx(-held * np.log(share) - (1 - held) * np.log(1 - share))
    trial = draw(lab.run_trial(table(DIABETES, KNeighborsRegressor(), scoring="r2"), 3))
    with pytest.warns(UserWarning, match="whose mean label is predicted"):
        assert trial.hypothesis(None) == pytest.approx(np.mean([y for _, y in trial.examples]))


def test_a_class_that_the_sample_lacks_has_no_probability():
    labels = np.where(np.arange(178) == 0, 3, WINE[1])
    trial = draw(lab.run_trial(table((WINE[0], labels), LOGISTIC, scoring="neg_brier_score"), 30))
    assert 3 not in dict(trial.examples).values()
    assert 1 / 148 < trial.error < 0.3


@pytest.mark.filterwarnings("ignore:Only one class")
@pytest.mark.parametrize("scoring", ["roc_auc", "average_precision"])
def test_an_undefined_loss_is_left_out_and_told(scoring):
    rare = np.arange(60.0)[:, None], np.arange(60) % 30 == 0
    with pytest.warns(UserWarning, match="had no value"):
        found = draw(lab.run_trials(table(rare, DummyClassifier(), 99, scoring=scoring), 48, 20))
    undefined = sum(np.isnan(found.errors))
    assert 0 < undefined == found.delta().left_out == 20 - found.delta().trials
    assert any(f"in {undefined} of 20 trials" in caution for caution in found.cautions)
    assert np.isfinite(found.mean_error)


def test_the_caution_about_a_constant_uses_the_loss():
    def cautions(data, model, epsilon, scoring):
        return draw(lab.run_trials(table(data, model, epsilon, scoring=scoring), 99, 1)).cautions

    rare = CANCER[0], np.arange(569) % 40 == 0
    assert cautions(rare, LOGISTIC, 0.05, "f1") == ()
    assert "always answering True gives recall 1" in cautions(rare, LOGISTIC, 0.05, "recall")[0]
    assert "gives log_loss 0.12" in cautions(rare, LOGISTIC, 0.2, "neg_log_loss")[0]
    assert "answering 140" in cautions(DIABETES, RIDGE, 66, "neg_mean_absolute_error")[0]


def test_results_speak_in_the_users_terms():
    problem = table(CANCER, LOGISTIC, scoring="recall")
    trials = draw(lab.run_trials(problem, 30, 3))
    curve = draw(lab.measure_curve(problem, [30], 3))
    assert f"recall: mean {1 - trials.mean_error:.3g}" in repr(trials)
    assert list(curve.columns)[-2:] == ["mean_error", "mean_train_error"]
    assert curve.columns["mean_train_error"] == [pytest.approx(trials.mean_train_error)]
    ax = lab.plot_errors(Figure().add_subplot(), problem, [trials])
    assert (ax.get_ylabel(), ax.lines[1].get_ydata()[0]) == ("recall", 0.8)
    for text in (repr(trials), repr(curve), curve._repr_html_(), ax.get_title()):
        assert "recall ≥ 0.8" in " ".join(text.split())


def test_a_score_that_just_meets_its_goal_passes():
    labels = np.arange(40) % 20 == 0
    problem = lab.from_data(
        range(40),
        labels,
        lambda _: p.never,
        0.05,
        scoring="accuracy",
        test=(range(20), labels[:20]),
    )
    assert draw(lab.measure_delta(problem, 5, 1)).delta == 0


def test_the_commands_take_a_regression(pacfn):
    Path("own.py").write_text(
        "import numpy as np, pacfn as p\nfrom pacfn import lab\n"
        "from sklearn.linear_model import Ridge\n"
        "x = np.arange(200.0)\n"
        "table = lab.from_data(x, 9 * x + x % 7, p.from_estimator(Ridge()), 5, "
        "scoring='neg_mean_absolute_error')"
    )
    for line in ("curve --trials 3", "complexity --trials 20 --delta 0.3", "show --m 9"):
        command, _, more = line.partition(" ")
        status, out, _ = pacfn(f"{command} own.py:table {more} --epsilon 30 --seed 1")
        assert (status, "mean_absolute_error ≤ 30" in out) == (0, True)
    rows = json.loads(
        pacfn("curve own.py:table --sizes 0,9 --trials 2 --seed 1 --format json").out
    )["rows"]
    assert [(row["delta"], row["mean_error"] is None) for row in rows] == [(1, True), (0, False)]


def test_the_fitted_model_is_at_hand():
    trials = [draw(lab.run_trial(table(CANCER, LOGISTIC), m)) for m in (1, 50)]
    assert p.estimator_of(trials[1].hypothesis, Pipeline)[-1].coef_.shape == (1, 30)
    with pytest.raises(TypeError, match="is Constant"):
        p.estimator_of(trials[0].hypothesis, Pipeline)


def test_a_problems_own_loss_takes_the_place_of_the_tables():
    scored = table(CANCER, LOGISTIC, scoring="recall")
    replaced = replace(scored, loss=metrics.zero_one_loss)
    assert draw(lab.run_trial(replaced, 30)).error == pytest.approx(
        draw(lab.run_trial(table(CANCER, LOGISTIC), 30)).error
    )


RARE = np.arange(200.0), np.arange(200) % 25 == 0


@pytest.mark.parametrize("scoring", ["recall", "f1", "matthews_corrcoef", "balanced_accuracy"])
def test_rows_with_no_positive_have_no_score(scoring):
    perfect = lab.from_data(*RARE, lambda _: lambda x: x % 25 == 0, 0.1, scoring=scoring, horizon=9)
    with pytest.warns(UserWarning, match="had no value"):
        found = draw(lab.run_trials(perfect, 50, 30))
    assert (set(map(str, found.errors)), found.mean_error) == ({"0.0", "nan"}, 0)
    assert found.delta().delta == 0


def test_log_loss_has_a_value_on_rows_of_one_class():
    prior = table(RARE, DummyClassifier(), scoring="neg_log_loss", test=([1.0], [False]))
    assert draw(lab.run_trial(prior, 200)).error == pytest.approx(-np.log(0.96))


def test_a_fault_in_the_probabilities_is_no_refusal():
    class Faulty(DummyClassifier):
        def predict_proba(self, features):
            raise NameError("a slip")

        def predict(self, features):
            return np.zeros(len(features), int)

    with pytest.raises(NameError, match="a slip"):
        draw(lab.run_trials(table(CANCER, Faulty(), scoring="neg_log_loss"), 50, 2))


@pytest.mark.parametrize(
    ("labels", "options", "words"),
    [
        ([0, 1], {"scoring": "recal"}, "did you mean 'recall'"),
        ([0, 1], {"scoring": "mutual_info_score"}, "is not 1.*loss="),
        ([0, 1], {"scoring": metrics.recall_score}, "give it as loss="),
        ([0, 1], {"scoring": "neg_log_loss"}, "needs probabilities"),
        ([0, 1], {"scoring": "f1", "epsilon": -1}, "above 0"),
        ([0, 1], {"loss": "mae"}, "scoring="),
        ([0, 1], {"loss": max, "scoring": "f1"}, "not both"),
        ([0, 1], {"loss": lambda y, p: y != p}, "one number for all"),
        ([0, 1], {"loss": metrics.recall_score}, "1 - recall_score"),
        ([0, 1], {"loss": partial(metrics.f1_score, average="macro")}, "1 - f1_score"),
        ([0, 1], {"loss": metrics.matthews_corrcoef}, "1 - matthews"),
        ([0, 1], {"loss": metrics.log_loss}, "scoring='neg_log_loss'"),
        ([0, 1], {"scoring": "RMSE"}, "neg_root_mean_squared_error"),
        ([0, 1], {"scoring": "mae"}, "neg_mean_absolute_error"),
        (["fraud", "ok"], {"scoring": "f1"}, "labels == 'fraud'"),
        ([Decimal(1), Decimal(2)], {"scoring": "r2"}, "Decimal.*convert"),
        ([Decimal(1), Decimal(2)], {"loss": metrics.mean_absolute_error}, "floats, got Decimal"),
    ],
)
def test_a_likely_slip_is_named(labels, options, words):
    model = Ridge() if isinstance(labels[0], Decimal) else SVC()
    with pytest.raises((TypeError, ValueError), match=words):
        draw(lab.run_trials(table((range(20), labels * 10), model, **options), 15, 1))


def test_a_score_given_as_a_loss_and_a_label_that_only_the_test_set_has():
    backwards = table(CANCER, LOGISTIC, loss=lambda y, p: metrics.accuracy_score(y, p))
    with pytest.warns(UserWarning, match="lower loss must be better"):
        draw(lab.run_trials(backwards, 50, 1))
    with pytest.warns(UserWarning, match="the test set has the label 2"):
        draw(lab.run_trials(table(CANCER, LOGISTIC, test=(CANCER[0] + 1, CANCER[1] + 1)), 50, 1))


def test_a_warning_of_any_class_comes_back_from_a_worker():
    class Odd(UserWarning):
        def __init__(self, what, where):
            super().__init__(f"{what} in {where}")

    def loss(labels, predictions):
        warnings.warn(Odd("trouble", "the loss"), stacklevel=1)
        return np.mean(labels != predictions)

    with pytest.warns(Odd, match="trouble in the loss"):
        draw(lab.run_trials(table(CANCER, LOGISTIC, loss=loss), 50, 4, jobs=2))
