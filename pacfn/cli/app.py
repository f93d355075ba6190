"""The command line's entry, and how it ends."""

import gc
import io
import signal
import sys
import warnings
from typing import Annotated

import typer

from pacfn import __version__
from pacfn.cli import failures, terminal
from pacfn.cli.bound import bound
from pacfn.cli.complexity import complexity
from pacfn.cli.curve import curve
from pacfn.cli.listing import list_all
from pacfn.cli.reproduce import reproduce
from pacfn.cli.show import show

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")

for _name, _command, _example in (
    ("curve", curve, "interval --seed 42 --plot interval.png"),
    ("bound", bound, "box --dim 4 --epsilon 1% --delta 0.05"),
    ("complexity", complexity, "box-cube --dim 1,2,4 --epsilon 0.1 --delta 0.05"),
    ("show", show, "box --seed 42 --m 100 --trial 3 --plot trial.png"),
    ("reproduce", reproduce, "--out results --seed 42"),
    ("list", list_all, ""),
):
    app.command(_name, epilog=f"Example: `{f'pacfn {_name} {_example}'.strip()}`")(_command)


def _version(wanted: bool) -> None:
    if wanted:
        terminal.emit(f"pacfn {__version__}\n")
        raise typer.Exit


@app.callback(epilog="Example: `pacfn curve interval --seed 42`")
def _pacfn(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """See, measure and test how many examples a learner needs."""


def run(args: list[str]) -> int:
    """Run a command, and give its exit status."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: terminal.tell(f"warning: {message}")
        try:
            return int(app(args or ["--help"], prog_name="pacfn", standalone_mode=False) or 0)
        except KeyboardInterrupt:
            return 130
        except Exception as error:
            return failures.report(error)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # ε and δ, on a narrow encoding
    # Unwind on SIGTERM too, so that no temporary file or worker is left.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.freeze()  # what is imported lives on, so collections and the exit need not walk it
    sys.exit(run(sys.argv[1:]))
