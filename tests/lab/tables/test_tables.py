"""Tables, scikit-learn's classifiers, and learning beyond clean binary labels."""

import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import settings
from scipy import sparse
from scipy.stats import fisher_exact
from sklearn import datasets
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import CategoricalNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from support import TAIL, agrees, draw

import pacfn as p
from pacfn import lab, testing

CANCER, DIGITS = (
    load(return_X_y=True) for load in (datasets.load_breast_cancer, datasets.load_digits)
)
LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression())
tree = p.from_estimator(DecisionTreeClassifier())

NUMBERS = list(range(60))
FRAME = {"size": [n / 2 for n in NUMBERS], "colour": [["red", "blue"][n % 2] for n in NUMBERS]}
PARITY = [["even", "odd"][n % 2] for n in NUMBERS]


@pytest.mark.parametrize(
    ("table", "classifier", "m", "error", "delta", "splits"),
    [
        (CANCER, LOGISTIC, 50, 0.048, 0.41, 1000),
        (CANCER, DecisionTreeClassifier(), 400, 0.074, 0.89, 1000),
        (DIGITS, KNeighborsClassifier(), 100, 0.143, 1.0, 300),
    ],
)
def test_against_scikit_learns_own_splits(table, classifier, m, error, delta, splits):
    n = 40
    found = draw(lab.run_trials(lab.from_data(*table, p.from_estimator(classifier), 0.05), m, n))
    assert (
        abs(found.mean_error - error)
        < 5 * np.std(found.errors) * (1 / n + 1 / splits) ** 0.5 + 5e-4
    )
    ours, theirs = found.delta().failures, round(delta * splits)
    assert fisher_exact([[ours, n - ours], [theirs, splits - theirs]]).pvalue > TAIL
    assert found.risk == "held-out"
    assert "rows that it did not train on" in repr(found)


def memorise(data):
    seen = dict(data)
    return lambda x: seen.get(x, False)


def test_coin_flips_are_not_learned():
    problem = lab.from_data(range(400), [n % 2 == 0 for n in range(400)], memorise, 0.05)
    for m in (10, 300):
        errors = draw(lab.run_trials(problem, m, 30)).errors
        assert abs(np.mean(errors) - 0.5) < 5 * np.std(errors) / 30**0.5
    with pytest.raises(ValueError, match=r"cannot be met.*m = \d+, where δ = 1, and ε = 0\.5"):
        draw(lab.sample_complexity(problem, 0.05, 0.2, trials=40))


def test_the_search_brackets_the_true_size():
    # A trial fails just if its sample has none of the ten positive rows.
    labels = [n < 10 for n in range(200)]
    problem = lab.from_data(labels, labels, lambda data: bool if any(dict(data)) else p.never, 0.01)
    truth = next(m for m in range(200) if np.prod([1 - m / (200 - i) for i in range(10)]) <= 0.2)
    found = draw(lab.sample_complexity(problem, 0.01, 0.2, trials=200, confidence=0.999))
    assert found.m_low <= truth <= found.m_high
    assert found.m_low <= found.m <= found.m_high


def test_a_trial_trains_on_distinct_rows_and_tests_on_the_others():
    asked = []
    problem = lab.from_data(NUMBERS, PARITY, lambda _: lambda x: asked.append(x) or "odd", 0.1)
    trained = [x for x, _ in draw(lab.run_trial(problem, 20)).examples]
    assert sorted(trained + asked) == NUMBERS
    assert trained[:5] == [x for x, _ in draw(lab.run_trial(problem, 5)).examples]


by_name = make_pipeline(
    make_column_transformer((OneHotEncoder(), ["colour"]), remainder="passthrough"),
    DecisionTreeClassifier(),
)
by_place = make_pipeline(make_column_transformer((OneHotEncoder(), [1])), DecisionTreeClassifier())
by_word = make_pipeline(CountVectorizer(), MultinomialNB())
MATRIX = np.array([[n % 2, 1] for n in NUMBERS])


@pytest.mark.parametrize(
    ("features", "classifier", "point"),
    [
        (pd.DataFrame(FRAME, index=NUMBERS[::-1]), by_name, (0.5, "blue")),
        (pl.DataFrame(FRAME), by_name, (0.5, "blue")),
        (list(zip(*FRAME.values(), strict=True)), by_place, (0.5, "blue")),
        ([f"a {colour} thing" for colour in FRAME["colour"]], by_word, "a blue thing"),
        (pd.Series(FRAME["colour"]), by_word, "blue"),
        (MATRIX, DecisionTreeClassifier(), (1, 1)),
        (sparse.coo_array(MATRIX), DecisionTreeClassifier(), (1, 1)),
    ],
)
def test_each_kind_of_table(features, classifier, point):
    trial = draw(
        lab.run_trial(lab.from_data(features, PARITY, p.from_estimator(classifier), 0.1), 30)
    )
    assert (trial.error, trial.hypothesis(point)) == (0, "odd")
    examples = draw(
        lab.run_trial(lab.from_data(features, PARITY, lambda _: p.Constant("odd"), 0.1), 59)
    ).examples
    assert repr((point, "odd")) in map(repr, examples)


@pytest.mark.parametrize(
    ("features", "labels", "message"),
    [
        ([1, 2], [0, 1, 0], "2 rows of features, but 3 labels"),
        ([], [], "no rows"),
        ([1, 2], ["a", "a"], "a single class"),
        *(([1, 2, 3], ["a", gap, "b"], "row 1 .* missing") for gap in (None, np.nan, pd.NA, " ")),
    ],
)
def test_bad_tables(features, labels, message):
    with pytest.raises(ValueError, match=message):
        lab.from_data(features, labels, tree, 0.1)


def test_other_mistakes_with_a_table():
    problem = lab.from_data(NUMBERS, PARITY, tree, 0.1)
    with pytest.raises(ValueError, match="nothing to test on"):
        lab.measure_curve(problem, [5, 60], 1)
    with pytest.raises(ValueError, match="no exact error"):
        lab.run_trials(problem, 5, 1, risk="exact")
    with pytest.raises(TypeError, match="would test on training rows"):
        draw(p.estimate_delta(problem.pac, 5, 1))
    with pytest.raises(TypeError, match="from_estimator"):
        lab.from_data(NUMBERS, PARITY, LOGISTIC, 0.1)
    with pytest.warns(UserWarning, match="only in case or spaces"):
        lab.from_data([1, 2, 3], ["Yes", "yes ", "no"], tree, 0.1)


class Counted(list):
    pickled = 0

    def __reduce__(self):
        Counted.pickled += 1
        return list, (list(self),)


def test_workers_get_a_problem_once_and_give_the_same():
    witness = Counted([0])
    problem = lab.from_data(NUMBERS, PARITY, lambda data: p.Constant(data[witness[0]][1]), 0.5)
    one, two = (draw(lab.measure_curve(problem, [5, 9], 60, jobs=jobs)) for jobs in (1, 2))
    assert (one, Counted.pickled) == (two, 1)


def test_the_commands_take_a_table(pacfn):
    Path("own.py").write_text(
        "import pacfn as p\nfrom pacfn import lab\nxs = [n / 99 for n in range(99)]\n"
        "table = lab.from_data(xs, [x > 0.5 for x in xs], p.learn_stump, 0.1)"
    )
    for line in (
        "curve --trials 9",
        "complexity --trials 50 --delta 0.2 --min-m 3",
        "show --m 9 --traced",
    ):
        command, _, more = line.partition(" ")
        status, out, _ = pacfn(f"{command} own.py:table {more} --seed 1 --plot f.png")
        assert (status, "held" in out) == (0, True)


@pytest.mark.parametrize("names", [(-1, 1), ("b", "a", "c"), (0.5, 1.5), ((1, 2), "x", 3)])
def test_an_estimator_keeps_labels_and_their_types(names):
    examples = [(float(at), name) for at, name in enumerate(names)]
    assert repr(p.label_data(tree(examples), [x for x, _ in examples])) == repr(examples)


def test_an_estimator_keeps_mixed_rows_and_texts():
    rows = [((1.0, "a"), True), ((2.0, "b"), False)]
    concept = p.from_estimator(by_place)(rows)
    assert concept.features(p.columns.pack([(1.0, "a")])).tolist() == [[1.0, "a"]]
    assert p.error_of(concept, rows) == 0
    texts = [("good", 1), ("bad", -1)]
    for classifier in (by_word, make_pipeline(OneHotEncoder(), DecisionTreeClassifier())):
        assert p.error_of(p.from_estimator(classifier)(texts), texts) == 0


def test_estimators_in_a_grid_are_seeded():
    folds = KFold(2, shuffle=True)
    steps = Pipeline([("model", DecisionTreeClassifier())])
    search = GridSearchCV(steps, {"model": [ExtraTreeClassifier()]}, cv=folds)
    fitted = p.from_estimator(search)([(float(n), n % 2) for n in range(8)])
    seeds = fitted.estimator.cv.random_state, fitted.estimator.best_estimator_["model"].random_state
    assert seeds == (0, 2)
    assert search.param_grid["model"][0].random_state is None


@pytest.mark.parametrize(
    ("classifier", "why"),
    [(KNeighborsClassifier(), "n_neighbors"), (QuadraticDiscriminantAnalysis(), "1 sample")],
)
def test_a_small_sample_that_is_refused_gives_its_commonest_label(classifier, why):
    learn = p.from_estimator(classifier)
    with pytest.warns(UserWarning, match="refused a small sample"):
        assert learn([(0.0, "a"), (1.0, "b"), (2.0, "b")])(0.0) == "b"
    problem = lab.from_data(
        [(n, n * n % 7) for n in range(200)], [n % 2 for n in range(200)], learn, 0.1
    )
    with pytest.warns(UserWarning, match=why):
        found = draw(lab.measure_delta(problem, 3, 20))
    mixed = sum(
        len({y for _, y in draw(lab.run_trial(problem, 3, i)).examples}) > 1 for i in range(20)
    )
    assert f"refused {mixed} of 20 samples" in str(found)


@pytest.mark.parametrize(
    "classifier", [LogisticRegression(C=-1), KNeighborsClassifier(metric="precomputed")]
)
def test_a_classifier_that_refuses_everything_raises(classifier):
    learn = p.from_estimator(classifier)
    for problem in (
        p.stump_pac._replace(learn_fn=learn),
        lab.from_data(MATRIX, PARITY, learn, 0.1),
    ):
        with pytest.raises(ValueError, match=r"(?i)'C' parameter|precomputed|negative values"):
            draw(lab.measure_delta(problem, 30, 3))


def test_what_more_examples_cannot_cure_raises():
    features = np.arange(3000.0)[:, None]
    features[1] = np.nan
    table = lab.from_data(features, [n % 2 for n in range(3000)], p.from_estimator(LOGISTIC), 0.1)
    with pytest.raises(ValueError, match="NaN"):
        draw(lab.run_trial(table, 2999))
    with pytest.raises(TypeError, match="regressor"):
        p.error_of(p.from_estimator(LinearRegression())([(0.0, 0), (1.0, 1)]), [(0.5, 1)])


def test_a_search_starts_from_nothing_with_any_labels_and_unseen_categories():
    table = lab.from_data(
        pd.DataFrame(FRAME | {"colour": list("abc") * 20}),
        list("xyz") * 20,
        p.from_estimator(by_name),
        0.2,
    )
    with pytest.warns(UserWarning, match="unknown categories"):
        assert [e.delta for e in draw(lab.measure_curve(table, [0, 2], 4))] == [1, 1]
    flags = list(np.arange(9) > 4)
    assert (
        type(draw(lab.run_trial(lab.from_data(range(9), flags, tree, 0.1), 8)).hypothesis(1))
        is bool
    )


guessing = p.stump_pac._replace(learn_fn=p.randomised(lambda _: p.choice([p.Stump(0.0), p.never])))


def test_a_randomised_learner_has_fresh_coins_that_move_nothing():
    found = draw(lab.measure_delta(guessing, 0, 200))
    assert agrees(found.failures, 200, 0.5)
    assert (
        found.delta
        == draw(p.estimate_delta(guessing, 0, 200))
        == draw(p.estimate_delta(p.traced(guessing), 0, 200))
    )
    assert draw(lab.run_trial(guessing, 9, 3))[:2] == draw(lab.run_trial(p.stump_pac, 9, 3))[:2]
    testing.assert_order_invariant(guessing)


def test_coins_that_cannot_be_fresh_are_refused():
    with pytest.raises(TypeError, match="outside any wrapper"):
        draw(lab.run_trial(guessing._replace(learn_fn=lambda data: guessing.learn_fn(data)), 1))
    with pytest.raises(TypeError, match="in randomised"):
        draw(lab.run_trial(guessing._replace(learn_fn=guessing.learn_fn.learn), 1))


def test_noise_that_depends_on_the_example():
    problem = lab.Problem(p.stump_pac, noise=lambda x, label: 0.2 if label else 0.1)
    seen = Counter((x > 0, y) for x, y in draw(lab.run_trial(problem, 8000)).examples)
    for inside, rate in ((True, 0.2), (False, 0.1)):
        assert agrees(seen[inside, not inside], seen[inside, True] + seen[inside, False], rate)
    constant, given = (
        draw(lab.run_trial(replace(problem, noise=n), 99)) for n in (0.2, lambda *_: 0.2)
    )
    assert constant == given
    with pytest.raises(ValueError, match="noise must be from 0 to 1, got 20"):
        draw(lab.run_trial(replace(problem, noise=lambda *_: 20), 1))


@pytest.mark.parametrize("risk", ["exact", "sampled"])
def test_agnostic_learning_measures_excess_error(risk):
    pac = p.PACTuple(
        p.uniform(0, 1), p.Rand.from_value(p.HalfLine(0.5)), p.erm([p.never, p.always]), 0.1
    )
    agnostic = lab.Problem(pac, best_in_class=lambda _: p.never)
    assert [draw(lab.measure_delta(each, 50, 20, risk=risk)).delta for each in (pac, agnostic)] == [
        1,
        0,
    ]
    assert testing.check_delta(agnostic, 50, 0.3, risk=risk)


def test_the_users_own_formula():
    @p.traced
    def unused(_):
        raise AssertionError

    pac = p.PACTuple(p.normal(0, 1), p.Rand.from_value(lambda x: x > 0), lambda _: unused, 0.1)
    problem = lab.Problem(pac, exact_error=lambda target, hypothesis: 0.05)
    assert draw(lab.sample_complexity(problem, 0.1, 0.5, trials=20)).risk == "exact"
    with pytest.raises(ValueError, match="exact_error must be from 0 to 1, got None"):
        draw(lab.run_trial(replace(problem, exact_error=lambda *_: None), 1, risk="exact"))


def test_formulas_get_the_users_own_concepts_when_traced():
    seen = []
    pac = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(bool), lambda _: abs, 0.1)
    problem = lab.Problem(
        p.traced(pac),
        exact_error=lambda *both: seen.extend(both) or 0,
        best_in_class=lambda c: seen.append(c) or c,
    )
    draw(lab.run_trial(problem, 1, risk="exact"))
    assert set(map(id, seen)) == {id(bool), id(abs)}


def test_the_kit_takes_any_labels_and_says_what_needs_two():
    def third(n):
        return "abc"[n // 3]

    pac = p.PACTuple(
        p.random_int(0, 8), p.Rand.from_value(third), lambda d: lambda x: dict(d).get(x, "a"), 0.2
    )
    with warnings.catch_warnings(action="error"):
        testing.assert_consistent(pac, settings=settings(max_examples=10))
        testing.assert_monotone(pac, settings=settings(max_examples=10))
        assert testing.check_delta(pac, 40, 0.2).risk == "exact"
        assert testing.find_hard_case(pac, 1, 0.1, budget=2000).unwrap().delta > 0.1
    for call in (
        testing.assert_no_false_positives,
        lambda pac: draw(lab.run_trial(lab.Problem(pac, noise=0.1), 9)),
    ):
        with pytest.raises(TypeError, match=r"needs two classes.*label == "):
            call(pac)


def test_too_few_rows_held_out_are_said_to_be():
    xs = np.linspace(0, 1, 60)
    labels = (xs > 0.5) ^ (np.arange(60) % 10 == 0)
    table = lab.from_data(xs, labels, lambda _: p.HalfLine(0.5), 0.05)  # its error is 0.1
    said = "from m = 41 on, fewer than 20 rows are held out"
    with pytest.warns(UserWarning, match=said):
        found = draw(lab.sample_complexity(table, 0.05, 0.2, trials=100, max_m=59))
    assert found.cautions[0].startswith(said)
    with pytest.warns(UserWarning, match=said):
        testing.check_delta(table, 59, 0.5)
    with pytest.warns(UserWarning, match=said):
        curve = draw(lab.measure_curve(table, [40, 41, 42], 5))
    assert ([len(row.cautions) for row in curve], len(curve.cautions)) == ([0, 1, 1], 1)


def test_a_table_that_one_label_answers_says_so():
    table = lab.from_data(NUMBERS, ["rare"] * 3 + ["usual"] * 57, tree, 0.1)
    for run in (
        lab.sample_complexity(table, 0.1, 0.3, trials=20),
        lab.measure_curve(table, [9], 2),
    ):
        assert "always answering 'usual' is wrong on only 0.05" in draw(run).cautions[0]


def test_the_best_size_has_learned_something():
    table = lab.from_data(
        NUMBERS, [n % 3 == 0 for n in NUMBERS], lambda d: p.Constant(bool(d)), 0.1
    )
    with pytest.raises(ValueError, match=r"best size was m = [1-9]"):
        draw(lab.sample_complexity(table, 0.1, 0.3, trials=20))


@pytest.mark.parametrize("rows", [300, 3000])
@pytest.mark.parametrize(
    "classifier", [make_pipeline(OneHotEncoder(), DecisionTreeClassifier()), CategoricalNB()]
)
def test_a_category_that_the_sample_lacks_is_a_refusal(rows, classifier):
    codes = np.arange(rows) % 2
    codes[1] = 2
    table = lab.from_data(codes[:, None], codes == 0, p.from_estimator(classifier), 0.1)
    with pytest.warns(UserWarning, match="refused [12] of 2 samples"):
        draw(lab.measure_delta(table, 20, 2))


@pytest.mark.parametrize(
    ("column", "classifier"),
    [
        (list(np.arange(60) % 2), DecisionTreeClassifier()),
        (list(np.arange(60, dtype=np.float32) % 2), DecisionTreeClassifier()),
        (pd.Series(FRAME["colour"]), make_pipeline(OneHotEncoder(), DecisionTreeClassifier())),
        (pl.Series(FRAME["colour"]), make_pipeline(OneHotEncoder(), DecisionTreeClassifier())),
    ],
)
def test_one_column_in_any_container(column, classifier):
    table = lab.from_data(column, PARITY, p.from_estimator(classifier), 0.1)
    assert draw(lab.run_trials(table, 30, 2)).errors == [0, 0]


def test_a_wrapper_that_loses_the_categories_is_told():
    frame = pd.DataFrame({"code": pd.Categorical(np.arange(60) % 4), "size": FRAME["size"]})
    with warnings.catch_warnings(action="error"):
        draw(lab.run_trial(lab.from_data(frame, PARITY, lambda d: tree(d[:20]), 0.1), 30))
    with pytest.warns(UserWarning, match="categories for plain values"):
        draw(lab.run_trial(lab.from_data(frame, PARITY, lambda d: tree(list(d)), 0.1), 30))


def test_near_misses_are_named():
    with pytest.raises(TypeError, match=r"\.collect\(\)"):
        lab.from_data(pl.LazyFrame(FRAME), PARITY, tree, 0.1)
    with pytest.raises(TypeError, match="same kind as its examples"):
        draw(lab.run_trial(lab.from_data(NUMBERS, PARITY, lambda _: p.always, 0.1), 9))
    sizes, large = pd.DataFrame({"size": NUMBERS}), [n > 30 for n in NUMBERS]
    with pytest.raises(TypeError, match="pass the column itself"):
        draw(lab.run_trial(lab.from_data(sizes, large, p.learn_stump, 0.1), 20))


@pytest.mark.parametrize("risk", ["sampled", "exact"])
def test_a_best_in_class_that_is_beaten_is_told(risk):
    pac = p.interval_pac._replace(generate_concept=p.Rand.from_value(p.Interval(0.2, 0.6)))
    with pytest.warns(UserWarning, match="not the best"):
        draw(lab.run_trial(lab.Problem(pac, best_in_class=lambda _: p.never), 50, risk=risk))
    # As good as the best, but wrong elsewhere, so that a test set favours it half the time.
    tied = pac._replace(learn_fn=lambda _: p.Interval(0.3, 0.6))
    problem = lab.Problem(tied, best_in_class=lambda _: p.Interval(0.2, 0.5))
    with warnings.catch_warnings(action="error"):
        draw(lab.run_trials(problem, 0, 50, risk=risk))


def test_a_classifier_that_answers_for_one_row_only_is_no_refusal():
    class Careless:
        def fit(self, features, labels):
            self.first = labels[:1]

        def predict(self, features):
            return self.first

    with pytest.raises(ValueError, match="one label for each"):
        draw(lab.run_trial(lab.from_data(NUMBERS, PARITY, p.from_estimator(Careless), 0.1), 20))
