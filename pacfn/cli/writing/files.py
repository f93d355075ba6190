"""Files that are written whole or not at all, and checked before any long work."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing: TypeAlias = "Callable[[Figure], object]"

_MARK = "Drawn by pacfn"
# How each format takes that mark. The date is left out, so that a seed fixes the bytes.
_FIGURES: dict[str, dict[str, Any]] = {
    ".png": {"metadata": {"Comment": _MARK}},
    ".svg": {"metadata": {"Date": None, "Description": _MARK}},
    ".pdf": {"metadata": {"CreationDate": None, "Subject": _MARK}},
    ".jpg": {"pil_kwargs": {"comment": _MARK}},
    ".jpeg": {"pil_kwargs": {"comment": _MARK}},
}


def unwritable(flag: str, path: Path, why: object) -> ValueError:
    return ValueError(f"{flag}: cannot write {str(path)!r}: {why}")


def check_writable(
    flag: str, path: Path, is_ours: Callable[[BinaryIO], bool] | None = None
) -> None:
    """With `is_ours`, a file may be replaced only if it is empty, or earlier output of its kind."""
    draft, file = _open_draft(flag, path)
    file.close()
    draft.unlink()
    if path.is_file() and _is_a_stream(path):
        raise unwritable(flag, path, "it is an open stream of this run, and would be replaced")
    if is_ours and path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if not is_ours(file):
                why = f"it holds something that {flag} did not write; delete it, or use a new name"
                raise unwritable(flag, path, why)


def _is_a_stream(path: Path) -> bool:
    """Such as /dev/stdout, which leads to whatever file the output was sent to."""
    for stream in (0, 1, 2):
        with suppress(OSError):  # it is closed
            if os.path.samestat(path.stat(), os.fstat(stream)):
                return True
    return path.parent.resolve().match("/proc/*/fd") or path.parent.resolve() == Path("/dev/fd")


def check_figure(path: Path | None, may_be_read: bool) -> None:
    """A user's own problem may read any image, so then only pacfn's figures are replaced."""
    if path is not None:
        if path.suffix.lower() not in _FIGURES:
            raise unwritable("--plot", path, "its name must end in .png, .svg, .pdf or .jpg")
        is_ours = (lambda file: _MARK.encode() in file.read()) if may_be_read else None
        check_writable("--plot", path, is_ours)


def _open_draft(flag: str, path: Path) -> tuple[Path, BinaryIO]:
    try:
        with suppress(FileNotFoundError):
            path.stat()  # it raises for a loop of links, which `exists` hides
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
        figure.savefig(file, format=suffix[1:], **_FIGURES[suffix])
