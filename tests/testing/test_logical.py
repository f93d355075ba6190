"""The logical checks: what they catch, what they let pass, and what they report."""

import random
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import count

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

import pacfn as p
from pacfn import lab, testing
from pacfn.lab import named_problem

FEW, ONLY_EXAMPLES = settings(max_examples=20), settings(phases=["explicit"])
UNSHRUNK = settings(phases=["generate"])
AGREES = partial(testing.assert_agrees, reference=p.learn_interval)
CLEAN = [testing.assert_consistent, testing.assert_no_false_positives, testing.assert_monotone]
NOISY = [testing.assert_order_invariant, testing.assert_pure, AGREES]


def report(check, pac, **options):
    with pytest.raises(AssertionError) as caught:
        check(pac, **options)
    return str(caught.value)


def pasted(text):
    """The names that the report gives, when all of it but its heading is run."""
    exec(text.partition("\n")[2], names := vars(p) | {"array": np.array})
    return names


def learning(learn, pac=p.interval_pac):
    return pac._replace(learn_fn=learn)


@pytest.mark.parametrize("k", [1, 2, 5, 16])
def test_the_published_learner_fails_on_two_examples(k):
    facts = pasted(report(testing.assert_consistent, named_problem("conjunction-as-published", k)))
    dataset, point = facts["dataset"], facts["point"]
    assert len(dataset) == 2
    assert (point, True) in dataset
    hypothesis = p.learn_literal_expression_as_published(dataset)
    assert (hypothesis, hypothesis(point)) == (facts["hypothesis"], False)
    assert p.label_data(facts["target"], [x for x, _ in dataset]) == dataset


def test_arrays_are_shown_with_every_digit():
    points = p.random_point.map(lambda q: np.array(q) + 1 / 3)
    pac = p.PACTuple(points, p.Rand.from_value(p.always), lambda _: p.never, 0.1)
    ((point, _),) = pasted(report(testing.assert_consistent, pac))["dataset"]
    assert point.tolist() == [1 / 3, 1 / 3]


def around(make):
    def learn(data):
        positives = sorted(x for x, y in data if y)
        return make(positives) if positives else p.never

    return learn


SLIPS = {
    "off by one": (lambda d: p.learn_interval(d[1:]), testing.assert_consistent, 1),
    "open end": (around(lambda xs: lambda x: xs[0] <= x < xs[-1]), testing.assert_consistent, 1),
    "only the first 20": (lambda d: p.learn_interval(d[:20]), testing.assert_consistent, 21),
    "only the first 50": (lambda d: p.learn_interval(d[:50]), testing.assert_consistent, 51),
    "drops repeats": (
        lambda d: p.learn_interval([e for e in d if list(d).count(e) == 1]),
        testing.assert_consistent,
        2,
    ),
    "true when empty": (
        lambda d: p.learn_interval(d) if d else p.always,
        testing.assert_no_false_positives,
        0,
    ),
    "raises when empty": (lambda d: d[0] and p.learn_interval(d), testing.assert_consistent, 0),
    "padded": (
        around(lambda xs: p.is_in_interval(xs[0] - 0.05, xs[-1])),
        testing.assert_no_false_positives,
        1,
    ),
    "only the first": (lambda d: p.learn_interval(d[:1]), testing.assert_order_invariant, 2),
    "only the last 3": (lambda d: p.learn_interval(d[-3:]), testing.assert_monotone, 4),
    "drops zero": (lambda d: p.learn_interval([e for e in d if e[0]]), AGREES, 1),
    "wider": (around(lambda xs: p.is_in_interval(xs[0], xs[-1] + 1e-5)), AGREES, 1),
}


@pytest.mark.parametrize("name", SLIPS)
def test_slips_are_caught_and_shrunk_and_their_reports_are_regression_tests(name):
    learn, check, size = SLIPS[name]
    dataset = pasted(report(check, learning(learn)))["dataset"]
    assert len(dataset) == size
    again = {"examples": [dataset], "settings": ONLY_EXAMPLES}
    assert pasted(report(check, learning(learn), **again))["dataset"] == dataset
    check(p.interval_pac, **again)


def padded_box(data):
    box = p.learn_box(data)
    return box if box is p.never else p.Box(p.Interval(-1, box.x_interval.upper), box.y_interval)


@pytest.mark.parametrize(
    ("check", "learn"),
    [
        (testing.assert_consistent, lambda d: p.learn_box(d[:1])),
        (testing.assert_no_false_positives, padded_box),
        (testing.assert_order_invariant, lambda d: p.learn_box(d[:1])),
        (testing.assert_monotone, lambda d: p.learn_box(d[-1:])),
        (partial(testing.assert_agrees, reference=p.learn_box), lambda d: p.learn_box(d[:1])),
    ],
)
def test_a_report_for_boxes_is_short(check, learn):
    text = report(check, learning(learn, p.box_pac))
    assert len(text) <= 300
    facts = pasted(text)
    assert facts["hypothesis"] == learn(facts["dataset"])
    report(check, learning(learn, p.box_pac), examples=[facts["dataset"]], settings=ONLY_EXAMPLES)


def test_a_function_that_prints_as_an_address_is_left_out():
    targets = p.random_int(3, 9).map(lambda cut: lambda x: x >= cut)
    pac = p.PACTuple(p.random_int(0, 9), targets, lambda _: p.never, 0.1)
    assert report(testing.assert_consistent, pac).splitlines()[1:] == [
        "dataset = [(3, True)]",
        "hypothesis = Constant(label=False)",
        *("point = 3", "predicted = False", "expected = True"),
    ]


def test_neighbours_catch_a_rounded_threshold():
    def learn(data):
        exact = p.learn_half_line(data)
        return p.HalfLine(round(exact.threshold, 4)) if exact != p.never else exact

    text = report(testing.assert_consistent, learning(learn, p.half_line_pac))
    (one, _), (other, _) = pasted(text)["dataset"]
    assert abs(one - other) < 1e-4
    assert {one, other} == set(map(float, np.float32([one, other])))  # the distribution's own


@pytest.mark.parametrize(
    "points",
    [
        p.uniform(0, 0.01),
        p.random_double.map(lambda x: 1000 + x),
        p.random_double.map(lambda x: x**3),
        p.random_int(0, 10**9),
    ],
    ids=repr,
)
def test_a_tree_is_given_no_points_that_single_precision_cannot_part(points):
    tree = p.from_estimator(DecisionTreeClassifier())
    pac = p.PACTuple(points, points.map(p.HalfLine), tree, 0.1)
    testing.assert_consistent(pac, settings=settings(max_examples=60))


def test_the_active_profile_is_followed():
    calls = []
    pac = learning(lambda d: calls.append(d) or p.learn_interval(d))
    settings.register_profile("seven", settings(), max_examples=7)
    settings.load_profile("seven")
    try:
        testing.assert_consistent(pac, min_size=1, timeout=None)
    finally:
        settings.load_profile("seeded")
    assert len(calls) == 7


ARRAYS = p.PACTuple(
    p.vector_of(1, p.random_float).map(np.array),
    p.random_float.map(lambda cut: lambda q: bool(q[0] >= cut)),
    None,
    0.1,
)


def scaling(data):
    for point, _ in data:
        point *= 2
    least = min((q[0] for q, y in data if y), default=9)
    return lambda q: bool(q[0] >= least)


def scaling_both(data):
    inner = scaling(data)
    return lambda q: inner(np.multiply(q, 2, out=q))


def test_a_learner_is_judged_on_the_examples_as_they_were_drawn():
    text = report(testing.assert_consistent, learning(scaling, ARRAYS))
    assert "not consistent" in text
    assert pasted(text)["dataset"][0][0].tolist() == [0.5]
    for check in (*CLEAN, testing.assert_order_invariant):
        check(learning(scaling_both, ARRAYS), settings=FEW)


def test_the_users_own_points_are_never_changed():
    shared = [np.array([0.25]), np.array([0.75])]
    pac = learning(scaling_both, ARRAYS)._replace(distribution=p.choice(shared))
    testing.assert_consistent(pac, examples=[[(shared[0], True)]], settings=FEW)
    assert np.ravel(shared).tolist() == [0.25, 0.75]


class Thing:
    def __init__(self, x):
        self.x = x


def test_points_that_equal_only_themselves_are_not_copied_but_are_watched():
    things = [Thing(n) for n in range(5)]
    target = p.Rand.from_value(lambda thing: thing in things[:2])
    pac = p.PACTuple(p.choice(things), target, lambda d: lambda t: dict(d).get(t, False), 0.1)
    testing.assert_consistent(pac, settings=FEW)
    testing.assert_pure(pac, settings=FEW)

    def spoiling(data):
        for thing, _ in data:
            thing.x += 1
        return lambda thing: thing.x > 3

    fresh = p.PACTuple(p.random_int(0, 5).map(Thing), p.choice([lambda t: t.x > 3]), spoiling, 0.1)
    assert "changed in place" in report(testing.assert_consistent, fresh)


def accumulating():
    def learn(data, seen=[]):  # noqa: B006
        seen.extend(data)
        return p.learn_interval(seen)

    return learn


def cached_by_size():
    cache = {}
    return lambda data: cache.setdefault(len(data), p.learn_interval(data))


@dataclass
class Refitted:
    fitted: object = None

    def __call__(self, data):
        self.fitted = p.learn_interval(data)
        return lambda x: self.fitted(x)


def in_place(data):
    data.sort()
    return p.learn_interval(data)


def one_use(data):
    positives = (x for x, y in data if y)
    return lambda x: x in positives


def counting():
    calls = count()
    return lambda _: p.Constant(next(calls) % 2 == 0)


IMPURE = {
    "a default argument": (accumulating, "keeps something"),
    "a stale cache": (cached_by_size, "keeps something"),
    "one model for all": (Refitted, "keeps something"),
    "a random cut": (lambda: lambda _: p.HalfLine(random.random()), "two different concepts"),
    "a counter": (counting, "two different concepts"),
    "a random answer": (lambda: lambda _: lambda x: random.random() < 0.5, "asked again"),
    "a generator": (lambda: one_use, "asked again"),
    "a sort in place": (lambda: in_place, "changes its examples"),
}


@pytest.mark.parametrize("name", IMPURE)
def test_an_impure_learner_is_told_which_way(name):
    make, words = IMPURE[name]
    few = settings(UNSHRUNK, max_examples=25)
    assert words in report(testing.assert_pure, learning(make()), settings=few)


def test_an_impure_learner_is_shrunk_too():
    few = settings(max_examples=25)
    text = report(testing.assert_pure, learning(scaling, ARRAYS), settings=few)
    assert "changes its examples" in text
    assert [(q.tolist(), y) for q, y in pasted(text)["afterwards"]] == [([1.0], True)]
    assert "keeps something" in report(testing.assert_pure, learning(accumulating()), settings=few)


def remembering():
    learn = lru_cache(p.learn_interval)
    return lambda data: learn(tuple(data))


@pytest.mark.parametrize(
    "learn",
    [
        p.learn_interval,
        remembering(),
        p.randomised(lambda _: p.random_float.map(p.HalfLine)),
        p.from_estimator(DecisionTreeClassifier(splitter="random")),
        p.traced(p.interval_pac).learn_fn,
    ],
    ids=["plain", "a sound cache", "randomised", "a tree", "traced"],
)
def test_a_pure_learner_passes(learn):
    testing.assert_pure(learning(learn), settings=FEW)


def test_a_fault_in_the_reference_is_its_own():
    text = report(testing.assert_agrees, p.interval_pac, reference=lambda data: data[999])
    assert text.startswith("The reference or its hypothesis raised IndexError")


@pytest.mark.parametrize("check", CLEAN + NOISY)
def test_noise_reaches_the_checks_that_ask_no_target(check):
    pac = learning(lambda d: 1 / 0 if any(y for _, y in d) else p.never)
    problem = lab.Problem(pac._replace(generate_concept=p.Rand.from_value(p.never)), noise=0.1)
    if check in NOISY:
        assert "ZeroDivisionError" in report(check, problem, settings=UNSHRUNK)
    else:
        check(problem, settings=FEW)


@pytest.mark.parametrize("check", CLEAN + NOISY)
def test_every_check_takes_the_users_cases(check, tmp_path):
    def learn(data):  # in another process
        with open(tmp_path / "seen", "a") as seen:
            print(list(data), file=seen)
        return p.learn_interval(data)

    pac = learning(learn)
    own = [(0.5, True), (0.25, True)]
    points = st.sampled_from([0.25, 0.5, 0.75])
    check(pac, points=points, min_size=2, max_size=4, examples=[own], settings=FEW)
    datasets = [*map(eval, (tmp_path / "seen").read_text().splitlines())]
    assert datasets[0] == own
    assert set(map(len, datasets)) == {2, 3, 4}
    assert {x for data in datasets for x, _ in data} == {0.25, 0.5, 0.75}


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"min_size": 5, "max_size": 4}, ValueError, "min_size = 5 is above max_size = 4"),
        ({"min_size": -1}, ValueError, "min_size must be at least 0"),
        ({"max_size": 2.5}, ValueError, "max_size must be a whole number"),
        ({"max_size": 10**6}, ValueError, "limit of 4,000"),
        ({"points": p.random_float}, TypeError, "testing.values"),
        ({"examples": [(0.5, True)]}, TypeError, "list of datasets"),
        ({"examples": [((0.5, 0.5), True)]}, TypeError, "list of datasets"),
        ({"reference": p.interval_pac}, TypeError, "reference must be a learner"),
    ],
)
def test_bad_arguments(options, error, words):
    with pytest.raises(error, match=words):
        AGREES(p.interval_pac, **options)


class Opaque:
    def __init__(self, a):
        self.a = a


class OnTwoLines(Opaque):
    def __repr__(self):
        return f"a is\n{self.a} here"


@pytest.mark.parametrize(
    ("kind", "said"), [(Opaque, "Opaque with a=0"), (OnTwoLines, "a is 0 here")]
)
def test_a_report_is_python_even_where_its_points_are_not(kind, said):
    pac = p.PACTuple(p.random_int(0, 9).map(kind), p.Rand.from_value(p.always), None, 0.1)
    text = report(testing.assert_consistent, learning(lambda _: p.never, pac))
    assert f"dataset = ...  # ({said}: True)" in text
    assert pasted(text)["point"] is ...


def test_a_dataset_that_no_target_fits_is_said_to_be_one():
    gap, fitting = [(0.1, True), (0.5, False), (0.9, True)], [(0.5, True)]
    text = report(testing.assert_consistent, p.interval_pac, examples=[gap])
    assert "target = ...  # none was found that fits" in text
    text = report(testing.assert_consistent, learning(lambda _: p.never), examples=[fitting])
    assert pasted(text)["target"](0.5)


def test_settings_must_be_those_of_hypothesis():
    with pytest.raises(TypeError, match=r"hypothesis\.settings\(max_examples"):
        testing.assert_consistent(p.interval_pac, settings={"max_examples": 3})
