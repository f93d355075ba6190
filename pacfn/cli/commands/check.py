"""`pacfn check`: the report of `check_learner`, a row at a time."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from pacfn.cli.reading import loading
from pacfn.cli.reading.numbers import parse_fraction
from pacfn.cli.reading.options import option, whole
from pacfn.cli.writing import terminal
from pacfn.lab import named_problem


def check(
    subject: Annotated[
        str,
        typer.Argument(
            metavar="SUBJECT",
            help="`file.py:name` or `module:name`, of a model, a learner or a problem; or a name "
            "from `pacfn list`.",
        ),
    ],
    laws: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LAW]...", help="Laws that must hold. By default, the owed ones."),
    ] = None,
    like: Annotated[
        str | None, option("--like", "X", str, "The model that it is meant to resemble.")
    ] = None,
    labels: Annotated[
        str | None,
        option("--labels", "0,1,2", str, "Every label that it takes, or `float` for a regressor."),
    ] = None,
    features: Annotated[
        int, option("--features", "D", whole("features", least=1), "Numbers in a point.")
    ] = 2,
    timeout: Annotated[
        float, option("--timeout", "SECONDS", partial(parse_fraction, "timeout"), "For one fit.")
    ] = 10,
) -> None:
    """Test whether a model is sound. The status is 0 if it passes, and 1 if not."""
    try:
        from pacfn.testing import results, verdict
        from pacfn.testing.laws.table import LAWS
        from pacfn.testing.search.bench import TOLERANCE, Limits
        from pacfn.testing.search.subjects import subject_of
    except ModuleNotFoundError as missing:
        raise ValueError(str(missing)) from None

    files = dict[Path, ModuleType]()
    own = loading.is_users(subject)
    given = loading.named("subject", subject, files) if own else named_problem(subject)
    reference = None if like is None else loading.named("--like", like, files)
    names = [name.replace("-", " ").replace("_", " ") for name in laws or ()]
    width, owed = max(map(len, names or LAWS)), [True]

    def show(row: results.LawCheck) -> None:
        if owed[-1] and not row.owed:
            terminal.emit(f"\n{results.TRAITS_HEADING}\n")
        owed.append(row.owed)
        terminal.emit(f"{results.as_row(row, width)}\n")

    made = subject_of(given, features, _labels(labels), reference)
    limits = Limits.of(None, TOLERANCE, timeout, strict=True)
    found = verdict.checked(made, names, limits, on_row=show)
    terminal.emit("".join(f"\n{line}" for line in [*found._notes(), found._sentence()]) + "\n")
    if not found:
        raise typer.Exit(1)


def _labels(text: str | None) -> list[object] | type[float] | None:
    """Whole numbers, floats or booleans if they all are, and otherwise text."""
    if text is None or text.strip() == "float":
        return None if text is None else float
    parts = [part.strip() for part in text.split(",")]
    if set(parts) == {"False", "True"}:
        return [part == "True" for part in parts]
    for kind in (int, float):
        with suppress(ValueError):
            return [*map(kind, parts)]
    return [*parts]
