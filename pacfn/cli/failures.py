"""What is said when a command fails: a line for bad input, and their own frames for users' code."""

import shlex
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import wraps
from itertools import dropwhile
from pathlib import Path
from typing import ParamSpec

import typer

from pacfn.cli.reading.loading import Choice
from pacfn.cli.reading.users_file import users_modules
from pacfn.cli.writing.terminal import tell
from pacfn.lab.settings.setting import Location, NoExactError

P = ParamSpec("P")

_PACKAGE = Path(__file__).parents[1]
_BAD_INPUT = (ValueError, TypeError, OSError)


class Carried(BaseException):
    """Takes a failure past Typer, which would read EOFError or SystemExit as an orderly end."""


def carried(command: Callable[P, None]) -> Callable[P, None]:
    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except (Exception, SystemExit) as error:
            if isinstance(error, typer.Exit) and not hasattr(error, "__notes__"):
                raise  # the command's own status
            if isinstance(error, BrokenPipeError) and not hasattr(error, "__notes__"):
                raise  # the reader has gone, and Typer ends quietly
            raise Carried(error) from None

    return run


@contextmanager
def replayable(choice: Choice, seed: int, dim: int | None, test_size: int | None) -> Iterator[None]:
    """Add to a trial's exception the command that replays that trial."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if found := [
            note for note in getattr(error, "__notes__", []) if isinstance(note, Location)
        ]:
            settings = {
                "dim": dim,
                "noise": choice.noise,
                "risk": found[-1].risk,
                "test-size": test_size,
                "max-m": found[-1].largest,
            }
            flags = {"seed": seed, "m": found[-1].m, "trial": found[-1].trial, **settings}
            words = [w for k, v in flags.items() if v is not None for w in (f"--{k}", str(v))]
            error.add_note(f"Replay it: {shlex.join(['pacfn', 'show', choice.spec, *words])}")
        raise


def report(error: BaseException) -> int:
    """Say what went wrong, and give the exit status. A fault in pacfn itself is raised again."""
    # The loader and the trial put a note on whatever is raised while users' code may be running.
    notes = [] if isinstance(error, NoExactError) else getattr(error, "__notes__", [])
    if isinstance(error, typer.TyperException) and not notes:
        tell(" ".join(error.format_message().split()))
        return 2
    if line := _one_line(error):
        tell(" ".join([line, *notes[:1]]))
        return 1
    cause = error.__cause__ if isinstance(error.__cause__, StopIteration) else None
    frames = _foreign_frames(error, bool(notes)) + (_frames(cause) if cause else [])
    if isinstance(error, _BAD_INPUT) and not frames:
        tell("\n".join([str(error), *notes]))
        return 2
    if not (notes or frames):
        raise error
    # A generator turns StopIteration into a RuntimeError, which says less.
    last = (
        [*traceback.format_exception_only(cause), *(f"{note}\n" for note in notes)]
        if cause
        else traceback.format_exception_only(error)
    )
    tell(
        "your code raised an exception:\n"
        + "".join([*traceback.format_list(frames), *last]).rstrip()
    )
    return 1


def _one_line(error: BaseException) -> str | None:
    if isinstance(error, SystemExit):
        code = "" if error.code is None else repr(error.code)
        return f"your code called sys.exit({code}), so the run is unfinished."
    if isinstance(error, MemoryError):
        return "out of memory; try a smaller m or test size, or fewer --jobs."
    if isinstance(error, BrokenExecutor):
        return (
            "a worker died, so the run is unfinished: it was killed, crashed, or ran out of "
            "memory. --jobs 1 may show more."
        )
    return None


def _foreign_frames(error: BaseException, noted: bool) -> list[traceback.FrameSummary]:
    """The frames of a trial or of loading; elsewhere, such as in a figure, the user's file's."""
    frames = _frames(error)
    users = [getattr(module, "__file__", None) for module in users_modules()]
    return frames if noted else list(dropwhile(lambda frame: frame.filename not in users, frames))


def _frames(error: BaseException) -> list[traceback.FrameSummary]:
    return [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if _PACKAGE not in Path(frame.filename).parents
        and not frame.filename.startswith("<frozen")
        and Path(frame.filename).parent.name not in ("importlib", "toolz")
        and Path(frame.filename).name != "contextlib.py"
        and (frame.name, frame.filename) != ("__init__", "<string>")  # a dataclass's
    ]
