"""scikit-learn's scores as losses, for any learner. This file needs scikit-learn."""

import math
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, cast

import numpy as np
from sklearn.metrics import get_scorer, get_scorer_names, log_loss, make_scorer

from pacfn import Concept
from pacfn._checks import brief
from pacfn._types import X, Y
from pacfn.columns import Array, Column
from pacfn.lab.losses import UNDEFINED, ArrayLoss, Limits, as_array, name_of
from pacfn.lab.report.advice import is_scorer
from pacfn.lab.report.terms import Terms
from pacfn.lab.tables.answers import Answers

_NAMES = "sklearn.metrics.get_scorer_names()"
_OF_THE_POSITIVES = ("f1", "jaccard", "precision", "recall")
_NO_BEST_OF_ONE = ("mutual_info_score", "positive_likelihood_ratio", "max_error")
# Metrics, by name. The first divide by the count of a class in the scored rows; the second, by
# a count that also grows with each answer of that class.
_OF_EACH_CLASS = ("recall", "average_precision", "balanced_accuracy", "matthews_corrcoef")
_OF_ANSWERS_TOO = ("precision", "f1", "fbeta", "jaccard")
_SHARES = (*_OF_EACH_CLASS[:3], *_OF_ANSWERS_TOO, "accuracy", "top_k_accuracy", "roc_auc")


class ScoreLoss(ArrayLoss):
    """1 less the score; or minus the score, if its scorer says that lower is better."""

    def __init__(self, scoring: object, labels: Sequence[Column[Y]]) -> None:
        self._scorer = cast("Any", scoring if is_scorer(scoring) else get_scorer(_name(scoring)))
        self._metric = name_of(self._scorer._score_func, "score").removesuffix("_score")
        name = scoring if isinstance(scoring, str) else self._metric
        self._classes = _classes(np.concatenate([as_array(each) for each in labels]))
        if scoring in _OF_THE_POSITIVES:
            _check_two_classes(name, self._classes)
        self._best = 1.0 if self._scorer._sign > 0 else 0.0
        self._tell_classes = scoring == "neg_log_loss"
        self.terms = Terms(name.removeprefix("neg_"), is_rate=False, is_score=self._best == 1)
        if str(getattr(self._scorer._score_func, "__module__", "")).startswith("sklearn."):
            _check_direction(self._metric, higher_is_better=self._best == 1)
            plain = self._scorer._kwargs.keys() <= {"average", "pos_label", "multi_class", "beta"}
            self.counts_mistakes = plain and self._metric == "accuracy"
            self.limits = Limits(0.0, 1.0 if plain and self._metric in _SHARES else math.inf)

    def measure(self, hypothesis: Concept[X, Y], points: Column[X], labels: Array) -> float:
        answers, scorer = Answers(hypothesis, self._classes, labels), self._scorer
        if (labels == labels[0]).all() and self._divides_by_zero(answers, points, labels[0]):
            return UNDEFINED
        if self._tell_classes:  # then it has a value on rows that lack some
            given = {"response_method": "predict_proba", "labels": answers.classes_}
            scorer = make_scorer(log_loss, greater_is_better=False, **given)
        try:
            return self._best - float(scorer(answers, points, labels))
        except ValueError:
            if answers.by_class and len(np.unique(labels)) < len(answers.classes_):
                return UNDEFINED
            raise

    def epsilon_for(self, score: float) -> float:
        if not self.terms.is_score:  # its sign is scikit-learn's, and may be left off
            return abs(score)
        if not self.limits.low < 1 - score <= self.limits.high or score >= 1:
            raise ValueError(
                f"--score must be a value of {self.terms.loss} below its best, which is 1, such as "
                f"0.95 or 95%, got {score:g}"
            )
        return round(1 - score, 15)

    def _divides_by_zero(self, answers: Answers[X, Y], points: Column[X], label: object) -> bool:
        """On rows that all have one label. scikit-learn would warn, and put 0 for 0/0."""
        options = self._scorer._kwargs
        if self._metric not in (*_OF_EACH_CLASS, *_OF_ANSWERS_TOO) or "zero_division" in options:
            return False
        of_all = self._metric in ("balanced_accuracy", "matthews_corrcoef")
        average = options.get("average", "macro" if of_all else "binary")
        lacking = (
            label != options.get("pos_label", 1) if average == "binary" else average == "macro"
        )
        if not lacking or self._metric in _OF_EACH_CLASS:
            return bool(lacking)
        return bool((answers.predict(points) == label).all())


def _name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(
            f"scoring must be a name or a scorer from make_scorer, got {brief(name)}; give a "
            "function as loss=, which takes the labels and the predictions"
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
    return name


def _check_direction(metric: str, higher_is_better: bool) -> None:
    """scikit-learn's metrics say by their names which way is better."""
    is_loss = metric.endswith(("_error", "_loss", "_deviance")) and not metric.startswith("d2_")
    if is_loss and higher_is_better:
        raise ValueError(
            f"a lower {metric} is better, but this scorer takes a higher one to be; give "
            "make_scorer greater_is_better=False"
        )


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.removeprefix("neg_").split("_"))


def _classes(labels: Array) -> Array:
    if labels.dtype.hasobject:
        raise TypeError(
            "scikit-learn's scores need labels that are all ints and floats, or all text, got "
            f"{brief(labels[0])}; convert them, or give a function as loss="
        )
    return np.unique(labels)


def _check_two_classes(name: str, classes: Array) -> None:
    if len(classes) > 2 or 1 not in classes.tolist():
        raise ValueError(
            f"{name} needs two classes, of which the one that matters is 1 or True. Give labels == "
            f"{brief(classes.item(0))}, say, or use {name}_macro for the mean over all the classes"
        )
