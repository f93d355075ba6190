"""Telling a sample that is too small for a model from a real fault.

An exception is a refusal if it goes away when the model is fitted to more examples.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Generic, NamedTuple, TypeAlias, TypeVar, cast, final

import numpy as np

from pacfn import _checks
from pacfn._types import Y
from pacfn.columns import Column
from pacfn.columns.forms import on_columns
from pacfn.columns.lists import repeated
from pacfn.columns.storage import Indices
from pacfn.columns.tables import TableRows
from pacfn.estimators.encoding import matrix

_Ask: TypeAlias = Callable[[Column[object]], object]
_Model = TypeVar("_Model")

_MORE = (100, 1000)  # examples, in the larger samples that are tried
MOST_ROWS = 50  # that are refused one by one, since finding each takes several predictions

# Refusals are warnings, unless a run is counting them. No result depends on which.
_counted: ContextVar[list[str] | None] = ContextVar("counted", default=None)


@contextmanager
def counting_refusals() -> Iterator[list[str]]:
    """The reason for each refusal in the block is added to a list, in place of a warning."""
    token = _counted.set(reasons := list[str]())
    try:
        yield reasons
    finally:
        _counted.reset(token)


@final
@dataclass(frozen=True)
class Refused(Generic[Y]):
    """What stands in for a model that refused its sample: the commonest label, or the mean."""

    label: Y
    why: str
    counts: tuple[tuple[Y, int], ...] = field(default=(), repr=False)
    """Of each label in the sample."""

    def __call__(self, point: object) -> Y:
        return self.label

    def predict(self, points: Column[object]) -> Column[Y]:
        return repeated(self.label, len(points))


on_columns.of(Refused.__call__)(Refused.predict)


class TooManyRefused(ValueError):
    """Raised by a hypothesis. The laboratory then runs the trial with `instead` in its place."""

    def __init__(self, instead: Refused[Y]) -> None:
        super().__init__(f"the model refuses over {MOST_ROWS} of these points ({instead.why})")
        self.instead: Callable[[object], object] = instead


class Training(NamedTuple, Generic[Y, _Model]):
    """The examples that a model was given, and a way to try it on others."""

    points: Column[object]
    labels: Column[Y]
    fit: Callable[[Column[object], Column[Y]], _Model]
    """Fit a fresh copy of the model to some points and labels."""
    ask: Callable[[_Model, Column[object]], object]
    """What a fitted model is asked about some points, such as their labels."""
    amounts: bool
    """Whether the labels are amounts, and not classes."""

    def refusal(self, error: Exception, asked: Column[object]) -> Refused[Y]:
        """What to predict at `asked`. Raises `error` itself, unless it is a refusal."""
        if isinstance(error, Warning | MemoryError) or not self._more_would_do(asked):
            raise error
        why = f"{type(error).__name__}: {' '.join(str(error).split())}"
        if (reasons := _counted.get()) is None:
            instead = "mean" if self.amounts else "commonest"
            _checks.warn(f"the model refused a small sample, whose {instead} label is predicted")
        else:
            reasons.append(why)
        counts = tuple(Counter(self.labels).most_common())
        mean = cast("Y", float(self.labels.array.mean())) if self.amounts else counts[0][0]
        return Refused(mean, why, counts)

    def refused_rows(
        self, error: Exception, model: _Model, points: Column[object]
    ) -> tuple[Indices, Refused[Y]]:
        """Where the fitted model refuses these points, and what to predict there."""
        ask = partial(self.ask, model)
        every, own = np.arange(len(points)), self.points.take(slice(1))
        if _fails(ask, own):  # as five nearest neighbours do, given three examples
            return every, self.refusal(error, own)
        rows = np.array([*islice(_failing(ask, points, every, error), MOST_ROWS + 1)])
        instead = self.refusal(error, points.take(rows))
        if len(rows) > MOST_ROWS:
            raise TooManyRefused(instead) from error
        return rows, instead

    def _more_would_do(self, asked: Column[object]) -> bool:
        for size in _MORE:
            try:
                self.ask(self.fit(*self._enlarged(size, asked)), asked)
            except np.linalg.LinAlgError:  # repeats leave a covariance as singular as it was
                width = matrix(self.points.take(slice(1))).shape[1]
                if (
                    type(self.points) is not TableRows
                    and min(Counter(self.labels).values()) <= width
                ):
                    return True
            except Exception:
                continue
            else:
                return True
        return False

    def _enlarged(self, size: int, asked: Column[object]) -> tuple[Column[object], Column[Y]]:
        """The sample, with more rows of its table if it has one, and each class repeated."""
        points, labels = self.points, self.labels
        if type(points) is TableRows:
            table = points.table
            rows = np.union1d(points.rows, np.linspace(0, len(table) - 1, size).astype(int))
            if type(asked) is TableRows and asked.table is table:  # such as a rare category
                rows = np.union1d(rows, asked.rows)
            points, labels = TableRows(table, rows), table.labels.take(rows)
        classes = defaultdict(list)
        for at, y in enumerate(labels):
            classes[y].append(at)
        each = size // len(classes)
        rows = np.concatenate([np.resize(own, max(each, len(own))) for own in classes.values()])
        return points.take(rows), labels.take(rows)


def _fails(ask: _Ask, points: Column[object]) -> bool:
    try:
        ask(points)
    except Exception:
        return True
    return False


def _failing(ask: _Ask, points: Column[object], rows: Indices, error: Exception) -> Iterator[int]:
    """Those of some failing rows that fail alone, found by halving."""
    if len(rows) == 1:
        yield int(rows[0])
        return
    halves = [half for half in np.array_split(rows, 2) if _fails(ask, points.take(half))]
    if not halves:  # so no row is the cause
        raise error
    for half in halves:
        yield from _failing(ask, points, half, error)
