import cProfile
import csv
import io
import json
import pstats
import re
from pathlib import Path

import pytest
from support import draw

import pacfn as p
from pacfn import bounds
from pacfn.cli.commands.bound import NAMES
from pacfn.lab import Estimate, shatters
from pacfn.lab.catalogue import PROBLEMS

QUICK = "--seed 1 --trials 20 --sizes 10,300"


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_curve_as_csv(pacfn):
    status, out, err = pacfn("curve box --seed 3 --trials 30 --sizes 900 --epsilon 1% --format csv")
    assert (status, err) == (0, "")
    assert out.startswith("m,trials,failures,delta,ci_low,ci_high,box_union,box_binomial,")
    (row,) = rows(out)
    assert float(row["delta"]) == draw(p.estimate_delta(p.box_pac, 900, 30), 3)
    assert float(row["ci_high"]) == Estimate(900, 30, int(row["failures"])).ci_high
    assert float(row["box_union"]) == bounds.box_union(2).delta(900, 0.01)


def test_curve_as_json_records_its_settings(pacfn):
    document = json.loads(pacfn(f"curve box --dim 3 {QUICK} --noise 1/10 --format json").out)
    assert (document["format_version"], document["pacfn_version"]) == (1, p.__version__)
    assert (document["problem"], document["seed"]) == ("box", 1)
    assert document["settings"] == {
        "dim": 3,
        "epsilon": 0.01,
        "noise": 0.1,
        "risk": "exact",
        "test_size": 10_000,
        "trials": 20,
        "sizes": [10, 300],
    }
    assert list(document["rows"][0]) == [
        *("m", "trials", "failures", "delta", "ci_low", "ci_high"),
        "mean_error",
        "mean_train_error",
    ]


@pytest.mark.parametrize(
    ("name", "column"),
    [("conjunction-as-published", "finite_class"), ("interval-widest-gap", "consistent_interval")],
)
def test_a_refuted_bound_is_marked(pacfn, name, column):
    header = rows(pacfn(f"curve {name} {QUICK} --format csv").out)[0]
    assert (column in header, f"{column}_not_guaranteed" in header) == (False, True)
    assert column not in pacfn(f"bound {name} --m 900 --epsilon 1%").out


def test_a_picked_seed_is_reported_and_repeats(pacfn):
    first = pacfn("curve interval --trials 20 --sizes 50")
    seed = re.search(r"--seed (\d+)", first.err)[1]
    assert pacfn(f"curve interval --trials 20 --sizes 50 --seed {seed}") == (0, first.out, "")


def test_saved_trials_replay(pacfn):
    options = "stump --seed 5 --noise 0.2 --risk exact"
    pacfn(f"curve {options} --trials 60 --sizes 10,10,30 --save-trials t.csv")
    saved = rows(Path("t.csv").read_text())
    assert list(saved[0]) == ["m", "trial", "train_error", "error"]
    assert [int(row["trial"]) for row in saved] == list(range(180))
    shown = pacfn(f"show {options} --m {saved[177]['m']} --trial 177").out
    assert f"train error: {saved[177]['train_error']}\n" in shown
    assert f"error:       {saved[177]['error']} (exact" in shown


def test_cautions_go_to_stderr(pacfn):
    assert "lighter than epsilon" in pacfn(f"curve box --dim 9 {QUICK}").err
    warned = pacfn(f"curve interval {QUICK} --epsilon 1e-4 --risk sampled").err
    assert warned.startswith("pacfn: warning: epsilon = 0.0001 is too small for a test set")


def test_complexity(pacfn):
    line = "complexity box-cube --dim 1,2 --epsilon 10% --delta 0.05 --trials 100 --seed 1"
    status, out, err = pacfn(f"{line} --format csv --plot c.png")
    assert (status, Path("c.png").exists()) == (0, True)
    assert out.startswith("dim,m,m_low,m_high,box_union,box_binomial,")
    table = rows(out)
    assert [(r["box_binomial"], r["consistent_interval"]) for r in table] == [
        ("46", "88"),
        ("76", ""),
    ]
    assert [r["box_lower"] for r in table] == ["22", "37"]
    assert "assumes" in err
    assert "Error is exact" in err
    assert [r["m"] for r in json.loads(pacfn(f"{line} --format json").out)["rows"]] == [
        int(r["m"]) for r in table
    ]
    assert f"{table[1]['m_low']} to {table[1]['m_high']}" in pacfn(line).out


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("finite-class --size 3^10 --epsilon 10% --delta 1/20", "m", 140),
        ("finite-class --size 3^16+1 --epsilon 0.01 --delta 5%", "m", 2058),
        ("hoeffding --size 1e2 --epsilon 0.05 --delta 0.03", "m", 1761),
        ("angluin-laird --size 1000 --noise 0.2 --epsilon 0.1 --delta 0.05", "m", 5888),
        ("half-line --epsilon 0.1 --delta 0.05", "m", 37),
        ("box --dim 4 --epsilon 0.01 --delta 0.05", "m", 1312),
        ("box-union --dim 1 --m 738 --epsilon 0.01", "delta", pytest.approx(0.04994, rel=1e-3)),
        ("box-union --dim 1 --m 738 --delta 0.05", "epsilon", pytest.approx(0.01, rel=1e-3)),
        ("finite-class --size 2**100000 --m 10 --delta 0.05", "epsilon", None),
        ("circle --epsilon 2% --delta 5%", "m", 149),
        ("vc-lower --dim 16 --epsilon 1% --delta 5%", "m", 656),
        ("holdout --m 100 --mistakes 10 --delta 5%", "epsilon", pytest.approx(0.1637176)),
        ("box --noise 0.1 --epsilon 0.1 --delta 0.1", "bound", None),
    ],
)
def test_bound(pacfn, line, key, value):
    document = json.loads(pacfn(f"bound {line} --format json").out)
    assert {"bound", "m", "epsilon", "delta"} <= set(document)
    assert document[key] == value


def test_a_problem_lists_its_bounds_tightest_first(pacfn):
    out = pacfn("bound box --dim 4 --epsilon 0.01 --delta 0.05").out
    *sizes, necessary = [int(m) for m in re.findall(r"\): m = (\d+)", out)]
    assert necessary == 655
    assert "box_lower" not in pacfn("bound box --dim 4 --epsilon 0.1 --delta 0.05").out
    assert sizes[:2] == [1312, 4061]
    assert sizes == sorted(sizes)
    assert out.count("formula:") == out.count("assumes:") == 10
    assert "no epsilon below 1" in pacfn("bound box-union --dim 1 --m 3 --delta 0.05").out


def test_list_version_and_help(pacfn):
    assert set(pacfn("list").out.split()) >= {*PROBLEMS, *NAMES}
    assert pacfn("--version") == (0, f"pacfn {p.__version__}\n", "")
    for command in ("curve", "bound", "complexity", "forecast", "show", "vc", "reproduce", "list"):
        text = re.sub(r"\x1b\[[\d;]*m", "", pacfn(f"{command} --help").out)
        assert f"Example: pacfn {command}" in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("curve interval --max-m -5", "max_m must be at least 0, got -5"),
        ("curve interval --sizes 5,-1", "m must be at least 0, got -1"),
        ("curve interval --sizes 5,,6", "got ''"),
        ("curve interval --sizes 500,1,000", "write a thousand as 1000"),
        ("complexity box --dim 1,024", "write a thousand as 1000"),
        ("curve interval --trials 1.000", "thousands or decimals"),
        ("complexity interval --min-m 9 --max-m 5", "above max_m"),
        ("vc conjunction --plot a.png", "one or two dimensions"),
        ("bound holdout --m 5 --delta 0.1", "needs --mistakes"),
        ("bound half-line --m 5 --delta 0.1 --mistakes 1", "does not take --mistakes"),
        ("curve interval --sizes 5 --step 2", "one or the other"),
        ("curve interval --trials 0", "trials must be at least 1, got 0"),
        ("curve interval --step 0", "step must be at least 1, got 0"),
        ("curve interval --epsilon 1", "epsilon must be strictly between 0 and 1, got 1.0"),
        ("curve interval --epsilon nan", "got nan"),
        ("curve interval --epsilon 1/0", "got '1/0'"),
        ("curve interval --noise 50%", "below 0.5, got 0.5"),
        ("curve interval --jobs 0", "jobs must be at least 1"),
        ("curve interval --seed 2^64", "seed must be within"),
        ("curve interval --dim 3", "dim does not apply to interval, got 3"),
        ("curve interval --format xml", "xml"),
        ("curve interval --view error", "needs --plot"),
        ("curve box --dim 0", "dim must be at least 1, got 0"),
        ("curve box --dim 1000000000", "limit of 10,000"),
        ("curve box --max-m 1000000000000", "limit is 200,000,000"),
        ("curve box --max-m 1e7 --step 1", "limit is 100,000"),
        ("curve box --trials 1e9", "limit is 1,000,000,000"),
        ("curve box --test-size 1e10", "limit is 200,000,000"),
        ("curve k-intervals --dim 10000 --sizes 10,1e6", "limit of 4,000,000,000"),
        ("curve box-cross --dim 5000", "limit of 256"),
        ("curve intreval", "unknown problem 'intreval'; did you mean 'interval'?"),
        ("curve interval --plot no/such.png", "--plot: cannot write 'no/such.png'"),
        ("curve interval --plot figure.doc", "must end in .png"),
        ("curve interval --save-trials .", "it is a folder"),
        ("curve interval --save-trials a.png --plot a.png", "the same file"),
        ("curve", "PROBLEM"),
        ("reproduce --out /dev/null/x", "--out: cannot write"),
        ("show conjunction --m 5 --plot a.png", "one or two dimensions"),
        ("show interval --m 5 --trial -1", "trial must be at least 0"),
        ("complexity interval --trials 50", "use at least 72"),
        ("complexity interval --confidence 95", "confidence must be"),
        ("bound half-line --m 5", "exactly two"),
        ("bound half-line --m 5 --epsilon 0.1 --delta 0.1", "exactly two"),
        ("bound finite-class --m 5 --epsilon 0.1", "needs --size"),
        ("bound box-union --dim 1 --size 4 --m 5 --epsilon 0.1", "does not take --size"),
        ("bound finite-class --size 9^999999999 --m 5 --epsilon 0.1", "past the limit"),
        ("bound finite-class --size 1e999999999 --m 5 --epsilon 0.1", "past the limit"),
        ("bound finite-class --size len([]) --m 5 --epsilon 0.1", "whole number"),
        ("bound finite-class --size 0 --m 5 --epsilon 0.1", "size must be at least 1, got 0"),
        ("bound hoefding --m 5 --epsilon 0.1", "did you mean 'hoeffding'?"),
    ],
)
def test_bad_input_gets_one_line(pacfn, line, message):
    status, out, err = pacfn(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(Path().iterdir())


def test_vc(pacfn):
    document = json.loads(pacfn("vc box --seed 1 --budget 2000 --format json --plot v.png").out)
    assert (document["vc_dimension"], document["exact"], document["necessary"]) == (4, False, 337)
    assert shatters(p.box_pac, map(tuple, document["points"]))
    assert Path("v.png").exists()
    assert "conditional" in pacfn("vc stump --seed 1 --budget 99 --plot v.png").out
    assert "conditional" not in pacfn("vc conjunction --dim 2 --seed 1").out


def test_a_data_file_gets_the_lines_to_write(pacfn):
    status, _, err = pacfn("curve data.csv")
    assert (status, "read_csv('data.csv')" in err, "from_data(" in err) == (2, True, True)


def test_the_command_runs_the_articles_functions(pacfn):
    with cProfile.Profile() as profile:
        pacfn(f"curve interval {QUICK} --format article")
    ran = {name for file, _, name in pstats.Stats(profile).stats if file.endswith("pac.py")}
    assert ran >= {"sample_from", "label_data", "error_of"}


def test_reproduce(pacfn, monkeypatch):
    monkeypatch.setattr("pacfn.cli.commands.curve.TRIALS", 5)
    monkeypatch.setattr("pacfn.cli.commands.complexity.TRIALS", 72)
    status, out, _ = pacfn("reproduce --out a/b --seed 7")
    tables, figures = ({f.stem for f in Path("a/b").glob(f"*.{kind}")} for kind in ("csv", "png"))
    assert (status, len(tables), len(list(Path("a/b").iterdir()))) == (0, 17, 34)
    assert tables == figures >= {"conjunction-as-published-k16", "complexity-literals"}
    assert "interval-widest-gap" in out
    alone = pacfn("curve box --risk sampled --seed 7 --trials 5 --format csv").out
    assert Path("a/b/box.csv").read_text() == alone
