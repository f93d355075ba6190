"""PROBLEM as `file.py:name` or `module:name`."""

import re
import sys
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

import functools, os, pickle, sys

@functools.lru_cache
def helper(n):
    return n and helper(n - 1)

def round_trip(data):
    return pickle.loads(pickle.dumps(Wrapped(p.learn_interval(data[helper(2):]))))

def ending(action):
    return p.interval_pac._replace(learn_fn=lambda _: action())

pickling = p.interval_pac._replace(learn_fn=round_trip)
exits, stops = ending(lambda: sys.exit(0)), ending(lambda: next(iter(())))
greedy, killed = ending(lambda: bytes(10**15)), ending(lambda: os.kill(os.getpid(), 9))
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
        ("users_problems.py:same --traced", "interval"),
        ("users_problems.py:pickling", "interval"),
        ("users_problems.py:pickling --jobs 2", "interval"),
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
    Path("t.csv").write_text(earlier := "m,trial,train_error,error\r\n1,0,0,0\r\n")
    line = "curve users_problems.py:broken --seed 4 --sizes 3,20 --format csv --save-trials t.csv"
    status, out, err = pacfn(line)
    assert (status, len(out.splitlines())) == (1, 2)
    assert re.findall(r'File ".*?([\w.]+)", line \d+, in (\w+)', err) == [
        ("users_problems.py", "fragile")
    ]
    assert "ValueError: seven" in err
    assert Path("t.csv").read_bytes() == earlier.encode()
    assert not list(Path().glob(".pacfn*"))
    assert pacfn(f"{line} --jobs 2") == (status, out, err)
    assert pacfn(re.search("Replay it: pacfn (show .*--seed 4 --m 20 .*)", err)[1]) == (1, "", err)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("exits", "your code called sys.exit(0)"),
        ("greedy", "out of memory"),
        ("killed --jobs 2", "a worker died"),
    ],
)
def test_other_endings_get_one_line(pacfn, name, said):
    status, out, err = pacfn(f"curve users_problems.py:{name} {QUICK}")
    assert (status, out, err.count("\n"), said in err) == (1, "", 1, True)


def test_a_stop_iteration_is_shown_as_itself(pacfn):
    status, out, err = pacfn("complexity users_problems.py:stops --seed 1")
    assert (status, out) == (1, "")
    assert re.search(r"users_problems.py.*\nStopIteration\nRaised in trial 0", err, re.DOTALL)


@pytest.mark.parametrize("target", ["reader.py", "users_problems.py", "rows.csv", "~/late.csv"])
def test_no_input_is_replaced(pacfn, monkeypatch, target):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    monkeypatch.delitem(sys.modules, "users_problems", raising=False)
    Path("rows.csv").write_text("1")
    Path("late.csv").write_text("2")
    Path("reader.py").write_text(
        "from users_problems import same\nopen('rows' + '.csv').close()\nlater = 'late.csv'"
    )
    before = {file: file.read_text() for file in Path().glob("*.*")}
    status, _, err = pacfn(f"curve ~/reader.py:same {QUICK} --save-trials {target}")
    assert (status, "did not write" in err) == (2, True)
    assert {file: file.read_text() for file in before} == before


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


def test_a_table_that_native_code_read_is_not_replaced(pacfn):
    rows = "x,y\n" + "".join(f"{x},{x > 19}\n" for x in range(40))
    Path("rows.csv").write_text(rows)
    Path("native.py").write_text(
        "import polars, pacfn as p; from pacfn import lab\n"
        "frame = polars.read_csv('ro*.csv')\n"
        "table = lab.from_data(frame['x'], frame['y'], p.learn_stump, 0.2)"
    )
    line = "curve native.py:table --sizes 5 --trials 2 --seed 1 --save-trials"
    status, _, err = pacfn(f"{line} rows.csv")
    assert (status, "did not write" in err) == (2, True)
    assert Path("rows.csv").read_text() == rows
    Path("t.csv").touch()
    assert [pacfn(f"{line} t.csv").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf", "jpg"])
def test_a_figure_replaces_only_an_earlier_figure(pacfn, suffix):
    line = f"show users_problems.py:same --m 5 --seed 1 --plot a.{suffix}"
    assert [pacfn(line).status for _ in range(2)] == [0, 0]
    Path(f"a.{suffix}").write_bytes(b"the user's own image")
    assert (pacfn(line).status, Path(f"a.{suffix}").read_bytes()) == (2, b"the user's own image")


def test_a_loop_of_links_gets_one_line(pacfn):
    Path("loop.png").symlink_to("loop.png")
    status, _, err = pacfn(f"curve interval {QUICK} --plot loop.png --save-trials t.csv")
    assert (status, err.count("\n"), "cannot write 'loop.png'" in err) == (2, 1, True)
