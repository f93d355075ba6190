"""What `check_learner` is given, made into a problem for each law."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pacfn as p
from pacfn import Concept, PACTuple, Rand
from pacfn._base.checks import MAX_DIM, brief, whole
from pacfn.estimators import library
from pacfn.estimators.encoding import Names, checked_names
from pacfn.estimators.learner import Estimator, fresh_model
from pacfn.lab import Problem
from pacfn.lab.problem import as_problem
from pacfn.learners import TrialAware
from pacfn.testing.inputs.cases import Cases, Wanted
from pacfn.testing.inputs.numbers import numbers_of
from pacfn.testing.laws.models import Unforgiven, is_model
from pacfn.testing.laws.table import Law, Need

_MOST = 60  # examples in a dataset
# Round, so that a report is short and sums are exact. They shrink towards the first.
_ROUND = (0.0, 1.0, -1.0, 0.5, -0.5, 0.25, -0.25, 0.75, -0.75)
_round = p.random_int(0, len(_ROUND) - 1).map(_ROUND.__getitem__)


@dataclass(frozen=True)
class Subject:
    has: frozenset[Need]
    problem: Callable[[str | None], Problem[Any, Any]]
    """From the name of a law's targets."""
    real: Callable[[str | None], Rand[Any] | None]

    def cases(self, law: Law) -> Cases[Any, Any]:
        free = law.labels is None and "a model" in self.has
        labels = law.labels or ("any" if free else "noisy")
        wanted = Wanted(labels, both=labels != "one", distinct=law.distinct or free)
        least = 2 if wanted.both else 1
        return Cases(self.problem(law.targets), wanted, None, least, _MOST, self.real(law.targets))


def subject_of(given: object, features: int, labels: Names | None) -> Subject:
    features, labels = whole("features", features, 1, MAX_DIM), checked_names(labels)
    if isinstance(given, PACTuple | Problem):
        return _of_problem(as_problem(given), labels)
    if isinstance(given, Estimator):
        labels, given = labels or given.labels, given.factory
    learner: Any = given
    if not isinstance(given, TrialAware) and is_model(given):
        model = fresh_model(learner)
        if not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise TypeError(f"a model must have the methods fit and predict, got {brief(model)}")
        labels = labels or (float if library.is_regressor(model) else (0, 1))
        learner = Unforgiven(learner, amounts=labels is float)
    names = labels if isinstance(labels, tuple) else None if labels else (False, True)
    has: set[Need] = {"a model", "numbers", "whole numbers", "two labels" if names else "amounts"}

    def point(number: Rand[float]) -> Rand[Any]:
        return number if features == 1 else p.vector_of(features, number)

    def problem(targets: str | None) -> Problem[Any, Any]:
        points = point(p.random_int(-5, 5) if targets == "integers" else _round)
        drawn = _TARGETS[targets if targets in _TARGETS else "stumps" if names else "lines"]
        return Problem(PACTuple(points, drawn(features).map(partial(_named, names)), learner, 0.1))

    def real(targets: str | None) -> Rand[Any] | None:
        return None if targets in ("integers", "halfspaces") else point(p.uniform(-1, 1))

    return Subject(frozenset(has | {"features"} if features > 1 else has), problem, real)


def _of_problem(problem: Problem[Any, Any], labels: Names | None) -> Subject:
    learner = inspect.unwrap(problem.pac.learn_fn)
    if isinstance(learner, Estimator):
        labels = labels or learner.labels
        amounts = labels is float or library.is_regressor(fresh_model(learner.factory))
        strict = Unforgiven(learner.factory, labels if isinstance(labels, tuple) else None, amounts)
        problem = replace(problem, pac=problem.pac._replace(learn_fn=strict))
    elif labels:
        raise ValueError(
            "labels= names a model's labels, and this problem's learner is no model: it gets the "
            "labels of the problem's targets"
        )
    seen = Cases(problem, Wanted("any")).labels
    drawn = p.eval_rand(p.sample_from(20, problem.pac.distribution), p.mk_std_gen(0))
    rows = [numbers_of(point) or [] for point in drawn]
    numbers = all(rows) and len(set(map(len, rows))) == 1
    facts: dict[Need, bool] = {
        "a problem": True,
        "two labels": len(seen) == 2,
        "numbers": numbers and all(type(x) is float for row in rows for x in row),
        "features": len(rows[0]) != 1,
        "whole numbers": numbers and all(type(x) is int for row in rows for x in row),
    }
    return Subject(frozenset(filter(facts.get, facts)), lambda _: problem, lambda _: None)


def _named(names: tuple[object, object] | None, target: Concept[Any, Any]) -> Concept[Any, Any]:
    """The target on one number or a tuple of them, with the model's own labels."""

    def label(point: float | tuple[float, ...]) -> object:
        answer = target(point if isinstance(point, tuple) else (point,))
        return names[answer] if names else answer

    return label


def _stumps(features: int) -> Rand[Concept[Sequence[float], bool]]:
    def on(feature: int, stump: Concept[float, bool]) -> Concept[Sequence[float], bool]:
        return lambda point: stump(point[feature])

    return p.lift_a2(on, p.random_int(0, features - 1), p.random_stump)


def _boxes(features: int) -> Rand[Concept[tuple[float, ...], bool]]:
    """With many features the sides are long, or nearly no point would be inside them all."""
    reach = min(2.0, 4 / features)
    ends = p.tuple_of(p.uniform(-1, reach - 1), p.uniform(1 - reach, 1))
    return p.vector_of(features, ends.map(lambda both: p.Interval(*sorted(both)))).map(p.Hyperbox)


def _lines(features: int) -> Rand[Concept[Sequence[float], float]]:
    def line(weights: tuple[float, ...], intercept: float) -> Concept[Sequence[float], float]:
        return lambda point: intercept + sum(w * x for w, x in zip(weights, point, strict=True))

    return p.lift_a2(line, p.vector_of(features, _round), _round)


_TARGETS: dict[str | None, Callable[[int], Rand[Concept[Any, Any]]]] = {
    "stumps": _stumps,
    "boxes": _boxes,
    "halfspaces": lambda features: p.halfspace_pac(features).generate_concept,
    "lines": _lines,
}
