"""Any hypothesis, with the methods that a scorer calls. This file needs scikit-learn."""

from functools import partial
from typing import Generic

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from pacfn import Concept, Constant
from pacfn._checks import brief
from pacfn._types import X, Y
from pacfn.columns import Array, Column, Flat
from pacfn.columns.labels import classify
from pacfn.estimators.encoding import Classes
from pacfn.estimators.fitted import Fitted
from pacfn.estimators.refusals import Refused
from pacfn.lab.losses import as_array

_LEAST_SHARE = 1e-15  # so that a class which a sample lacks has a finite margin


def _has_margins(answers: "Answers[X, Y]") -> bool:
    h = answers.hypothesis
    return isinstance(h, Constant | Refused) or hasattr(
        getattr(h, "estimator", None), "decision_function"
    )


class Answers(ClassifierMixin, BaseEstimator, Generic[X, Y]):  # type: ignore[misc]  # scikit-learn has no types
    def __init__(self, hypothesis: Concept[X, Y], classes: Array, scored: Array) -> None:
        """`classes` are the whole table's, and `scored` are the labels that will be scored."""
        self.hypothesis, self.classes, self.scored = hypothesis, classes, scored
        self.classes_, known = classes, getattr(hypothesis, "classes", None)
        if isinstance(known, Classes) and not known.amounts and len(classes) > 2:
            # A class that neither side has would change the kind of problem that a scorer sees.
            self.classes_ = np.union1d(as_array(known.labels), scored)
        self.by_class = False
        """Whether it has given the scorer a number for each class."""

    def predict(self, points: Column[X]) -> Array:
        return as_array(classify(self.hypothesis, points))

    def predict_proba(self, points: Column[X]) -> Array:
        return self._by_class("predict_proba", points)

    @available_if(_has_margins)  # type: ignore[untyped-decorator]  # as above
    def decision_function(self, points: Column[X]) -> Array:
        found = self._by_class("decision_function", points)
        return found[:, 1] if len(self.classes_) == 2 else found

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
        given = np.stack([-given, given], axis=1) if given.ndim == 1 else given
        lowest = 0 if method == "predict_proba" else np.finfo(given.dtype).min / 4
        found = np.full((len(points), len(self.classes_)), lowest, given.dtype)
        seen = as_array(h.classes.labels) if h.classes else self.classes_
        known = np.isin(seen, self.classes_)
        found[:, self.classes_.searchsorted(seen[known])] = given[:, known]
        return Flat(found)

    def _of_shares(
        self, method: str, h: Constant[Y] | Refused[Y], points: Column[object]
    ) -> Column[object]:
        """The sample's shares of the classes. As margins, they are on a logistic model's scale."""
        counts = dict(getattr(h, "counts", ()) or [(h.label, 1)])
        row = np.array([counts.get(each, 0) for each in self.classes_.tolist()])
        row = row / sum(counts.values())
        if method == "decision_function":
            row = np.log(row.clip(_LEAST_SHARE))
            row = row - (row[::-1] if len(row) == 2 else row.mean())
        return Flat(np.tile(row, (len(points), 1)))
