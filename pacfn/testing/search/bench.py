"""The bench: one case, and the only ways in which a law may run the user's code."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Generic, TypeAlias

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from pacfn import Concept, Dataset, Learner, mk_std_gen
from pacfn._base.types import A, X, Y
from pacfn.columns import Column, Mask
from pacfn.columns.failing import fails
from pacfn.columns.labels import Quantities, classify, differ
from pacfn.columns.lists import unzip, zipped
from pacfn.lab.trial import concept_from
from pacfn.learners import in_trial
from pacfn.testing.inputs.cases import Case, Cases
from pacfn.testing.inputs.contents import can_change, copies, fingerprint
from pacfn.testing.inputs.hypothesis_internals import gathering_notes
from pacfn.testing.search.processes import Tell, in_a_fork, time_limit
from pacfn.testing.search.reports import Flaw, raised

TOLERANCE, TIMEOUT = 1e-6, 10.0

_CHANGED = (
    "A point was changed in place. It equals only itself, so no copy of it could be handed over."
)


@dataclass(frozen=True)
class Bench(Generic[X, Y]):
    """The user's code gets copies of the points, and each call has a time limit."""

    case: Case[X, Y]
    cases: Cases[X, Y]
    tolerance: float
    timeout: float | None
    announce: Tell
    """Is told each dataset before it is learned, in case that never ends."""
    learner: Learner[X, Y]
    who: str = "The learner"

    def learn(self, examples: Dataset[X, Y]) -> Concept[X, Y]:
        points, labels = unzip(examples)
        return self.learn_from_these(zipped(copies(points), labels))

    def learn_from_these(self, examples: Dataset[X, Y]) -> Concept[X, Y]:
        learn = in_trial(self.learner, mk_std_gen(self.case.seed))  # the same coins for every fit
        self.announce(examples)
        with self._running(lambda: {} if examples == self.case.examples else {"given": examples}):
            return concept_from("a learner must return", learn(examples))

    def ask(self, concept: Concept[X, Y], points: Sequence[X]) -> Column[Y]:
        def answers(some: Sequence[X]) -> Column[Y]:
            return classify(concept, copies(some))

        def first_to_fail() -> dict[str, object]:
            column = copies(points)
            rows = (column.take(slice(at, at + 1)) for at in range(len(column)))
            return next(({"point": row[0]} for row in rows if fails(answers, row)), {})  # type: ignore[arg-type]  # the rows are points

        with self._running(first_to_fail):
            return answers(points)

    def differ(self, ours: Column[Y], theirs: Column[Y]) -> Mask:
        """Where answers disagree. Amounts may be `tolerance` times the largest of them apart."""
        kinds = {ours.array.dtype.kind, theirs.array.dtype.kind}
        answers_amounts = Quantities in (type(ours), type(theirs))
        if not (answers_amounts or ("f" in kinds and kinds <= set("fiu"))):
            return differ(ours, theirs)
        one, other = ours.array.astype(float), theirs.array.astype(float)
        size = np.abs(other[np.isfinite(other)]).max(initial=0) or 1
        return np.asarray(~np.isclose(one, other, rtol=0, atol=self.tolerance * size))

    def afresh(self, work: "Callable[[Bench[X, Y]], A]") -> A:
        """In a process of its own, so that nothing that the learner keeps outlasts it."""
        return in_a_fork(lambda tell: work(replace(self, announce=tell)), self.announce)

    def judged_by(self, judge: "Judge[X, Y]") -> Flaw | None:
        """What the judge finds, or the crash that stops it."""
        watched = self.case.examples if can_change(self.case.examples) else ()
        before, notes = fingerprint(watched), list[str]()
        try:
            with gathering_notes(notes):
                flaw = judge(self)
        except UnsatisfiedAssumption:
            raise
        except Crash as crash:
            flaw = crash.args[0]
        except Exception as error:  # its answers could not be compared
            flaw = raised(self.who, error, {})
        if fingerprint(watched) != before:
            flaw = Flaw(_CHANGED, {})
        return flaw and flaw._replace(remarks=(*flaw.remarks, *dict.fromkeys(notes)))

    @contextmanager
    def _running(self, facts: Callable[[], dict[str, object]]) -> Iterator[None]:
        try:
            with time_limit(self.timeout):
                yield
        except UnsatisfiedAssumption:
            raise
        except (Exception, SystemExit) as error:
            with time_limit(self.timeout):
                flaw = raised(self.who, error, facts())
            raise Crash(flaw) from None


class Crash(Exception):
    """The user's code raised. Its argument is the `Flaw` that says so."""


Judge: TypeAlias = Callable[[Bench[X, Y]], Flaw | None]
