"""What is said when a command fails: a line for bad input, and their own frames for users' code."""

import re
import shlex
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile
from pathlib import Path

import typer

from pacfn.cli.terminal import tell
from pacfn.lab.trial import NoExactError, Risk

_PACKAGE = Path(__file__).parents[1]
_BAD_INPUT = (ValueError, TypeError, OSError)


@contextmanager
def replayable(
    problem: str, seed: int, dim: int | None, noise: float | None, risk: Risk | None, test_size: int
) -> Iterator[None]:
    """Add to a trial's exception the command that replays that trial."""
    try:
        yield
    except Exception as error:
        notes = "\n".join(getattr(error, "__notes__", []))
        if found := re.findall(r"^Raised in trial (\d+), at m = (\d+)\.$", notes, re.MULTILINE):
            trial, m = found[-1]
            settings = {"dim": dim, "noise": noise, "risk": risk, "test-size": test_size}
            flags = {"seed": seed, "m": m, "trial": trial, **settings}
            words = [w for k, v in flags.items() if v is not None for w in (f"--{k}", str(v))]
            error.add_note(f"Replay it: {shlex.join(['pacfn', 'show', problem, *words])}")
        raise


def report(error: Exception) -> int:
    """Say what went wrong, and give the exit status. A fault in pacfn itself is raised again."""
    if isinstance(error, typer.TyperException):
        tell(" ".join(error.format_message().split()))
        return 2
    # The loader and the trial put a note on whatever is raised while users' code may be running.
    notes = [] if isinstance(error, NoExactError) else getattr(error, "__notes__", [])
    frames = _foreign_frames(error) if notes else []
    if isinstance(error, _BAD_INPUT) and not frames:
        tell("\n".join([" ".join(str(error).split()), *notes]))
        return 2
    if not notes:
        raise error
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    tell("your code raised an exception:\n" + "".join(lines).rstrip())
    return 1


def _foreign_frames(error: Exception) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    doors = (_PACKAGE / "lab" / "trial.py", _PACKAGE / "cli" / "loading.py")
    return [
        frame
        for frame in dropwhile(lambda frame: Path(frame.filename) not in doors, frames)
        if _PACKAGE not in Path(frame.filename).parents
        and not frame.filename.startswith("<frozen")
        and Path(frame.filename).parent.name != "importlib"
    ]
