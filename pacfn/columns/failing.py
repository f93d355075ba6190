"""The rows of a column on which a function of many rows raises, found in few calls."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from pacfn.columns.storage import Column, Indices, Mask, pack

_Call: TypeAlias = Callable[[Column[object]], object]


def failing_rows(call: _Call, points: Column[object], good: object) -> Indices:
    """Where `call` raises; nowhere, if no single row is the cause. `good` is a row that is not."""
    bad, rows = np.zeros(len(points), bool), list(points)
    waiting = [np.arange(len(points))]
    while waiting:
        some = waiting.pop()
        some = some[~bad[some]]
        if not (len(some) and fails(call, points.take(some))):
            continue
        if len(some) > 1:
            waiting += np.array_split(some, 2)
        else:
            bad |= _alike(call, rows, rows[some[0]], good)
            bad[some] = True
    return bad.nonzero()[0]


def _alike(call: _Call, rows: list[object], bad: object, good: object) -> Mask:
    """The rows that fail as `bad` does. Of a category never seen, there may be thousands."""
    if isinstance(bad, tuple) and isinstance(good, tuple) and len(bad) == len(good):
        for at in range(len(good)):
            if _fails_with(call, good, at, bad[at]):
                values = [row[at] for row in rows if isinstance(row, tuple)]
                distinct = {repr(value): value for value in values}
                failing = {text for text, v in distinct.items() if _fails_with(call, good, at, v)}
                return np.array([repr(value) in failing for value in values])
    return np.array([repr(row) == repr(bad) for row in rows])


def _fails_with(call: _Call, row: tuple[object, ...], at: int, value: object) -> bool:
    return fails(call, pack([(*row[:at], value, *row[at + 1 :])]))


def fails(call: _Call, points: Column[object]) -> bool:
    try:
        call(points)
    except Exception:
        return True
    return False
