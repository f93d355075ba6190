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
from snippets import blocks, output_of
from support import ROOT

import pacfn as p
from pacfn import bounds, lab, testing
from pacfn.cli.app import app
from pacfn.lab.catalogue import PROBLEMS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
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
    elif words[0] == "pytest":
        assert words == ["pytest"]
    elif words[0] == "pacfn":  # `test_reproduce` runs it with fewer trials
        typer.main.get_command(app).commands[words[1]].make_context(words[1], words[2:])
    else:
        extras = re.fullmatch(r"pip install \.(?:\[(.*)\])?", " ".join(words))[1]
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        assert not extras or set(extras.split(",")) <= set(project["optional-dependencies"])


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_reference_names_everything_public():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    commands = typer.main.get_command(app).commands
    flags = [flag for each in commands.values() for param in each.params for flag in param.opts]
    public = [*p.__all__, *lab.__all__, *testing.__all__, *bounds.__all__, *PROBLEMS]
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
    "decision_tree": (10, [("a small box, learn_box: ", 0.043, 0.0037)]),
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
    monkeypatch.setattr(sys, "argv", [name, str(trials)])
    runpy.run_path(str(ROOT / f"docs/examples/{name}.py"))
    printed = capsys.readouterr().out
    assert f"VC dimension at least {dim}\n" in printed
    low, high, enough = map(
        int, re.search(r"(?s)interval (\d+) to (\d+).*sufficient: (\d+)", printed).groups()
    )
    assert low <= (truth or low) <= high < enough
    assert re.findall(r"(\d+) labellings; Cover: \1\n", printed) == ["14", "32"] * (
        name == "half_spaces"
    )


def test_every_example_is_run():
    scripts = {script.stem for script in ROOT.glob("docs/examples/*.py")}
    assert scripts == {*EXAMPLES, *CLASSES, "plain_article"}  # the last, by test_traced.py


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
