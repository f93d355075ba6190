"""Is a learner a function? It must keep nothing, change nothing, and always answer alike.

Each question is put in a process of its own, in which the learner has not yet been called. So what
it keeps shows in what it does, wherever it is kept, and a report holds all the calls that matter.
"""

from contextlib import suppress
from functools import partial

from pacfn import Concept, Dataset, eval_rand, mk_std_gen
from pacfn._base.types import X, Y
from pacfn.columns import Column, pack
from pacfn.columns.labels import classify
from pacfn.columns.lists import unzip, zipped
from pacfn.testing.inputs.contents import copies, fingerprint
from pacfn.testing.search.bench import Bench, Crash
from pacfn.testing.search.reports import Flaw, as_sum, flaw_of, mistake

_CHANGES = "The learner changes its examples."
_UNSTEADY = "A concept's answer changes when it is asked again."
_TWO = "The learner gives two different concepts for one dataset."
_KEEPS = "The learner keeps something between calls: "
_EARLIER = _KEEPS + "learning another dataset first changes what it gives for this."
_LATER = _KEEPS + "learning another dataset afterwards changes what it gave for this."

_REPEATS = 20  # of a call, to tell chance from any other cause once answers are seen to differ


def pure(bench: Bench[X, Y]) -> Flaw | None:
    other = _another_dataset(bench)
    if isinstance(answers := bench.afresh(partial(_alone, other)), Flaw):
        return answers
    flaw = bench.afresh(partial(_after, other, answers))
    return flaw and (bench.afresh(by_chance) or flaw)


def by_chance(bench: Bench[X, Y]) -> Flaw | None:
    """The flaw of a learner that is simply random."""
    hypothesis = bench.learn(bench.case.examples)
    answers = bench.ask(hypothesis, bench.case.probes)
    for _ in range(_REPEATS):
        if flaw := _changed(_UNSTEADY, bench, hypothesis, answers):
            return flaw
    again = (bench.learn(bench.case.examples) for _ in range(_REPEATS))
    return next(filter(None, (_changed(_TWO, bench, each, answers) for each in again)), None)


def _alone(other: Dataset[X, Y], bench: Bench[X, Y]) -> Flaw | Column[Y]:
    """The answers, if the learner gives them steadily when this dataset is its first."""
    handed = _as_list(bench.case.examples)
    before = fingerprint(handed)
    hypothesis = bench.learn_from_these(handed)
    if fingerprint(handed) != before:
        return flaw_of(_CHANGES, afterwards=as_sum(handed))
    answers = bench.ask(hypothesis, bench.case.probes)
    if flaw := _changed(_UNSTEADY, bench, hypothesis, answers):
        return flaw
    if flaw := _changed(
        _TWO, bench, bench.learn_from_these(_as_list(bench.case.examples)), answers
    ):
        return by_chance(bench) or flaw
    _use(bench, other)
    flaw = _changed(_LATER, bench, hypothesis, answers, later=as_sum(other))
    return (by_chance(bench) or flaw) if flaw else answers


def _after(other: Dataset[X, Y], answers: Column[Y], bench: Bench[X, Y]) -> Flaw | None:
    _use(bench, other)
    hypothesis = bench.learn_from_these(_as_list(bench.case.examples))
    return _changed(_EARLIER, bench, hypothesis, answers, earlier=as_sum(other))


def _use(bench: Bench[X, Y], other: Dataset[X, Y]) -> None:
    with suppress(Crash):  # which is no fault of this case's own dataset
        bench.ask(bench.learn_from_these(_as_list(other)), bench.case.probes)


def _changed(
    heading: str, bench: Bench[X, Y], concept: Concept[X, Y], answers: Column[Y], **facts: object
) -> Flaw | None:
    probes, backwards = bench.case.probes, slice(None, None, -1)
    now = bench.ask(concept, probes.take(backwards)).take(backwards)
    found = mistake(probes, bench.differ(now, answers), now, answers)
    return flaw_of(heading, **facts, **found) if found else None


def _another_dataset(bench: Bench[X, Y]) -> Dataset[X, Y]:
    """One of the same size, as a stale cache may go by that: on the same points, or on others."""
    case, cases = bench.case, bench.cases
    points, labels = unzip(case.examples)
    others = case.probes.take(slice(-max(1, len(points)), None))
    if case.target is None and len(cases.labels) > 1:
        if case.seed % 2:
            return zipped(others, labels) if labels else zipped(others, cases.labels.take(slice(1)))
        return zipped(points, pack([next(z for z in cases.labels if z != y) for y in labels]))
    target = eval_rand(cases.pac.generate_concept, mk_std_gen(case.seed))
    if case.seed % 2 or classify(target, copies(points)) == labels:
        points = others
    return zipped(points, classify(target, copies(points)))


def _as_list(examples: Dataset[X, Y]) -> list[tuple[X, Y]]:
    """A copy that can be changed, so that a learner which would change it is seen to."""
    points, labels = unzip(examples)
    return list(zip(copies(points), labels, strict=True))
