"""Telling the user's own code from that of Python and of the libraries that pacfn knows."""

import linecache
import os
import sys
from functools import cache

_LIBRARIES = {"numpy", "pacfn", "returns", "scipy", "sklearn", "toolz"}


@cache
def is_library(module: object) -> bool:
    """Whether the module of that name is Python's own, or a known library's."""
    if (top := str(module).partition(".")[0]) not in sys.stdlib_module_names:
        return top in _LIBRARIES
    file = getattr(sys.modules.get(top), "__file__", None) or ""  # a user's may be wave.py
    return not file.endswith(".py") or file.startswith(os.path.dirname(linecache.__file__))
