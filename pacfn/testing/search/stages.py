"""The search that every law makes: the user's datasets, saved failures, and then new datasets."""

import signal
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, NamedTuple, TypeAlias

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase
from hypothesis.errors import UnsatisfiedAssumption

from pacfn import Dataset
from pacfn._base import checks
from pacfn._base.types import A, X, Y
from pacfn.columns import pack
from pacfn.columns.labels import labels_in
from pacfn.columns.lists import unzip, zipped
from pacfn.testing.inputs.cases import SHARES, Case, Cases, Kind
from pacfn.testing.inputs.hypothesis_internals import (
    forget_seeds,
    read_constants,
    without_advice_on_seeds,
)
from pacfn.testing.search.bench import TIMEOUT, TOLERANCE, Bench, Judge
from pacfn.testing.search.processes import Ended, Tell, can_be_sent, in_a_fork
from pacfn.testing.search.reports import Flaw, as_sum, report
from pacfn.testing.search.saved_failures import Notebook, keep, key_of

_HASTE = 25  # times shorter is the time limit, while a dataset that never ends is made smaller
_LONGEST = 1e6  # seconds


class Failure(NamedTuple):
    """What a search found, in a form that can go from one process to another."""

    report: str
    examples: Sequence[tuple[object, object]] | None
    """None if its points do not pickle."""
    never_ends: bool = False


class Limits(NamedTuple):
    """The keywords that every search takes, checked."""

    settings: hypothesis.settings
    tolerance: float
    timeout: float | None

    @staticmethod
    def of(
        settings: hypothesis.settings | None,
        tolerance: float = TOLERANCE,
        timeout: float | None = TIMEOUT,
    ) -> "Limits":
        if not isinstance(settings, hypothesis.settings | None):
            raise TypeError(
                "settings must be Hypothesis's, as in hypothesis.settings(max_examples=300), got "
                f"{checks.brief(settings)}"
            )
        seconds = None if timeout is None else min(checks.positive("timeout", timeout), _LONGEST)
        tolerance = checks.chance("tolerance", tolerance)
        return Limits(settings or hypothesis.settings(), tolerance, seconds)


class _Found(NamedTuple, Generic[X, Y]):
    case: Case[X, Y]
    flaw: Flaw


_Attempt: TypeAlias = Callable[[Case[X, Y]], _Found[X, Y] | None]


@dataclass(frozen=True)
class Search(Generic[X, Y]):
    name: str
    judge: Judge[X, Y]
    cases: Cases[X, Y]
    limits: Limits

    def run(
        self, examples: Iterable[Dataset[X, Y]] = (), shrink_hangs: bool = True
    ) -> Failure | None:
        """The least failure that is found, if any is. With a time limit, it runs in a fork."""
        settings, given = self.limits.settings, _datasets(examples)
        database = None if settings.derandomize else settings.database
        keys = {kind: key_of(self.name, self.cases.pac.learn_fn, kind) for kind in SHARES}
        replays = database is not None and Phase.reuse in settings.phases
        saved = {
            kind: [*database.fetch(key)] if database and replays else []
            for kind, key in keys.items()
        }
        latest: list[Dataset[X, Y] | str] = [[]]

        def hear(dataset: Dataset[X, Y] | str) -> None:
            latest[0] = dataset

        def work(tell: Tell) -> tuple[Failure | None, dict[Kind, bytes]]:
            forget_seeds()
            return self._stages(given, saved, partial(_announce, tell))

        try:
            if self.limits.timeout is None:
                failure, choices = self._stages(given, saved, partial(_announce, hear))
            else:
                read_constants()
                failure, choices = in_a_fork(work, hear)
        except Ended as ended:
            return self._never_ended(ended, latest[0], shrink_hangs)
        for kind in choices if database else ():
            keep(database, keys[kind], choices[kind])  # type: ignore[arg-type]  # it is not None
        return failure

    def _stages(
        self, given: list[Dataset[X, Y]], saved: dict[Kind, list[bytes]], announce: Tell
    ) -> tuple[Failure | None, dict[Kind, bytes]]:
        """With the choices to save. It takes over `cases`, whose least size it may raise."""
        cases, settings = self.cases, self.limits.settings
        attempt = partial(self._attempt, announce, self.limits.timeout)
        cases.prepare(settings)
        chosen = partial(_unless_rejected, attempt)
        tried = (chosen(case) for dataset in given for case in cases.around(dataset))
        if given and (found := _in_a_test(lambda: next(filter(None, tried), None))):
            return _failure(found), {}
        searches = {Phase.reuse, Phase.generate} & set(settings.phases)
        # Many learners raise on no examples, and that should not hide a flaw that matters more.
        empty = searches and not cases.least and _in_a_test(lambda: chosen(next(cases.around([]))))
        if empty and empty.flaw.is_crash and cases.most:
            cases.least = 1
        stages = [(kind, len(saved[kind]), Phase.reuse) for kind in SHARES]
        stages += [(*each, Phase.generate) for each in cases.counts(settings.max_examples).items()]
        for kind, count, phase in stages:
            if count and phase in settings.phases:
                notebook = Notebook(saved[kind])
                if found := self._by_hypothesis(attempt, kind, count, phase, notebook):
                    if Phase.shrink in settings.phases:
                        found = _in_a_test(partial(self._thinned, found, chosen))
                    return _failure(found), {kind: notebook.least} if notebook.least else {}
        if empty and empty.flaw.is_crash:
            advice = "No dataset with examples failed. If it need not take none, pass min_size=1."
            empty = empty._replace(flaw=empty.flaw._replace(remarks=(*empty.flaw.remarks, advice)))
        return _failure(empty) if empty else None, {}

    def _attempt(
        self, announce: Tell, timeout: float | None, case: Case[X, Y]
    ) -> _Found[X, Y] | None:
        learner = self.cases.pac.learn_fn
        bench = Bench(case, self.cases, self.limits.tolerance, timeout, announce, learner)
        flaw = bench.judged_by(self.judge)
        return flaw and _Found(case, flaw)

    def _by_hypothesis(
        self, attempt: _Attempt[X, Y], kind: Kind, count: int, phase: Phase, notebook: Notebook
    ) -> _Found[X, Y] | None:
        failures, parent = list[_Found[X, Y]](), self.limits.settings
        # All else comes from those settings. How long a learner takes has its own limit.
        own = {HealthCheck.too_slow, *parent.suppress_health_check}
        if self.cases.wanted.both or self.cases.wanted.distinct:
            own.add(HealthCheck.filter_too_much)

        @hypothesis.settings(
            parent,
            max_examples=count,
            deadline=None,
            report_multiple_bugs=False,
            phases={phase, *({Phase.target, Phase.shrink} & set(parent.phases))},
            suppress_health_check=own,
            database=None if parent.derandomize else notebook,
        )
        @hypothesis.given(self.cases.strategy(kind))
        def holds_for(case: Case[X, Y]) -> None:
            if failure := attempt(case):
                failures.append(failure)
                raise _Fails

        try:
            with without_advice_on_seeds():
                holds_for()
        except (_Fails, hypothesis.errors.Flaky):  # an impure learner may not fail twice alike
            if not failures:
                raise
        except hypothesis.errors.Unsatisfiable:
            if (kind, phase) == ("small", Phase.generate):
                raise
        return failures[-1] if failures else None

    def _thinned(self, found: _Found[X, Y], attempt: _Attempt[X, Y]) -> _Found[X, Y]:
        """Without the examples that it does not need, which Hypothesis may have left."""
        stride = len(found.case.examples)
        while stride := stride // 2:
            for end in range(len(found.case.examples), 0, -stride):
                examples = found.case.examples
                kept = examples.take(np.r_[: max(0, end - stride), end : len(examples)])
                if len(examples) > len(kept) >= self.cases.least and self.cases.wanted.allows(kept):
                    found = attempt(replace(found.case, examples=kept)) or found
        return found

    def _never_ended(self, ended: Ended, dataset: Dataset[X, Y] | str, shrink: bool) -> Failure:
        timeout = self.limits.timeout
        if ended.by_the_clock and timeout:
            heading = f"The learner or its hypothesis did not end within {timeout:g} s."
            advice = "timeout= sets this limit. With timeout=None there is none, and no fork."
            flaw = Flaw(heading, {}, (advice,))
        else:
            how = signal.Signals(-ended.code).name if ended.code < 0 else f"status {ended.code}"
            flaw = Flaw(f"The learner or its hypothesis ended its whole process, with {how}.", {})
        if isinstance(dataset, str):
            return Failure(report(flaw, []).replace("[]", dataset, 1), None, True)

        def ends_so(limit: float | None, case: Case[X, Y]) -> _Found[X, Y] | None:
            def work(_: Tell) -> None:
                attempt = partial(self._attempt, lambda _: None, limit)
                _in_a_test(partial(_unless_rejected, attempt, case))

            try:
                in_a_fork(work, lambda _: None)
            except Ended as again:
                return _Found(case, flaw) if again.code == ended.code else None
            return None

        found = _Found(Case[X, Y](0, None, pack(dataset), list), flaw)
        if shrink and Phase.shrink in self.limits.settings.phases:
            least = self._thinned(found, partial(ends_so, timeout and timeout / _HASTE))
            found = found if least is found else ends_so(timeout, least.case) or found
        return _failure(found)._replace(never_ends=True)


class _Fails(Exception):
    pass


def _unless_rejected(attempt: _Attempt[X, Y], case: Case[X, Y]) -> _Found[X, Y] | None:
    with suppress(UnsatisfiedAssumption):
        return attempt(case)
    return None


def _failure(found: _Found[X, Y]) -> Failure:
    examples = list(found.case.examples)
    return Failure(report(found.flaw, examples), examples if can_be_sent(examples) else None)


def _announce(tell: Tell, dataset: Dataset[object, object] | str) -> None:
    try:
        tell(dataset)
    except Exception:  # its points do not pickle
        tell(str(as_sum(dataset)) if not isinstance(dataset, str) else dataset)


def _in_a_test(work: Callable[[], A]) -> A:
    """As one of Hypothesis's cases, since a learner may call its `assume` and `note`."""
    results: list[A] = []

    @hypothesis.settings(
        max_examples=1,
        deadline=None,
        database=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @hypothesis.given(hypothesis.strategies.none())
    def once(_: None) -> None:
        results.append(work())

    once()
    return results[0]


def _datasets(examples: Iterable[Dataset[X, Y]]) -> list[Dataset[X, Y]]:
    datasets = checks.listed(examples)
    for dataset in datasets:
        if not _is_dataset(dataset):
            raise TypeError(
                "examples must be a list of datasets, each a list of (point, label) pairs, as in "
                f"examples=[[(0.5, True)]], but one of them is {checks.brief(dataset)}"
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
