"""The verdict of `check_learner`: sound models pass, and faulty ones fail."""

import functools
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
import toolz
from hypothesis import settings
from sklearn import dummy, gaussian_process, linear_model, naive_bayes
from textbook_models import LIKE, Bayes, Centroid, Ridge

import pacfn as p
from pacfn import testing
from pacfn.testing.laws.table import OWED

UNSHRUNK = settings(max_examples=30, phases=["explicit", "generate"])
check = functools.partial(testing.check_learner, settings=UNSHRUNK)
THREE = {"labels": (0, 1, 2)}


class Near:
    """The nearest centroid, with weights, probabilities, `partial_fit` and frames."""

    def rows(self, x):
        return np.asarray(x[self.names] if self.names else x, float)

    def fit(self, x, y, sample_weight=None):
        self.seen = []
        self.partial_fit(x, y, sample_weight)

    def partial_fit(self, x, y, sample_weight=None):
        self.names = list(getattr(x, "columns", ()))
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        self.seen = [*getattr(self, "seen", []), (self.rows(x), np.array(y), weights)]
        x, y, weights = map(np.concatenate, zip(*self.seen, strict=True))
        self.classes_ = np.unique(y[weights > 0])
        self.centres = np.array([np.average(x, 0, weights * (y == c)) for c in self.classes_])

    def distances(self, x):
        return ((self.rows(x)[:, None] - self.centres) ** 2).sum(axis=2)

    def predict(self, x):
        return self.classes_[self.distances(x).argmin(axis=1)]

    def predict_proba(self, x):
        odds = np.exp((far := self.distances(x)).min(axis=1, keepdims=True) - far)
        return odds / odds.sum(axis=1, keepdims=True)


def near(**methods):
    return type("Flawed", (Near,), methods)


def keeping_classes(self, x, y):
    first = getattr(self, "classes_", None)
    Near.fit(self, x, y)
    self.classes_ = self.classes_ if first is None else first


def keeping_width(self, x, y):
    if vars(self).setdefault("width", x.shape[1]) != x.shape[1]:
        raise ValueError("another number of features")
    Near.fit(self, x, y)


def no_single_row(self, x):
    if len(x) == 1:
        raise ValueError("give two rows or more")
    return Near.predict(self, x)


def renumbering(self, x, y, sample_weight=None):
    Near.partial_fit(self, x, np.unique(y, return_inverse=True)[1], sample_weight)


def overflowing(self, x):
    odds = np.exp(-self.distances(x))
    return self.classes_[(odds / odds.sum(axis=1, keepdims=True)).argmax(axis=1)]


def drifting(self, x):
    self.centres = self.centres + 0.3
    return Near.predict(self, x)


def centring(self, x, y):
    x -= x.mean(axis=0)
    Near.fit(self, x, y)


class First64:
    def fit(self, x, y):
        self.x, self.y = x[:64], y[:64]

    def predict(self, x):
        return self.y[((x[:, None] - self.x) ** 2).sum(axis=2).argmin(axis=1)]


class SharedDefault(First64):
    def __init__(self, kept={}):  # noqa: B006
        self.__dict__ = kept


FLAWS = {
    "keeps its rows": (near(fit=Near.partial_fit), "refit", 3),
    "keeps its classes": (near(fit=keeping_classes), "refit", 4),
    "keeps its width": (near(fit=keeping_width), "refit", 2),
    "centres a batch": (near(predict=lambda s, x: Near.predict(s, x - x.mean(0))), "batches", 3),
    "refuses one row": (near(predict=no_single_row), "batches", 2),
    "sums to 7": (
        near(predict_proba=lambda s, x: 7 * Near.predict_proba(s, x)),
        "probabilities",
        2,
    ),
    "contradicts predict": (
        near(predict_proba=lambda s, x: Near.predict_proba(s, x)[:, ::-1]),
        *("probabilities", 2),
    ),
    "no third class": (near(distances=lambda s, x: Near.distances(s, x)[:, :2]), "learns", 150),
    "the farthest": (near(distances=lambda s, x: -Near.distances(s, x)), "learns", 150),
    "ignores weights": (
        near(fit=lambda self, x, y, sample_weight=None: Near.fit(self, x, y)),
        *("weights", 4),
    ),
    "renumbers classes": (near(partial_fit=renumbering), "partial fit", 3),
    "columns by position": (near(rows=lambda _, x: np.asarray(x, float)), "columns", 2),
    "64 rows, stumps": (First64, "stumps", 66),
    "64 rows, order": (First64, "order", 66),
    "softmax": (near(predict=overflowing), "scale", 2),
    "drifts": (near(predict=drifting), "no side effects", 2),
    "writes to X": (near(fit=centring), "no side effects", 2),
    "shares a default": (SharedDefault, "no side effects", 2),
}


@pytest.mark.parametrize("name", FLAWS)
def test_each_flaw_breaks_its_law_on_a_small_dataset(name):
    model, law, most = FLAWS[name]
    found = testing.check_learner(model, law, **THREE)[law]
    assert (found.verdict, len(found.dataset) <= most) == ("fails", True), found.report
    exec(found.report.partition("\n")[2], {"testing": testing})
    if law != "learns":
        pinned = {"examples": [found.dataset], "settings": settings(phases=["explicit"])}
        assert testing.check_learner(model, law, **THREE, **pinned)[law].verdict == "fails"


@pytest.mark.parametrize("labels", [(0, 1, 2), ("cat", "dog", "eel", "fox"), (-1.0, 1.0)])
def test_the_sound_model_keeps_those_laws_with_any_labels(labels):
    laws = {law for _, law, _ in FLAWS.values()} - {"stumps"}
    assert check(Near, "runs", *laws, labels=labels)


def test_the_verdict_rests_on_the_owed_laws():
    sound, wrong = (check(model, **THREE) for model in (Near, FLAWS["the farthest"][0]))
    assert (bool(sound), bool(sound["any labels"]), bool(wrong)) == (True, False, False)
    assert [name for name, each in sound.items() if each.owed] == [*OWED][:6]
    head, faults, traits, _ = str(wrong).split("\n\n")
    assert head == "The model fails: of the laws that every model owes, it breaks 'learns'."
    assert faults.startswith("learns           FAILS")
    assert len(traits.splitlines()) == 1 + sum(not each.owed for each in wrong.values())


@pytest.mark.parametrize("model", LIKE, ids=lambda model: model.__name__)
def test_textbook_models_pass_beside_their_references(model):
    assert check(model, "runs", "refit", "learns", "as good", like=LIKE[model])


class Pooled(Bayes):
    """It forgets that classes have spreads of their own."""

    def learn(self, x, y, k):
        super().learn(x, y, k)
        self.spreads_[:] = self.spreads_.mean(axis=0)


def test_a_model_that_is_worse_than_its_reference_is_told_where():
    found = check(Pooled(), "learns", "as good", like=LIKE[Bayes])
    heading, _, code = found["as good"].report.partition("\n")
    assert (bool(found["learns"]), heading[:13], "the reference's is" in heading) == (
        *(True, "On data with ", True),
    )
    exec(code, data := {"testing": testing})
    ours, theirs = (
        model.fit(data["X"], data["y"]).score(data["X_test"], data["y_test"])
        for model in (Pooled(), naive_bayes.GaussianNB())
    )
    assert ours < theirs - 0.05


def test_traits_that_only_the_reference_has_are_pointed_out():
    few = settings(UNSHRUNK, max_examples=10)
    found = check(FLAWS["ignores weights"][0], like=Near, settings=few)
    assert [name for name, each in found.items() if each.reference_holds] == ["weights"]
    assert (bool(found), bool(found["agrees"])) == (True, True)
    assert "this model lacks them: weights." in str(found)


def test_tags_are_honoured():
    assert "learns" in check(dummy.DummyRegressor(), settings=settings(max_examples=3)).left_out
    assert check(naive_bayes.MultinomialNB(), "runs", "batches")
    assert check(linear_model.GammaRegressor(), "runs")["runs"].report == ""


def test_a_model_that_passes_through_every_example_learns():
    assert check(gaussian_process.GaussianProcessRegressor(), "learns")


def test_a_wrapper_of_a_model_is_what_is_tested():
    inner = p.from_estimator(Centroid())

    def negate(concept):
        return lambda x: not concept(x)

    for learn in (toolz.compose(negate, inner), functools.wraps(inner)(lambda d: negate(inner(d)))):
        assert check(p.stump_pac._replace(learn_fn=learn), "consistent")["consistent"].dataset


def test_a_model_that_writes_to_its_rows_fails_assert_pure_too():
    pac = p.box_pac._replace(learn_fn=p.from_estimator(FLAWS["writes to X"][0]))
    with pytest.raises(AssertionError, match="writes to X in fit"):
        testing.assert_pure(pac, settings=UNSHRUNK)


def guessing(draw):
    def train(x, y):
        feature = int(draw() < 0.5)
        return lambda asked: (asked[:, feature] > 0).astype(int)

    return p.from_arrays(train)


def test_a_random_model_is_judged_under_one_seed_and_is_not_pure():
    laws = "pure", "order", "duplicates", "scale"
    seeded = check(guessing(lambda: np.random.rand()), *laws)
    assert [each.verdict for each in seeded.values()] == ["fails", "holds", "holds", "holds"]
    unseeded = check(guessing(lambda: os.urandom(1)[0] / 256), *laws)
    assert [each.verdict for each in unseeded.values()] == ["fails", *["unknown"] * 3]
    assert not check(guessing(lambda: 1 / (np.random.rand() < 0.5)), "runs")


def test_a_model_with_one_answer_shows_nothing_and_a_tied_vote_is_a_tie():
    found = check(dummy.DummyClassifier(), "order", "label swap", settings=settings())
    assert [each.verdict for each in found.values()] == ["unknown", "holds"]


def test_a_model_that_refuses_few_rows_is_judged_where_it_runs():
    def fit(self, x, y):
        if len(y) < 30:
            raise ValueError("too few rows")
        Near.fit(self, x, y)

    assert check(near(fit=fit), "order")
    assert check(near(fit=fit), "runs")
    assert not check(near(fit=lambda self, x, y: Near.fit(self, x, y) or x[29:].max()), "runs")


@pytest.mark.parametrize("error", [ValueError, KeyError])
def test_a_fit_that_always_raises_stops_the_check(error):
    fits = []

    def fit(self, x, y):
        fits.append(len(y))
        raise error("no")

    found = testing.check_learner(near(fit=fit), timeout=None)
    assert (bool(found), found["runs"].verdict, found["order"].verdict) == (
        False,
        "fails",
        "unknown",
    )
    assert len(fits) < 60


def test_curried_learners_and_callable_models_are_accepted():
    curried = toolz.curry(lambda k, data: p.learn_k_intervals(k)(data))(2)
    assert check(curried, "runs", features=1)
    assert check(near(__call__=Near.predict)(), "runs", "refit")


def test_a_reference_may_break_a_tie_the_other_way():
    def midway(closed):
        return lambda data: p.HalfLine(sum(x for x, _ in data) / max(1, len(data)), closed)

    pac = p.half_line_pac._replace(learn_fn=midway(True))
    testing.assert_agrees(pac, midway(False), min_size=2, examples=[[(0.0, False), (1.0, True)]])


def test_whole_numbers_are_numbers():
    pac = p.PACTuple(p.random_int(0, 9), p.choice([p.HalfLine(4)]), p.learn_half_line_tightest, 0.1)
    assert check(pac, "scale", "integers")


# Processes

POOL = ThreadPoolExecutor(1)


class Threaded(Near):
    def fit(self, x, y):
        POOL.submit(Near.fit, self, x, y).result()


@pytest.mark.fresh_interpreter
def test_a_model_whose_threads_have_run_is_not_blamed_for_a_fork():
    Threaded().fit(np.eye(2), np.arange(2))
    assert check(Threaded, "runs", "pure", settings=settings(max_examples=4))


@pytest.mark.fresh_interpreter
def test_without_a_fork_a_stale_cache_is_still_seen(monkeypatch):
    monkeypatch.setattr("pacfn.testing.search.processes._threads", lambda: None)
    cache = {}
    pac = p.interval_pac._replace(learn_fn=lambda d: cache.setdefault(len(d), p.learn_interval(d)))
    with pytest.raises(AssertionError, match="keeps something"):
        testing.assert_pure(pac, min_size=1, settings=settings(max_examples=20))


@pytest.mark.fresh_interpreter
def test_code_that_cannot_be_sent_runs_here_and_says_so(monkeypatch):
    monkeypatch.setattr("pacfn.testing.search.processes._threads", lambda: None)
    lock = threading.Lock()
    with pytest.warns(UserWarning, match="runs in your own process"):
        assert check(lambda data: lock and p.learn_stump(data), "runs", features=1)


@pytest.mark.parametrize("stuck", [False, True])
def test_no_worker_of_a_model_is_left(stuck, tmp_path):
    def fit(self, x, y):
        pool = Near.pool = getattr(Near, "pool", None) or ProcessPoolExecutor(1)
        (tmp_path / str(pool.submit(os.getpid).result())).touch()
        pool.submit(signal.pause if stuck else int).result()
        Near.fit(self, x, y)

    found = check(near(fit=fit), "runs", timeout=1 if stuck else 60)
    assert ("did not end within 1 s" in str(found), bool(found)) == (stuck, not stuck)
    (worker,) = (int(each.name) for each in tmp_path.iterdir())
    if psutil.pid_exists(worker):
        alive = psutil.wait_procs([psutil.Process(worker)], 0.5)[1]
        assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_an_ignored_sigchld_does_no_harm():
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert check(Near, "runs", "pure", settings=settings(max_examples=4))
    finally:
        signal.signal(signal.SIGCHLD, before)


# pytest and the command


@testing.parametrize_with_laws(
    [Ridge(), FLAWS["keeps its rows"][0]],
    expected_failures=lambda model: {} if isinstance(model, Ridge) else {"refit": "it keeps rows"},
    settings=settings(UNSHRUNK, max_examples=10),
)
def test_parametrize_with_laws(model, law):
    law(model)


MODEL = """
import numpy as np
class Nearest:
    def fit(self, X, y):
        self.X, self.y = X, y
    def predict(self, X):
        return self.y[((X[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]
class Farthest(Nearest):
    def predict(self, X):
        return self.y[((X[:, None] - self.X) ** 2).sum(axis=2).argmax(axis=1)]
"""


def test_under_pytest_a_failure_is_readable_and_an_expected_one_is_strict(tmp_path):
    tests = """
from pacfn import testing
def test_plain():
    assert testing.check_learner(Farthest, "stumps")
@testing.parametrize_with_laws([Nearest], "learns", expected_failures={"learns": "mended since"})
def test_law(model, law):
    law(model)
"""
    (tmp_path / "test_own.py").write_text(MODEL + tests)
    words = [sys.executable, "-m", "pytest", "-q", "-p", "no:xdist", "-p", "no:cacheprovider"]
    out = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "\nThe model fails: of the laws that were named, it breaks 'stumps'.\n" in out
    assert ("\n    dataset = [" in out, "[XPASS(strict)] mended since" in out) == (True, True)


def test_the_command(pacfn):
    Path("own.py").write_text(MODEL)
    status, out, _ = pacfn("check own.py:Nearest runs as-good --like own.py:Nearest --labels a,b,c")
    assert (status, [line[:14] for line in out.splitlines()]) == (
        *(0, ["runs     holds", "as good  holds", "", "The model pass"]),
    )
    status, out, _ = pacfn("check own.py:Farthest learns --labels=-1,1")
    assert (status, "labels=(-1, 1))" in out) == (1, True)
    assert pacfn("check interval consistent").status == 0
    assert pacfn("check own.py:Nearest stump").status == 2
    assert "it has Nearest, Farthest" in pacfn("check own.py:Near").err
