"""What a release gave, every later one gives. Names, parameters and columns may be added."""

import json
import pickle
import re
from typing import get_args

import fifth_release
import first_release
import held_parts
import pytest
import second_release
import third_release

from pacfn import lab, testing
from pacfn._old_pickles import MOVED, retired

RELEASES = (first_release, second_release, third_release, fifth_release)

# What CHANGELOG.md says has been made more accurate.
CHANGED = re.compile(
    r"/(risk|test_size)/1: |^/curve stump .*/settings/risk: was sampled, is exact"
    r"|^/size/[12]: |^/check/0: was holds, is inconclusive"  # on a table of 60 rows
)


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


def test_types_that_gained_a_label_parameter_take_it_to_be_bool():
    for generic in (lab.Problem, lab.Trial, testing.HardCase):
        assert get_args(generic[float]) == (float, bool)


@pytest.mark.parametrize("commit", ["bf0b119", "ecff7c2", "c6beca7"])
def test_what_a_stored_learner_holds_still_runs(commit):
    stored = pickle.loads((held_parts.DATA / f"parts-{commit}.pickle").read_bytes())
    assert {name: held_parts.used(part) for name, (part, _) in stored.items()} == {
        name: expected for name, (_, expected) in stored.items()
    }


def test_each_row_of_the_migration_and_each_retired_name_has_a_stored_pickle():
    moved, found = set(), set()

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            found.add(value := super().find_class(module, name))
            if getattr(value, "__module__", module) != module:
                moved.add(module.removeprefix("pacfn."))
            return value

    for file in held_parts.DATA.glob("*.pickle"):
        with file.open("rb") as opened:
            Watching(opened).load()
    own = [each for each in vars(retired).values() if callable(each)]
    assert set(MOVED) <= moved
    assert {each for each in own if each.__module__ == retired.__name__} <= found
