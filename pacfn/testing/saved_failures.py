"""Each check of each problem saves its failing example under its own key in Hypothesis.

Hypothesis keys failures by the test function, which every check shares, and deletes one that no
longer fails. So one passing check would erase another's.
"""

import gc
import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from hypothesis.database import ExampleDatabase

from pacfn import PACTuple, eval_rand, label_data, mk_std_gen, sample_from
from pacfn._types import X, Y
from pacfn.testing.contents import copies

_ADDRESS = re.compile(r" at 0x\w+")


def own_database(
    shared: ExampleDatabase, check: tuple[object, ...], pac: PACTuple[X, Y]
) -> ExampleDatabase:
    marks = list(_names((*check, pac.learn_fn), depth=5))
    with suppress(Exception):  # the check itself will report it
        target = eval_rand(pac.generate_concept, mk_std_gen(0))
        points = eval_rand(sample_from(20, pac.distribution), mk_std_gen(1))
        marks.append(repr(label_data(target, copies(points))))
    text = _ADDRESS.sub("", "\n".join(marks))
    return _Section(shared, hashlib.sha256(text.encode(errors="replace")).digest())


def _names(value: Any, depth: int) -> Iterator[str]:  # noqa: ANN401
    """What tells one learner from another in any run. A named function keeps it when edited."""
    parts: Iterable[object] = ()
    if isinstance(value, FunctionType):
        yield f"{value.__module__}.{value.__qualname__}"
        cells = gc.get_referents(*value.__closure__ or ())
        code = [value.__code__] if value.__name__ == "<lambda>" else []
        parts = [*cells, *(value.__defaults__ or ()), *code]
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_names}"
        parts = value.co_consts
    elif isinstance(value, partial):
        parts = [value.func, *value.args, *value.keywords.values()]
    elif isinstance(value, tuple):
        parts = value
    elif isinstance(value, int | float | str | type) or hasattr(value, "get_params"):
        yield repr(value)
    elif callable(value):  # not lists and the like, which may change from run to run
        yield getattr(value, "__qualname__", type(value).__qualname__)
        parts = [*getattr(value, "__dict__", {}).values(), getattr(value, "__self__", None)]
    for part in parts if depth else ():
        yield from _names(part, depth - 1)


class _Section(ExampleDatabase):
    def __init__(self, shared: ExampleDatabase, prefix: bytes) -> None:
        super().__init__()
        self._shared, self._prefix = shared, prefix

    def save(self, key: bytes, value: bytes) -> None:
        self._shared.save(self._prefix + key, value)

    def fetch(self, key: bytes) -> Iterable[bytes]:
        return self._shared.fetch(self._prefix + key)

    def delete(self, key: bytes, value: bytes) -> None:
        self._shared.delete(self._prefix + key, value)
