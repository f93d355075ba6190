"""A question pays only for its answer. These are counts, and not times."""

import cProfile
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sklearn
from support import draw

import pacfn as p
from pacfn import lab
from pacfn.columns.tables import Features, fingerprints
from pacfn.lab.running import shipping
from pacfn.lab.running.choosing import setting_of


@pytest.mark.parametrize(("name", "most"), [("interval", 300), ("box", 450)])
def test_a_trial_makes_few_calls_though_it_draws_10_000_points(name, most, pacfn):
    def calls(trials):
        line = f"curve {name} --step 100 --max-m 900 --trials {trials} --seed 1 --format article"
        with cProfile.Profile() as profile:
            pacfn(line)
        # Not pstats, which drops all but one of the functions that share a file, line and name.
        return sum(entry.callcount for entry in profile.getstats())

    calls(20)  # which imports whatever is needed
    assert (calls(120) - calls(20)) / 1000 <= most


def test_the_articles_table_imports_nothing_that_it_does_not_print():
    code = (
        "import sys; from pacfn.cli.app import run\n"
        "run('curve box --trials 30 --step 200 --seed 1 --format article'.split())\n"
        "print(sorted({'scipy', 'matplotlib', 'joblib', 'rich'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("\n[]\n")


def test_few_targets_are_drawn_beyond_those_of_the_trials():
    drawn = []
    targets = p.Rand.from_value(p.always).map(lambda target: drawn.append(0) or target)
    draw(lab.measure_curve(p.interval_pac._replace(generate_concept=targets), [5], 100))
    assert 100 <= len(drawn) <= 120


def test_traced_changes_nothing_on_a_fixed_test_set(pacfn):
    Path("own.py").write_text(
        "import pacfn as p\n"
        "targets = p.uniform(0, 1).map(lambda cut: lambda x: x >= cut)\n"
        "pac = p.PACTuple(p.uniform(0, 1), targets, p.learn_half_line, 0.3)"
    )
    line = "complexity own.py:pac --delta 0.5 --trials 16 --test-size 300 --seed 1"
    assert pacfn(f"{line} --traced --risk sampled") == pacfn(f"{line} --risk sampled")


def test_a_worker_imports_scikit_learn_only_for_settings_that_were_changed(monkeypatch):
    imported = []
    monkeypatch.setattr(shipping, "import_module", lambda name: imported.append(name) or sklearn)
    usual = shipping.Shipment(setting_of(lab.named_problem("box"), None))
    with sklearn.config_context(transform_output="pandas"):
        changed = shipping.Shipment(usual.setting)
    monkeypatch.delitem(sys.modules, "sklearn")  # as on a new worker
    with usual.as_at_home():
        assert imported == []
    with changed.as_at_home():
        assert sklearn.get_config()["transform_output"] == "pandas"


def test_looking_for_copied_rows_makes_no_python_values_of_a_table_of_numbers(monkeypatch):
    read, points = [], Features.points
    monkeypatch.setattr(Features, "points", lambda self: read.append(len(self)) or points(self))
    assert len(set(fingerprints(Features.of(np.arange(3000.0).reshape(1000, 3) % 900))[0])) == 300
    assert read == [1]
