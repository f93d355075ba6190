"""Properties that a learner must have on every dataset, however unlikely.

Every check takes the same keywords:
    settings: Hypothesis's, in place of its active profile.
    points: a Hypothesis strategy, in place of the problem's distribution.
    min_size, max_size: the fewest and the most examples in a dataset; 0 and 400 by default.
    examples: datasets to try first, such as one from an earlier report.
"""

import random
from collections.abc import Iterable
from functools import partial

import hypothesis
from hypothesis.strategies import SearchStrategy

from pacfn import Dataset, Learner, PACTuple, _checks, eval_rand, mk_std_gen, sample_from
from pacfn._types import Int, X, Y
from pacfn.columns import pack
from pacfn.columns.labels import differ, holds, truths
from pacfn.columns.lists import unzip
from pacfn.lab import Learnable
from pacfn.testing.cases import Cases
from pacfn.testing.contents import copies
from pacfn.testing.purity import Purity
from pacfn.testing.reports import Code, Flaw, as_sum, raised, simplest
from pacfn.testing.search import Bench, search


def assert_consistent(
    pac: Learnable[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
) -> None:
    """Fail unless the hypothesis gets every training example right, on each dataset tried.

    The labels are the target's own, even if the problem has noise.
    """
    __tracebackhide__ = True
    cases = Cases(pac, points, min_size, max_size, noisy=False)
    search("consistent", partial(_inconsistency, cases.pac.learn_fn), cases, examples, settings)


def assert_no_false_positives(
    pac: Learnable[X, bool],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, bool]] = (),
) -> None:
    """Fail if the hypothesis is found to be true at a point where the target is false.

    The labels are the target's own, even if the problem has noise.
    """
    __tracebackhide__ = True
    cases = Cases(pac, points, min_size, max_size, noisy=False)
    if points is None:
        _check_two_classes(cases.pac)
    check = partial(_false_positive, cases.pac.learn_fn)
    search("no false positives", check, cases, examples, settings)


def assert_monotone(
    pac: Learnable[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
) -> None:
    """Fail if adding training examples is found to turn a right prediction into a wrong one.

    The labels are the target's own, even if the problem has noise.
    """
    __tracebackhide__ = True
    cases = Cases(pac, points, min_size, max_size, noisy=False)
    search("monotone", partial(_new_mistake, cases.pac.learn_fn), cases, examples, settings)


def assert_order_invariant(
    pac: Learnable[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
) -> None:
    """Fail if shuffling the training examples is found to change a prediction.

    If the problem has noise, some labels are flipped.
    """
    __tracebackhide__ = True
    cases = Cases(pac, points, min_size, max_size, noisy=True)
    search("order", partial(_order_dependence, cases.pac.learn_fn), cases, examples, settings)


def assert_agrees(
    pac: Learnable[X, Y],
    reference: Learner[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
) -> None:
    """Fail if the problem's learner and `reference`, another learner, are found to predict apart.

    If the problem has noise, some labels are flipped.
    """
    __tracebackhide__ = True
    if not callable(reference):
        raise TypeError(
            "reference must be a learner, which is a function from examples to a concept (a "
            f"PACTuple's is its .learn_fn), got {_checks.brief(reference)}"
        )
    cases = Cases(pac, points, min_size, max_size, noisy=True)
    check = partial(_disagreement, cases.pac.learn_fn, reference)
    search("agrees", check, cases, examples, settings, reference)


def assert_pure(
    pac: Learnable[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
) -> None:
    """Fail, and say why, unless the learner and its concepts are functions that change nothing.

    It fails if the learner gives two different concepts for one dataset, keeps something between
    calls, changes its examples, or returns a concept whose answer changes when it is asked again.
    If the problem has noise, some labels are flipped.
    """
    __tracebackhide__ = True
    cases = Cases(pac, points, min_size, max_size, noisy=True)
    search("pure", Purity(cases.pac, cases.most), cases, examples, settings)


def _check_two_classes(pac: PACTuple[X, bool]) -> None:
    """Other labels are a misuse of the check, and no fault of the learner's."""
    gen = mk_std_gen(0)
    points = eval_rand(sample_from(300, pac.distribution), gen)
    holds(eval_rand(pac.generate_concept, gen), copies(points))


def _inconsistency(learn: Learner[X, Y], bench: Bench[X, Y]) -> Flaw | None:
    points, labels = unzip(bench.case.examples)
    hypothesis = bench.learn(learn, bench.case.examples)
    if found := simplest(points, differ(bench.ask(hypothesis, points), labels)):
        facts = {"target": bench.case.target, "hypothesis": hypothesis, **found}
        return Flaw("The learner is not consistent: it gets a training example wrong.", facts)
    return None


def _false_positive(learn: Learner[X, bool], bench: Bench[X, bool]) -> Flaw | None:
    points, truth = bench.case.labelled_probes()
    hypothesis = bench.learn(learn, bench.case.examples)
    if found := simplest(points, ~truths(truth) & truths(bench.ask(hypothesis, points))):
        facts = {"target": bench.case.target, "hypothesis": hypothesis, **found}
        return Flaw("The hypothesis is true at a point where the target is false.", facts)
    return None


def _new_mistake(learn: Learner[X, Y], bench: Bench[X, Y]) -> Flaw | None:
    examples, (points, truth) = bench.case.examples, bench.case.labelled_probes()
    hypothesis = bench.learn(learn, examples)
    wrong = differ(bench.ask(hypothesis, points), truth)
    for size in (len(examples) - 1, len(examples) // 2):
        if size < bench.min_size:
            continue
        right = ~differ(bench.ask(bench.learn(learn, examples[:size]), points), truth)
        if found := simplest(points, wrong & right):
            fewer = Code(f"dataset[:{size}]")
            facts = {"target": bench.case.target, "hypothesis": hypothesis, "fewer": fewer, **found}
            return Flaw("More examples made a mistake that fewer did not.", facts)
    return None


def _order_dependence(learn: Learner[X, Y], bench: Bench[X, Y]) -> Flaw | None:
    examples, points = bench.case.examples, bench.case.probes
    hypothesis = bench.learn(learn, examples)
    predicted = bench.ask(hypothesis, points)
    shuffled = pack(random.Random(bench.case.seed).sample(list(examples), len(examples)))
    for reordered in (examples[::-1], shuffled):
        other = bench.learn(learn, reordered)
        if found := simplest(points, differ(bench.ask(other, points), predicted)):
            order = as_sum(shuffled) if reordered is shuffled else Code("dataset[::-1]")
            facts = {"hypothesis": hypothesis, "reordered": order, "reordered_hypothesis": other}
            return Flaw("The same examples in another order change a prediction.", facts | found)
    return None


def _disagreement(
    learn: Learner[X, Y], reference: Learner[X, Y], bench: Bench[X, Y]
) -> Flaw | None:
    examples, points = bench.case.examples, bench.case.probes
    ours = bench.learn(learn, examples)
    predicted = bench.ask(ours, points)
    try:
        theirs = bench.learn(reference, examples)
        expected = bench.ask(theirs, points)
    except Exception as error:
        return raised("The reference", error)
    if found := simplest(points, differ(predicted, expected)):
        facts = {"hypothesis": ours, "reference_hypothesis": theirs, **found}
        return Flaw("The learner and the reference predict differently.", facts)
    return None
