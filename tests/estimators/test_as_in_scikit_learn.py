"""On the same rows, a model's error is scikit-learn's, or its own exception reaches the user."""

import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pyarrow as arrow
import pytest
import sklearn
from sklearn import datasets
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from stand_in_models import Consecutive, Nearest, OwnError, Particular
from support import ROOT, agrees, draw

import pacfn as p
from pacfn import lab

NOISE = np.random.default_rng(0).normal(size=(400, 5))
COINS = np.random.default_rng(1).random(400) < 0.5
BY_CATEGORY = p.from_estimator(make_pipeline(OneHotEncoder(), DecisionTreeClassifier()))


def table(features, labels, model):
    return lab.from_data(features, labels, p.from_estimator(model), 0.1)


def their_error(trial, features, labels):
    train = trial.examples.fields[0].rows
    split = [(train, np.setdiff1d(np.arange(len(labels)), train))]
    return 1 - cross_val_score(trial.hypothesis.estimator, features, labels, cv=split)[0]


@pytest.mark.parametrize("given", [lambda model: model, lambda model: lambda: model])
def test_a_fitted_model_leaks_nothing(given):
    fitted = RandomForestClassifier(10, warm_start=True).fit(NOISE, COINS)
    trial = draw(lab.run_trial(table(NOISE, COINS, given(fitted)), 20))
    assert agrees(round(380 * trial.error), 380, 0.5)
    assert fitted.random_state is None


def test_each_unset_seed_is_its_own():
    digits = datasets.load_digits(return_X_y=True)
    voters = VotingClassifier([(str(i), ExtraTreeClassifier()) for i in range(15)])
    many, one = (
        draw(lab.run_trial(table(*digits, m), 300)) for m in (voters, ExtraTreeClassifier())
    )
    assert [tree.random_state for tree in many.hypothesis.estimator.estimators_] == [*range(15)]
    assert one.hypothesis.estimator.random_state == 0
    assert many.error == pytest.approx(their_error(many, *digits))
    assert many.error < one.error / 2


def test_a_fitted_concept_is_a_pure_function():
    problem = lab.from_data(
        [*"a" * 30, *"b" * 30, "z"], [False] * 30 + [True] * 31, BY_CATEGORY, 0.1
    )
    trials = [draw(lab.run_trial(problem, 21, index)) for index in range(6)]
    unseen = [trial for trial in trials if "z" not in dict(trial.examples)]
    assert unseen
    for trial in unseen:
        h = trial.hypothesis
        with pytest.warns(UserWarning, match="refused"):
            answers = [h("a"), h("b"), h("z"), h("a"), h("b")]
        assert answers[:2] == answers[3:] == [False, True]
        assert trial.error == (not answers[2]) / 40


def test_a_sample_that_lacks_most_categories_answers_for_those_that_it_has():
    codes = np.arange(5000) % 40
    problem = lab.from_data(codes[:, None], codes % 2, BY_CATEGORY, 0.1)
    trial = draw(lab.run_trial(problem, 9))
    seen, commonest = [x for (x,), _ in trial.examples], sum(y for _, y in trial.examples) > 4
    assert trial.error == np.sum(~np.isin(codes, seen) & (codes % 2 != commonest)) / 4991


def test_a_precomputed_kernel_is_refused_by_name():
    with pytest.raises(ValueError, match="precomputed kernel"):
        draw(lab.run_trials(table(NOISE @ NOISE.T, COINS, SVC(kernel="precomputed")), 50, 3))


def test_a_model_that_takes_only_consecutive_labels():
    x = np.arange(2000.0)[:, None]
    labels = np.where(x[:, 0] < 1000, 0, 2)
    labels[1000] = 1
    with warnings.catch_warnings(action="error"):
        ours, plain = (
            draw(lab.run_trials(table(x, labels, m), 30, 5)) for m in (Consecutive, Nearest)
        )
    assert ours == plain


def test_a_refusal_may_be_of_any_type_and_a_fault_is_raised():
    problem = table(NOISE[:, :1], NOISE[:, 0] > 0, Particular)
    found = draw(lab.sample_complexity(problem, 0.1, 0.3, trials=20))
    assert "OwnError" in found.cautions[0]

    class Broken(Particular):
        def fit(self, features, labels):
            raise OwnError("always")

    with pytest.raises(OwnError, match="always"):
        draw(lab.run_trial(table(NOISE, COINS, Broken), 20))


def test_a_wrapped_learners_refusals_are_counted_too():
    learn = p.from_estimator(Particular)
    problem = lab.from_data(NOISE, np.arange(400) % 200, lambda data: learn(data[:3]), 0.1)
    with pytest.warns(UserWarning, match="refused"):
        assert "refused 4 of 4" in str(draw(lab.measure_delta(problem, 9, 4)))


def test_the_table_decides_the_kind_of_input():
    texts = pd.Series([None if n % 20 == 0 else ["good", "bad"][n % 2] for n in range(100)])
    model = make_pipeline(
        FunctionTransformer(lambda s: s.fillna("")), CountVectorizer(), MultinomialNB()
    )
    problem, labels = table(texts, np.arange(100) % 2, model), np.arange(100) % 2
    trials = [draw(lab.run_trial(problem, 30, index)) for index in range(40)]
    starts_missing = [trial for trial in trials if not isinstance(trial.examples[0][0], str)]
    assert starts_missing
    for trial in starts_missing:
        assert trial.error == pytest.approx(their_error(trial, texts, labels))


def test_an_arrow_table():
    columns = {"x": NOISE[:, 0], "y": NOISE[:, 1]}
    labels = NOISE[:, 0] > 0
    ours, theirs = (
        draw(lab.run_trial(table(*both, LogisticRegression()), 50))
        for both in [(arrow.table(columns), arrow.array(labels)), (pd.DataFrame(columns), labels)]
    )
    assert (ours.examples, ours.error) == (theirs.examples, theirs.error)
    assert ours.hypothesis((2.0, 0.0)) is True


def test_workers_have_the_callers_configuration_and_filters():
    frame = pd.DataFrame(NOISE, columns=list("abcde"))
    by_name = make_column_transformer(("passthrough", ["a", "b"]))
    model = make_pipeline(StandardScaler(), by_name, LogisticRegression(max_iter=1))
    one, two = (lab.run_trials(table(frame, COINS, model), 50, 12, jobs=jobs) for jobs in (1, 2))
    with sklearn.config_context(transform_output="pandas"):
        with warnings.catch_warnings(record=True, action="always") as caught:
            warnings.filterwarnings("ignore", module="sklearn")
            assert draw(one) == draw(two)
        assert caught == []
        with pytest.warns(UserWarning, match="converge"):
            draw(two)


def test_scikit_learn_stays_optional():
    code = (
        "import sys; sys.modules['sklearn'] = None; import pacfn as p, pacfn.lab as lab\n"
        "from stand_in_models import Nearest\n"
        "table = lab.from_data([(x,) for x in range(40)], [x > 19 for x in range(40)], "
        "p.from_estimator(Nearest()), 0.1)\n"
        "print(p.eval_rand(lab.run_trial(table, 39), p.mk_std_gen(0)).error)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "tests") == b"0.0\n"


def test_a_model_that_cannot_be_cloned_is_copied():
    class Homemade:
        random_state = None

        def get_params(self):
            return {"random_state": self.random_state}

        def set_params(self, **given):
            vars(self).update(given)

        def fit(self, features, labels):
            self.label = labels[0]

        def predict(self, features):
            return [self.label] * len(features)

    fitted = p.from_estimator(Homemade())([(1.0, True), (2.0, False)])
    assert (fitted(0.0), fitted.estimator.random_state) == (True, 0)
