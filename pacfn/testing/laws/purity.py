"""Is a learner a function? It must keep nothing, change nothing, and always answer alike.

For "pure", each question is put in a process of its own, in which the learner has not yet been
called. So what it keeps shows in what it does, wherever it is kept, and a report holds all the
calls that matter.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from hypothesis.errors import UnsatisfiedAssumption

from pacfn import Dataset
from pacfn._base.types import A
from pacfn.columns.lists import unzip, zipped
from pacfn.testing.inputs.contents import copies, fingerprint
from pacfn.testing.inputs.source import Values
from pacfn.testing.search.bench import Bench, Crash, Hypothesis
from pacfn.testing.search.processes import Link
from pacfn.testing.search.reports import Flaw, as_sum, flaw_of, mistake
from pacfn.testing.search.subjects import ModelSubject, Subject

_CHANGES = "The learner changes its examples"
_UNSTEADY = "A concept's answer changes when it is asked again."
_TWO = "The learner gives two different concepts for one dataset."
_KEEPS = "The learner keeps something between calls: "
_EARLIER = _KEEPS + "learning another dataset first changes what it gives for this."
_LATER = _KEEPS + "learning another dataset afterwards changes what it gave for this."

_REPEATS = 20  # of a call, to tell chance from any other cause once answers are seen to differ


def has_no_side_effects(bench: Bench[Subject]) -> Flaw | None:
    if not isinstance(found := _first_use(bench, bench), Flaw):
        return None
    return found if found.heading.startswith(_CHANGES) else (by_chance(bench) or found)


def by_chance(bench: Bench[Subject]) -> Flaw | None:
    """The flaw of a learner whose answers differ from fit to fit, although its seed is the same."""
    answers = bench.answers()
    again = (bench.learn(bench.case.examples) for _ in range(_REPEATS))
    flaw = next(filter(None, (_changed(_TWO, bench, each, answers) for each in again)), None)
    return flaw and flaw._replace(by_chance=True)


def pure(bench: Bench[Subject]) -> Flaw | None:
    if isinstance(answers := bench.afresh(_alone), Flaw):
        return answers
    flaw = _compared(_EARLIER, bench, bench.afresh(_after_another), answers)
    return flaw and (bench.afresh(_at_random) or _beside_another("earlier", bench, flaw))


def may_be_impure(benches: Sequence[Bench[Subject]]) -> list[Bench[Subject]]:
    """Two processes go through the cases from either end, so that what each keeps differs."""
    if not benches:
        return []
    plain = [replace(bench, link=Link(id)) for bench in benches]
    forwards = benches[0].afresh(partial(_for_each, _alone, plain))
    backwards = benches[0].afresh(partial(_for_each, _after_another, plain[::-1]))[::-1]
    return [
        bench
        for bench, one, other in zip(benches, forwards, backwards, strict=True)
        if one is not None and other is not None
        if isinstance(one, Flaw) or isinstance(other, Flaw) or bench.differ(one, other).any()
    ]


def _for_each(
    work: Callable[[Bench[Subject]], A], benches: Sequence[Bench[Subject]], own: Bench[Subject]
) -> list[A | Flaw | None]:
    """None for a case that the learner rejects, or that is another law's to report."""
    found: list[A | Flaw | None] = []
    for bench in (replace(each, link=own.link) for each in benches):
        bench.announce()
        try:
            result = bench.judged_by(work)
        except UnsatisfiedAssumption:
            found.append(None)
            continue
        excused = bench.limits.strict and isinstance(result, Flaw) and result.is_crash
        found.append(None if excused else result)
    return found


def _alone(bench: Bench[Subject]) -> Flaw | Values:
    """The answers, if the learner gives them steadily and under any seed."""
    other_seed = replace(bench, coins=1)
    if isinstance(answers := _first_use(bench, other_seed), Flaw):
        return answers if answers.heading.startswith(_CHANGES) else (_at_random(bench) or answers)
    flaw = _changed(_EARLIER, other_seed, _learn(other_seed, bench.case.examples), answers)
    return (_at_random(bench) or _beside_another("earlier", bench, flaw)) if flaw else answers


def _first_use(bench: Bench[Subject], later: Bench[Subject]) -> Flaw | Values:
    """The answers, if fitting and asking change neither their arguments nor a later answer."""
    before = _contents(handed := _handed(bench, bench.case.examples))
    hypothesis = bench.learn_from_these(handed)
    if _contents(handed) != before:
        return flaw_of(f"{_CHANGES}.", afterwards=as_sum(handed))
    answers = bench.ask(hypothesis, bench.case.probes)
    if bench.scrutiny.changed:
        return flaw_of(f"{_CHANGES}: the model writes to {bench.scrutiny.changed}.")
    if flaw := _changed(_UNSTEADY, later, hypothesis, answers):
        return flaw
    _use_another(bench)
    flaw = _changed(_LATER, bench, hypothesis, answers)
    return _beside_another("later", bench, flaw) if flaw else answers


def _at_random(bench: Bench[Subject]) -> Flaw | None:
    """The flaw of a learner that is simply random, whether or not it can be seeded."""
    hypothesis = _learn(bench, bench.case.examples)
    answers = bench.ask(hypothesis, bench.case.probes)
    others = [replace(bench, coins=coins) for coins in range(1, _REPEATS)]
    asked = (_changed(_UNSTEADY, each, hypothesis, answers) for each in others)
    fitted = (_changed(_TWO, each, _learn(each, each.case.examples), answers) for each in others)
    return next(filter(None, asked), None) or next(filter(None, fitted), None)


def _after_another(bench: Bench[Subject]) -> Values:
    _use_another(bench)
    return bench.ask(_learn(bench, bench.case.examples), bench.case.probes)


def _use_another(bench: Bench[Subject]) -> None:
    with suppress(Crash):  # which is no fault of this case's own dataset
        bench.ask(_learn(bench, bench.source.another(bench.case)), bench.case.probes)


def _beside_another(name: str, bench: Bench[Subject], flaw: Flaw) -> Flaw:
    return flaw._replace(facts={name: str(as_sum(bench.source.another(bench.case)))} | flaw.facts)


def _changed(
    heading: str, bench: Bench[Subject], concept: Hypothesis, answers: Values
) -> Flaw | None:
    return _compared(heading, bench, bench.ask(concept, bench.case.probes), answers)


def _compared(heading: str, bench: Bench[Subject], now: Values, before: Values) -> Flaw | None:
    found = mistake(bench.case.probes, bench.differ(now, before), now, before)
    return flaw_of(heading, **found) if found else None


def _learn(bench: Bench[Subject], examples: Dataset[object, object]) -> Hypothesis:
    return bench.learn_from_these(_handed(bench, examples))


def _handed(bench: Bench[Subject], examples: Dataset[object, object]) -> Dataset[object, object]:
    """A list that can be changed, so that a learner which would change it is seen to.

    A model is given arrays instead, which are watched as it is called.
    """
    points, labels = unzip(examples)
    own = zipped(copies(points), labels)
    return own if isinstance(bench.subject, ModelSubject) else list(own)


def _contents(examples: Dataset[object, object]) -> list[str] | None:
    return fingerprint(examples) if isinstance(examples, list) else None
