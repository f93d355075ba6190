"""The options that commands share, each checked as it is read by the library's own rule."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pacfn._base import checks
from pacfn._base.types import A
from pacfn.cli.reading.numbers import parse_fraction, parse_list, parse_whole
from pacfn.cli.writing import terminal
from pacfn.lab import Risk
from pacfn.rand.stdgen import check_seed


def option(flag: str, metavar: str, read: Callable[[str], object], text: str) -> object:
    def parser(value: object) -> object:
        try:
            return read(str(value))
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(flag, metavar=metavar, parser=parser, help=text)


def whole(
    name: str, check: Callable[[int], int] | None = None, least: int = 0
) -> Callable[[str], int]:
    """A reader of a whole number: at least `least`, unless it has a `check` of its own."""
    rule = check or partial(checks.whole, name, least=least)
    return lambda text: rule(parse_whole(name, text))


def fraction(name: str) -> Callable[[str], float]:
    return lambda text: checks.fraction(name, parse_fraction(name, text))


def several(read: Callable[[str], A]) -> Callable[[str], Sequence[A]]:
    return lambda text: [read(part) for part in parse_list(text)]


def path(text: str) -> Path:
    """With `~` expanded, which a shell leaves alone in `--plot=~/a.png`."""
    return Path(os.path.expanduser(text))


def _noise(text: str) -> float:
    return checks.noise_rate(parse_fraction("noise", text))


read_dim = whole("dim", checks.dimension)

ProblemName = Annotated[
    str,
    typer.Argument(
        metavar="PROBLEM", help="A name from `pacfn list`, `file.py:name` or `module:name`."
    ),
]
Dim = Annotated[int | None, option("--dim", "D", read_dim, "Dimensions, variables or intervals.")]
Epsilon = Annotated[
    float | None,
    option(
        "--epsilon",
        "E",
        partial(parse_fraction, "epsilon"),  # its range depends on the problem's loss
        "The error that is tolerated: 0.01, 1% or 1/100.",
    ),
]
Score = Annotated[
    float | None,
    option(
        "--score",
        "S",
        partial(parse_fraction, "score"),
        "The goal in the score's own units, such as an AUC of 0.95, in place of --epsilon.",
    ),
]
Delta = Annotated[
    float | None,
    option("--delta", "D", fraction("delta"), "The chance of failure that is tolerated."),
]
Noise = Annotated[
    float | None, option("--noise", "ETA", _noise, "The rate at which training labels flip.")
]
TrialCount = Annotated[
    int, option("--trials", "N", whole("trials", checks.trial_count), "Trials at each m.")
]
Step = Annotated[
    int | None, option("--step", "S", whole("step", least=1), "From one m to the next (25).")
]
LastSize = Annotated[
    int | None, option("--max-m", "M", whole("max_m"), "The last m; `pacfn list` has defaults.")
]
Sizes = Annotated[
    Sequence[int] | None,
    option("--sizes", "M,M,...", several(whole("m")), "These m, in place of even steps."),
]
Confidence = Annotated[
    float, option("--confidence", "C", fraction("confidence"), "How often an interval should hold.")
]
Seed = Annotated[
    int | None,
    option("--seed", "N", whole("seed", check_seed), "Without one, a seed is picked and reported."),
]
RiskKind = Annotated[
    Risk | None,
    typer.Option(
        "--risk",
        help="Measure error on a fixed test set, or work it out exactly. By default it is exact "
        "where that is cheap, and elsewhere the test set grows as needed.",
    ),
]
TestSize = Annotated[
    int | None,
    option("--test-size", "N", whole("test_size", least=1), "Fix the points in each test set."),
]
Jobs = Annotated[
    int,
    option(
        "--jobs",
        "N",
        whole("jobs", checks.job_count),
        "Workers, or -1 for every core. The output is the same.",
    ),
]
Plot = Annotated[
    Path | None, option("--plot", "FILE", path, "Write a figure: .png, .svg, .pdf or .jpg.")
]
Traced = Annotated[
    bool,
    typer.Option(
        "--traced", help="Run your own pure Python on arrays. It may also let error be exact."
    ),
]


def settle_seed(seed: int | None) -> int:
    if seed is None:
        seed = int.from_bytes(os.urandom(4))
        terminal.tell(f"seed {seed} (repeat this run with --seed {seed})")
    return seed
