"""Telling a sample that is too small for a model from a real fault.

An exception is a refusal if it goes away when the model is fitted to more examples.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Generic, NamedTuple, TypeVar, final

import numpy as np

from pacfn._base import checks
from pacfn._base.types import Y
from pacfn.columns import Column
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import mean_of
from pacfn.columns.lists import repeated
from pacfn.columns.records import matrix
from pacfn.columns.tables import TableRows

_Model = TypeVar("_Model")

_MORE = (100, 1000)  # examples, in the larger samples that are tried


@final
@dataclass(frozen=True)
class Refused(Generic[Y]):
    """The answer for a model that refused its sample: the commonest label, or the mean."""

    label: Y
    why: str
    counts: tuple[tuple[Y, int], ...] = field(default=(), repr=False)
    """Of each label in the sample."""

    def __call__(self, point: object) -> Y:
        return self.label

    def predict(self, points: Column[object]) -> Column[Y]:
        return repeated(self.label, len(points))


on_columns.of(Refused.__call__)(Refused.predict)


@dataclass
class Refusals:
    """What one fitted model has refused. No prediction depends on this."""

    quiet: bool
    """Whether its trial will report them, so that they need no warning."""
    why: str | None = None


class Training(NamedTuple, Generic[Y, _Model]):
    """The examples that a model was given, and a way to try it on others."""

    points: Column[object]
    labels: Column[Y]
    fit: Callable[[Column[object], Column[Y]], _Model]
    """Fit a fresh copy of the model to some points and labels."""
    amounts: bool
    """Whether the labels are amounts, and not classes."""
    refusals: Refusals

    def fallback(
        self, error: Exception, ask: Callable[[_Model, Column[object]], object], at: Column[object]
    ) -> Refused[Y]:
        """What to predict where `ask` raised `error`. Unless it is a refusal, it is raised."""
        if len(set(self.labels)) == 1 and not isinstance(error, MemoryError):
            return Refused(self.labels[0], "")  # which few models take, so it needs no caution
        if isinstance(error, Warning | MemoryError) or not self._more_would_do(ask, at):
            raise error
        self.refusals.why = why = shorten(f"{type(error).__name__}: {error}", 150)
        if not self.refusals.quiet:
            instead = "mean" if self.amounts else "commonest"
            checks.warn(f"the model refused a small sample, whose {instead} label is predicted")
        counts = tuple(Counter(self.labels).most_common())
        return Refused(mean_of(self.labels) if self.amounts else counts[0][0], why, counts)

    def _more_would_do(
        self, ask: Callable[[_Model, Column[object]], object], at: Column[object]
    ) -> bool:
        for size in _MORE:
            try:
                ask(self.fit(*self._enlarged(size, at)), at)
                return True
            except Exception as error:
                if isinstance(error, np.linalg.LinAlgError) and self._is_singular():
                    return True
        return False

    def _is_singular(self) -> bool:
        """Whether a class has too few examples for a covariance, which repeats cannot mend."""
        if type(self.points) is TableRows:
            return False
        return min(Counter(self.labels).values()) <= matrix(self.points.take(slice(1))).size

    def _enlarged(self, size: int, asked: Column[object]) -> tuple[Column[object], Column[Y]]:
        """The sample, with more rows of its table if it has one, and each class repeated."""
        points, labels = self.points, self.labels
        if type(points) is TableRows:
            table = points.table
            rows = np.union1d(points.rows, np.linspace(0, len(table) - 1, size).astype(int))
            if type(asked) is TableRows and asked.table is table:  # such as a rare category
                rows = np.union1d(rows, asked.rows)
            points, labels = TableRows(table, rows), table.labels.take(rows)
        rows_of_class = defaultdict(list)
        for row, label in enumerate(labels):
            rows_of_class[label].append(row)
        each = size // len(rows_of_class)
        rows = np.concatenate([np.resize(r, max(each, len(r))) for r in rows_of_class.values()])
        return points.take(rows), labels.take(rows)
