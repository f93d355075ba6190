"""One traced call: follow each path, merge the results, and check some against the plain call."""

from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np

from pacfn.columns import Array, Column, Flat, Mask, pack
from pacfn.columns.lists import scatter
from pacfn.columns.records import take_apart
from pacfn.tracing.columns import ColumnPath, Number
from pacfn.tracing.hazards import at_start
from pacfn.tracing.reasons import DIFFERS, Notes, Reason
from pacfn.tracing.survey import Survey, first_code, survey

_FIRST_CHECK = 48  # rows held to the plain function, the first time that some code is traced
_SHORT = 4  # steps; the shorter a function is, the more rows it takes to repay tracing it
_REST = 30  # calls that run plainly, after one in which tracing did not pay
_VALUES = (int, float, str, np.generic, Enum)


class GiveUp(Exception):
    """Too many rows would run one at a time."""


class Subject:
    """Some code that is traced.

    It is searched for hazards anew at every use, since what it reads may have changed.
    """

    def __init__(self, code: object, notes: Notes) -> None:
        self.code, self.notes, self._name = code, notes, first_code(code)

    def trusted(self, found: Survey) -> bool:
        if found.hazard:
            self.notes.tell(found.hazard)
        return not found.hazard and found.home not in self.notes.distrusted

    def run(
        self,
        size: int,
        call: Callable[[ColumnPath], object],
        plainly: Callable[[Array], list[Any]],
        otherwise: Callable[[], Column[Any]],
        few: int,
        spare: int,
    ) -> Column[Any]:
        """The result for every row.

        `call` follows one path, `plainly` gives some rows' results, and `otherwise` all of them.
        A path costs as much as `few` plain rows, and no more than `spare` rows may be left over.
        """
        if not self._may_pay(size, few):
            return otherwise()
        first_time = self._name not in self.notes.steps
        paths, searched = self._follow(size, call, few)
        if not self.trusted(searched):
            return otherwise()
        reason = paths.path.reason or self._too_branched(paths, searched)
        try:
            if paths.left > min(spare, 3 * size // 4):
                results = otherwise()
            else:
                results = paths.merged(plainly)
                if not _agrees(results, plainly, paths.witnesses(first_time)):
                    results, reason = otherwise(), at_start(DIFFERS, searched.home)
                    self.notes.distrusted.add(searched.home)
        except GiveUp:
            self._tell(reason)
            raise
        self._tell(reason)  # only now, when the plain rows have shown that it was no fault
        return results

    def _may_pay(self, size: int, few: int) -> bool:
        """Whether tracing is worth trying, going by earlier calls of the same code."""
        steps = self.notes.steps.get(self._name)
        if steps is not None and size < _cost(few, steps):
            return False
        if self.notes.resting.get(self._name):
            self.notes.resting[self._name] -= 1
            return False
        return True

    def _follow(
        self, size: int, call: Callable[[ColumnPath], object], few: int
    ) -> tuple["_Paths", Survey]:
        """The paths, if the code is trusted, and a search of all the code that they reached."""
        notes, name = self.notes, self._name
        paths, searched = _Paths(size, few if size >= 2 * few else 1), survey(self.code)
        if self.trusted(searched):
            paths.explore(call, few)
            notes.steps[name] = max(notes.steps.get(name, 0), paths.longest)
            if paths.path.met:
                searched = survey(self.code, *paths.path.met.values())
        cost, saved = paths.spent + searched.effort, size - paths.left
        if cost > saved and size >= 20 * few:
            notes.resting[name] = _REST
        return paths, searched

    def _too_branched(self, paths: "_Paths", searched: Survey) -> Reason | None:
        """The reason to give where tracing did not pay, and most rows are on no path."""
        if paths.path.met or not self.notes.resting.get(self._name) or 2 * paths.left <= paths.size:
            return None
        return at_start("so many different paths", searched.home)

    def _tell(self, reason: Reason | None) -> None:
        if reason:
            self.notes.tell(reason)


def _cost(few: int, steps: int) -> int:
    """Of one path, in plain rows."""
    return few + few * _SHORT // (1 + steps)


class _Paths:
    """The paths that came to an end, each with its rows and its answer."""

    def __init__(self, size: int, few: int) -> None:
        self.path, self.size = ColumnPath(size, few), size
        self.left = size  # rows that are on no path yet
        self.longest = 0  # steps, in any one path
        self.spent = 0  # on following paths, in plain rows
        self._masks: list[Mask] = []
        self._columns: list[Column[Any] | None] = []
        self._flags: Mask = np.zeros(size, bool)  # boolean answers merge far more quickly here

    def explore(self, call: Callable[[ColumnPath], object], few: int) -> None:
        path = self.path
        waste = self.size // 10 + 2 * _cost(few, 1)  # what may be lost, if paths multiply
        for _ in path.paths():
            path.restart()
            path.run(lambda: self._keep(call(path)))
            self.longest = max(self.longest, path.asked)
            self.spent += _cost(few, path.asked)
            if self.spent > waste + self.size - self.left:
                break

    def _keep(self, value: Any) -> None:
        path, column = self.path, None
        if path.stopped:
            return
        mask, count = path.active.mask, path.active.size
        if type(value) is Number and value.path is path:
            value = value.known()
        if value is True:
            self._flags |= mask
        elif type(value) is Number and value.kind() is bool:
            self._flags |= mask & path.lower(value, None).array
        elif value is not False:
            column = path.lower(value, None if count == self.size else mask.nonzero()[0])
        self._masks.append(mask)
        self._columns.append(column)
        self.left -= count

    def merged(self, plainly: Callable[[Array], list[Any]]) -> Column[Any]:
        """With the rows that are on no path. Only they can raise, and they run in order."""
        pieces: list[tuple[Array, Column[Any]]] = []
        boolean = all(column is None for column in self._columns)
        if self.left:
            rest = (~np.logical_or.reduce(self._masks)).nonzero()[0]
            plain = pack(plainly(rest))
            if boolean and type(plain) is Flat and plain.array.dtype == bool:
                self._flags[rest] = plain.array
            else:
                pieces.append((rest, plain))
        if boolean and not pieces:
            return Flat(self._flags)
        if not pieces and len(self._columns) == 1 and self._columns[0] is not None:
            return self._columns[0]
        for mask, column in zip(self._masks, self._columns, strict=True):
            rows = mask.nonzero()[0]
            pieces.append((rows, Flat(self._flags[rows]) if column is None else column))
        return scatter(pieces)

    def witnesses(self, first_time: bool) -> Array:
        """The rows to check: one of each path, and the first time, the first few of all too."""
        rows = [mask.argmax() for mask in self._masks]
        return np.array([*rows, *range(min(_FIRST_CHECK, self.size))] if first_time else rows)


def _agrees(results: Column[Any], plainly: Callable[[Array], list[Any]], rows: Array) -> bool:
    try:
        return all(map(same, results.take(rows), plainly(rows)))
    except Exception:
        return False


def same(ours: object, theirs: object) -> bool:
    """Equal in value and in type, all the way down."""
    if ours is theirs:
        return True
    if isinstance(ours, _VALUES):
        return type(ours) is type(theirs) and bool(
            ours == theirs or (ours != ours and theirs != theirs)
        )
    if (one := take_apart(ours)) and (other := take_apart(theirs)):
        alike = one[0] == other[0] and len(one[1]) == len(other[1])
        return alike and all(map(same, one[1], other[1]))
    return type(ours) is type(theirs)  # a row that ran plainly may hold what has no equality
