"""Judges of whether a learner runs, and of how well it fits."""

from dataclasses import replace

import numpy as np

from pacfn import Learner
from pacfn._base.types import X, Y
from pacfn.columns.labels import truths
from pacfn.columns.lists import unzip
from pacfn.testing.search.bench import Bench
from pacfn.testing.search.reports import Code, Flaw, flaw_of, mistake

_OWN_LABELS = (
    "A model's own labels are named with labels=, as in (-1, 1), or float for a regressor."
)
_NO_TARGET = Code("...  # none was found that fits this dataset; check that one does")


def runs(bench: Bench[X, Y]) -> Flaw | None:
    points, labels = bench.case.probes, bench.cases.labels
    answers = bench.ask(bench.learn(bench.case.examples), points)
    if labels.array.dtype.kind == "f" and len(labels) > 2:
        strange, wanted = ~np.isfinite(answers.array.astype(float)), Code("...  # a finite number")
    else:  # with more than two, these may not be all the labels that there are
        strange = np.array([len(labels) == 2 and each not in list(labels) for each in answers])
        wanted = Code(f"...  # {' or '.join(map(repr, labels))}")
    if found := mistake(points, strange, answers, answers):
        flaw = flaw_of("A prediction is not one of the labels.", **found | {"expected": wanted})
        return flaw._replace(remarks=(_OWN_LABELS,))
    return None


def fits_its_examples(bench: Bench[X, Y]) -> Flaw | None:
    points, labels = unzip(bench.case.examples)
    hypothesis = bench.learn(bench.case.examples)
    answers = bench.ask(hypothesis, points)
    if found := mistake(points, bench.differ(answers, labels), answers, labels):
        heading = "The learner is not consistent: it gets a training example wrong."
        return flaw_of(heading, target=_target(bench), hypothesis=hypothesis, **found)
    return None


def has_no_false_positive(bench: Bench[X, bool]) -> Flaw | None:
    points, truth = bench.case.labelled_probes()
    hypothesis = bench.learn(bench.case.examples)
    answers = bench.ask(hypothesis, points)
    if found := mistake(points, ~truths(truth) & truths(answers), answers, truth):
        heading = "The hypothesis is true at a point where the target is false."
        return flaw_of(heading, target=_target(bench), hypothesis=hypothesis, **found)
    return None


def makes_no_new_mistake(bench: Bench[X, Y]) -> Flaw | None:
    examples, (points, truth) = bench.case.examples, bench.case.labelled_probes()
    hypothesis = bench.learn(examples)
    wrong = bench.differ(answers := bench.ask(hypothesis, points), truth)
    for size in (len(examples) - 1, len(examples) // 2):
        if size < bench.cases.least:
            continue
        right = ~bench.differ(bench.ask(bench.learn(examples[:size]), points), truth)
        if found := mistake(points, wrong & right, answers, truth):
            facts = {"hypothesis": hypothesis, "fewer": Code(f"dataset[:{size}]"), **found}
            heading = "More examples made a mistake that fewer did not."
            return flaw_of(heading, target=_target(bench), **facts)
    return None


def agrees_with(reference: Learner[X, Y], bench: Bench[X, Y]) -> Flaw | None:
    examples, points, other = bench.case.examples, bench.case.probes, _of(reference, bench)
    predicted = bench.ask(ours := bench.learn(examples), points)
    expected = other.ask(theirs := other.learn(examples), points)
    if found := mistake(points, bench.differ(predicted, expected), predicted, expected):
        heading = "The learner and the reference predict differently."
        return flaw_of(heading, hypothesis=ours, reference_hypothesis=theirs, **found)
    return None


def fits_as_well_as(reference: Learner[X, Y], bench: Bench[X, Y]) -> Flaw | None:
    examples, other = bench.case.examples, _of(reference, bench)
    points, labels = unzip(examples)
    wrong = bench.differ(answers := bench.ask(ours := bench.learn(examples), points), labels)
    avoidable = other.differ(other.ask(theirs := other.learn(examples), points), labels)
    if wrong.sum() <= avoidable.sum():
        return None
    return flaw_of(
        f"The learner gets {wrong.sum()} of its examples wrong, and the reference only "
        f"{avoidable.sum()}.",
        hypothesis=ours,
        reference_hypothesis=theirs,
        **mistake(points, wrong & ~avoidable, answers, labels),
    )


def _of(reference: Learner[X, Y], bench: Bench[X, Y]) -> Bench[X, Y]:
    return replace(bench, learner=reference, who="The reference")


def _target(bench: Bench[X, Y]) -> object:
    by_target = bench.cases.wanted.labels == "clean"
    return _NO_TARGET if by_target and bench.case.target is None else bench.case.target
