"""The report of a failed check: a heading, and then Python that can be pasted."""

import ast
import dis
import inspect
import sys
import sysconfig
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

import pacfn
from pacfn import Dataset
from pacfn._base.checks import brief, is_function
from pacfn._base.libraries import is_library
from pacfn.columns import Column, Mask

_RUN = 4  # equal examples in a row, which are written as a product
_FRAMES = 6
_RAISE = dis.opmap["RAISE_VARARGS"]


class Flaw(NamedTuple):
    """What a law's judge found. Its facts are text, so that it can go to another process."""

    heading: str
    facts: dict[str, str]
    """The values that show it, by name, each as Python."""
    remarks: tuple[str, ...] = ()
    is_crash: bool = False
    is_refusal: bool = False
    """Whether the crash is a `ValueError` that the subject's own code raised on purpose."""
    by_chance: bool = False
    """Whether the subject answers at random, in a way that no seed fixes."""
    dataset: Dataset[object, object] | None = None
    """Of a law that makes its own."""


class Code(str):
    """A fact that is written as it stands."""

    __repr__ = str.__str__


def flaw_of(heading: str, **facts: object) -> Flaw:
    """Without the facts that would tell a reader nothing."""
    return Flaw(heading, {name: text for name, each in facts.items() if (text := _fact(each))})


def raised(who: str, error: BaseException, facts: Mapping[str, object]) -> Flaw:
    """With the user's own lines of the traceback, and then the line that raised."""
    said = " ".join([str(error), *getattr(error, "__notes__", ())])
    heading = f"{who} or its hypothesis raised {type(error).__name__}: {said}"
    libraries = (*pacfn.__path__, *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
    frames = traceback.extract_tb(error.__traceback__)
    shown = [each for each in frames if not each.filename.startswith(libraries)][-_FRAMES:]
    if frames[-1] not in shown and not frames[-1].filename.startswith(tuple(pacfn.__path__)):
        shown.append(frames[-1])
    lines = [f"{f.filename}, line {f.lineno}, in {f.name}: {f.line}" for f in shown]
    flaw = flaw_of(" ".join(heading.split()), **facts)
    return flaw._replace(remarks=tuple(lines), is_crash=True, is_refusal=_is_refusal(error))


def _is_refusal(error: BaseException) -> bool:
    """Whether a `raise` statement outside Python, NumPy, SciPy and pacfn made this `ValueError`."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not (isinstance(error, ValueError) and last):
        return False
    code, home = last.tb_frame.f_code, str(last.tb_frame.f_globals.get("__name__"))
    on_purpose = code.co_filename.endswith(".pyx") or code.co_code[last.tb_lasti] == _RAISE
    return on_purpose and (home.startswith("sklearn.") or not is_library(home))


def report(flaw: Flaw, dataset: Dataset[object, object] | None) -> str:
    first = {} if dataset is None else {"dataset": as_sum(dataset)}
    facts = (f"{name} = {text}" for name, text in (first | flaw.facts).items())
    remarks = (f"# {line}" for remark in flaw.remarks for line in remark.splitlines())
    return "\n".join([flaw.heading, *facts, *remarks])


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


def _fact(value: object) -> str | None:
    if value is None or (is_function(value) and not _prints_well(inspect.unwrap(value))):
        return None
    if not _is_python(text := as_python(value)):
        return f"...  # {_described(value)}"
    # A box's names would fill the line.
    return _without_names(value) if any(map(is_dataclass, _fields(value))) else text


def _prints_well(concept: object) -> bool:
    """Whether it prints as more than an address, or than a class that is pacfn's own affair."""
    kind = type(concept)
    private = kind.__module__.startswith("pacfn.") and kind.__name__ not in pacfn.__all__
    return not private and " at 0x" not in as_python(concept)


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
    what, held = type(value).__qualname__, getattr(value, "__dict__", {})
    shown = [f"{name}={brief(each)}" for name, each in held.items() if not callable(each)]
    return " ".join(f"{what} with {', '.join(shown)}".split()) if shown else what


def mistake(
    points: Sequence[object], wrong: Mask, predicted: Column[object], expected: Column[object]
) -> dict[str, object]:
    """The facts of a point where something is wrong: the shortest, of the first few."""
    rows = wrong.nonzero()[0][:50].tolist()
    if not rows:
        return {}
    at = min(rows, key=lambda row: len(as_python(points[row])))
    return {"point": points[at], "predicted": predicted[at], "expected": expected[at]}
