"""Judges that change a dataset in a way that should not matter, and compare the predictions."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any, Generic, NamedTuple, TypeAlias

import numpy as np

from pacfn import Dataset
from pacfn._base.types import X, Y
from pacfn.columns import Column, Mask, pack
from pacfn.columns.lists import fmap, unzip, zipped
from pacfn.columns.storage import Indices
from pacfn.testing.inputs.numbers import numbers_of, with_numbers
from pacfn.testing.laws.purity import by_chance
from pacfn.testing.search.bench import Bench, Crash
from pacfn.testing.search.reports import Code, Flaw, as_sum, flaw_of, mistake

_NUDGE = 1e-4  # of the size of the points: far above rounding, even in single precision
_DIRECTIONS = 6  # each both ways

_Answer: TypeAlias = Callable[[Column[Any]], Column[Any]]


def _same(column: Column[X]) -> Column[X]:
    return column


class Change(NamedTuple, Generic[X, Y]):
    """Another dataset, and how its hypothesis is set beside the first."""

    facts: dict[str, object]
    examples: Dataset[X, Y]
    of_points: Callable[[Column[X]], Column[X]] = _same
    of_labels: Callable[[Column[Y]], Column[Y]] = _same
    of_type: bool = False
    """Whether only the type of the numbers is changed, from int to float."""


def order(bench: Bench[X, Y]) -> Flaw | None:
    examples = bench.case.examples
    shuffled = pack(Random(f"{bench.case.seed} order").sample(list(examples), len(examples)))
    return _unchanged(
        "The same examples in another order change a prediction.",
        bench,
        Change({"reordered": Code("dataset[::-1]")}, examples[::-1]),
        Change({"reordered": as_sum(shuffled)}, shuffled),
    )


def duplicates(bench: Bench[X, Y]) -> Flaw | None:
    twice = Change({"twice": Code("dataset * 2")}, bench.case.examples + bench.case.examples)
    return _unchanged("Giving each example twice changes a prediction.", bench, twice)


def label_swap(bench: Bench[X, Y]) -> Flaw | None:
    first, second = bench.cases.labels

    def swap(labels: Column[Y]) -> Column[Y]:
        return fmap(lambda y: second if y == first else first, labels)

    points, labels = unzip(bench.case.examples)
    swapped = zipped(points, swap(labels))
    change = Change({"swapped": as_sum(swapped)}, swapped, of_labels=swap)
    return _unchanged("Swapping the two labels does not swap a prediction.", bench, change)


def scale(bench: Bench[X, Y]) -> Flaw | None:
    def times(factor: float) -> Change[X, Y]:
        return _of_points(bench, {"factor": factor}, lambda xs: [x * factor for x in xs])

    heading = "Multiplying every feature by one factor, in the point too, changes a prediction."
    return _unchanged(heading, bench, times(8), times(1 / 8))


def feature_order(bench: Bench[X, Y]) -> Flaw | None:
    width = len(numbers_of(bench.case.probes[0]) or ())
    turn = 1 + bench.case.seed % (width - 1)
    facts: dict[str, object] = {"features": [*range(turn, width), *range(turn)]}
    change = _of_points(bench, facts, lambda xs: xs[turn:] + xs[:turn])
    heading = "The features in another order, in the point too, change a prediction."
    return _unchanged(heading, bench, change)


def integers(bench: Bench[X, Y]) -> Flaw | None:
    change = _of_points(bench, {}, lambda xs: [*map(float, xs)])._replace(of_type=True)
    heading = "The same whole numbers as floats, in the point too, change a prediction."
    return _unchanged(heading, bench, change)


def _of_points(
    bench: Bench[X, Y], facts: dict[str, object], move: Callable[[list[float]], list[float]]
) -> Change[X, Y]:
    def moved(points: Column[X]) -> Column[X]:
        return pack([with_numbers(x, move(numbers_of(x) or [])) for x in points])

    points, labels = unzip(bench.case.examples)
    return Change(facts, zipped(moved(points), labels), moved)


def _unchanged(heading: str, bench: Bench[X, Y], *changes: Change[X, Y]) -> Flaw | None:
    """`expected` is what the dataset gives, and `predicted` what the changed one does."""
    points, hypothesis = bench.case.probes, bench.learn(bench.case.examples)
    first: _Answer = lambda some: bench.ask(hypothesis, some)  # noqa: E731
    answers = first(points)
    for change in changes:
        second = _answers_after(bench, change)
        others = second(points)
        wrong = bench.differ(others, answers)
        if wrong.any():
            wrong = _no_ties(bench, wrong.nonzero()[0], first, second, change.of_type)
        if found := mistake(points, wrong, change.of_labels(others), change.of_labels(answers)):
            facts = {"hypothesis": hypothesis, **change.facts, **found}
            return by_chance(bench) or flaw_of(heading, **facts)
    return None


def _answers_after(bench: Bench[X, Y], change: Change[X, Y]) -> _Answer:
    other = bench.learn(change.examples)
    return lambda some: change.of_labels(bench.ask(other, change.of_points(some)))


def _no_ties(
    bench: Bench[X, Y], rows: Indices, first: _Answer, second: _Answer, ints: bool
) -> Mask:
    """Those rows, but not at points on a border between two answers, where either would do.

    A difference counts if it stays when the point is nudged every way. A nudge can also step off a
    target's example that a learner only looks up, and with `ints` it changes the point's type.
    There, a difference counts too if there is one answer all around it.
    """
    probes, around = bench.case.probes, None
    own = len(bench.case.examples) if bench.case.target is not None else 0
    stays, alone = np.ones(len(rows), bool), ints | (rows < own)
    with suppress(Crash):  # a nudged point need not be one that the learner was written for
        for nudged in _nudged(probes, rows, (int, float) if ints else (float,)):
            ours, theirs = first(nudged), second(nudged)
            differs, around = bench.differ(ours, theirs), ours if around is None else around
            stays &= differs
            alone &= ~differs & ~bench.differ(ours, around)
    real = np.zeros(len(probes), bool)
    real[rows] = stays | alone
    return real


def _nudged(probes: Column[X], rows: Indices, kinds: tuple[type, ...]) -> Iterator[Column[X]]:
    """Those rows, with their numbers of these kinds moved a little in each of some directions."""
    points = list(probes.take(rows))
    numbers = [numbers_of(point) or [] for point in points]
    if not all(any(type(x) in kinds for x in each) for each in numbers):
        return
    size = max(abs(x) for point in probes for x in numbers_of(point) or [0] if math.isfinite(x))
    directions = np.random.default_rng(0).normal(size=(_DIRECTIONS, max(map(len, numbers))))
    for steps in (_NUDGE * (size or 1) * np.vstack([directions, -directions])).tolist():
        moved = (
            [x + step if type(x) in kinds else x for x, step in zip(xs, steps, strict=False)]
            for xs in numbers
        )
        yield pack(map(with_numbers, points, moved))
