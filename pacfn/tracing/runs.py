"""One traced call: follow its paths, merge their results, and hold them to the plain function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pacfn.columns import Array, Column, Flat, Mask, pack
from pacfn.columns.lists import scatter
from pacfn.columns.records import take_apart
from pacfn.tracing.columns import ColumnPath, Number
from pacfn.tracing.hazards import Survey, at_start, survey
from pacfn.tracing.reasons import Notes

CHUNK = 32_768  # rows traced at once, which bounds the memory that a path keeps
_FIRST_CHECK = 48  # rows held to the plain function, the first time that some code is traced
_DIFFERS = "this code: it gave another answer on arrays than on one point, so it may not be pure"


class GiveUp(Exception):
    """Too many rows would run one at a time."""


class _Part(NamedTuple):
    """What one path gave for its rows."""

    mask: Mask
    column: Column[Any] | None
    flags: Mask | bool
    """In place of `column`, where the answer is a boolean: those merge far more quickly."""


@dataclass(eq=False)
class Subject:
    """Some code that is traced."""

    code: object
    notes: Notes

    @cached_property
    def survey(self) -> Survey:
        return survey(self.code)

    def trusted(self) -> bool:
        if self.survey.hazard:
            self.notes.tell(self.survey.hazard)
        return not self.survey.hazard and self._key not in self.notes.distrusted

    def distrust(self) -> None:
        self.notes.distrusted.add(self._key)
        self.notes.tell(at_start(_DIFFERS, self.survey.home))

    @property
    def _key(self) -> object:
        home = self.survey.home
        return home and (home.co_filename, home.co_firstlineno, home.co_code)

    def run(
        self,
        size: int,
        call: Callable[[ColumnPath], object],
        plainly: Callable[[Array], list[Any]],
        few: int,
        spare: int,
    ) -> Column[Any] | None:
        """The result for every row, or None if they should all run plainly.

        `call` follows one path, and `plainly` gives some rows' results. A path costs as much as
        `few` plain rows, and no more than `spare` rows may be left over.
        """
        if (
            size < 2 * few and self.notes.tried and self._key in self.notes.tried
        ) or not self.trusted():
            return None
        first = self._key not in self.notes.tried
        self.notes.tried.add(self._key)
        path = ColumnPath(size, few if size >= 2 * few else 1)
        parts, left = _explore(path, call, few)
        if left > spare:
            parts = []
        rest = _left_over(parts) if parts and left else None
        results = None
        if parts:
            # Only these rows can raise, and they run in order, so the first exception is the same.
            results = _merge(parts, rest, pack(plainly(rest)) if rest is not None else None)
            if not _agrees(results, plainly, _witnesses(parts, size, first)):
                self.distrust()
                return None
        if path.reason:
            self.pending = path.reason
        elif 2 * left > size >= 20 * few:
            self.pending = at_start("so many different paths", self.survey.home)
        return results

    pending: Any = None

    def report(self) -> None:
        """Warn of what was not followed, once the plain rows have shown that it was no fault."""
        if self.pending:
            self.notes.tell(self.pending)


def _explore(
    path: ColumnPath, call: Callable[[ColumnPath], object], few: int
) -> tuple[list[_Part], int]:
    """The paths that came to an end, and how many rows are on none of them."""
    parts: list[_Part] = []
    size = left = path.everything.size
    credit = size // 10 + 3 * few  # in plain rows: what may be wasted where paths multiply

    def follow() -> None:
        nonlocal left, credit
        path.active = path.everything
        value: Any = call(path)
        if path.stopped:
            return
        mask, count = path.active.mask, path.active.size
        if type(value) is bool:
            parts.append(_Part(mask=mask, column=None, flags=value))
        elif type(value) is Number and value.kind() is bool:
            parts.append(_Part(mask=mask, column=None, flags=path.lower(value, None).array))
        else:
            rows = None if count == size else mask.nonzero()[0]
            parts.append(_Part(mask=mask, column=path.lower(value, rows), flags=False))
        left, credit = left - count, credit + count

    with np.errstate(all="ignore"):  # rows that are not on the path may hold anything
        for _ in path.paths():
            path.run(follow)
            if (credit := credit - few) < few:
                break
    return parts, left


def _left_over(parts: list[_Part]) -> Array:
    done = parts[0].mask
    for part in parts[1:]:
        done = done | part.mask
    return (~done).nonzero()[0]


def _merge(parts: list[_Part], rest: Array | None, plain: Column[Any] | None) -> Column[Any]:
    flags = np.zeros(len(parts[0].mask), bool)
    for part in parts:
        if part.flags is not False:
            flags |= part.mask if part.flags is True else part.mask & part.flags
    if all(part.column is None for part in parts):
        if rest is None or plain is None:
            return Flat(flags)
        if type(plain) is Flat and plain.array.dtype == bool:
            flags[rest] = plain.array
            return Flat(flags)
    if len(parts) == 1 and rest is None and parts[0].column is not None:
        return parts[0].column
    pieces = [
        (rows, Flat(flags[rows]) if part.column is None else part.column)
        for part in parts
        for rows in part.mask.nonzero()
    ]
    return scatter(pieces if rest is None or plain is None else [*pieces, (rest, plain)])


def _witnesses(parts: list[_Part], size: int, first: bool) -> Array:
    """Two rows of each path, where it has them."""
    half = size // 2
    rows = {at + int(part.mask[at:].argmax()) for part in parts for at in (0, half)}
    return np.array([*rows.union(range(min(size, _FIRST_CHECK) if first else 0))])


def _agrees(results: Column[Any], plainly: Callable[[Array], list[Any]], rows: Array) -> bool:
    try:
        expected = plainly(rows)
    except Exception:
        return False
    return all(_same(results[row], value) for row, value in zip(rows.data, expected, strict=True))


def _same(ours: object, theirs: object) -> bool:
    """Equal in value and in type, all the way down."""
    if ours is theirs:
        return True
    if (one := take_apart(ours)) and (other := take_apart(theirs)):
        alike = one[0] == other[0] and len(one[1]) == len(other[1])
        return alike and all(map(_same, one[1], other[1]))
    if type(ours) is not type(theirs):
        return False
    # A row that ran plainly may hold an object that has no equality, or be NaN.
    return not isinstance(ours, int | float | str | np.generic) or ours == theirs or ours != ours
