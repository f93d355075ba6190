"""Files that are written whole or not at all, and checked before any long work."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Drawing: TypeAlias = "Callable[[Axes], object]"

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


def check_writable(flag: str, path: Path) -> None:
    draft, file = _open_draft(flag, path)
    file.close()
    draft.unlink()


def check_figure(path: Path | None) -> None:
    if path is not None:
        check_writable("--plot", path)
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

    figure = Figure(figsize=(9, 4.8), dpi=120)
    # Fixed margins, since a layout engine draws everything twice.
    draw(figure.add_axes((0.115, 0.2, 0.565, 0.72)))
    suffix = path.suffix.lower()
    with whole_file(flag, path) as file, rc_context({"svg.hashsalt": "pacfn"}):
        figure.savefig(file, format=suffix[1:], metadata=_FIGURES[suffix])
