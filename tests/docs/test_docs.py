"""Every snippet in the manual runs, and prints what the page shows."""

import doctest
import inspect
import re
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
from support import ROOT, draw

import pacfn as p
from pacfn import bounds, lab, testing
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


def test_the_reference_names_every_option_and_problem():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    commands = typer.main.get_command(app).commands
    flags = [flag for each in commands.values() for param in each.params for flag in param.opts]
    wanted = [*commands, *PROBLEMS, *(flag for flag in flags if flag.startswith("--"))]
    assert [name for name in wanted if not re.search(rf"`{re.escape(name)}\b", text)] == []


def test_a_function_with_over_three_arguments_explains_each():
    public = [getattr(each, name) for each in (p, bounds, lab, testing) for name in each.__all__]
    functions = [each for each in public if inspect.isfunction(each) and each is not p.output_data]
    for function in [*functions, lab.Problem]:
        names, text = inspect.signature(function).parameters, inspect.getdoc(function)
        if len(names) > 3:
            assert [name for name in names if not re.search(rf"\b{name}: ", text)] == [], function
            assert "Raises:" in text or function is lab.Problem, function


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
