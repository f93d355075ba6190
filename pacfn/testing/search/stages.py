"""The search that every law makes: the user's datasets, saved failures, and then new datasets."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic

import hypothesis
from hypothesis import Phase
from hypothesis.errors import Unsatisfiable, UnsatisfiedAssumption

from pacfn.columns import pack
from pacfn.testing.inputs.hypothesis_internals import as_a_test
from pacfn.testing.inputs.source import Case, Examples, Source
from pacfn.testing.search.bench import Bench, Limits, S
from pacfn.testing.search.law import Law
from pacfn.testing.search.processes import Link, can_be_sent, forks
from pacfn.testing.search.reports import Flaw, report

ENOUGH_VARIED = 3  # datasets with more than one answer, for a law to mean something
_HOPELESS = 20  # datasets, after which a subject that has run on none is given up on
_NO_EXAMPLES = "No dataset with examples failed. If it need not take none, pass min_size=1."


@dataclass
class Outcome:
    """What a search found, in a form that can go from one process to another."""

    flaw: Flaw | None = None
    report: str = ""
    dataset: Sequence[tuple[object, object]] | None = None
    """None if its points do not pickle."""
    to_save: bytes | None = None
    passed: int = 0
    """On how many datasets the law was seen to hold."""
    varied: int = 0
    """On how many of those the subject gave more than one answer."""
    skipped: list[Flaw] = field(default_factory=list)
    """The exception on each of the others."""

    def blame(self, flaw: Flaw, examples: Examples | None) -> None:
        self.flaw, self.report = flaw, report(flaw, examples)
        shown = flaw.dataset if examples is None else examples
        self.dataset = list(shown) if shown is not None and can_be_sent(shown) else None


class _GiveUp(BaseException):
    """More cases would change nothing."""


@dataclass
class Search(Generic[S]):
    law: Law[S]
    subject: S
    source: Source
    limits: Limits
    link: Link
    outcome: Outcome = field(default_factory=Outcome)
    _least: tuple[Case, Flaw] | None = None

    def run(self, given: Sequence[Examples], saved: Sequence[bytes]) -> Outcome:
        with suppress(_GiveUp):
            self._stages(given, saved)
        if self._least:
            case, flaw = self._least
            self.outcome.blame(flaw, case.examples if self.law.recipe else None)
        return self.outcome

    def _stages(self, given: Sequence[Examples], saved: Sequence[bytes]) -> None:
        source, settings = self.source, self.limits.settings
        if self.law.recipe is None:
            self.any_fails([Case(0, None, pack([]), list)])
            return
        source.prepare(settings)
        if self.any_fails([case for dataset in given for case in source.around(dataset)]):
            return
        if not {Phase.reuse, Phase.generate} & set(settings.phases):
            return
        # Many learners raise on no examples, and that should not hide a flaw that matters more.
        if not source.least and self.any_fails([next(source.around(pack([])))]):
            assert self._least
            source.least = int(self._least[1].is_crash and source.most > 0)
        on_none, self._least = self._least, None
        suspects = self._suspects()
        if suspects is None or saved or (suspects and forks()):
            phases = {*settings.phases} - (set() if suspects != [] else {Phase.generate})
            try:
                own = hypothesis.settings(settings, phases=phases)
                self.outcome.to_save = source.search(self.fails, own, saved)
            except Unsatisfiable:
                if not self.limits.strict:
                    raise
        if not self._least and not self.any_fails(suspects or ()) and on_none:
            case, flaw = on_none
            self._least = (
                case,
                flaw._replace(remarks=flaw.remarks + (_NO_EXAMPLES,) * flaw.is_crash),
            )

    def _suspects(self) -> list[Case] | None:
        if self.law.screen is None or Phase.generate not in self.limits.settings.phases:
            return None
        benches = [*map(self._bench, self.source.sample(self.limits.settings))]
        suspects = as_a_test(lambda: self.law.screen(benches) if self.law.screen else ())
        self.outcome.passed += len(benches) - len(suspects)
        return sorted((bench.case for bench in suspects), key=lambda case: len(case.examples))

    def any_fails(self, cases: Sequence[Case]) -> bool:
        def attempt(case: Case) -> bool:
            with suppress(UnsatisfiedAssumption):
                return self.fails(case)
            return False

        return bool(cases) and as_a_test(lambda: any(map(attempt, cases)))

    def fails(self, case: Case) -> bool:
        bench, outcome = self._bench(case), self.outcome
        bench.announce()
        flaw = bench.judged_by(self.law.judge)
        if flaw and flaw.is_crash and self._is_excused(bench, flaw):
            outcome.skipped.append(flaw)
            if not (outcome.passed or self._least) and len(outcome.skipped) >= _HOPELESS:
                raise _GiveUp
            return False
        if not flaw:
            outcome.passed += not self._least
            if self.law.needs_variety and not self._least and outcome.varied < ENOUGH_VARIED:
                outcome.varied += isinstance(seen := self._usual(bench), int) and seen > 1
            return False
        # No smaller dataset would show chance better, and a model may refuse a smaller one.
        if self.limits.strict and (flaw.by_chance or (flaw.is_refusal and case.ordinary)):
            self._least = self._least or (case, flaw)
            raise _GiveUp
        self._least = case, flaw
        return True

    def _is_excused(self, bench: Bench[S], crash: Flaw) -> bool:
        match self.law.exceptions if self.limits.strict else "fail":
            case "skip":
                return crash.is_refusal or isinstance(self._usual(bench), Flaw)
            case "fail unless refused":
                return crash.is_refusal and not bench.case.ordinary
        return False

    def _usual(self, bench: Bench[S]) -> int | Flaw:
        def count(own: Bench[S]) -> int:
            return len({*map(repr, own.answers())})

        if self.law.screen:  # the learner must not run in this process
            return bench.afresh(lambda own: own.judged_by(count))
        return bench.judged_by(count)

    def _bench(self, case: Case) -> Bench[S]:
        return Bench(self.subject, case, self.source, self.limits, self.link)
