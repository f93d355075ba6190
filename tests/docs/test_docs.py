"""Every snippet in the manual runs, and prints what the page shows."""

import doctest
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import matplotlib.pyplot as plt
import nbclient
import nbformat
import pytest
import typer
from hypothesis import settings
from snippets import blocks, output_of
from support import ROOT, draw

import pacfn as p
from pacfn import bounds, lab, prelude, testing
from pacfn.cli.app import app
from pacfn.lab.catalogue import PROBLEMS

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
ARTICLE_FILES = [
    (ROOT / f"pacfn/{name}.py").read_text(encoding="utf-8")
    for name in ("pac", "concepts/intervals", "concepts/boxes", "concepts/conjunctions")
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
plt.switch_backend("agg")


def name_of(path):
    return str(path.relative_to(ROOT))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_snippets(page, pacfn):
    names = {"__name__": "__main__"}
    for block in blocks(page):
        match block.kind:
            case "python" if block.file_name:
                Path(block.file_name).write_text(block.text, encoding="utf-8")
                sys.path.insert(0, str(Path.cwd()))
            case "python" if "import *" in block.text:  # which another test pastes after
                exec(block.text, {})
            case "python":
                exec(block.text, names)
            case "pycon":
                test = doctest.DocTestParser().get_doctest(block.text, names, page.name, None, 0)
                report = []
                doctest.DocTestRunner(optionflags=FLAGS).run(test, None, report.append, False)
                assert not report, "".join(report)
                names = test.globs
            case "console":
                for command, shown in block.commands:
                    got = output_of(command, pacfn)
                    assert doctest.OutputChecker().check_output(shown, got, FLAGS), got
            case "py":  # quoted from the article's files, which other tests run
                for piece in block.text.strip("\n").split("\n\n"):
                    assert any(f"\n{piece}\n" in source for source in ARTICLE_FILES), piece
            case "sh":
                for line in block.text.splitlines():
                    check_setup_command(shlex.split(line, comments=True))
            case _:
                pytest.fail(f"no way to run a block of kind {block.kind!r}")
    plt.close("all")


def check_setup_command(words):
    """These install packages or run this very suite, so they get a dry run."""
    if words[0] == "make":
        subprocess.run([*words, "--dry-run"], cwd=ROOT, check=True, capture_output=True)
    elif words[0] == "pacfn":  # `test_reproduce` runs it with fewer trials
        typer.main.get_command(app).commands[words[1]].make_context(words[1], words[2:])
    else:
        extras = re.fullmatch(r"pip install \.(?:\[(.*)\])?", " ".join(words))[1]
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        assert not extras or set(extras.split(",")) <= set(project["optional-dependencies"])


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text(encoding="utf-8")):
        file, _, anchor = target.partition("#")
        linked = page.parent / file if file else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ], target


def test_the_walk_quotes_every_definition_of_the_article():
    quoted = "".join(b.text for b in blocks(ROOT / "docs/article.md") if b.kind == "py")
    for source in ARTICLE_FILES:
        ported = source.partition("# The article ends here")[0]
        names = re.findall(
            r"^(?:def |class )?(\w+)(?:\(|: )", ported.split('"""', 2)[2], re.MULTILINE
        )
        assert [
            name for name in names if not re.search(rf"^(def |class )?{name}\b", quoted, re.M)
        ] == []


def test_the_walks_definitions_can_be_pasted_and_give_the_same_numbers():
    found = blocks(ROOT / "docs/article.md")
    exec(found[0].text, names := {"__name__": __name__})
    for block in found:
        if block.kind == "py":
            exec(block.text, names)
    for name, k in (("interval", None), ("box", None), ("conjunction", 3)):
        parts = ("random_bool_vector", "random_literal_expression")
        pasted = names.get(f"{name}_pac")
        if k:
            drawn = (names[each](k) for each in parts)
            pasted = names["PACTuple"](*drawn, names["learn_literal_expression"], 0.01)
        ours = draw(p.output_data(lab.named_problem(name, k).pac, 2, 300, 600))
        assert names["output_data"] is not p.output_data
        assert draw(names["output_data"](pasted, 2, 300, 600)) == ours


def test_the_reference_names_everything_public():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    commands = typer.main.get_command(app).commands
    flags = [flag for each in commands.values() for param in each.params for flag in param.opts]
    public = [*p.__all__, *lab.__all__, *testing.__all__, *bounds.__all__, *PROBLEMS]
    public += prelude.__all__
    wanted = [*public, *(flag for flag in flags if flag.startswith("--"))]
    assert [name for name in wanted if not re.search(rf"`{re.escape(name)}\b", text)] == []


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


@pytest.mark.parametrize(
    "script", [ROOT / f"docs/examples/{name}.py" for name in EXAMPLES], ids=name_of
)
def test_examples(script, tmp_path, monkeypatch, capsys):
    trials, figures = EXAMPLES[script.stem]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [script.name, str(trials)])
    runpy.run_path(str(script))
    plt.close("all")
    printed = capsys.readouterr().out
    for before, truth, deviation in figures:
        measured = float(re.search(rf"{before}(\d[\d.]*)", printed)[1])
        assert abs(measured - truth) <= 5 * deviation / trials**0.5, printed
    assert (tmp_path / f"{script.stem}.png").stat().st_size


# The dimension, the fewest trials that can confirm δ, and the true m where it is known.
CLASSES = {"parities": (6, 200, 10), "decision_lists": (5, 200, None), "half_spaces": (3, 35, None)}


@pytest.mark.parametrize("name", CLASSES)
def test_classes_of_ones_own(name, monkeypatch, capsys):
    dim, trials, truth = CLASSES[name]
    printed = printed_by(name, trials, monkeypatch, capsys)
    assert f"VC dimension at least {dim}\n" in printed
    low, high, enough = map(
        int, re.search(r"(?s)interval (\d+) to (\d+).*sufficient: (\d+)", printed).groups()
    )
    assert 0 < low <= high < enough
    assert truth is None or low <= truth <= high
    if name == "half_spaces":
        assert re.findall(r"(\d+) labellings; Cover: \1\n", printed) == ["14", "32"]


def printed_by(name, trials, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name, str(trials)])
    runpy.run_path(str(ROOT / f"docs/examples/{name}.py"))
    return capsys.readouterr().out


def test_boosting(monkeypatch, capsys):
    printed = printed_by("boosting", 10, monkeypatch, capsys)
    stump, _, vote, _, _, over = map(float, re.findall(r"\d[\d.]*", printed))
    assert (stump >= 0.3, vote < 0.05, over) == (True, True, 0)


def test_mistake_bounds(monkeypatch, capsys):
    found = re.findall(
        r"most (\d+); theory: at most (\d+)", printed_by("mistake_bounds", 3, monkeypatch, capsys)
    )
    assert [(0 < int(most) <= int(bound), bound) for most, bound in found] == [
        (True, "6"),
        (True, "38"),
        (True, "5"),
    ]


def test_structural_risk(monkeypatch, capsys):
    lines = printed_by("structural_risk", 10, monkeypatch, capsys).splitlines()
    rows = [list(map(float, re.findall(r"\d[\d.]*", line))) for line in lines]
    assert [least <= ours <= most for _, ours, _, least, most in rows] == [True] * 3
    assert rows[-1][1] < rows[0][1] / 2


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


@pytest.mark.parametrize("name", LEARNERS)
def test_the_examples_learners_pass_the_kits_checks(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [name, "200" if name in CLASSES else "1"])
    for pac, consistent in LEARNERS[name](runpy.run_path(str(ROOT / f"docs/examples/{name}.py"))):
        for check in [testing.assert_pure, *[testing.assert_consistent] * consistent]:
            check(pac, max_size=20, settings=settings(max_examples=12))
    plt.close("all")


def test_every_example_is_run():
    scripts = {script.stem for script in ROOT.glob("docs/examples/*.py")}
    others = {"boosting", "mistake_bounds", "structural_risk", "plain_article"}
    assert scripts == {*EXAMPLES, *CLASSES, *others}  # the last, by test_traced.py


def test_the_tour_gives_the_outputs_that_it_shows(tmp_path):
    def texts(notebook):
        return [
            re.sub(r"(\.\d{6})\d+", r"\1", output.get("text") or output["data"]["text/plain"])
            for cell in notebook.cells
            for output in cell.get("outputs", ())
            if output.get("name") != "stderr"  # such as Matplotlib building its font cache
        ]

    tour = nbformat.read(ROOT / "docs/tour.ipynb", 4)
    shown = texts(tour)
    assert texts(nbclient.execute(tour, cwd=str(tmp_path))) == shown
