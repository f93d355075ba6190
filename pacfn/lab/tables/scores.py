"""scikit-learn's scores as losses, for any learner. This file needs scikit-learn."""

from collections.abc import Sequence
from contextlib import nullcontext
from copy import copy
from typing import Any

import numpy as np
from sklearn import metrics as m

from pacfn import Concept, Constant
from pacfn._base.checks import brief
from pacfn._base.quiet import quietly
from pacfn._base.types import X, Y
from pacfn.columns import Array, Column
from pacfn.columns.labels import as_array
from pacfn.estimators.fitted import Fitted
from pacfn.estimators.library import routed
from pacfn.estimators.refusals import Refused
from pacfn.lab.losses import UNDEFINED, ArrayLoss, Limits, name_of
from pacfn.lab.report.advice import check_scorer, did_you_mean
from pacfn.lab.report.terms import Terms
from pacfn.lab.tables.answers import Answers

_SHARES = (m.accuracy_score, m.balanced_accuracy_score, m.top_k_accuracy_score, m.roc_auc_score)
_OF_POSITIVES = (m.f1_score, m.fbeta_score, m.jaccard_score, m.precision_score, m.recall_score)


class ScoreLoss(ArrayLoss):
    """1 minus the score; or minus the score, if its scorer says that lower is better."""

    def __init__(self, scoring: object, labels: Sequence[Column[Y]]) -> None:
        named = {name: m.get_scorer(name) for name in m.get_scorer_names()}
        if isinstance(scoring, str) and scoring not in named:
            raise ValueError(
                f"scikit-learn has no score {scoring!r}; {did_you_mean(scoring, named)}"
            )
        self._scorer: Any = named[scoring] if isinstance(scoring, str) else scoring
        check_scorer(self._scorer, named)
        metric, options, sign, _ = parts = _parts(self._scorer)
        same = [name for name in named if _parts(named[name]) == parts]
        name = same[0] if same else name_of(metric, "score").removesuffix("_score") or "score"
        self._classes, self._best = _classes([*map(as_array, labels)]), float(sign > 0)
        binary = metric in _OF_POSITIVES and options.get("average", "binary") == "binary"
        classes = self._classes.tolist()
        if binary and "pos_label" not in options and (len(classes) > 2 or 1 not in classes):
            raise ValueError(
                f"{name} needs two classes, of which 1 or True is the one that matters. Give "
                f"labels == {brief(classes[0])}, say, or use {name}_macro for the mean over all"
            )
        self.terms = Terms(loss=name.removeprefix("neg_"), is_rate=False, is_score=sign > 0)
        plain = options.keys() <= {"average", "pos_label", "multi_class", "beta"}
        self.counts_mistakes = plain and metric is m.accuracy_score
        if any(metric is each._score_func for each in named.values()) or metric in _OF_POSITIVES:
            share = metric in (*_SHARES, *_OF_POSITIVES, m.average_precision_score)
            self.limits = Limits(low=0.0, high=1.0 if plain and share else np.inf)

    def measure(self, hypothesis: Concept[X, Y], points: Column[X], labels: Array) -> float:
        params = routed(points)
        if any(value is NotImplemented for value in params.values()):
            raise ValueError("the scorer asks for params for each row, and a test set has none")
        # On rows of one class a metric may warn that it is 0/0, and put a number in its place.
        alone = (labels == labels[0]).all()
        try:
            with quietly("sklearn.metrics", action="error") if alone else nullcontext():
                return self._best - float(self._score(hypothesis, points, labels, params))
        except UserWarning:
            if not alone:
                raise
            return UNDEFINED

    def _score(self, h: Concept[X, Y], points: Column[X], y: Array, params: dict[str, Any]) -> Any:  # noqa: ANN401
        """`scorer(model, X, y)`, on the model itself wherever that can answer."""
        classes, scorer, failure = self._classes, self._scorer, None
        if isinstance(h, Fitted) and h.classes:
            own = as_array(h.classes.labels)
            if classes.ndim == 1 and len(classes) > 2 and not h.classes.amounts:
                classes = np.union1d(own, y)  # one that neither has would change the problem
            if np.array_equal(own, h.classes.names):
                try:
                    if h.classes.amounts or y.ndim > 1 or len(own) == len(classes):
                        return scorer(h.estimator, h.features(points), y, **params)
                except Exception as error:  # it may refuse some rows
                    failure = error
        if _parts(scorer)[0] is m.log_loss:  # which then has a value on rows that lack a class
            (scorer := copy(scorer))._kwargs = {"labels": classes} | scorer._kwargs
        answers = Answers(h, points, classes)
        try:
            return scorer(answers, answers.rows, y, **params)
        except ValueError:
            if answers.by_class and y.ndim == 1 and len(np.unique(y)) < len(classes):
                return UNDEFINED
            raise
        except AttributeError as error:  # it looks inside the model
            if isinstance(h, Fitted) and not failure:
                return scorer(h.estimator, h.features(points), y, **params)
            if isinstance(h, Constant | Refused):
                return UNDEFINED
            raise failure or error from None

    def epsilon_for(self, score: float) -> float:
        if not self.terms.is_score:  # its sign is scikit-learn's, and may be left off
            return abs(score)
        if not self.limits.low < 1 - score <= self.limits.high or score >= 1:
            raise ValueError(
                f"--score must be a value of {self.terms.loss} below its best, which is 1, such as "
                f"0.95 or 95%, got {score:g}"
            )
        return round(1 - score, 15)


def _parts(scorer: Any) -> tuple[object, dict[str, object], int, object]:  # noqa: ANN401
    """Its metric, options, sign and response. A plain function is its own metric."""
    if not hasattr(scorer, "_score_func"):
        return scorer, {}, 1, None
    return scorer._score_func, scorer._kwargs, scorer._sign, scorer._response_method


def _classes(columns: list[Array]) -> Array:
    """Where a row has several labels, each is 0 or 1, which is how scikit-learn tells the kind."""
    if (labels := np.concatenate(columns)).dtype.hasobject:
        raise TypeError(
            "scikit-learn's scores need labels that are all ints and floats, or all text, got "
            f"{brief(labels[0])}; convert them, or give a function as loss="
        )
    return np.unique(labels) if labels.ndim == 1 else np.tile([0, 1], (labels.shape[1], 1))
