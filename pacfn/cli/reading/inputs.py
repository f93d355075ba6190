"""The files that a user's problem reads, so that no output replaces one."""

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from pacfn.cli.reading.users_file import USER_MODULE


@contextmanager
def files_read(wanted: bool) -> Iterator[set[str]]:
    found: set[str] = set()

    def note(event: str, args: tuple[Any, ...]) -> None:
        if wanted and event == "open" and not isinstance(args[0], int):
            found.add(os.path.abspath(os.fsdecode(args[0])))

    if wanted:
        sys.addaudithook(note)  # it cannot be removed, only made idle
    try:
        yield found
    finally:
        modules = list(sys.modules.values()) if wanted else []
        wanted = False
    if modules:
        found.update(_named_in(sys.modules.get(USER_MODULE)))
        # A module that came from its cached bytecode was never opened.
        found.update(
            file for each in modules if (file := getattr(each, "__dict__", {}).get("__file__"))
        )


def _named_in(module: ModuleType | None) -> Iterator[str]:
    """Any string in the problem's file may name an input, for native code or a learner to open."""
    source = Path(getattr(module, "__file__", None) or os.devnull)
    for node in ast.walk(ast.parse(source.read_bytes())) if source.is_file() else ():
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from (os.path.expanduser(node.value), str(source.parent / node.value))
