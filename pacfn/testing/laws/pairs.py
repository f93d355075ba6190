"""The pairs of scripts that must agree, for each law that says two things are the same."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TypeAlias, cast

import numpy as np
from hypothesis import reject

from pacfn.columns import Array
from pacfn.columns.lists import concat, fmap, unzip, zipped
from pacfn.columns.tables import Features
from pacfn.estimators.fitted import Fitted
from pacfn.estimators.learner import Step
from pacfn.testing.inputs.numbers import are_floats, numbers_of, with_numbers
from pacfn.testing.inputs.source import Examples, Values
from pacfn.testing.laws.scripts import Script, fit, of_reference, steps
from pacfn.testing.search.bench import Bench, Crash, Hypothesis, S
from pacfn.testing.search.reports import Code, as_sum
from pacfn.testing.search.subjects import ModelSubject, Subject

Pairs: TypeAlias = Iterator[tuple[Script[S], Script[S]]]


def _beside_a_plain_fit(bench: Bench[S], *scripts: Script[S]) -> Pairs[S]:
    plain = Script(fit(bench.case.examples))
    return ((plain, script) for script in scripts)


def order(bench: Bench[Subject]) -> Pairs[Subject]:
    examples = bench.case.examples
    shuffled = examples.take(np.random.default_rng(bench.case.seed).permutation(len(examples)))
    return _beside_a_plain_fit(
        bench,
        Script(fit(examples.take(np.s_[::-1])), facts=lambda: {"reordered": Code("dataset[::-1]")}),
        Script(fit(shuffled), facts=lambda: {"reordered": as_sum(shuffled)}),
    )


def duplicates(bench: Bench[Subject]) -> Pairs[Subject]:
    twice = bench.case.examples.take(np.tile(np.arange(len(bench.case.examples)), 2))
    return _beside_a_plain_fit(
        bench, Script(fit(twice), facts=lambda: {"twice": Code("dataset * 2")})
    )


def label_swap(bench: Bench[Subject]) -> Pairs[Subject]:
    points, labels = unzip(bench.case.examples)
    present = [each for each in bench.source.labels if each in {*labels}]
    first, second = (present[at % len(present)] for at in (bench.case.seed, bench.case.seed + 1))
    swap = partial(fmap, lambda y: second if y == first else first if y == second else y)
    swapped = zipped(points, swap(labels))
    script = Script(fit(swapped), facts=lambda: {"swapped": as_sum(swapped)}, of_labels=swap)
    return _beside_a_plain_fit(bench, script)


def scale(bench: Bench[Subject]) -> Pairs[Subject]:
    numbers = numbers_of(bench.case.probes)
    factors = (8, 1 / 8) if numbers is not None and are_floats(numbers).all() else (8,)
    scripts = [_moving(bench, partial(np.multiply, by), factor=by) for by in factors]
    return _beside_a_plain_fit(bench, *scripts)


def feature_order(bench: Bench[Subject]) -> Pairs[Subject]:
    turned = _turned(bench)
    return _beside_a_plain_fit(bench, _moving(bench, lambda x: x[:, turned], features=turned))


def integers(bench: Bench[Subject]) -> Pairs[Subject]:
    return _beside_a_plain_fit(bench, _moving(bench, lambda x: x.astype(float)))


def agrees(bench: Bench[Subject]) -> Pairs[Subject]:
    yield of_reference, Script(fit(bench.case.examples))


def refit(bench: Bench[ModelSubject]) -> Pairs[ModelSubject]:
    def fit_after(earlier: Examples, own: Bench[ModelSubject]) -> Hypothesis:
        try:
            return steps(Step(earlier), Step(own.case.examples))(own)
        except Crash:
            try:
                own.learn(earlier)
            except Crash:  # the earlier dataset is one that it does not take at all
                return own.learn(own.case.examples)
            raise

    def after(earlier: Examples) -> Script[ModelSubject]:
        both = partial(fit_after, earlier)
        return Script(both, facts=lambda: {"earlier": as_sum(earlier)}, may_refuse=False)

    return _beside_a_plain_fit(bench, *map(after, bench.source.unlike(bench.case)))


def batches(bench: Bench[ModelSubject]) -> Pairs[ModelSubject]:
    def one_by_one(points: Values) -> list[Values]:
        return [points.take(slice(at, at + 1)) for at in range(len(points))]

    plain, own = fit(bench.case.examples), unzip(bench.case.examples)[0]
    together = Script(
        plain,
        batches=lambda points: [concat([own, points])],
        facts=lambda: {"beside": Code("[x for x, _ in dataset]  # and a few other points")},
    )
    yield together, Script(plain, batches=one_by_one, may_refuse=False)


def weights(bench: Bench[ModelSubject]) -> Pairs[ModelSubject]:
    examples = bench.case.examples
    counts = np.random.default_rng(bench.case.seed).integers(4, size=len(examples))
    if not bench.source.allows(examples.take(np.flatnonzero(counts))):
        counts = counts + 1
    weighted = steps(Step(examples, weights=counts.tolist()))
    yield (
        Script(fit(examples.take(np.arange(len(examples)).repeat(counts)))),
        Script(weighted, facts=lambda: {"weights": counts.tolist()}),
    )


def partial_fit(bench: Bench[ModelSubject]) -> Pairs[ModelSubject]:
    examples = bench.case.examples
    cut, labels = 1 + bench.case.seed % max(1, len(examples) - 1), unzip(examples)[1]
    parts = [Step(part, classes=labels) for part in (examples[:cut], examples[cut:])]
    facts = {"batches": Code(f"dataset[:{cut}], dataset[{cut}:]")}
    return _beside_a_plain_fit(bench, Script(steps(*parts), facts=lambda: {**facts}))


def columns(bench: Bench[ModelSubject]) -> Pairs[ModelSubject]:
    turned = _turned(bench)
    names = [f"x{at}" for at in range(len(turned))]
    frame = import_module("pandas").DataFrame(columns=names, dtype=float)
    on_frames = steps(Step(bench.case.examples, frame=Features(frame)))

    def reordered(own: Bench[ModelSubject]) -> Hypothesis:
        return replace(cast("Fitted[object]", on_frames(own)), like=Features(frame.iloc[:, turned]))

    facts = {"fitted_to": names, "asked_with": [names[at] for at in turned]}
    other = Script(reordered, of_points=_of_points(lambda x: x[:, turned]), facts=lambda: {**facts})
    usual, probe = Script(on_frames), bench.case.probes.take(slice(1))
    try:
        other.run(bench)[1](probe)
    except Crash:  # to refuse them is as good as to answer alike, if it takes frames at all
        with suppress(Crash):
            usual.run(bench)[1](probe)
            return
        reject()
    yield usual, other


def _turned(bench: Bench[Subject]) -> list[int]:
    """The numbers of the features, in another order."""
    numbers = numbers_of(bench.case.probes.take(slice(1)))
    width = 2 if numbers is None else numbers.shape[1]
    turn = 1 + bench.case.seed % (width - 1)
    return [*range(turn, width), *range(turn)]


def _of_points(move: Callable[[Array], Array]) -> Callable[[Values], Values]:
    def moved(points: Values) -> Values:
        numbers = numbers_of(points)
        return points if numbers is None else with_numbers(points, move(numbers))

    return moved


def _moving(
    bench: Bench[Subject], move: Callable[[Array], Array], **facts: object
) -> Script[Subject]:
    """Every point is moved in one way: the dataset's, and those that are asked about."""
    (points, labels), moved = unzip(bench.case.examples), _of_points(move)
    return Script(fit(zipped(moved(points), labels)), facts=lambda: facts, of_points=moved)
