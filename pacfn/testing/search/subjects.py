"""The subject of a check: a learner, and what is known of it."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias, cast

from pacfn import Learner, PACTuple, eval_rand, mk_std_gen, sample_from
from pacfn._base.checks import MAX_DIM, brief, is_function, takes, whole
from pacfn.columns import pack
from pacfn.estimators import library
from pacfn.estimators.learner import Estimator, fresh_model, is_model
from pacfn.lab import Problem
from pacfn.lab.problem import as_problem
from pacfn.learners import TrialAware
from pacfn.testing.inputs.cases import Cases
from pacfn.testing.inputs.numbers import are_floats, numbers_of
from pacfn.testing.inputs.source import Wanted
from pacfn.testing.inputs.space import Space

Need: TypeAlias = Literal[
    "classes", "amounts", "numbers", "features", "whole numbers", "no problem", "a problem",
    "a reference", "a fair score", "predict_proba", "sample_weight", "partial_fit", "pandas",
]  # fmt: skip


@dataclass(frozen=True)
class Subject:
    """Any learner. All that can be done with it is to give it examples."""

    learner: Learner[object, object]
    home: Problem[object, object] | Space
    """Where its datasets come from."""
    reference: "Subject | None" = None
    """What it is meant to resemble."""

    @cached_property
    def has(self) -> frozenset[Need]:
        facts = self._facts()
        facts["a reference"] = self.reference is not None
        return frozenset(need for need, held in facts.items() if held)

    def _facts(self) -> dict[Need, bool]:
        if isinstance(home := self.home, Space):
            given = dict[Need, bool]({"no problem": True, "numbers": True, "whole numbers": True})
            given |= {"classes": bool(home.classes), "amounts": not home.classes}
            return given | {"features": home.features > 1, "a fair score": True}
        labels = Cases(home, Wanted("any")).labels
        numbers = numbers_of(pack(eval_rand(sample_from(20, home.pac.distribution), mk_std_gen(0))))
        return {
            "a problem": True,
            "classes": len(labels) == 2,
            "numbers": numbers is not None,
            "features": numbers is None or numbers.shape[1] > 1,
            "whole numbers": numbers is not None and not are_floats(numbers).any(),
        }


@dataclass(frozen=True)
class ModelSubject(Subject):
    """A model, which may be fitted again, or with weights, and may give probabilities."""

    learner: Estimator

    def _facts(self) -> dict[Need, bool]:
        model = fresh_model(self.learner.factory)
        amounts = self.learner.labels is float or library.is_regressor(model)
        return super()._facts() | {
            "predict_proba": hasattr(model, "predict_proba") and not amounts,
            "sample_weight": "sample_weight" in inspect.signature(model.fit).parameters,
            "partial_fit": hasattr(model, "partial_fit"),
            "pandas": library.has_pandas(),
            "a fair score": not library.says(model, "poor_score"),
        }


Labels: TypeAlias = Sequence[object] | type[float] | None


def subject_of(given: object, features: int, labels: Labels, like: object = None) -> Subject:
    """From the arguments of `check_learner`."""
    features, labels = whole("features", features, 1, MAX_DIM), _checked(labels)
    if isinstance(given, PACTuple | Problem):
        subject = _of_problem(as_problem(given), labels)
    else:
        subject = _with_no_problem(_learner_of(given, "check_learner"), features, labels)
    return subject if like is None else replace(subject, reference=_beside(subject, like))


def _of_problem(problem: Problem[Any, Any], labels: Labels) -> Subject:
    learner = problem.pac.learn_fn
    if isinstance(learner, Estimator):
        if not (labels is None or isinstance(labels, type) or len(labels) == 2):
            raise ValueError("with a problem, labels= are the model's two names for False and True")
        names: Any = labels
        return ModelSubject(replace(learner, labels=names or learner.labels), problem)
    if labels:
        raise ValueError(
            "labels= names a model's labels, and this problem's learner is no model: it gets the "
            "labels of the problem's targets"
        )
    return Subject(learner, problem)


def _with_no_problem(learner: Learner[Any, Any], features: int, labels: Labels) -> Subject:
    if not isinstance(learner, Estimator):
        classes = None if isinstance(labels, type) else tuple(labels or (False, True))
        return Subject(learner, Space(features, classes))
    model = fresh_model(learner.factory)
    usual = (0, 1, 2) if library.says(model, "multi_class") else (0, 1)
    labels = labels or learner.labels or (float if library.is_regressor(model) else usual)
    space = Space(
        features,
        None if isinstance(labels, type) else tuple(labels),
        positive_points=library.says(model, "positive_only", "input"),
        positive_amounts=labels is float and library.says(model, "positive_only", "target"),
    )
    return _in_space(learner, space)


def _in_space(learner: Learner[Any, Any], space: Space) -> Subject:
    if not isinstance(learner, Estimator):
        return Subject(learner, space)
    amounts = None if space.classes else float
    return ModelSubject(replace(learner, labels=amounts, classes=space.classes), space)


def _beside(subject: Subject, like: object) -> Subject:
    learner = _learner_of(like, "like=")
    if isinstance(subject.home, Space):
        return _in_space(learner, subject.home)
    return _of_problem(replace(subject.home, pac=subject.home.pac._replace(learn_fn=learner)), None)


def _learner_of(given: object, who: str) -> Learner[Any, Any]:
    if is_model(given) or (not isinstance(given, TrialAware) and _makes_a_model(given)):
        made: Any = given
        return Estimator(made)
    if hasattr(given, "fit") or not is_function(given):
        raise TypeError(
            f"{who} needs a model with fit and predict, a function that makes one, or a learner, "
            f"got {brief(given)}"
        )
    if not takes(given, 1):
        raise TypeError(
            f"{brief(given)} is no learner, since it does not take one argument, the examples. If "
            "it is train(X, y), and returns predict(X), give pacfn.from_arrays(train)"
        )
    return cast("Learner[Any, Any]", given)


def _makes_a_model(given: object) -> bool:
    """A curried learner may be called with nothing too, but that gives no model."""
    if not (is_function(given) and takes(given, 0)):
        return False
    make: Callable[[], object] = given
    try:
        return is_model(make())
    except Exception:
        if takes(given, 1):
            return False
        raise


def _checked(labels: Labels) -> Labels:
    if labels is None or labels is float:
        return labels
    given = tuple(labels) if isinstance(labels, tuple | list | range) else ()
    if len(given) < 2 or any(given.count(each) > 1 for each in given):
        raise TypeError(
            "labels must be two names or more for the model's classes, such as (-1, 1), or float "
            f"for a regressor, got {brief(labels)}"
        )
    return given
