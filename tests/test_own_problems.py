"""PROBLEM as `file.py:name` or `module:name`."""

import re
from pathlib import Path

import pytest

SOURCE = """
from dataclasses import dataclass
import pacfn as p

@dataclass(frozen=True)
class Wrapped:
    inner: "object"
    def __call__(self, x):
        return self.inner(x)

def fragile(data):
    if sum(y for _, y in data) == 7:
        raise ValueError("seven")
    return p.learn_interval(data)

same = p.interval_pac._replace(learn_fn=lambda data: Wrapped(p.learn_interval(data)))
family = p.hyperbox_pac
broken = p.interval_pac._replace(learn_fn=fragile)
silent = p.interval_pac._replace(learn_fn=lambda data: lambda x: None)
swapped = p.PACTuple(p.learn_interval, p.random_interval, p.random_float, 0.1)
number = 3
wrong = lambda dim: "text"
"""
QUICK = "--seed 1 --trials 8 --sizes 0,200 --format article"


@pytest.fixture(autouse=True)
def _user_file(pacfn):
    Path("users_problems.py").write_text(SOURCE)


@pytest.mark.parametrize(
    ("own", "built_in"),
    [
        ("users_problems.py:same", "interval"),
        ("users_problems.py:same --jobs 2", "interval"),
        ("users_problems:same", "interval"),
        ("users_problems.py:family --dim 3", "box --dim 3"),
        ("pacfn:box_pac", "box"),
    ],
)
def test_they_run_like_built_in_ones(pacfn, own, built_in):
    ran = pacfn(f"curve {own} {QUICK}")
    assert ran == pacfn(f"curve {built_in} {QUICK}")
    assert ran.status == 0


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing.py:x", "'missing.py' does not exist"),
        ("missing.module:x", "'missing.module' was not found"),
        ("users_problems.py", "file.py:name"),
        ("users_problems.py:nope", "defines no 'nope'; it has same, broken"),
        ("users_problems.py:number", "but is int 3"),
        ("users_problems.py:wrong", "but returned str"),
        ("users_problems.py:swapped", "expected a Rand"),
        ("users_problems.py:same --risk exact", "no formula"),
    ],
)
def test_mistakes_get_one_line(pacfn, name, message):
    status, out, err = pacfn(f"curve {name} {QUICK}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_learners_exception_shows_its_frames_and_replays(pacfn):
    Path("t.csv").write_text("earlier")
    line = "curve users_problems.py:broken --seed 4 --sizes 3,20 --format csv --save-trials t.csv"
    status, out, err = pacfn(line)
    assert (status, len(out.splitlines())) == (1, 2)
    assert re.findall(r'File ".*?([\w.]+)", line \d+, in (\w+)', err) == [
        ("users_problems.py", "fragile")
    ]
    assert "ValueError: seven" in err
    assert Path("t.csv").read_text() == "earlier"
    assert not list(Path().glob(".pacfn*"))
    assert pacfn(f"{line} --jobs 2") == (status, out, err)
    assert pacfn(re.search("Replay it: pacfn (show .*--seed 4 --m 20 .*)", err)[1]) == (1, "", err)


def test_a_concept_that_returns_none(pacfn):
    status, out, err = pacfn(f"curve users_problems.py:silent {QUICK}")
    assert (status, out) == (2, "")
    assert "must return one label, such as True or False, got None" in err


@pytest.mark.parametrize("text", ["1 / 0", "def (", "import no_such_package"])
def test_a_file_that_fails_to_load(pacfn, text):
    Path("bad.py").write_text(text)
    status, _, err = pacfn("curve bad.py:x")
    assert (status, err.count("File ")) == (1, 1)
    assert 'bad.py", line 1' in err


def test_a_name_stays_text(pacfn):
    Path(r"[bold]$\x$.py").write_text(SOURCE)
    status, out, _ = pacfn(r"curve '[bold]$\x$.py:same' --seed 1 --trials 2 --sizes 5 --plot f.svg")
    assert status == 0
    assert r"[bold]$\x$.py:same" in out
    assert r"[bold]$\x$.py:same" in Path("f.svg").read_text()
