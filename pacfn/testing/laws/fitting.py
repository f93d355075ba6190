"""Judges of whether a learner runs, and of how well it fits its own examples."""

import numpy as np

from pacfn.columns import Array
from pacfn.columns.labels import truths
from pacfn.columns.lists import unzip
from pacfn.estimators.learner import Step
from pacfn.estimators.scrutiny import call
from pacfn.testing.inputs.numbers import numbers_of
from pacfn.testing.search.bench import Bench
from pacfn.testing.search.reports import Code, Flaw, flaw_of, mistake
from pacfn.testing.search.subjects import ModelSubject, Subject

_OWN_LABELS = (
    "A model's own labels are named with labels=, as in (-1, 1), or float for a regressor."
)
_NO_TARGET = Code("...  # none was found that fits this dataset; check that one does")
_SURE = 0.9  # a probability that must go with the predicted class
_ROUNDING = 1e-4  # of probabilities, which may be in single precision


def runs(bench: Bench[Subject]) -> Flaw | None:
    points, labels, answers = bench.case.probes, bench.source.labels, bench.answers()
    if "classes" in bench.subject.has:
        known = {*labels}
        strange = np.array([each not in known for each in answers])
        wanted = Code(f"...  # {' or '.join(map(repr, labels))}")
    elif labels.array.dtype.kind == "f":
        strange, wanted = ~np.isfinite(answers.array.astype(float)), Code("...  # a finite number")
    else:  # these may not be all the labels that there are
        return None
    if found := mistake(points, strange, answers, answers):
        flaw = flaw_of("A prediction is not one of the labels.", **found | {"expected": wanted})
        return flaw._replace(remarks=(_OWN_LABELS,))
    return None


def has_sound_probabilities(bench: Bench[ModelSubject]) -> Flaw | None:
    points, labels = bench.case.probes, unzip(bench.case.examples)[1]
    with bench.running():
        fitted = bench.subject.learner.after([Step(bench.case.examples)])
    answers = bench.ask(fitted, points)
    with bench.running():
        table = np.array(call(fitted.estimator, "predict_proba", X=fitted.features(points)), float)
    assert fitted.classes
    seen, every = np.unique(fitted.classes.encode(labels)), np.sort(fitted.classes.names)
    usual = every if table.shape[1:] == every.shape else seen
    columns = np.asarray(getattr(fitted.estimator, "classes_", usual))
    if table.shape != (len(points), len(columns)) or not {*seen} <= {*columns}:
        heading = "predict_proba does not give a row for each point, and a column for each class."
        return flaw_of(heading, shape=table.shape, expected=(len(points), len(seen)))
    if not _has_spread(bench):  # a class's spread is then 0, and many formulas give 0/0
        table = np.where(np.isnan(table).any(axis=1, keepdims=True), 1 / len(columns), table)
    outside = np.asarray(~(abs(table - 0.5) <= 0.5 + _ROUNDING).all(axis=1))
    favoured = fitted.classes.decode(columns[table.argmax(axis=1)])
    faults: dict[str, Array] = {
        "A probability does not lie from 0 to 1.": outside,
        "A row of probabilities does not sum to 1.": abs(table.sum(axis=1) - 1) > _ROUNDING,
        "predict_proba is sure of another class than predict gives.": (table.max(axis=1) > _SURE)
        & bench.differ(answers, favoured),
    }
    for heading, wrong in faults.items():
        if found := mistake(points, wrong, answers, answers):
            row = table[[*points].index(found["point"])].tolist()
            return flaw_of(heading, **found | {"expected": None, "probabilities": row})
    return None


def _has_spread(bench: Bench[Subject]) -> bool:
    """Whether every class's points spread out in every direction."""
    points, labels = unzip(bench.case.examples)
    if (numbers := numbers_of(points)) is None:
        return True
    own = [numbers[[each == label for each in labels]].astype(float) for label in {*labels}]
    return all(np.linalg.matrix_rank(x - x.mean(axis=0)) == x.shape[1] for x in own)


def fits_its_examples(bench: Bench[Subject]) -> Flaw | None:
    points, labels = unzip(bench.case.examples)
    hypothesis = bench.learn(bench.case.examples)
    answers = bench.ask(hypothesis, points)
    if found := mistake(points, bench.differ(answers, labels), answers, labels):
        heading = "The learner is not consistent: it gets a training example wrong."
        return flaw_of(heading, target=_target(bench), hypothesis=hypothesis, **found)
    return None


def has_no_false_positive(bench: Bench[Subject]) -> Flaw | None:
    points, truth = bench.case.labelled_probes()
    hypothesis = bench.learn(bench.case.examples)
    answers = bench.ask(hypothesis, points)
    if found := mistake(points, ~truths(truth) & truths(answers), answers, truth):
        heading = "The hypothesis is true at a point where the target is false."
        return flaw_of(heading, target=_target(bench), hypothesis=hypothesis, **found)
    return None


def makes_no_new_mistake(bench: Bench[Subject]) -> Flaw | None:
    examples, (points, truth) = bench.case.examples, bench.case.labelled_probes()
    hypothesis = bench.learn(examples)
    wrong = bench.differ(answers := bench.ask(hypothesis, points), truth)
    for size in (len(examples) - 1, len(examples) // 2):
        if size < bench.source.least:
            continue
        right = ~bench.differ(bench.ask(bench.learn(examples[:size]), points), truth)
        if found := mistake(points, wrong & right, answers, truth):
            facts = {"hypothesis": hypothesis, "fewer": Code(f"dataset[:{size}]"), **found}
            heading = "More examples made a mistake that fewer did not."
            return flaw_of(heading, target=_target(bench), **facts)
    return None


def fits_as_well(bench: Bench[Subject]) -> Flaw | None:
    examples, other = bench.case.examples, bench.of_reference()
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


def _target(bench: Bench[Subject]) -> object:
    by_target = bench.source.wanted.labels == "clean"
    return _NO_TARGET if by_target and bench.case.target is None else bench.case.target
