"""`check_learner`, and the search that it shares with the other logical checks."""

import os
import random
import subprocess
import sys
import tracemalloc
import warnings
from functools import partial

import numpy as np
import pytest
from flawed_models import FLAWS, Boost, LeastSquares, Perceptron, Rectangle
from hypothesis import HealthCheck, assume, note, settings
from hypothesis import strategies as st
from hypothesis.database import InMemoryExampleDatabase
from hypothesis.errors import FailedHealthCheck
from hypothesis.reporting import with_reporter
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from stand_in_models import Nearest
from support import agrees, draw

import pacfn as p
from pacfn import lab, testing
from pacfn.columns import pack
from pacfn.testing.inputs.numbers import Spacing

FEW = settings(max_examples=12)
check = partial(testing.check_learner, settings=FEW)


def facts(report):
    exec(report.partition("\n")[2], names := dict(vars(p)))
    return names


def report(assertion, learn, pac=p.interval_pac, **options):
    with pytest.raises(AssertionError) as caught:
        assertion(pac._replace(learn_fn=learn), **options)
    return str(caught.value)


@pytest.mark.parametrize("name", FLAWS)
def test_each_flaw_is_found_and_its_mended_model_is_cleared(name):
    flaw, options = FLAWS[name], {"timeout": 1} if "rounds" in name else {}
    assert flaw.shown_by <= len(facts(flaw.check(False, **options))["dataset"]) <= flaw.shown_by + 2
    assert flaw.check(True, settings=settings(max_examples=30)) is None


def test_one_nearest_neighbour_obeys_every_law_of_a_classifier():
    found = check(KNeighborsClassifier(1))
    assert all(found.values())
    assert (len(found), list(found.left_out)) == (19, ["weights", "partial fit", "lines"])


def test_a_report_reads_in_a_terminal_in_pytest_and_in_a_notebook():
    found = check(Boost(), "stumps", "runs", labels=(-1, 1), settings=settings())
    assert (bool(found), bool(found["runs"]), found["stumps"].verdict) == (False, True, "fails")
    shown = facts(found["stumps"].report)
    assert shown["dataset"] == found["stumps"].dataset
    assert (shown["point"], shown["expected"]) in shown["dataset"]
    assert {shown["predicted"], shown["expected"]} == {-1, 1}
    assert "hypothesis" not in found["stumps"].report
    lines = str(found).splitlines()
    assert lines[0] == "The model fails: of the laws that were named, it breaks 'stumps'."
    assert [lines[at].split()[:2] for at in (2, -1)] == [["stumps", "FAILS"], ["runs", "holds"]]
    assert len(repr(found)) <= 240  # past which pytest cuts it
    assert repr(shown["dataset"]) in repr(found)
    assert found._repr_html_().count("<tr>") == 2


@pytest.mark.parametrize(
    "subject", [Rectangle, Rectangle(), lambda: Rectangle(), p.from_estimator(Rectangle())]
)
def test_a_model_in_any_form_is_fitted_to_every_sample(subject):
    text = check(subject, "one label")["one label"].report
    assert "raised ValueError" in text
    assert "flawed_models.py" in next(line for line in text.splitlines() if line.startswith("#"))


def test_a_model_that_needs_a_few_rows_is_still_judged_on_the_rest():
    found = testing.check_learner(Nearest, "runs", "label swap", settings=settings(max_examples=30))
    assert [each.verdict for each in found.values()] == ["holds", "holds"]
    assert "It refused or raised on" in found["label swap"].report


def test_a_crash_names_the_point_that_was_asked():
    text = check(lambda _: lambda x: 1 / x > 0, "runs", features=1)["runs"].report
    assert ("ZeroDivisionError" in text, facts(text)["point"]) == (True, 0)


def test_a_model_with_other_labels_or_shapes_is_told_so():
    text = check(Boost(True), "runs")["runs"].report
    assert ("must predict one of its labels" in text, "labels=, as in (-1, 1)" in text) == (
        True,
        True,
    )
    wide = p.from_arrays(lambda features, _: lambda asked: np.zeros((len(asked), 2)))
    assert "one label for each" in check(wide, "runs")["runs"].report


def test_a_model_that_never_runs_is_reported_and_nothing_is_printed(capfd):
    silent, own = p.from_arrays(lambda *_: lambda _: None), settings(FEW, derandomize=False)
    with with_reporter(print):  # as it is outside pytest
        found = check(silent, "runs", "order", settings=own)
    assert ("got None" in found["runs"].report, found["order"].verdict) == (True, "unknown")
    assert capfd.readouterr() == ("", "")


def test_a_model_that_changes_its_arrays_is_not_pure():
    def train(features, labels):
        labels[labels == 0] = -1
        return lambda asked: np.ones(len(asked), int)

    assert "changes its examples" in check(p.from_arrays(train), "pure")["pure"].report


def test_a_problem_brings_its_points_and_leaves_out_what_does_not_fit():
    found = check(p.conjunction_pac(3))
    assert {"scale", "integers", "stumps", "lines"} <= set(found.left_out)
    assert "Left out, since the points are not numbers: scale" in str(found)
    assert found
    assert all(found[name] for name in ("runs", "pure", "order", "duplicates", "consistent"))
    assert not found["label swap"]
    with pytest.raises(ValueError, match="'scale' does not fit, since the points are not numbers"):
        check(p.conjunction_pac(3), "scale")


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((Boost, "stump"), {}, "no law 'stump'; the laws are.*'stumps'"),
        ((LeastSquares, "lines"), {}, "labels=float"),
        ((3,), {}, "needs a model"),
        ((Boost,), {"like": 3}, "like= needs a model"),
        ((Boost,), {"examples": [[((0.0, 1.0), "a")]]}, "has the label 'a'"),
        ((lambda features, labels: None,), {}, "from_arrays"),
        ((Boost,), {"labels": (1, 1)}, "two names"),
        ((Boost,), {"features": 0}, "features must be at least 1"),
        ((Boost,), {"timeout": 0}, "timeout must be"),
        ((Boost,), {"tolerance": -1}, "tolerance must be"),
        ((p.box_pac,), {"labels": (-1, 1)}, "is no model"),
    ],
)
def test_bad_arguments(arguments, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        check(*arguments, **options)


def test_compiled_code_is_stopped_and_a_dead_process_is_reported():
    def spinning(data):
        if len(data) > 1:
            sum(range(10**15))  # one call, in which no signal's handler runs
        return p.never

    text = report(testing.assert_no_false_positives, spinning, timeout=0.5)
    assert ("did not end within 0.5 s" in text, len(facts(text)["dataset"])) == (True, 2)
    text = report(testing.assert_consistent, lambda data: os._exit(3) if data else p.never)
    assert "ended its whole process, with status 3" in text
    found = check(Perceptron(), "runs", "feature order", labels=(-1, 1), timeout=0.5)
    assert [each.verdict for each in found.values()] == ["fails", "unknown"]


def test_amounts_are_compared_within_a_tolerance():
    lines = p.tuple_of(p.uniform(-1, 1), p.uniform(-1, 1)).map(lambda w: lambda x: w[0] * x + w[1])
    pac = p.PACTuple(p.uniform(-1, 1), lines, p.from_estimator(LinearRegression()), 0.1)
    fitted = p.from_estimator(LeastSquares(True), labels=float)
    for each in (pac, lab.Problem(pac, loss=lambda y, guess: np.abs(y - guess).mean())):
        testing.assert_consistent(each, settings=FEW)
        testing.assert_agrees(each, fitted, min_size=1, settings=FEW)
    assert "not consistent" in report(testing.assert_consistent, fitted, pac, tolerance=0)


def test_a_model_keeps_its_own_labels_under_noise():
    seen = set()

    def train(features, labels):
        seen.update(labels.tolist())
        (model := Boost(True)).fit(features, labels)
        return lambda asked: model.predict(asked) * 1.0

    pac = p.PACTuple(p.uniform(-1, 1), p.random_stump, p.from_arrays(train, labels=(-1, 1)), 0.2)
    trial = draw(lab.run_trial(lab.Problem(pac, noise=0.1), 200, test_size=500))
    assert (seen, trial.error < 0.2, type(trial.hypothesis(0.5))) == ({-1, 1}, True, bool)
    assert check(lab.Problem(pac, noise=0.1), "runs")
    unnamed = p.from_arrays(lambda *_: lambda asked: np.where(asked[:, 0] > 0, 1.0, -1.0))
    with pytest.raises(TypeError, match=r"labels=, as in \(-1, 1\)"):
        draw(lab.run_trial(pac._replace(learn_fn=unnamed), 50))


def test_labels_may_be_in_either_order_or_text():
    examples = [((0.0,), False), ((1.0,), True)]
    for names in ((1, -1), ("yes", "no")):
        fitted = p.from_estimator(DecisionTreeClassifier(), labels=names)(examples)
        assert p.label_data(fitted, [x for x, _ in examples]) == examples
        assert fitted.estimator.predict([[0.0]])[0] == names[0]


@pytest.mark.parametrize(("d", "margin"), [(1, 0.05), (2, 0.05), (6, 0.05), (3, 0.002), (2, 0.5)])
def test_half_spaces_keep_their_margin_and_are_learned(d, margin):
    pac = p.halfspace_pac(d, margin)
    points = np.array(draw(p.sample_from(300, pac.distribution)))
    assert np.abs(points).max() == 1
    for target in draw(p.sample_from(40, pac.generate_concept)):
        gaps = np.abs(points @ target.weights + target.offset) / np.linalg.norm(target.weights)
        assert gaps.min() >= margin
    testing.assert_consistent(pac, settings=FEW)


def test_half_spaces_with_no_margin_and_stumps_of_either_sign():
    testing.assert_consistent(p.halfspace_pac(2, 0), settings=FEW)
    assert agrees(sum(each.above for each in draw(p.sample_from(400, p.random_stump))), 400, 0.5)


def test_a_crash_on_no_examples_comes_last():
    assert "min_size=1" in report(
        testing.assert_consistent, lambda data: data[0] and p.learn_interval(data), settings=FEW
    )
    text = report(testing.assert_consistent, lambda data: data[0] and p.learn_interval(data[:1]))
    assert ("not consistent" in text, len(facts(text)["dataset"])) == (True, 2)


def test_a_random_learner_is_not_blamed_for_the_order():
    seeded = p.interval_pac._replace(learn_fn=lambda _: p.HalfLine(random.random()))
    testing.assert_order_invariant(seeded, settings=FEW)
    text = report(testing.assert_order_invariant, lambda _: p.HalfLine(os.urandom(1)[0] / 256))
    assert "two different concepts" in text


def test_a_report_of_impurity_holds_every_call_that_matters():
    def stale(cache):
        return lambda data: cache.setdefault(len(data), p.learn_interval(data))

    shown, learn = facts(report(testing.assert_pure, stale({}), settings=FEW)), stale({})
    learn(shown["earlier"])
    assert learn(shown["dataset"])(shown["point"]) == shown["predicted"]
    assert stale({})(shown["dataset"])(shown["point"]) == shown["expected"] != shown["predicted"]


def test_assume_and_note_work_inside_a_learner():
    def learn(data):
        assume(len(data) != 1)
        note(f"it saw {len(data)}")
        return p.learn_interval(data[1:])

    text = report(testing.assert_consistent, learn, examples=[[(0.5, True)]])
    assert (len(facts(text)["dataset"]), text.endswith("# it saw 2")) == (2, True)


def first_30(data):
    return p.learn_interval(data[:30])


def test_a_saved_failure_is_replayed_whatever_its_size_and_survives_other_checks():
    kept = settings(derandomize=False, database=InMemoryExampleDatabase(), max_examples=2000)
    report(
        testing.assert_consistent,
        first_30,
        settings=settings(kept, phases=["generate"]),
        max_size=60,
    )
    testing.assert_consistent(p.interval_pac, settings=settings(kept, phases=["reuse"]))
    for again in ({"phases": ["reuse"]}, {"max_examples": 3, "phases": ["reuse", "generate"]}):
        text = report(
            testing.assert_consistent, first_30, settings=settings(kept, **again), max_size=60
        )
        assert len(facts(text)["dataset"]) > 30


def test_a_saved_failure_on_sets_of_text_is_replayed_in_another_run(tmp_path):
    code = (
        "import sys, pacfn as p; from hypothesis import settings; from pacfn import testing\n"
        "sets = p.vector_of(3, p.choice('abcdef')).map(frozenset)\n"
        "pac = p.PACTuple(sets, p.Rand.from_value(p.always), lambda _: p.never, 0.1)\n"
        "own = settings(settings.get_profile('default'), phases=sys.argv[1:])\n"
        "testing.assert_consistent(pac, settings=own)"
    )
    for order, phase in enumerate(["generate", "reuse"]):
        env = os.environ | {"PYTHONHASHSEED": str(order)}
        ran = subprocess.run(
            [sys.executable, "-c", code, phase],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            text=True,
        )
        assert "not consistent" in ran.stderr


def test_health_checks_can_be_suppressed_with_points():
    rare = st.integers(0, 10**6).filter(lambda n: n % 97 == 50).map(lambda n: n / 10**6)
    options = {"points": rare, "max_size": 1}
    with pytest.raises(FailedHealthCheck):
        testing.assert_consistent(p.interval_pac, **options)
    calm = settings(FEW, suppress_health_check=list(HealthCheck))
    testing.assert_consistent(p.interval_pac, settings=calm, **options)


def test_a_learners_warning_reaches_the_caller():
    def learn(data):
        warnings.warn("from the learner", stacklevel=1)
        return p.learn_interval(data)

    with pytest.warns(UserWarning, match="from the learner"):
        testing.assert_consistent(p.interval_pac._replace(learn_fn=learn), settings=FEW)


def test_keeping_points_apart_takes_little_memory():
    points = draw(p.sample_from(4000, p.random_point))
    spacing, labels = Spacing(points, False), np.arange(4001) % 2
    tracemalloc.start()
    try:
        rows = spacing.rows_to_use(pack([*points, (points[1][0] + 1e-8, points[1][1])]), labels)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()
    assert rows.tolist() == [*range(4000), 1]
