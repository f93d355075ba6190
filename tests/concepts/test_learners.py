from functools import partial
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from support import draw

import pacfn as p
from pacfn import testing
from pacfn.lab import named_problem, run_trials
from pacfn.lab.catalogue import PROBLEMS

CORRECT = [name for name in PROBLEMS if name != "conjunction-as-published"]
TIGHTEST = ["interval", "box", "conjunction", "half-line-tightest", "box-cross", "circle"]


def small(name):
    return named_problem(name, 3 if PROBLEMS[name].dim else None)


@pytest.mark.parametrize("name", CORRECT)
def test_consistent_and_indifferent_to_order(name):
    testing.assert_consistent(small(name))
    testing.assert_order_invariant(small(name))


@pytest.mark.parametrize("name", TIGHTEST)
def test_no_false_positives(name):
    testing.assert_no_false_positives(small(name))


@pytest.mark.parametrize("name", [name for name in PROBLEMS if small(name).monotone])
def test_monotone_where_claimed(name):
    testing.assert_monotone(small(name))


@pytest.mark.parametrize(
    "check",
    [testing.assert_consistent, testing.assert_no_false_positives, testing.assert_order_invariant],
)
def test_the_articles_own_boxes(check):
    check(p.box_pac)


def mistakes(concept, data):
    return sum(concept(x) != y for x, y in data)


reals = st.floats(allow_nan=False, allow_infinity=False)
# With neighbouring floats, between which there is no midpoint.
crowded = st.lists(reals).map(lambda xs: xs + [float(np.nextafter(x, 0)) for x in xs])


@pytest.mark.parametrize(
    "learn",
    [p.learn_half_line, p.learn_half_line_tightest, p.learn_half_line_loosest, p.learn_stump],
)
@given(xs=crowded | st.lists(st.integers()), data=st.data())
def test_thresholds_are_consistent_on_any_numbers(learn, xs, data):
    threshold = data.draw(st.sampled_from([*xs, -np.inf, np.inf]))
    examples = [(x, x >= threshold) for x in xs]
    assert mistakes(learn(examples), examples) == 0


@pytest.mark.parametrize("learn", [p.learn_interval_loosest, p.learn_interval_widest_gap])
@given(xs=crowded, lower=reals, upper=reals)
def test_loose_intervals_are_consistent_on_any_numbers(learn, xs, lower, upper):
    examples = [(x, lower <= x <= upper) for x in xs]
    assert mistakes(learn(examples), examples) == 0


noisy = st.lists(st.tuples(st.integers(0, 7).map(float), st.booleans()), max_size=20)


def fewest(data, allowed):
    points = sorted({x for x, _ in data})
    labellings = filter(allowed, product([False, True], repeat=len(points)))
    return min(mistakes(dict(zip(points, ys, strict=True)).get, data) for ys in labellings)


@given(noisy)
def test_the_stump_matches_brute_force_and_cuts_midway(data):
    stump = p.learn_stump(data)
    assert mistakes(stump, data) == fewest(
        data, lambda ys: sum(a != b for a, b in pairwise(ys)) < 2
    )
    cuts = [(a + b) / 2 for a, b in pairwise(sorted({x for x, _ in data}))]
    assert stump.threshold in [-np.inf, *cuts]


@given(noisy, st.integers(1, 4))
def test_k_intervals_match_brute_force(data, k):
    union = p.learn_k_intervals(k)(data)
    best = fewest(data, lambda ys: sum(b > a for a, b in pairwise([False, *ys])) <= k)
    assert mistakes(union, data) == best
    assert len(union.intervals) <= k


@given(noisy)
def test_erm_takes_the_first_of_the_best(data):
    hypotheses = [lambda x, t=t: x >= t for t in range(9)]
    counts = [mistakes(h, data) for h in hypotheses]
    assert p.erm(iter(hypotheses))(data) is hypotheses[counts.index(min(counts))]


def test_bad_learner_arguments():
    with pytest.raises(ValueError, match="at least one hypothesis"):
        p.erm([])
    with pytest.raises(ValueError, match="k must be at least 1"):
        p.learn_k_intervals(0)
    with pytest.raises(TypeError, match="fit and predict"):
        p.from_estimator("tree")


def test_an_estimator_without_both_labels_is_constant():
    learn = p.from_estimator(DecisionTreeClassifier)
    assert [learn([]), learn([(1.0, False)]), learn([(1.0, True)])] == [p.never, p.never, p.always]


def test_an_estimator_predicts_a_sample_in_one_call():
    calls = []

    class Counting(DecisionTreeClassifier):
        def predict(self, features):
            calls.append(features.shape)
            return super().predict(features)

    points = draw(p.sample_from(60, p.random_point))
    data = p.label_data(lambda q: q[0] < q[1], points)
    concept = p.from_estimator(Counting)(data)
    assert p.error_of(concept, data) == 0
    assert calls == [(60, 2)]
    assert [(x, concept(x)) for x in points] == data


@pytest.mark.parametrize(
    "factory",
    [
        lambda: RandomForestClassifier(3),
        lambda: make_pipeline(ExtraTreeClassifier()),
        lambda shared=np.random.RandomState(0): ExtraTreeClassifier(random_state=shared),  # noqa: B008
    ],
)
def test_an_estimators_randomness_keeps_same_seed_results(factory):
    run = run_trials(p.interval_pac._replace(learn_fn=p.from_estimator(factory)), 50, 5)
    assert draw(run) == draw(run)


def test_too_large_a_fit_of_k_intervals_is_refused_before_any_draw():
    pac = p.k_intervals_pac(10_000)
    for build in (p.pac_evaluate, partial(run_trials, n=1)):
        assert isinstance(build(pac, 400_000), p.Rand)
        with pytest.raises(ValueError, match="examples times k"):
            build(pac, 400_001)
    with pytest.raises(ValueError, match="examples times k"):
        pac.learn_fn([(0.5, True)] * 400_001)
