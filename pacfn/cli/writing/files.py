"""Files that are written whole or not at all, and checked before any long work."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing: TypeAlias = "Callable[[Figure], object]"

# Each format's metadata, less the date, so that a seed fixes the bytes.
_FIGURES: dict[str, dict[str, None] | None] = {
    ".png": None,
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
    ".jpg": None,
    ".jpeg": None,
}


def unwritable(flag: str, path: Path, why: object) -> ValueError:
    return ValueError(f"{flag}: cannot write {str(path)!r}: {why}")


def check_writable(flag: str, path: Path, inputs: Collection[str] = ()) -> None:
    if path.is_file():
        if any(os.path.exists(each) and path.samefile(each) for each in inputs):
            raise unwritable(flag, path, "it is an input of this run")
        if _is_a_stream(path):
            raise unwritable(flag, path, "it is an open stream of this run, and would be replaced")
    draft, file = _open_draft(flag, path)
    file.close()
    draft.unlink()


def check_starts_with(flag: str, path: Path, start: bytes) -> None:
    """Refuse to replace a file that holds anything but output of this kind."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(start)) not in (b"", start):
                why = "it holds something else, and your problem may read it; choose another name"
                raise unwritable(flag, path, why)


def _is_a_stream(path: Path) -> bool:
    """Such as /dev/stdout, which leads to whatever file the output was sent to."""
    for stream in (0, 1, 2):
        with suppress(OSError):  # it is closed
            if os.path.samestat(path.stat(), os.fstat(stream)):
                return True
    return path.parent.resolve().match("/proc/*/fd") or path.parent.resolve() == Path("/dev/fd")


def check_figure(path: Path | None, inputs: Collection[str]) -> None:
    if path is not None:
        check_writable("--plot", path, inputs)
        if path.suffix.lower() not in _FIGURES:
            raise unwritable("--plot", path, "its name must end in .png, .svg, .pdf or .jpg")


def _open_draft(flag: str, path: Path) -> tuple[Path, BinaryIO]:
    try:
        if path.exists() and not path.is_file():
            raise unwritable(flag, path, "it is a folder" if path.is_dir() else "not a plain file")
        if path.exists() and not os.access(path, os.W_OK):
            raise unwritable(flag, path, "it is read-only")
        draft = Path(os.path.realpath(path)).with_name(f".pacfn-{os.urandom(8).hex()}.tmp")
        return draft, draft.open("xb")
    except OSError as error:
        raise unwritable(flag, path, error.strerror) from None


@contextmanager
def whole_file(flag: str, path: Path) -> Iterator[BinaryIO]:
    """A draft beside `path`, which takes its place only if the block finishes."""
    draft, file = _open_draft(flag, path)
    try:
        with file:
            yield file
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(os.path.realpath(path))
    finally:
        draft.unlink(missing_ok=True)


def save_figure(path: Path, draw: Drawing, flag: str = "--plot") -> None:
    from matplotlib import rc_context  # slow to import
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.8), dpi=120, layout="constrained")
    draw(figure)
    suffix = path.suffix.lower()
    with whole_file(flag, path) as file, rc_context({"svg.hashsalt": "pacfn"}):
        figure.savefig(file, format=suffix[1:], metadata=_FIGURES[suffix])
