"""Properties that a learner must have on every dataset, however unlikely."""

import random
import sys
from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

import hypothesis
import numpy as np

from pacfn._labels import holds, truths
from pacfn.columns import Column, Mask, concat, pack, unzip
from pacfn.lab.problem import Learnable, as_problem
from pacfn.pac import Concept, PACTuple, sample_from
from pacfn.rand.monad import eval_rand
from pacfn.rand.stdgen import mk_std_gen
from pacfn.testing.strategies import Case, cases

X = TypeVar("X")

Facts: TypeAlias = dict[str, object]
"""What shows a failure. Empty if there is none."""

_PROBES = 300  # fresh points on which concepts are compared, besides the dataset's own


def assert_consistent(pac: Learnable[X]) -> None:
    """The hypothesis gets every training example right."""
    _assert(pac, _inconsistency, "The learner is not consistent: it gets a training example wrong.")


def assert_no_false_positives(pac: Learnable[X]) -> None:
    """The hypothesis is true only where the target is."""
    _assert(pac, _false_positive, "The hypothesis is true at a point where the target is false.")


def assert_order_invariant(pac: Learnable[X]) -> None:
    """The order of the examples changes no prediction."""
    _assert(pac, _order_dependence, "The same examples in another order change a prediction.")


def assert_monotone(pac: Learnable[X]) -> None:
    """More examples never make a new mistake."""
    _assert(pac, _new_mistake, "More examples made a mistake at a point that fewer got right.")


def _inconsistency(pac: PACTuple[X, bool], case: Case[X], hypothesis: Concept[X, bool]) -> Facts:
    points, labels = unzip(case.examples)
    return _first(points, holds(hypothesis, points) != truths(labels))


def _false_positive(pac: PACTuple[X, bool], case: Case[X], hypothesis: Concept[X, bool]) -> Facts:
    points = _probes(pac, case)
    return _first(points, holds(hypothesis, points) & ~holds(case.target, points))


def _order_dependence(pac: PACTuple[X, bool], case: Case[X], hypothesis: Concept[X, bool]) -> Facts:
    points = _probes(pac, case)
    predicted = holds(hypothesis, points)
    shuffled = random.Random(case.seed).sample(list(case.examples), len(case.examples))
    for reordered in (case.examples[::-1], pack(shuffled)):
        other = pac.learn_fn(reordered)
        if found := _first(points, holds(other, points) != predicted):
            return {"reordered": reordered, "reordered_hypothesis": other, **found}
    return {}


def _new_mistake(pac: PACTuple[X, bool], case: Case[X], hypothesis: Concept[X, bool]) -> Facts:
    points, m = _probes(pac, case), len(case.examples)
    truth = holds(case.target, points)
    wrong = holds(hypothesis, points) != truth
    for fewer in (case.examples[:-1], case.examples[: m // 2]):
        earlier = pac.learn_fn(fewer)
        if found := _first(points, wrong & (holds(earlier, points) == truth)):
            return {"fewer": fewer, "fewer_hypothesis": earlier, **found}
    return {}


def _probes(pac: PACTuple[X, bool], case: Case[X]) -> Column[X]:
    fresh = pack(eval_rand(sample_from(_PROBES, pac.distribution), mk_std_gen(~case.seed)))
    return concat([unzip(case.examples)[0], fresh]) if case.examples else fresh


def _first(points: Sequence[X], wrong: Mask) -> Facts:
    return {"point": points[int(wrong.argmax())]} if wrong.any() else {}


def _assert(
    learnable: Learnable[X],
    flaw: Callable[[PACTuple[X, bool], Case[X], Concept[X, bool]], Facts],
    heading: str,
) -> None:
    __tracebackhide__ = True
    pac = as_problem(learnable).pac

    # All else comes from the active profile. How long a learner takes is not under test.
    @hypothesis.settings(
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check={
            hypothesis.HealthCheck.too_slow,
            *hypothesis.settings().suppress_health_check,
        },
    )
    @hypothesis.given(cases(pac))
    def holds_for(case: Case[X]) -> None:
        facts: Facts = {"dataset": case.examples, "target": case.target}
        try:
            facts["hypothesis"] = learned = pac.learn_fn(case.examples)
            found = flaw(pac, case, learned)
        except Exception as error:
            raised = f"The learner or its hypothesis raised {error!r}."
            raise AssertionError(_report(raised, facts)) from error
        if found:
            raise AssertionError(_report(heading, facts | found))

    try:
        holds_for()
    except AssertionError as failure:
        # Without Hypothesis's note and frames, which show only this file's own names.
        raise AssertionError(*failure.args) from failure.__cause__


def _report(heading: str, facts: Facts) -> str:
    return "\n".join([heading, *(f"{name} = {as_python(value)}" for name, value in facts.items())])


def as_python(value: object) -> str:
    """`repr`, with every digit of any array. Pasting one needs `from numpy import array`."""
    with np.printoptions(floatmode="unique", threshold=sys.maxsize, linewidth=sys.maxsize):
        return repr(value)
