"""The bench: one case, and the only ways in which a law may run the user's code."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import hypothesis
import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from pacfn import Concept, Dataset, mk_std_gen
from pacfn._base import checks
from pacfn._base.quiet import quietly
from pacfn._base.types import A
from pacfn.columns import Mask
from pacfn.columns.failing import fails
from pacfn.columns.labels import Quantities, classify, differ
from pacfn.columns.lists import unzip, zipped
from pacfn.estimators.scrutiny import SCRUTINY, Scrutiny
from pacfn.lab.trial import concept_from
from pacfn.learners import in_trial
from pacfn.testing.inputs.contents import can_change, copies, fingerprint
from pacfn.testing.inputs.hypothesis_internals import gathering_notes
from pacfn.testing.inputs.source import Case, Examples, Source, Values
from pacfn.testing.search.processes import Link, isolated
from pacfn.testing.search.reports import Flaw, as_sum, raised
from pacfn.testing.search.subjects import Subject

TOLERANCE, TIMEOUT = 1e-6, 10.0
_LONGEST = 1e6  # seconds

_CHANGED = (
    "A point was changed in place. It equals only itself, so no copy of it could be handed over."
)

S = TypeVar("S", bound=Subject)
S_co = TypeVar("S_co", bound=Subject, covariant=True)
Hypothesis: TypeAlias = Concept[object, object]


class Limits(NamedTuple):
    """The keywords that every check takes."""

    settings: hypothesis.settings
    tolerance: float
    timeout: float | None
    strict: bool
    """Whether a model's refusal of a small sample is seen, where `from_estimator` would hide it."""

    @staticmethod
    def of(
        settings: hypothesis.settings | None, tolerance: float, timeout: float | None, strict: bool
    ) -> "Limits":
        if not isinstance(settings, hypothesis.settings | None):
            raise TypeError(
                "settings must be Hypothesis's, as in hypothesis.settings(max_examples=300), got "
                f"{checks.brief(settings)}"
            )
        seconds = None if timeout is None else min(checks.positive("timeout", timeout), _LONGEST)
        tolerance = checks.chance("tolerance", tolerance)
        return Limits(settings or hypothesis.settings(), tolerance, seconds, strict)


class Trying(NamedTuple):
    """The message that a dataset is about to be learned, in case that never ends."""

    seed: int
    examples: Examples | str
    """As text, if its points do not pickle."""


@dataclass(frozen=True)
class Bench(Generic[S_co]):
    """The user's code gets copies of the points, and each call has a time limit.

    Python's and NumPy's global generators are seeded before each call, so that code which uses them
    does the same whenever it is given the same.
    """

    subject: S_co
    case: Case
    source: Source
    limits: Limits
    link: Link
    who: str = "The learner"
    coins: int = 0
    """Which of the case's seeds the global generators get."""
    scrutiny: Scrutiny = field(default_factory=Scrutiny)

    def announce(self) -> None:
        try:
            self.link.tell(Trying(self.case.seed, self.case.examples))
        except Exception:  # its points do not pickle
            self.link.tell(Trying(self.case.seed, str(as_sum(self.case.examples))))

    def learn(self, examples: Dataset[object, object]) -> Hypothesis:
        points, labels = unzip(examples)
        return self.learn_from_these(zipped(copies(points), labels))

    def learn_from_these(self, examples: Dataset[object, object]) -> Hypothesis:
        learn = in_trial(self.subject.learner, mk_std_gen(self.case.seed))
        with self.running(lambda: {} if examples == self.case.examples else {"given": examples}):
            return concept_from("a learner must return", learn(examples))

    def ask(self, concept: Hypothesis, points: Sequence[object]) -> Values:
        def answers(some: Sequence[object]) -> Values:
            return classify(concept, copies(some))

        def first_to_fail() -> dict[str, object]:
            column = copies(points)
            rows = (column.take(slice(at, at + 1)) for at in range(len(column)))
            return next(({"point": row[0]} for row in rows if fails(answers, row)), {})

        with self.running(first_to_fail):
            return answers(points)

    def answers(self) -> Values:
        """Those at the probes, once the case's dataset has been learned."""
        return self.ask(self.learn(self.case.examples), self.case.probes)

    def differ(self, ours: Values, theirs: Values, size: float = 0) -> Mask:
        """Where answers disagree. Amounts may differ by a share of the largest, or of `size`."""
        kinds = {ours.array.dtype.kind, theirs.array.dtype.kind}
        answers_amounts = Quantities in (type(ours), type(theirs))
        if not (answers_amounts or ("f" in kinds and kinds <= set("fiu"))):
            return differ(ours, theirs)
        one, other = ours.array.astype(float), theirs.array.astype(float)
        size = np.abs(other[np.isfinite(other)]).max(initial=size) or 1
        return np.asarray(~np.isclose(one, other, rtol=0, atol=self.limits.tolerance * size))

    def of_reference(self) -> "Bench[Subject]":
        reference, own = self.subject.reference or self.subject, (self.case, self.source)
        return Bench(reference, *own, self.limits, self.link, "The reference")

    def afresh(self, work: "Callable[[Bench[S_co]], A]") -> A:
        """In a process of its own, so that nothing that the learner keeps outlasts it."""
        return isolated(partial(_linked, work, replace(self, link=Link(id))), self.link)

    def judged_by(self, judge: "Callable[[Bench[S_co]], A]") -> A | Flaw:
        """What the judge finds, or the crash that stops it."""
        watched = self.case.examples if can_change(self.case.examples) else ()
        before, notes = fingerprint(watched), list[str]()
        found: A | Flaw
        try:
            with gathering_notes(notes):
                found = judge(self)
        except UnsatisfiedAssumption:
            raise
        except Crash as crash:
            found = crash.flaw
        except Exception as error:  # its answers could not be compared
            found = raised(self.who, error, {})
        if fingerprint(watched) != before:
            found = Flaw(_CHANGED, {})
        if isinstance(found, Flaw):
            return found._replace(remarks=(*found.remarks, *dict.fromkeys(notes)))
        return found

    @contextmanager
    def running(self, facts: Callable[[], dict[str, object]] = dict) -> Iterator[None]:
        """Around a call of the user's code. `facts` are those of a crash."""
        random.seed(seed := (self.case.seed + 1_000_003 * self.coins) % 2**32)
        np.random.seed(seed)
        self.scrutiny.strict = self.limits.strict
        watching = SCRUTINY.set(self.scrutiny)
        try:
            with self.link.limited(self.limits.timeout):
                yield
        except UnsatisfiedAssumption:
            raise
        except (Exception, SystemExit) as error:
            with self.link.limited(self.limits.timeout):
                flaw = raised(self.who, error, facts())
            raise Crash(flaw) from None
        finally:
            SCRUTINY.reset(watching)


def _linked(work: Callable[[Bench[S]], A], bench: Bench[S], link: Link) -> A:
    with quietly() if bench.limits.strict else nullcontext():
        return work(replace(bench, link=link))


class Crash(Exception):
    """The user's code raised."""

    @property
    def flaw(self) -> Flaw:
        flaw: Flaw = self.args[0]
        return flaw


Judge: TypeAlias = Callable[[Bench[S]], Flaw | None]
"""A law's test of one case. `Judge[ModelSubject]` needs a model, and `Judge[Subject]` does not."""
