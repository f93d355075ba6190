"""Any hypothesis, with the methods that a scorer calls. This file needs scikit-learn."""

from functools import partial
from typing import Generic

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.metaestimators import available_if

from pacfn import Concept, Constant
from pacfn._base.checks import brief
from pacfn._base.types import X, Y
from pacfn.columns import Array, Column, Flat, pack
from pacfn.columns.labels import as_array, classify
from pacfn.columns.tables import Features, TableRows
from pacfn.estimators.fitted import Fitted
from pacfn.estimators.refusals import Refused

_LEAST_SHARE = 1e-15  # so that a class which a sample lacks has a finite margin


def _has_margins(answers: "Answers[X, Y]") -> bool:
    h = answers.hypothesis
    return isinstance(h, Constant | Refused) or hasattr(answers.model, "decision_function")


class Answers(ClassifierMixin, BaseEstimator, Generic[X, Y]):  # type: ignore[misc]  # scikit-learn has no types
    def __init__(self, hypothesis: Concept[X, Y], points: Column[X], classes: Array) -> None:
        self.hypothesis, self.points, self.classes_ = hypothesis, points, classes
        self.model = hypothesis.estimator if isinstance(hypothesis, Fitted) else None
        self.rows = points.features.data if type(points) is TableRows else list(points)
        self.by_class = False
        """Whether it has given the scorer a number for each class."""

    def _points(self, rows: object) -> Column[X]:
        return self.points if rows is self.rows else pack(Features.of(rows).points())  # type: ignore[arg-type]  # they are rows of the same table

    def predict(self, rows: object) -> Array:
        return as_array(classify(self.hypothesis, self._points(rows)))

    def score(self, rows: object, labels: Array) -> object:
        guesses = self.predict(rows)
        amounts = guesses.dtype.kind == "f" and (np.append(guesses, labels) % 1).any()
        return (r2_score if amounts else accuracy_score)(labels, guesses)

    def predict_proba(self, rows: object) -> Array:
        return self._by_class("predict_proba", self._points(rows))

    @available_if(_has_margins)  # type: ignore[untyped-decorator]  # as above
    def decision_function(self, rows: object) -> Array:
        found = self._by_class("decision_function", self._points(rows))
        return found[:, 1] if self.classes_.shape == (2,) else found

    def _by_class(self, method: str, points: Column[X]) -> Array:
        h, of_shares = self.hypothesis, partial(self._of_shares, method)
        if isinstance(h, Constant | Refused):
            found = of_shares(h, points).array
        elif isinstance(h, Fitted) and hasattr(h.estimator, method):
            found = h.answers(partial(self._of_model, method), of_shares, points).array
        else:
            raise TypeError(
                f"this score needs probabilities, but {brief(h)} gives only labels; use "
                "from_estimator with a model that has predict_proba, or a score of labels"
            )
        self.by_class = True
        return found

    def _of_model(self, method: str, h: Fitted[Y], points: Column[object]) -> Column[object]:
        """A column for each class. One that the sample lacked comes below all the others."""
        given = np.asarray(getattr(h.estimator, method)(h.features(points)))
        if self.classes_.ndim > 1 or not h.classes:
            return Flat(given)
        given = np.stack([-given, given], axis=1) if given.ndim == 1 else given
        lowest = 0 if method == "predict_proba" else np.finfo(given.dtype).min / 4
        found = np.full((len(points), len(self.classes_)), lowest, given.dtype)
        seen = as_array(h.classes.labels)[h.classes.names.argsort()]
        known = np.isin(seen, self.classes_)
        found[:, self.classes_.searchsorted(seen[known])] = given[:, known]
        return Flat(found)

    def _of_shares(
        self, method: str, h: Constant[Y] | Refused[Y], points: Column[object]
    ) -> Column[object]:
        """The sample's shares of the classes. As margins, they are on a logistic model's scale."""
        counts = dict(getattr(h, "counts", ()) or [(h.label, 1)])
        flags = [[*y] if self.classes_.ndim > 1 else self.classes_ == y for y in counts]
        row = np.average(flags, axis=0, weights=[*counts.values()])
        if method == "decision_function":
            row = np.log(row.clip(_LEAST_SHARE))
            row = row - (row[::-1] if self.classes_.shape == (2,) else row.mean())
        return Flat(np.tile(row, (len(points), 1)))
