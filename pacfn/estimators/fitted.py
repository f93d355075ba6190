"""A fitted model as a concept."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Never, Protocol, cast, final

import numpy as np

from pacfn._base import checks
from pacfn._base.types import A, Y
from pacfn.columns import Array, Column, Flat, pack
from pacfn.columns.failing import failing_rows, fails
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import truths
from pacfn.columns.lists import scatter
from pacfn.columns.records import matrix
from pacfn.columns.tables import Features, TableRows
from pacfn.estimators.encoding import Classes, StrangeLabel
from pacfn.estimators.refusals import Refused, Training
from pacfn.estimators.scrutiny import call

_LOST_TYPES = (
    "a model was fitted to a list of examples, and so took a frame's categories for plain "
    "values; give it the examples themselves or a slice of them, and do the rest in a pipeline"
)


class Model(Protocol):
    """Anything with scikit-learn's `fit(X, y)` and `predict(X)`."""

    def fit(self, features: Never, labels: Never, /) -> object: ...
    def predict(self, features: Never, /) -> object: ...


@final
@dataclass(frozen=True)
class Fitted(Generic[Y]):
    estimator: Any
    like: Features | None = field(default=None, repr=False, compare=False)
    """An empty table of the kind that it was fitted to, if it was not given a matrix."""
    classes: Classes[Y] | None = field(default=None, repr=False, compare=False)
    """None in the first release's pickles, whose labels are True and False."""
    training: "Training[Y, Fitted[Y]] | None" = field(default=None, repr=False, compare=False)

    def __call__(self, point: object) -> Y:
        return _on_columns(self, pack([point]))[0]

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return Fitted, (self.estimator, self.like, self.classes)  # without a factory or a table

    def features(self, points: Column[object]) -> Array:
        """The points as the model takes them, which for a user's table is in that table's kind."""
        if self.like is not None:
            rows = points.features if type(points) is TableRows else self.like.holding(points)
            return cast("Array", rows.data)
        if type(points) is TableRows and points.table.features.has_categories:
            checks.warn(_LOST_TYPES)
        return matrix(points)

    def predict(self, points: Column[object]) -> Column[Y]:
        given = np.array(call(self.estimator, "predict", X=self.features(points)))
        width = self.classes.names[0].size if self.classes and self.classes.names.ndim > 1 else 1
        if given.size != width * len(points) or not given.ndim:
            got = f"the shape {given.shape}" if given.ndim else checks.brief(given.item())
            raise ValueError(
                f"predict must give one label for each of the {len(points)} rows that it is asked "
                f"about, got {got}"
            )
        rows = given.reshape(len(points), -1)
        return self.classes.decode(rows) if self.classes else Flat(truths(pack(rows.ravel())))

    def answers(
        self,
        ask: Callable[["Fitted[Y]", Column[object]], Column[A]],
        instead: Callable[[Refused[Y], Column[object]], Column[A]],
        points: Column[object],
    ) -> Column[A]:
        """`ask(self, points)`, except at points that the model refuses, which `instead` answers."""
        try:
            return ask(self, points)
        except Exception as error:
            if self.training is None or isinstance(error, StrangeLabel):
                raise
            own, asking = self.training.points.take(slice(1)), partial(ask, self)
            if fails(asking, own):  # as five nearest neighbours do, given three examples
                return instead(self.training.fallback(error, ask, own), points)
            rows = failing_rows(asking, points, own[0])
            if not len(rows):
                raise
            fallback = self.training.fallback(error, ask, points.take(rows))
        rest = np.setdiff1d(np.arange(len(points)), rows)
        others = [(rest, ask(self, points.take(rest)))] if len(rest) else []
        return scatter([(rows, instead(fallback, points.take(rows))), *others])


def take_refusal(hypothesis: object) -> str | None:
    """Why a trial's model has refused anything, if it has. Any later refusal is a warning."""
    if type(hypothesis) is Fitted and hypothesis.training:
        hypothesis.training.refusals.quiet = False
        return hypothesis.training.refusals.why
    return hypothesis.why if type(hypothesis) is Refused else None


def estimator_of(hypothesis: Callable[[Never], object], kind: type[A]) -> A:
    """The fitted model inside a hypothesis that `from_estimator` learned, with its exact type.

    `kind` is the model's class. A sample of one class, or one that was refused, has no model.
    """
    model = hypothesis.estimator if isinstance(hypothesis, Fitted) else hypothesis
    if not isinstance(model, kind):
        raise TypeError(
            f"expected a fitted {kind.__name__}, but this hypothesis is {checks.brief(model)}"
        )
    return model


@on_columns.of(Fitted.__call__)
def _on_columns(c: Fitted[Y], points: Column[object]) -> Column[Y]:
    return c.answers(Fitted.predict, Refused.predict, points)
