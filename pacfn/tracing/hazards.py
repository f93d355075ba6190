"""Hazards: things in a function's code that a stand-in would not notice.

`x is True`, `case True`, `type(x)` and a global generator all bypass it. So does an `except`, which
can catch the error of a function that takes only real numbers. Rows are checked against the plain
function too, but a few rows would miss a rare case.
"""

import dis
import operator
import random
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from types import CodeType

from pacfn._base.libraries import is_library
from pacfn._base.toolz import excepts
from pacfn.columns.vectorized import Vectorized
from pacfn.tracing.reasons import Reason, math_calls

IS = "`is`, or `case True` or `case False` (`==` and `if` are followed)"
RANDOM = "a random generator other than Rand's"
HANDLER = "a `try` or `with` block, which could hide a failure (test with `if` instead)"

_HANDLES = "PUSH_EXC_INFO"  # starts every `except`, `finally` and exit from a `with`
_BUILT_INS = (type, id, hasattr, eval, exec, globals)
_BY_NAME = {f.__name__: f"{f.__name__}()" for f in _BUILT_INS}
_BY_ID = {id(f): f"{f.__name__}()" for f in _BUILT_INS}  # under any other name
_BY_ID |= {id(operator.is_): IS, id(operator.is_not): IS}


@dataclass(frozen=True, eq=False)
class Code:
    """What has been read of a function's code, and of the code inside it."""

    code: CodeType
    names: frozenset[str]
    constants: frozenset[str]
    """Names such as USED that follow an `is`. They are harmless unless they name a number."""
    hazard: Reason | None


def at_start(what: str, home: Code | None) -> Reason:
    file, line = (home.code.co_filename, home.code.co_firstlineno) if home else ("<built-in>", 0)
    return Reason(what=what, file=file, line=line)


def forbidden(item: object) -> str | None:
    """Why code that can reach this object is not followed."""
    kind = type(item)
    if issubclass(kind, random.Random) or kind.__module__.startswith("numpy.random"):
        return RANDOM
    if kind is excepts:
        return HANDLER
    return "a call of a vectorized function" if kind is Vectorized else _BY_ID.get(id(item))


@lru_cache(maxsize=4096)
def read(code: CodeType, _file: str) -> Code:  # equal code may stand in two files
    inner = [read(each, _file) for each in code.co_consts if isinstance(each, CodeType)]
    names = frozenset(code.co_names).union(*(each.names for each in inner))
    constants = set[str]().union(*(each.constants for each in inner))
    hazard = next((each.hazard for each in inner if each.hazard), None)
    generated = code.co_qualname.startswith("__create_fn__")  # by dataclasses, about `self` alone
    for before, step in () if generated else pairwise(dis.get_instructions(code)):
        if step.opname == "IS_OP" and _is_constant(before) and not step.is_jump_target:
            constants.add(str(before.argval))
        elif what := _bypasses(step, code):
            line = (step.positions and step.positions.lineno) or code.co_firstlineno
            hazard = hazard or Reason(what=what, file=code.co_filename, line=line)
    return Code(code=code, names=names, constants=frozenset(constants), hazard=hazard)


def _is_constant(load: dis.Instruction) -> bool:
    if load.opname in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_DEREF"):
        name = load.argval
        return (name[0].isupper() and name not in ("True_", "False_")) or name.startswith("__")
    if load.opname == "LOAD_COMMON_CONSTANT":  # from Python 3.14, in `all(...)` and its like
        return load.argrepr not in ("True", "False")
    return load.opname == "LOAD_CONST" and load.argval is None


@lru_cache(maxsize=4096)
def has_handler(code: CodeType) -> bool:
    return any(step.opname == _HANDLES for step in dis.get_instructions(code))


def _bypasses(step: dis.Instruction, code: CodeType) -> str | None:
    if step.opname == _HANDLES:
        return " and ".join(filter(None, [HANDLER, math_calls(code)]))
    name = step.argval if step.opcode in dis.hasname else None
    if step.opname == "IS_OP" or name in ("is_", "is_not"):
        return IS
    if step.opname == "IMPORT_NAME" and not is_library(name):
        return "an import inside a function"
    if step.opname == "LOAD_GLOBAL" and name in _BY_NAME:
        return _BY_NAME[name]
    return RANDOM if name == "random" else None
