"""Properties that a learner must have on every dataset, however unlikely."""

import random
import sys
from collections.abc import Callable, Sequence
from typing import TypeAlias

import hypothesis
import numpy as np

from pacfn import Concept, PACTuple, eval_rand, mk_std_gen, sample_from
from pacfn._types import X, Y
from pacfn.columns import Column, Mask, pack
from pacfn.columns.labels import classify, differ, holds, labels_in
from pacfn.columns.lists import concat, unzip
from pacfn.lab import Learnable
from pacfn.learners import in_trial
from pacfn.testing.saved_failures import own_database
from pacfn.testing.strategies import Case, cases, with_targets

Facts: TypeAlias = dict[str, object]
"""What shows a failure. Empty if there is none."""

_PROBES = 300  # fresh points on which concepts are compared, besides the dataset's own


def assert_consistent(pac: Learnable[X, Y], *, settings: hypothesis.settings | None = None) -> None:
    """Fail unless the hypothesis gets every training example right, on each dataset tried."""
    heading = "The learner is not consistent: it gets a training example wrong."
    _assert(pac, _inconsistency, heading, settings)


def assert_no_false_positives(
    pac: Learnable[X, bool], *, settings: hypothesis.settings | None = None
) -> None:
    """Fail if the hypothesis is found to be true at a point where the target is false."""
    heading = "The hypothesis is true at a point where the target is false."
    _check_two_classes(with_targets(pac))
    _assert(pac, _false_positive, heading, settings)


def assert_order_invariant(
    pac: Learnable[X, Y], *, settings: hypothesis.settings | None = None
) -> None:
    """Fail if shuffling the training examples is found to change a prediction."""
    heading = "The same examples in another order change a prediction."
    _assert(pac, _order_dependence, heading, settings)


def assert_monotone(pac: Learnable[X, Y], *, settings: hypothesis.settings | None = None) -> None:
    """Fail if adding training examples is found to turn a right prediction into a wrong one."""
    heading = "More examples made a mistake at a point that fewer got right."
    _assert(pac, _new_mistake, heading, settings)


def _check_two_classes(pac: PACTuple[X, bool]) -> None:
    """Other labels are a misuse of the check, and no fault of the learner's."""
    gen = mk_std_gen(0)
    holds(
        eval_rand(pac.generate_concept, gen), eval_rand(sample_from(_PROBES, pac.distribution), gen)
    )


def _inconsistency(pac: PACTuple[X, Y], case: Case[X, Y], hypothesis: Concept[X, Y]) -> Facts:
    points, labels = unzip(case.examples)
    return _first(points, differ(classify(hypothesis, points), labels_in(labels)))


def _false_positive(
    pac: PACTuple[X, bool], case: Case[X, bool], hypothesis: Concept[X, bool]
) -> Facts:
    points = _probes(pac, case)
    return _first(points, ~holds(case.target, points) & holds(hypothesis, points))


def _order_dependence(pac: PACTuple[X, Y], case: Case[X, Y], hypothesis: Concept[X, Y]) -> Facts:
    points = _probes(pac, case)
    predicted = classify(hypothesis, points)
    shuffled = random.Random(case.seed).sample(list(case.examples), len(case.examples))
    for reordered in (case.examples[::-1], pack(shuffled)):
        other = pac.learn_fn(reordered)
        if found := _first(points, differ(classify(other, points), predicted)):
            return {"reordered": reordered, "reordered_hypothesis": other, **found}
    return {}


def _new_mistake(pac: PACTuple[X, Y], case: Case[X, Y], hypothesis: Concept[X, Y]) -> Facts:
    points, m = _probes(pac, case), len(case.examples)
    truth = classify(case.target, points)
    wrong = differ(classify(hypothesis, points), truth)
    for fewer in (case.examples[:-1], case.examples[: m // 2]):
        earlier = pac.learn_fn(fewer)
        if found := _first(points, wrong & ~differ(classify(earlier, points), truth)):
            return {"fewer": fewer, "fewer_hypothesis": earlier, **found}
    return {}


def _probes(pac: PACTuple[X, Y], case: Case[X, Y]) -> Column[X]:
    fresh = pack(eval_rand(sample_from(_PROBES, pac.distribution), mk_std_gen(~case.seed)))
    return concat([unzip(case.examples)[0], fresh]) if case.examples else fresh


def _first(points: Sequence[X], wrong: Mask) -> Facts:
    return {"point": points[int(wrong.argmax())]} if wrong.any() else {}


def _assert(
    learnable: Learnable[X, Y],
    flaw: Callable[[PACTuple[X, Y], Case[X, Y], Concept[X, Y]], Facts],
    heading: str,
    settings: hypothesis.settings | None,
) -> None:
    __tracebackhide__ = True
    pac, parent = with_targets(learnable), settings or hypothesis.settings()

    # All else comes from those settings. How long a learner takes is not under test.
    @hypothesis.settings(
        parent,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check={hypothesis.HealthCheck.too_slow, *parent.suppress_health_check},
        database=parent.database and own_database(parent.database, heading, pac),
    )
    @hypothesis.given(cases(pac))
    def holds_for(case: Case[X, Y]) -> None:
        facts: Facts = {"dataset": case.examples, "target": case.target}
        learn = in_trial(pac.learn_fn, mk_std_gen(case.seed))  # the same coins for all its fits
        try:
            facts["hypothesis"] = learned = learn(case.examples)
            found = flaw(pac._replace(learn_fn=learn), case, learned)
        except Exception as error:
            raised = f"The learner or its hypothesis raised {type(error).__name__}: {error}"
            raise AssertionError(_report(" ".join(raised.split()), facts)) from error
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
