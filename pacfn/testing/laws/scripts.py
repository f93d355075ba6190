"""A script fits a subject, and then asks it about points. Most laws are two that must agree."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Generic, TypeAlias, TypeVar

import numpy as np

from pacfn.columns import Mask
from pacfn.columns.lists import concat, unzip
from pacfn.columns.storage import Indices
from pacfn.estimators.learner import Step
from pacfn.testing.inputs.numbers import are_floats, numbers_of, with_numbers
from pacfn.testing.inputs.source import Examples, Values
from pacfn.testing.laws.purity import by_chance
from pacfn.testing.search.bench import Bench, Crash, Hypothesis, Judge, S
from pacfn.testing.search.reports import Flaw, flaw_of, mistake
from pacfn.testing.search.subjects import ModelSubject, Subject

_NUDGE = 1e-4  # of the size of the points: far above rounding, even in single precision
_DIRECTIONS = 6  # each both ways
_EXAMINED = 20  # points at most, of those where two scripts differ

S_contra = TypeVar("S_contra", bound=Subject, contravariant=True)
Ask: TypeAlias = Callable[[Values], Values]


def _same(values: Values) -> Values:
    return values


@dataclass(frozen=True)
class Script(Generic[S_contra]):
    fit: Callable[[Bench[S_contra]], Hypothesis]
    facts: Callable[[], dict[str, object]] = field(default=dict, kw_only=True)
    """What a report must show of it."""
    of_points: Ask = field(default=_same, kw_only=True)
    """How a point of the case is changed, before it is asked about."""
    of_labels: Ask = field(default=_same, kw_only=True)
    """How an answer is changed, to be set beside the other script's. It is its own inverse."""
    batches: Callable[[Values], list[Values]] = field(default=lambda all_: [all_], kw_only=True)
    """The batches in which points are asked about. The answers are the last that are given."""
    may_refuse: bool = field(default=True, kw_only=True)
    """Whether the model may refuse this script, although it takes a plain fit of the dataset."""

    def run(self, bench: Bench[S_contra]) -> tuple[Hypothesis, Ask]:
        def ask(points: Values) -> Values:
            with self._blaming():
                batches = self.batches(self.of_points(points))
                answers = [bench.ask(hypothesis, batch) for batch in batches]
            whole = answers[0] if len(answers) == 1 else concat(answers)
            return self.of_labels(whole.take(slice(len(whole) - len(points), None)))

        with self._blaming():
            hypothesis = self.fit(bench)
        return hypothesis, ask

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        try:
            yield
        except Crash as crash:
            flaw, facts = crash.flaw, flaw_of("", **self.facts()).facts
            refusal = flaw.is_refusal and self.may_refuse
            raise Crash(flaw._replace(facts=facts | flaw.facts, is_refusal=refusal)) from None


def fit(examples: Examples) -> Callable[[Bench[Subject]], Hypothesis]:
    """One fit, which is all that a plain learner can do."""
    return lambda bench: bench.learn(examples)


def steps(*each: Step) -> Callable[[Bench[ModelSubject]], Hypothesis]:
    """Calls of `fit` or `partial_fit`, on one copy of a model."""

    def run(bench: Bench[ModelSubject]) -> Hypothesis:
        with bench.running():
            return bench.subject.learner.after(each)

    return run


Pairs: TypeAlias = Callable[[Bench[S]], Iterable[tuple[Script[S], Script[S]]]]


def same(
    heading: str,
    pairs: Pairs[S],
    *,
    points: int | None = None,
    ints: bool = False,
    nudge: float = _NUDGE,
) -> Judge[S]:
    """The judge of a law which says that the two scripts of each pair give the same answers.

    In its report, `expected` is from the first script and `predicted` from the second. It asks
    about so many `points`, or all the probes. A difference must stay when the point is moved by the
    share `nudge` of its size. With `ints`, whole numbers are moved as floats are.
    """
    return _Agreement(heading, pairs, points, ints, nudge)


@dataclass(frozen=True)
class _Agreement(Generic[S]):
    heading: str
    pairs: Pairs[S]
    points: int | None
    ints: bool
    nudge: float

    def __call__(self, bench: Bench[S]) -> Flaw | None:
        probes, last = bench.case.probes, None
        asked = np.unique(np.linspace(0, len(probes) - 1, self.points or len(probes)).astype(int))
        points = probes.take(asked) if self.points else probes
        for at, (one, other) in enumerate(self.pairs(bench)):
            if one is not last:  # several pairs may have the same first script
                (hypothesis, first), last = one.run(bench), one
                expected = first(points)
            theirs, second = other.run(bench)
            if not (wrong := _differ(bench, predicted := second(points), expected)).any():
                continue
            rows = _off_any_border(
                bench, asked[wrong][:_EXAMINED], first, second, self.ints, self.nudge
            )
            rows = _without_tied_votes(bench, self.pairs, at, rows, expected, predicted)
            shown = map(other.of_labels, (predicted, expected))
            if found := mistake(points, np.isin(asked, rows), *shown):
                own = {"hypothesis": hypothesis, **one.facts(), **other.facts()}
                if one is of_reference:
                    own = {"hypothesis": theirs, "reference_hypothesis": hypothesis}
                return by_chance(bench) or flaw_of(self.heading, **own, **found)
        return None


def _of_reference(bench: Bench[Subject]) -> Hypothesis:
    return bench.of_reference().learn(bench.case.examples)


of_reference = Script(_of_reference)


def _differ(bench: Bench[Subject], ours: Values, theirs: Values) -> Mask:
    """Amounts near 0 are compared on the scale of the labels."""
    labels = unzip(bench.case.examples)[1].array
    return bench.differ(ours, theirs, abs(labels).max(initial=0) if labels.dtype.kind == "f" else 0)


def _off_any_border(
    bench: Bench[Subject], rows: Indices, first: Ask, second: Ask, ints: bool, nudge: float
) -> Indices:
    """Those rows of the probes, but not any on a border between two answers, where either would do.

    A difference counts if it stays when the point is nudged every way. A nudge can also step off a
    target's example that a learner only looks up, and with `ints` it changes the point's type.
    There, a difference counts too if there is one answer all around it.
    """
    probes = bench.case.probes
    if (numbers := numbers_of(probes)) is None or not (movable := are_floats(numbers) | ints).any():
        return rows
    size = np.nan_to_num(abs(numbers.astype(float)), posinf=0)
    reach = nudge * np.maximum(np.where(size.any(axis=0), size.mean(axis=0), 1), size[rows] / 10)
    directions = np.random.default_rng(0).normal(size=(_DIRECTIONS, 1, numbers.shape[1]))
    moved = numbers[rows] + reach * np.concatenate([directions, -directions])
    nudged = np.where(movable[rows], moved, numbers[rows]).reshape(-1, numbers.shape[1])
    try:
        ours, theirs = (ask(with_numbers(probes, nudged)) for ask in (first, second))
    except Crash:  # a nudged point need not be one that the learner was written for
        return rows
    around = ours.take(np.arange(len(ours)) % len(rows))
    differs, varies = (
        _differ(bench, ours, each).reshape(-1, len(rows)) for each in (theirs, around)
    )
    own = len(bench.case.examples) if bench.case.target is not None else 0
    alone = (ints | (rows < own)) & ~(differs | varies).any(axis=0)
    return rows[differs.all(axis=0) | alone]


def _without_tied_votes(
    bench: Bench[S], pairs: Pairs[S], at: int, rows: Indices, *answers: Values
) -> Indices:
    """Those rows where the scripts still differ once each example of either answer counts twice."""
    examples = bench.case.examples
    labels = unzip(examples)[1]
    if "classes" not in bench.subject.has:
        return rows
    for label in {*answers[0], *answers[1]} & {*labels}:
        if not len(rows):
            break
        twice = examples.take(np.arange(len(labels)).repeat([1 + (y == label) for y in labels]))
        tilted = replace(bench, case=replace(bench.case, examples=twice))
        with suppress(Crash, IndexError):
            points = bench.case.probes.take(rows)
            ours, theirs = (script.run(tilted)[1](points) for script in [*pairs(tilted)][at])
            rows = rows[_differ(bench, ours, theirs)]
    return rows
