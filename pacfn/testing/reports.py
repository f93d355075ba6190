"""The report of a failed check: a heading, and then Python that can be pasted."""

import ast
import gc
import inspect
import sys
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from itertools import groupby
from types import FunctionType
from typing import NamedTuple

import numpy as np

from pacfn import Dataset
from pacfn._checks import brief
from pacfn.columns import Mask

_RUN = 4  # equal examples in a row, which are written as a product


class Flaw(NamedTuple):
    """What a check found."""

    heading: str
    facts: dict[str, object]
    """The values that show it, by name."""
    cause: Exception | None = None


class Code(str):
    """A fact that is written as it stands."""

    __repr__ = str.__str__


def raised(who: str, error: Exception) -> Flaw:
    heading = f"{who} or its hypothesis raised {type(error).__name__}: {error}"
    return Flaw(" ".join(heading.split()), {}, error)


def report(flaw: Flaw, dataset: Dataset[object, object]) -> str:
    facts = {"dataset": as_sum(dataset), **flaw.facts}
    if "target" in facts and facts["target"] is None:
        facts["target"] = Code("...  # none was found that fits this dataset; check that one does")
    return "\n".join([flaw.heading, *(f"{name} = {_fact(each)}" for name, each in facts.items())])


def as_python(value: object) -> str:
    """`repr`, with every digit of any array. Pasting one needs `from numpy import array`."""
    with np.printoptions(floatmode="unique", threshold=sys.maxsize, linewidth=sys.maxsize):
        return repr(value)


def as_sum(dataset: Dataset[object, object]) -> Code:
    """The list, with each long run of one example as `[example] * 50`."""
    texts = [as_python(example) for example in dataset]
    if not all(map(_is_python, set(texts))):
        return Code(f"...  # {', '.join(f'({_described(x)}: {brief(y)})' for x, y in dataset)}")
    runs = [list(run) for _, run in groupby(texts)]
    terms = []
    for long, alike in groupby(runs, key=lambda run: len(run) >= _RUN):
        if long:
            terms += [f"[{run[0]}] * {len(run)}" for run in alike]
        else:
            terms.append(f"[{', '.join(text for run in alike for text in run)}]")
    return Code(" + ".join(terms) or "[]")


def _fact(value: object) -> str:
    if not _is_python(text := as_python(value)):
        return f"...  # {_described(inspect.unwrap(value) if callable(value) else value)}"
    # A box's names would fill the line.
    return _without_names(value) if any(map(is_dataclass, _fields(value))) else text


def _is_python(text: str) -> bool:
    try:
        ast.parse(text, mode="eval")
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True


def _fields(value: object) -> list[object]:
    """Of a dataclass that takes them all by position."""
    own = fields(value) if is_dataclass(value) else ()
    by_position = all(each.init and each.repr and not each.kw_only for each in own)
    return [getattr(value, each.name) for each in own] if by_position else []


def _without_names(value: object) -> str:
    if not (parts := _fields(value)):
        return as_python(value)
    return f"{type(value).__qualname__}({', '.join(map(_without_names, parts))})"


def _described(value: object) -> str:
    """A value that has no Python to paste: what it is, and what it holds."""
    if " at 0x" not in (text := as_python(value)):  # it prints itself, though not as Python
        return " ".join(text.split())
    if isinstance(value, FunctionType):
        cells = gc.get_referents(*value.__closure__ or ())
        what, held = "a function", dict(zip(value.__code__.co_freevars, cells, strict=False))
    else:
        what, held = type(value).__qualname__, getattr(value, "__dict__", {})
    shown = [f"{name}={brief(each)}" for name, each in held.items() if not callable(each)]
    return " ".join(f"{what} with {', '.join(shown)}".split()) if shown else what


def simplest(points: Sequence[object], wrong: Mask) -> dict[str, object]:
    """The fact that names a point where something is wrong: the shortest, of the first few."""
    shown = [points[at] for at in wrong.nonzero()[0][:50].tolist()]
    return {"point": min(shown, key=lambda point: len(as_python(point)))} if shown else {}
