"""`pacfn list`: the names that the other commands take."""

from pacfn.cli.commands.bound import HOLDOUT_FORMULA, NAMES, parameters
from pacfn.cli.writing import terminal
from pacfn.lab.catalogue import PROBLEMS


def list_all() -> None:
    """List the problems, with their defaults, and the bounds."""
    problems = (
        [name, entry.summary, str(entry.dim or "-"), str(entry.max_m)]
        for name, entry in PROBLEMS.items()
    )
    terminal.emit(terminal.table_text(["problem", "what it is", "dim", "max m"], problems, words=2))
    terminal.emit("\n")
    bounds = (
        [name, " ".join(f"--{key}" for key in parameters(kind)), kind.formula]
        for name, kind in NAMES.items()
    )
    holdout = ["holdout", "--mistakes, or --expected", HOLDOUT_FORMULA]
    terminal.emit(terminal.table_text(["bound", "takes", "formula"], [*bounds, holdout], words=3))
