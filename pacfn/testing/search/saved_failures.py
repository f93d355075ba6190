"""Failures that are kept in Hypothesis's database, to be tried first in the next run.

Hypothesis keys failures by the test function, which every check shares, and deletes one that no
longer fails. So one passing check would erase another's. Here each law and learner's name has a
key, and nothing is deleted but to make room. A failure of a namesake is just one more case.
"""

import inspect
from collections.abc import Iterable

from hypothesis.database import ExampleDatabase

_MOST = 30  # under one key


def key_of(law: str, learner: object, kind: str) -> bytes:
    inner = inspect.unwrap(learner) if callable(learner) else learner
    for name in ("factory", "func"):  # a model, or the function of a partial
        inner = getattr(inner, name, inner)
    named = inner if hasattr(inner, "__qualname__") else type(inner)
    return f"pacfn {law} {kind} {named.__module__} {getattr(named, '__qualname__', '')}".encode()


def keep(database: ExampleDatabase, key: bytes, choices: bytes) -> None:
    for old in sorted(set(database.fetch(key)) - {choices})[_MOST - 1 :]:
        database.delete(key, old)
    database.save(key, choices)


class Notebook(ExampleDatabase):
    """What one run of Hypothesis takes for its database, in whichever process that is."""

    def __init__(self, saved: Iterable[bytes]) -> None:
        super().__init__()
        self._saved, self._written = list(saved), dict[bytes, bytes]()

    @property
    def least(self) -> bytes | None:
        """The choices of the least failure. Hypothesis files the others under longer keys."""
        return self._written[min(self._written, key=len)] if self._written else None

    def fetch(self, key: bytes) -> Iterable[bytes]:
        return self._saved

    def save(self, key: bytes, value: bytes) -> None:
        self._written[key] = value

    def delete(self, key: bytes, value: bytes) -> None:
        pass
