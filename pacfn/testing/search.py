"""The search that every logical check makes: the user's datasets, then Hypothesis's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeAlias

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase

from pacfn import Concept, Dataset, Learner, _checks, mk_std_gen
from pacfn._types import X, Y
from pacfn.columns import Column
from pacfn.columns.labels import classify, labels_in
from pacfn.columns.lists import unzip, zipped
from pacfn.lab.trial import concept_from
from pacfn.learners import in_trial
from pacfn.testing.cases import CROWDED, Case, Cases
from pacfn.testing.contents import can_change, copies, fingerprint
from pacfn.testing.reports import Flaw, raised, report
from pacfn.testing.saved_failures import own_database

_CHANGED = (
    "A point was changed in place. It equals only itself, so no copy of it could be handed over."
)


@dataclass(frozen=True)
class Bench(Generic[X, Y]):
    """One case, and the only ways in which a check runs the user's code: on copies."""

    case: Case[X, Y]
    min_size: int

    def learn(self, learn_fn: Learner[X, Y], examples: Dataset[X, Y]) -> Concept[X, Y]:
        points, labels = unzip(examples)
        return self.learn_from_these(learn_fn, zipped(copies(points), labels))

    def learn_from_these(self, learn_fn: Learner[X, Y], examples: Dataset[X, Y]) -> Concept[X, Y]:
        learn = in_trial(learn_fn, mk_std_gen(self.case.seed))  # the same coins for every fit
        return concept_from("a learner must return", learn(examples))

    def ask(self, concept: Concept[X, Y], points: Sequence[X]) -> Column[Y]:
        return classify(concept, copies(points))


Check: TypeAlias = Callable[[Bench[X, Y]], Flaw | None]


class _Failure(NamedTuple, Generic[X, Y]):
    case: Case[X, Y]
    flaw: Flaw


def search(
    name: str,
    check: Check[X, Y],
    cases: Cases[X, Y],
    examples: Iterable[Dataset[X, Y]],
    settings: hypothesis.settings | None,
    *others: object,
) -> None:
    """Raise an `AssertionError` with the smallest failing case that is found, if any is.

    `name`, the problem and any `others` tell this search's saved failure from the rest.
    """
    __tracebackhide__ = True

    def attempt(case: Case[X, Y]) -> _Failure[X, Y] | None:
        return _attempt(check, Bench(case, cases.least))

    if not isinstance(settings, hypothesis.settings | None):
        raise TypeError(
            "settings must be Hypothesis's, as in hypothesis.settings(max_examples=300), got "
            f"{_checks.brief(settings)}"
        )
    cases.prepare()
    given = (attempt(case) for dataset in _datasets(examples) for case in cases.around(dataset))
    failure = next((each for each in given if each), None)
    parent = settings or hypothesis.settings()
    large = round(CROWDED * parent.max_examples)
    # Small datasets first, since a failure among those shrinks further and sooner.
    for crowded, count in ((False, parent.max_examples - large), (True, large)):
        if count and not failure:
            own = hypothesis.settings(parent, max_examples=count)
            failure = _by_hypothesis((name, *others), attempt, cases, crowded, own)
    if failure:
        raise AssertionError(report(failure.flaw, failure.case.examples)) from failure.flaw.cause


def _datasets(examples: Iterable[Dataset[X, Y]]) -> list[Dataset[X, Y]]:
    datasets = _checks.listed(examples)
    for dataset in datasets:
        if not _is_dataset(dataset):
            raise TypeError(
                "examples must be a list of datasets, each a list of (point, label) pairs, as in "
                f"examples=[[(0.5, True)]], but one of them is {_checks.brief(dataset)}"
            )
    found: list[Dataset[X, Y]] = []
    for dataset in datasets:
        points, labels = unzip([(x, y) for x, y in dataset])
        found.append(zipped(points, labels_in(labels)))
    return found


def _is_dataset(value: object) -> bool:
    return isinstance(value, Sequence) and all(
        isinstance(each, tuple | list) and len(each) == 2 for each in value
    )


def _attempt(check: Check[X, Y], bench: Bench[X, Y]) -> _Failure[X, Y] | None:
    case = bench.case
    watched = case.examples if can_change(case.examples) else ()
    before = fingerprint(watched)
    try:
        flaw = check(bench)
    except Exception as error:
        flaw = raised("The learner", error)
    if fingerprint(watched) != before:
        flaw = Flaw(_CHANGED, {})
    return flaw and _Failure(case, flaw)


def _by_hypothesis(
    marks: tuple[object, ...],
    attempt: Callable[[Case[X, Y]], _Failure[X, Y] | None],
    cases: Cases[X, Y],
    crowded: bool,
    parent: hypothesis.settings,
) -> _Failure[X, Y] | None:
    failures, marks = list[_Failure[X, Y]](), (*marks, *cases.marks, crowded)
    phases = [phase for phase in parent.phases if phase is not Phase.explain]
    if not {Phase.reuse, Phase.generate} & set(phases):
        return None

    # All else comes from those settings. How long a learner takes is not under test.
    @hypothesis.settings(
        parent,
        deadline=None,
        report_multiple_bugs=False,
        phases=phases,
        suppress_health_check={HealthCheck.too_slow, *parent.suppress_health_check},
        database=parent.database and own_database(parent.database, marks, cases.pac),
    )
    @hypothesis.given(cases.strategy(crowded))
    def holds_for(case: Case[X, Y]) -> None:
        if failure := attempt(case):
            failures.append(failure)
            raise _Found

    try:
        holds_for()
    except (_Found, hypothesis.errors.Flaky):  # an impure learner may not fail twice alike
        if not failures:
            raise
        if Phase.shrink in phases:
            return _thinned(failures[-1], attempt, cases.least)
        return failures[-1]
    return None


class _Found(Exception):
    pass


def _thinned(
    failure: _Failure[X, Y], attempt: Callable[[Case[X, Y]], _Failure[X, Y] | None], least: int
) -> _Failure[X, Y]:
    """Without the examples that it does not need, in case Hypothesis gave up before those."""
    stride = len(failure.case.examples)
    while stride := stride // 2:
        for end in range(len(failure.case.examples), 0, -stride):
            examples = failure.case.examples
            kept = np.r_[: max(0, end - stride), end : len(examples)]
            if len(kept) >= least:
                failure = attempt(replace(failure.case, examples=examples.take(kept))) or failure
    return failure
