"""What a user's type checker sees, with no plugin and none of this project's settings."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT

GOOD = """
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import assert_type

from returns.io import IO
from returns.maybe import Maybe
from returns.result import Result

import pacfn as p
from pacfn import bounds, lab, pointfree, prelude, testing
from pacfn.prelude import bind, compose, fmap, pipe

@p.do
def point() -> p.Do[float]:
    x = yield from p.random_float
    assert_type(x, float)
    return 2 * x

@p.do
def above(low: float) -> p.Do[p.Concept[float, bool]]:
    cut = yield from p.uniform(low, 2)
    return lambda x: x >= cut

def learn(data: Sequence[tuple[float, bool]]) -> p.Concept[float, bool]:
    least = min((x for x, y in data if y), default=3.0)
    return p.vectorized(lambda x: x >= least)

pac = p.PACTuple(point, above(0.5), learn, 0.1)
gen = p.mk_std_gen(1)
assert_type(pac, p.PACTuple[float, bool])
assert_type(p.eval_rand(p.estimate_delta(pac, 10, 10), gen), float)
assert_type(p.run_rand(p.pac_evaluate(pac, 10), gen), tuple[bool, p.StdGen])
assert_type(p.eval_rand_io(p.output_data(pac, 1, 1, 1)), IO[str])
assert_type(p.sample_from(3, p.random_point), p.Rand[p.Sample[tuple[float, float]]])
assert_type(p.label_data(p.never, [1.5]), p.Sample[tuple[float, bool]])
drawn = p.eval_rand(p.sample_from(3, point), gen)
assert_type(drawn + drawn, p.Sample[float])
assert_type([0.5] + drawn[1:], p.Sample[float])
released_sample: p.Rand[Sequence[float]] = p.sample_from(3, point)
learned = p.learn_interval(p.label_data(p.never, drawn) + p.label_data(p.always, drawn))
if isinstance(learned, p.Interval):
    assert_type(learned.lower, float)
assert_type(point.map(lambda x: x > 0).bind(lambda b: p.random_int(0, b)), p.Rand[int])
assert_type(p.fork(p.sequence([point])), p.Rand[Sequence[float]])
assert_type(p.tuple_of(point, p.random_bool), p.Rand[tuple[float, bool]])
assert_type(p.mixture([(point, 1), (p.normal(0, 1), 2)]), p.Rand[float])
assert_type(p.such_that(p.weighted([(input(), 1)]), lambda s: s < "b"), p.Rand[str])
assert_type(bounds.box_union(2).sample_size(0.1, 0.1), int)
assert_type(lab.true_error(point, p.never, p.HalfLine(1)), Maybe[float])
assert_type(p.eval_rand(lab.run_trials(lab.Problem(pac), 1, 1), gen).errors, Sequence[float])
assert_type(p.eval_rand(lab.run_trial(pac, 1), gen).target, Callable[[float], bool])
assert_type(testing.datasets(pac).example(), list[tuple[float, bool]])
assert_type(testing.find_hard_case(pac, 1, 0.1).unwrap().pac, p.PACTuple[float, bool])
concepts: p.Distribution[p.Concept[float, bool]] = p.random_float.map(p.HalfLine)
lab.run_trials(lab.named_problem(input()), 1, 1)
lab.named_problem("box").pac._replace(learn_fn=p.learn_box)
lab.Problem(lab.named_problem("interval").pac._replace(learn_fn=learn), bounds=[bounds.half_line()])
assert_type(lab.named_problem("box", 3), lab.Problem[tuple[float, ...]])
p.PACTuple(p.random_point, p.random_box, p.learn_hyperbox, 0.1)
p.PACTuple(point, concepts, p.erm([p.HalfLine(0), p.never]), 0.1)

assert_type(p.learn_interval(data_list=[(0.5, True)]), Callable[[float], bool])
assert_type(p.get_positive_points([(input(), True)]), Sequence[str])
assert_type(p.learn_box([((0.5, 0.5), True)])((0.1, 0.2)), bool)
assert_type(p.traced(pac), p.PACTuple[float, bool])
assert_type(p.traced(point), p.Rand[float])
assert_type(p.traced(above)(1.0), p.Rand[Callable[[float], bool]])
assert_type(p.traverse(above, [0.5]), p.Rand[Sequence[Callable[[float], bool]]])
assert_type(p.shuffle(input().split()).bind(p.choice), p.Rand[str])
assert_type(p.outcomes(p.random_int(1, 6)), Maybe[Mapping[int, float]])
assert_type(p.lift_rand(lambda g: (1.5, g)), p.Rand[float])

def sides(heads: bool) -> int:
    return 6 if heads else 20

def die(n: int) -> p.Rand[int]:
    return p.random_int(1, n)

def add_roll(total: float, n: int) -> p.Rand[float]:
    return die(n).map(lambda k: total + k)

def any_of(words: Collection[str]) -> p.Rand[str]:
    return p.choice(words)

assert_type(pipe(p.random_bool, fmap(sides), bind(die)), p.Rand[int])
assert_type(pipe(True, sides, die, fmap(die), p.fork), p.Rand[p.Rand[int]])
assert_type(compose(die, sides)(True), p.Rand[int])
assert_type(compose(bind(die), fmap(sides))(p.random_bool), p.Rand[int])
assert_type(p.fold_m(add_roll, 0.5, range(4, 9)), p.Rand[float])
assert_type(p.filter_m(lambda _: p.random_bool, input().split()), p.Rand[Sequence[str]])
assert_type(p.zip_with_m(add_roll, [0.5], [6]), p.Rand[Sequence[float]])
assert_type(p.lift_a2(lambda a, b: a > b, point, die(6)), p.Rand[bool])
assert_type(p.attempt(point), p.Rand[Result[float, Exception]])
assert_type(p.sequence(prelude.replicate(3, point)), p.Rand[p.Sample[float]])
assert_type(p.sequence(die(n) for n in range(1, 4)), p.Rand[Sequence[int]])
assert_type(prelude.map(sides, [True])[0], int)

def colour(x: float) -> str:
    return "red" if x < 1 else "blue"

def recall(data: p.Dataset[float, str]) -> p.Concept[float, str]:
    return lambda x: dict(data).get(x, "red")

def guess(data: p.Dataset[float, str]) -> p.Rand[p.Concept[float, str]]:
    return p.shuffle(data).map(recall)

def colours() -> p.Distribution[p.Concept[float, str]]:
    return p.choice([colour])

named = p.PACTuple(point, colours(), p.randomised(guess), 0.1)
assert_type(p.run_learner(named.learn_fn, [(0.5, "red")]), p.Rand[Callable[[float], str]])
assert_type(lab.true_error(point, colour, recall([])), Maybe[float])
assert_type(lab.true_error(point, p.float_to_literal, p.float_to_literal), Maybe[float])
assert_type(lab.Problem(named), lab.Problem[float, str])
assert_type(p.eval_rand(lab.run_trial(named, 5), gen), lab.Trial[float, str])
assert_type(p.eval_rand(lab.measure_curve(named, [5], 9), gen)[0].ci_low, float)
assert_type(testing.datasets(named).example(), list[tuple[float, str]])
assert_type(lab.from_data([1.5], input().split(), recall, 0.1), lab.Problem[float, str])
testing.assert_agrees(named, recall, points=testing.values(point), examples=[[(0.5, "red")]])
testing.assert_pure(pac, min_size=1, max_size=9)
assert_type(testing.datasets(pac, noisy=True).example(), list[tuple[float, bool]])
assert_type(lab.labellings(pac, [0.5]), frozenset[tuple[bool, ...]])
assert_type(p.eval_rand(lab.vc_dimension(pac), gen).points, Sequence[float])
old: lab.Problem[float] = lab.Problem(pac, noise=lambda x, label: 0.2 if label else 0.1)

class Model:
    def fit(self, features: object, labels: object) -> None: ...
    def predict(self, features: object) -> None: ...

released: p.Learner[object, bool] = p.from_estimator(Model)
assert_type(p.PACTuple(point, colours(), p.from_estimator(Model()), 0.1), p.PACTuple[float, str])
assert_type(lab.from_data([1.5], [input()], p.from_estimator(Model), 0.1), lab.Problem[float, str])

model = p.estimator_of(p.eval_rand(lab.run_trial(named, 5), gen).hypothesis, Model)
assert_type(model, Model)
assert_type(testing.check_learner(Model(), "stumps", labels=(-1, 1))["stumps"].report, str)
assert testing.check_learner(Model, labels=float) and testing.check_learner(named, "pure")
assert testing.check_learner(learn, features=1)
assert_type(p.halfspace_pac(3), p.PACTuple[tuple[float, ...], bool])
fit, kept = p.from_estimator(Model), ([1.5], [2.5])
table = lab.from_data([1.5], [2.5], fit, 9, scoring="r2", groups=[1], test=kept)
assert_type(table, lab.Problem[float, float])
assert_type(p.eval_rand(lab.forecast(table), gen).sample_size(0.1).high, float)
assert_type(lab.online_mistakes(pac, 9), p.Rand[Sequence[int]])
assert_type(bounds.holdout_size(0.1, 0.1), int)

target = p.is_in_interval(0.2, 0.7)
five = pipe(p.random_float, pointfree.sample_from(5), fmap(pointfree.label_data(target)))
assert_type(five, p.Rand[p.Sample[tuple[float, bool]]])
assert_type(pipe(five, fmap(p.learn_interval)), p.Rand[Callable[[float], bool]])
assert_type(pipe(five, fmap(pointfree.error_of(target))), p.Rand[float])
assert_type(pipe(pac, pointfree.pac_evaluate(5)), p.Rand[bool])
assert_type(pipe(named, pointfree.estimate_delta(5, 9)), p.Rand[float])
assert_type(prelude.minimum(range(3)) + prelude.maximum(range(3)), int)

@p.do
def roll(n: int = 6) -> p.Do[int]:
    return (yield from die(n))

@p.do
def rolls(*sizes: int) -> p.Do[int]:
    return sum((yield from p.traverse(die, sizes)))

@p.do
def pair(one: int, other: str) -> p.Do[str]:
    return other * (yield from die(one))

assert_type((roll(), roll(n=20), rolls(4, 6)), tuple[p.Rand[int], p.Rand[int], p.Rand[int]])
assert_type(pair(2, "a"), p.Rand[str])
assert_type(p.eval_rand(lab.compare(table, Model(), [5], 9), gen)[0].ci_low, float)
assert_type(testing.check_learner(Model, like=Model(), labels=("a", "b", "c"))["runs"].owed, bool)

@testing.parametrize_with_laws([Model()], expected_failures={"refit": "why"}, features=3)
def test_laws(model: Model, law: Callable[[Model], None]) -> None:
    law(model)
"""

# NumPy's own types hold Any, so these are checked without that rule.
WITH_NUMPY = """
from collections.abc import Callable
from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import pacfn as p
from pacfn import bounds, lab, testing

def absolute(labels: NDArray[np.float64], predictions: NDArray[np.float64]) -> float:
    return float(np.abs(labels - predictions).sum())

lab.Problem(p.interval_pac, loss=absolute)
rows: NDArray[np.float64] = np.zeros((3, 2))
assert_type(lab.from_data(rows, [True], lambda _: p.never, 0.1), lab.Problem[object, bool])
lab.from_data(rows, [True], lambda _: p.never, 0.1, loss=absolute, test=(rows, [True], [1]))
lab.from_data([1.5], [True], p.learn_stump, 0.1, loss=lambda y, guess: float(np.sum(y != guess)))
lab.from_data(rows, [True], lambda _: p.never, 0.1, params={"sample_weight": [1.0]})
def train(x: NDArray[np.float64], y: NDArray[np.int64]) -> Callable[[NDArray[np.float64]], object]:
    return lambda asked: asked @ (y @ x) > 0

testing.check_learner(p.from_arrays(train, labels=(-1, 1)))
p.halfspace_pac(3)._replace(learn_fn=p.from_arrays(train))
m = np.int64(5)
p.sample_from(m, p.random_float)
p.estimate_delta(p.interval_pac, m, m)
lab.run_trials(p.interval_pac, m, m)
lab.measure_curve(p.interval_pac, np.arange(5), m)
testing.check_delta(p.interval_pac, m, 0.1)
bounds.box_union(2).delta(m, 0.1)
"""
BAD = [
    "p.PACTuple(p.random_float, p.random_interval, p.learn_box, 0.1)",
    "p.PACTuple(p.random_float, p.random_box, p.learn_box, 0.1)",
    "lab.named_problem('interval').pac._replace(distribution=p.random_point)",
    "p.random_float.bind(lambda x: x)",
    "p.random_float.no_such_method()",
    "p.pac_evaluate(p.box_pac, 'many')",
    "p.learn_interval([('a', True)])",
    "lab.Problem(p.box_pac, bounds=[bounds.vc_lower(4)])",
    "p.traced(3)",
    "p.random_float()",
    "pipe(p.random_point, fmap(p.float_to_literal))",
    "pipe(p.random_float, bind(p.float_to_literal))",
    "compose(p.learn_box, p.float_to_literal)",
    "p.fold_m(p.random_int, 0, ['a'])",
    "testing.assert_agrees(p.interval_pac, p.learn_box)",
    "testing.check_learner(p.learn_box, labels=3)",
    "p.eval_rand(pipe(p.random_int(1, 6), pointfree.sample_from(5)), p.mk_std_gen(1))[0].upper()",
    "pipe(p.random_point, pointfree.sample_from(5), fmap(pointfree.label_data(p.HalfLine(1))))",
    "lab.from_data([1.5], [True], p.learn_stump, 0.1, loss=lambda y, _: y.no_such_method())",
]


# It does not check `_replace`.
PYRIGHT_MISSES = {BAD[2]}
PYRIGHT = ROOT / ".venv/pyright/node_modules/.bin/pyright"


def by_mypy(folder):
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--config-file=",
        "good.py",
        "arrays.py",
        "bad.py",
        "right_programs.py",
    ]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert "checked 4 source files" in ran.stdout, ran
    found = [line.split(":", 2) for line in ran.stdout.splitlines() if ": error:" in line]
    return [(name, int(line), text) for name, line, text in found]


def by_pyright(folder):
    if not (PYRIGHT.exists() or os.environ.get("CI")):
        pytest.skip("`make test` installs pyright, with npm")
    settings = {"typeCheckingMode": "strict", "extraPaths": [str(ROOT)]}
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    command = [PYRIGHT, "--outputjson", "--pythonpath", sys.executable]
    report = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)
    assert report["summary"]["filesAnalyzed"] == 4
    return [
        (os.path.basename(each["file"]), each["range"]["start"]["line"] + 1, each["message"])
        for each in report["generalDiagnostics"]
    ]


@pytest.mark.parametrize("check", [by_mypy, by_pyright])
def test_a_users_file_passes_with_no_any_and_each_mismatch_is_rejected(check, tmp_path):
    (tmp_path / "good.py").write_text("# mypy: disallow-any-expr\n" + GOOD)
    (tmp_path / "arrays.py").write_text(WITH_NUMPY)
    shutil.copy(ROOT / "tests/release/right_programs.py", tmp_path)
    imports = "import pacfn as p; from pacfn import bounds, lab, pointfree, testing"
    imports += "; from pacfn.prelude import bind, compose, fmap, pipe"
    (tmp_path / "bad.py").write_text("\n".join([imports, *BAD]))
    errors = check(tmp_path)
    assert [each for each in errors if each[0] != "bad.py"] == []
    missed = {BAD[at] for at in range(len(BAD)) if at + 2 not in {line for _, line, _ in errors}}
    assert missed <= (PYRIGHT_MISSES if check is by_pyright else set())
