"""scikit-learn's named scores as losses, for any learner. This file needs scikit-learn."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from typing import Generic

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer, get_scorer_names, log_loss, make_scorer
from sklearn.utils.metaestimators import available_if

from pacfn import Concept, Constant
from pacfn._checks import brief
from pacfn._types import X, Y
from pacfn.columns import Array, Column, Flat
from pacfn.columns.labels import classify
from pacfn.estimators.fitted import Fitted
from pacfn.estimators.refusals import Refused
from pacfn.lab.losses import UNDEFINED, ArrayLoss, as_array
from pacfn.lab.report.terms import Terms

_NAMES = "sklearn.metrics.get_scorer_names()"
_OF_THE_POSITIVES = ("f1", "jaccard", "precision", "recall")
_NO_BEST_OF_ONE = ("mutual_info_score", "positive_likelihood_ratio", "max_error")


class ScoreLoss(ArrayLoss):
    """1 less the score, or minus the score where its name starts with `neg_`."""

    def __init__(self, name: str, labels: Sequence[Column[Y]]) -> None:
        _check_name(name)
        self._classes = _classes(name, np.concatenate([as_array(each) for each in labels]))
        self._scorer = get_scorer(name)
        if name == "neg_log_loss":  # told the classes, it has a value on rows that lack some
            self._scorer = make_scorer(
                log_loss,
                response_method="predict_proba",
                greater_is_better=False,
                labels=self._classes,
            )
        self.terms = Terms(name.removeprefix("neg_"), False, not name.startswith("neg_"))

    def measure(self, hypothesis: Concept[X, Y], points: Column[X], labels: Array) -> float:
        if self._lacks_a_class(points, labels):
            return UNDEFINED
        answers = _Answers(hypothesis, self._classes)
        try:
            score = float(self._scorer(answers, points, labels))
        except ValueError:
            if answers.by_class and len(np.unique(labels)) < len(self._classes):
                return UNDEFINED
            raise
        return self.terms.is_score - score

    def _lacks_a_class(self, points: Column[X], labels: Array) -> bool:
        """Whether the rows have one label, and the score means nothing without another."""
        if not self.terms.is_score or (labels != labels[0]).any():
            return False
        if self.terms.loss == "balanced_accuracy" or self.terms.loss.endswith("_macro"):
            return True
        right = _Answers[X, object](Constant(labels.item(0)), self._classes)
        with warnings.catch_warnings(action="ignore"), suppress(ValueError):
            return float(self._scorer(right, points, labels)) == 0  # as recall is, with no positive
        return False


def _check_name(name: str) -> None:
    if not isinstance(name, str):
        raise TypeError(
            f"scoring must be a name, got {brief(name)}; give a function as loss=, which takes "
            "the labels and the predictions"
        )
    if name not in (names := get_scorer_names()):
        known = {_initials(each): each for each in names[::-1]} | {each: each for each in names}
        near = get_close_matches(name.lower(), known, 1, 0.5)
        hint = f"did you mean {known[near[0]]!r}?" if near else f"see {_NAMES}"
        raise ValueError(f"scikit-learn has no score {name!r}; {hint}")
    if name in _NO_BEST_OF_ONE:
        raise ValueError(
            f"the best {name} is not 1, so it makes no loss by itself; give loss= a function "
            "of labels and predictions for which lower is better"
        )


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.removeprefix("neg_").split("_"))


def _classes(name: str, labels: Array) -> Array:
    if labels.dtype.hasobject:
        raise TypeError(
            "scikit-learn's scores need labels that are all ints and floats, or all text, got "
            f"{brief(labels[0])}; convert them, or give a function as loss="
        )
    classes = np.unique(labels)
    if name in _OF_THE_POSITIVES and (len(classes) > 2 or 1 not in classes.tolist()):
        raise ValueError(
            f"{name} needs two classes, of which the one that matters is 1 or True. Give labels == "
            f"{brief(classes.item(0))}, say, or use {name}_macro for the mean over all the classes"
        )
    return classes


class _Answers(ClassifierMixin, BaseEstimator, Generic[X, Y]):  # type: ignore[misc]  # scikit-learn has no types
    """A hypothesis, with the methods that a scorer calls, for all of the table's classes."""

    def __init__(self, hypothesis: Concept[X, Y], classes: Array) -> None:
        self.hypothesis, self.classes, self.classes_ = hypothesis, classes, classes
        self.by_class = False
        """Whether it has given the scorer a number for each class."""

    def predict(self, points: Column[X]) -> Array:
        return as_array(classify(self.hypothesis, points))

    def predict_proba(self, points: Column[X]) -> Array:
        return self._by_class("predict_proba", points)

    @available_if(
        lambda self: hasattr(getattr(self.hypothesis, "estimator", None), "decision_function")
    )  # type: ignore[untyped-decorator]  # as above
    def decision_function(self, points: Column[X]) -> Array:
        found = self._by_class("decision_function", points)
        return found[:, 1] if len(self.classes) == 2 else found

    def _by_class(self, method: str, points: Column[X]) -> Array:
        h = self.hypothesis
        if isinstance(h, Constant | Refused):
            found = self._shares(h, points).array
        elif isinstance(h, Fitted) and hasattr(h.estimator, method):
            found = h.answers(partial(self._of_model, method), self._shares, points).array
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
        found = np.full((len(points), len(self.classes)), lowest, given.dtype)
        seen = as_array(h.classes.labels) if h.classes else self.classes
        found[:, self.classes.searchsorted(seen)] = given
        return Flat(found)

    def _shares(self, h: Constant[Y] | Refused[Y], points: Column[object]) -> Column[object]:
        """Of the classes in the sample."""
        counts = dict(getattr(h, "counts", ()) or [(h.label, 1)])
        shares = np.array([counts.get(each, 0) for each in self.classes.tolist()]) / sum(
            counts.values()
        )
        return Flat(np.tile(shares, (len(points), 1)))
