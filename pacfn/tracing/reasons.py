"""The warning that some code cannot be traced. It is given once, at the user's own line."""

import linecache
import math
import traceback
import warnings
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import NamedTuple

import numpy as np

from pacfn._base.libraries import is_library

DIFFERS = "this code: it gave another answer on arrays than on one point, and may not be pure"


class Reason(NamedTuple):
    what: str
    file: str
    line: int


def math_calls(code: CodeType) -> str:
    """The functions of `math` that some code names, each with what would trace in its place."""
    said = []
    for name in code.co_names:
        if callable(getattr(math, name, None)) and name not in ("floor", "ceil", "trunc"):
            ours = {"pow": "power"}.get(name, name)
            twin = isinstance(getattr(np, ours, None), np.ufunc)
            instead = f"np.{ours}" if twin else "arithmetic, or a NumPy function of single numbers,"
            said.append(f"math.{name} ({instead} would trace)")
    return " or ".join(said)


def at_users_line(what: str, where: FrameType | BaseException) -> Reason:
    """At the innermost line that is no library's."""
    if isinstance(where, BaseException):
        frames = [*traceback.walk_tb(where.__traceback__)][::-1]
    else:
        frames = [*traceback.walk_stack(where)]
    own = (each for each in frames if not is_library(each[0].f_globals.get("__name__")))
    frame, line = next(own, frames[0])
    return Reason(what=what, file=frame.f_code.co_filename, line=line)


@dataclass(eq=False)
class Notes:
    """What one call of `traced` has learned so far. It changes speed and warnings, no result."""

    steps: dict[object, int] = field(default_factory=dict)
    """On a path through each piece of code that has been tried."""
    resting: dict[object, int] = field(default_factory=dict)
    distrusted: set[object] = field(default_factory=set)
    told: set[tuple[str, int]] = field(default_factory=set)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return Notes, ({}, {}, set(), self.told)  # code does not pickle

    def tell(self, reason: Reason) -> None:
        if (reason.file, reason.line) in self.told:
            return
        self.told.add((reason.file, reason.line))
        source = linecache.getline(reason.file, reason.line).strip()
        outcome = (
            ". It now runs one point at a time, but its earlier results may be wrong"
            if reason.what == DIFFERS
            else ", so those points run one at a time, with the same results"
        )
        message = (
            f"traced cannot follow {reason.what}{outcome}. "
            f"See {reason.file}, line {reason.line}{source and f': {source}'}"
        )
        warnings.warn_explicit(message, UserWarning, reason.file, reason.line)
