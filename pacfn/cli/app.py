"""The command line's entry, and how it ends."""

import io
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Annotated

import typer

from pacfn import __version__
from pacfn._base import starting
from pacfn.cli import failures
from pacfn.cli.commands.bound import bound
from pacfn.cli.commands.check import check
from pacfn.cli.commands.compare import compare
from pacfn.cli.commands.complexity import complexity
from pacfn.cli.commands.curve import curve
from pacfn.cli.commands.forecast import forecast
from pacfn.cli.commands.listing import list_all
from pacfn.cli.commands.reproduce import reproduce
from pacfn.cli.commands.show import show
from pacfn.cli.commands.vc import vc
from pacfn.cli.writing import terminal
from pacfn.lab.report.cautions import Caution

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

_COMMANDS: tuple[tuple[str, Callable[..., None], str], ...] = (
    ("curve", curve, "interval --seed 42 --plot interval.png"),
    ("bound", bound, "box --dim 4 --epsilon 1% --delta 0.05"),
    ("complexity", complexity, "box-cube --dim 1,2,4 --epsilon 0.1 --delta 0.05"),
    ("compare", compare, "problem.py:table problem.py:rival --plot both.png"),
    ("forecast", forecast, "problem.py:table --epsilon 5% --plot forecast.png"),
    ("check", check, "model.py:Model --like sklearn.naive_bayes:GaussianNB"),
    ("show", show, "box --seed 42 --m 100 --trial 3 --plot trial.png"),
    ("vc", vc, "box --dim 2 --seed 42 --plot shattered.png"),
    ("reproduce", reproduce, "--out results --seed 42"),
    ("list", list_all, ""),
)
for _name, _command, _example in _COMMANDS:
    app.command(_name, epilog=f"Example: pacfn {_name} {_example}")(failures.carried(_command))


def _version(wanted: bool) -> None:
    if wanted:
        terminal.emit(f"pacfn {__version__}\n")
        raise typer.Exit


@app.callback(epilog="Example: pacfn curve interval --seed 42")
def _pacfn(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """See, measure and test how many examples a learner needs."""


class _Terminated(BaseException):
    """Not `SystemExit`, which is told as a fault of the user's code."""


def _terminate(number: int, _frame: object) -> None:
    raise _Terminated(number)


def run(args: list[str]) -> int:
    """Run a command, and give its exit status."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: terminal.tell(f"warning: {message}")
        warnings.simplefilter("ignore", Caution)  # the commands print those themselves
        try:
            starting.started()
            return int(app(args or ["--help"], prog_name="pacfn", standalone_mode=False) or 0)
        except KeyboardInterrupt:
            return 130
        except _Terminated as ended:
            return 128 + int(ended.args[0])
        except failures.Carried as carried:
            return failures.report(carried.args[0])
        except Exception as error:
            return failures.report(error)


def start() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal keeps its own encoding, if narrow
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    # Unwind on these too, so that no temporary file or worker is left. nohup ignores one.
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP", "SIGQUIT") and not signal.getsignal(each):
            signal.signal(each, _terminate)
    sys.exit(run(sys.argv[1:]))
