"""Every example runs, prints what it should, and has a learner that passes the kit's checks."""

import re
import runpy
import sys

import matplotlib.pyplot as plt
import pytest
from hypothesis import settings
from support import ROOT, draw

from pacfn import interval_pac, output_data, testing

plt.switch_backend("agg")

# In each script that writes a learner: its problems, each with whether it should be consistent.
LEARNERS = {
    "boosting": lambda names: [(names["pac"], False)],
    "decision_lists": lambda names: [(names["pac"], True)],
    "half_spaces": lambda names: [(names["pac"], True)],
    "parities": lambda names: [(names["pac"], True)],
    "perceptron": lambda names: [(names["problem"], False)],
    "mistake_bounds": lambda names: [(names["line"], True), (names["sparse"], False)],
    "structural_risk": lambda names: [(each, False) for each in names["pacs"]],
    "overfitting": lambda names: [(names["problems"][-1], False)],
    "plain_article": lambda names: [
        (names[each], each != "conjunctions") for each in ("intervals", "boxes", "conjunctions")
    ],
}


@pytest.fixture
def printed_by(tmp_path, monkeypatch, capsys):
    """Runs a script, and checks its learners then, since running it is what takes the time."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        names = runpy.run_path(str(ROOT / f"docs/examples/{name}.py"), run_name="__main__")
        plt.close("all")
        printed = capsys.readouterr().out
        for pac, consistent in LEARNERS[name](names) if name in LEARNERS else ():
            for check in [testing.assert_pure, *[testing.assert_consistent] * consistent]:
                check(pac, max_size=20, settings=settings(max_examples=12))
        return printed

    return run


# Each script's reduced size, and figures that it prints: the words before one, its value at full
# size, and the standard deviation of a single trial. Five standard errors are allowed.
EXAMPLES = {
    "circles": (400, [("the formula gives ", 150, 0), ("δ = (?=.* at m = 100)", 0.133, 0.34)]),
    "noisy_stump": (2000, [("training error ", 0.17, 0.077), ("noisy labels ", 0.256, 0.068)]),
    "gaussian_rectangle": (100, [("δ = ", 0, 0.1)]),
    "overfitting": (
        40,
        [("k = 3: .*, error ", 0.053, 0.022), ("k = 16: .*, error ", 0.183, 0.036)],
    ),
    "perceptron": (100, [("m = 10: .*? ", 0.11, 0.074), ("m = 100: .*? ", 0.013, 0.01)]),
    "generalisation_gap": (
        60,
        [("m = 64: mean gap ", 0.059, 0.05), ("m = 1024: .* rademacher ", 0.199, 0)],
    ),
    "strips": (1, []),
    "decision_tree": (10, [("a small box, learn_box: ", 0.040, 0.0037)]),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name, printed_by, tmp_path):
    trials, figures = EXAMPLES[name]
    printed = printed_by(name, trials)
    for before, truth, deviation in figures:
        measured = float(re.search(rf"{before}(\d[\d.]*)", printed)[1])
        assert abs(measured - truth) <= 5 * deviation / trials**0.5, printed
    assert (tmp_path / f"{name}.png").stat().st_size


# The dimension, the fewest trials that can confirm δ, and the true m where it is known.
CLASSES = {"parities": (6, 200, 10), "decision_lists": (5, 200, None), "half_spaces": (3, 35, None)}


@pytest.mark.parametrize("name", CLASSES)
def test_classes_of_ones_own(name, printed_by):
    dim, trials, truth = CLASSES[name]
    printed = printed_by(name, trials)
    assert f"VC dimension at least {dim}\n" in printed
    low, high, enough = map(
        int, re.search(r"(?s)interval (\d+) to (\d+).*sufficient: (\d+)", printed).groups()
    )
    assert 0 < low <= high < enough
    assert truth is None or low <= truth <= high
    if name == "half_spaces":
        assert re.findall(r"(\d+) labellings; Cover: \1\n", printed) == ["14", "32"]


def test_boosting(printed_by):
    printed = printed_by("boosting", 10)
    stump, _, vote, _, _, over = map(float, re.findall(r"\d[\d.]*", printed))
    assert (stump >= 0.3, vote < 0.05, over) == (True, True, 0)


def test_mistake_bounds(printed_by):
    found = re.findall(r"most (\d+); theory: at most (\d+)", printed_by("mistake_bounds", 3))
    assert [(0 < int(most) <= int(bound), bound) for most, bound in found] == [
        (True, "6"),
        (True, "38"),
        (True, "5"),
    ]


def test_structural_risk(printed_by):
    lines = printed_by("structural_risk", 10).splitlines()
    rows = [list(map(float, re.findall(r"\d[\d.]*", line))) for line in lines]
    assert [least <= ours <= most for _, ours, _, least, most in rows] == [True] * 3
    assert rows[-1][1] < rows[0][1] / 2


def test_the_plain_article(printed_by):
    ours = draw(output_data(interval_pac, 1, 25, 600), 42)
    assert printed_by("plain_article", "interval", 1) == ours + "\n"


def test_every_example_is_run():
    scripts = {script.stem for script in ROOT.glob("docs/examples/*.py")}
    others = {"boosting", "mistake_bounds", "structural_risk", "plain_article"}
    assert scripts == {*EXAMPLES, *CLASSES, *others}
