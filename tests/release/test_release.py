"""What a release gave, every later one gives. Names, parameters and columns may be added."""

import json
import re
from importlib import import_module

import first_release
import pytest
import second_release
import third_release

import pacfn as p
from pacfn import lab, testing
from pacfn._moved import MOVED

RELEASES = (first_release, second_release, third_release)

# What CHANGELOG.md says has been made more accurate.
CHANGED = re.compile(r"/(risk|test_size)/1: |^/curve stump .*/settings/risk: was sampled, is exact")

# The public names that each module defined, in a release before it moved.
DEFINED = {
    "concepts.estimators": "from_estimator",
    "lab.complexity": "Complexity sample_complexity",
    "lab.curves": "Curve measure_curve",
    "lab.estimate": "Estimate",
    "lab.experiment": "run_trial",
    "lab.figures": "plot_complexity plot_curve plot_errors",
    "lab.picture": "plot_trial",
    "lab.problem": "Learnable Problem Risk",
    "lab.risk": "true_error",
    "lab.shattering": "labellings shatters",
    "lab.tables": "from_data",
    "lab.trials": "Trials measure_delta run_trials",
    "lab.vc": "VCDimension vc_dimension",
    "rand.coins": "randomised",
    "rand.combinators": "mixture such_that",
    "rand.distributions": "bernoulli choice normal uniform weighted",
    "rand.families": "bernoulli normal uniform",
    "rand.integers": "random_int",
    "rand.monad": "Do Rand do eval_rand eval_rand_io fork lift_rand run_rand",
    "rand.primitives": "random_bool random_double random_float random_int random_word64",
    "rand.scipy_laws": "from_scipy",
    "rand.sequences": "sequence shuffle traverse tuple_of vector_of",
}


def differences(old, new, path=""):
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(key, value, new.get(key, "missing")) for key, value in old.items()]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = list(zip(range(len(old)), old, new, strict=True))
    else:
        # SciPy's last digits may vary with the platform.
        close = isinstance(old, float) and new == pytest.approx(old, rel=1e-12, abs=0)
        return [] if close or old == new else [f"{path}: was {old}, is {new}"]
    return [each for key, *both in pairs for each in differences(*both, f"{path}/{key}")]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("release", "part"),
    [(release, part) for release in RELEASES for part in release.PARTS],
)
def test_the_release_still_holds(release, part):
    recorded = json.loads(release.RECORD.read_text())
    found = differences(recorded[part.__name__], json.loads(json.dumps(part())))
    assert [each for each in found if not CHANGED.search(each)] == []


def test_a_change_is_noticed_and_an_addition_is_not():
    assert differences({"a": [1.0, {"b": 2}]}, {"a": [1.0, {"b": 2, "c": 3}], "d": 4}) == []
    assert differences({"a": [1.0, {"b": 2}]}, {"a": [1.01, {}]}) == [
        "/a/0: was 1.0, is 1.01",
        "/a/1/b: was 2, is missing",
    ]


def test_types_that_gained_a_label_parameter_still_take_one_argument():
    for generic in (lab.Learnable, lab.Problem, lab.Trial, testing.HardCase):
        assert "float" in repr(generic[float])


@pytest.mark.parametrize("old", MOVED)
def test_each_old_module_gives_a_star_import_the_public_names_that_it_defined(old):
    exec(f"from pacfn.{old} import *", names := {})
    assert set(DEFINED.get(old, "").split()) <= set(names)
    assert not hasattr(import_module(f"pacfn.{old}"), "no_such_name")


def test_public_names_import_from_their_old_modules():
    from pacfn.concepts.estimators import from_estimator
    from pacfn.lab.experiment import run_trial

    from pacfn.lab.problem import Risk
    from pacfn.lab.tables import from_data
    from pacfn.rand.distributions import weighted
    from pacfn.rand.sequences import shuffle

    assert (from_estimator, weighted, shuffle) == (p.from_estimator, p.weighted, p.shuffle)
    assert (run_trial, from_data, Risk) == (lab.run_trial, lab.from_data, lab.Risk)
