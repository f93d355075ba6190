"""What a user's type checker sees, with no plugin and none of this project's settings."""

import subprocess
import sys

import pytest
from support import ROOT

GOOD = """
from collections.abc import Callable, Sequence
from typing import assert_type

from returns.io import IO
from returns.maybe import Maybe

import pacfn as p
from pacfn import bounds, lab, testing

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
assert_type(p.sample_from(3, p.random_point), p.Rand[Sequence[tuple[float, float]]])
assert_type(p.label_data(p.never, [1.5]), Sequence[tuple[float, bool]])
assert_type(point.map(lambda x: x > 0).bind(lambda b: p.random_int(0, b)), p.Rand[int])
assert_type(p.fork(p.sequence([point])), p.Rand[Sequence[float]])
assert_type(p.tuple_of(point, p.random_bool), p.Rand[tuple[float, bool]])
assert_type(p.mixture([(point, 1), (p.normal(0, 1), 2)]), p.Rand[float])
assert_type(p.such_that(p.weighted([("a", 1)]), lambda s: s < "b"), p.Rand[str])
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
"""
BAD = [
    "p.PACTuple(p.random_float, p.random_interval, p.learn_box, 0.1)",
    "p.PACTuple(p.random_float, p.random_box, p.learn_box, 0.1)",
    "lab.named_problem('interval').pac._replace(distribution=p.random_point)",
    "p.random_float.bind(lambda x: x)",
    "p.random_float.no_such_method()",
    "p.pac_evaluate(p.box_pac, 'many')",
]


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    (folder / "good.py").write_text("# mypy: disallow-any-expr\n" + GOOD)
    (folder / "bad.py").write_text("\n".join(["import pacfn as p; from pacfn import lab", *BAD]))
    command = [sys.executable, "-m", "mypy", "--strict", "--config-file=", "good.py", "bad.py"]
    cache = f"--cache-dir={ROOT / '.mypy_cache' / 'user'}"
    ran = subprocess.run([*command, cache], cwd=folder, capture_output=True, text=True)
    assert "checked 2 source files" in ran.stdout, ran
    return [line for line in ran.stdout.splitlines() if ": error:" in line]


def test_a_users_file_passes_with_no_any(errors):
    assert [line for line in errors if not line.startswith("bad.py")] == []


def test_each_mismatch_is_rejected(errors):
    lines = {int(line.split(":")[1]) for line in errors if line.startswith("bad.py")}
    assert lines == set(range(2, 2 + len(BAD)))
