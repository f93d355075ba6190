"""Where a trial's examples come from, once its target is known."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np

from pacfn import _checks
from pacfn.columns import Flat
from pacfn.columns.labels import NotTwoClasses, truths
from pacfn.columns.lists import unzip, zipped
from pacfn.pac import Concept, Dataset, Distribution, label_data, sample_from
from pacfn.rand.families import unit
from pacfn.rand.monad import Do, Rand, current_gen, do, then
from pacfn.rand.replay import Descend, walk
from pacfn.rand.sampling import eval_rand
from pacfn.rand.stdgen import StdGen, behind, split
from pacfn.rand.tree import Bind, Block, Fork, InTurn, Map, Plan

X = TypeVar("X")
Y = TypeVar("Y")

Source: TypeAlias = Callable[[Concept[X, Y]], Rand[Dataset[X, Y]]]


def clean(points: Rand[Sequence[X]]) -> Source[X, Y]:
    """The points, as the target labels them."""
    return lambda target: then(points, partial(label_data, target))


def noisy(
    source: Source[X, Y], noise: float | Callable[[X, Y], float], dist: Distribution[X]
) -> Source[X, Y]:
    """The same examples, with some labels flipped by coins that no point has used."""
    return partial(_flipped, source, noise, behind if _may_fork_first(dist) else _forked)


def _forked(gen: StdGen) -> StdGen:
    return split(gen)[1]


@do
def _flipped(
    source: Source[X, Any],
    noise: float | Callable[[X, Any], float],
    stream: Callable[[StdGen], StdGen],
    target: Concept[X, Any],
) -> Do[Dataset[X, Any]]:
    coins = stream((yield from current_gen))
    points, labels = unzip(examples := (yield from source(target)))
    try:
        truth = truths(labels)
    except NotTwoClasses as error:
        error.add_note("Noise flips each label to the other one.")
        raise
    rates = (
        [_checks.chance("noise", noise(x, y)) for x, y in examples] if callable(noise) else noise
    )
    flips = np.asarray(eval_rand(sample_from(len(points), unit), coins)) <= rates
    return zipped(points, Flat(truth ^ flips))


def _may_fork_first(dist: Distribution[object]) -> bool:
    """Whether the first point may take the generator that flips otherwise use."""

    def leaf(plan: Plan) -> object:
        if type(plan.node) in (Bind, Block, InTurn, Map):
            return Descend
        if plan.draw and plan.layout and plan.layout.width == 0:
            return plan.draw(StdGen(seed=0, gamma=1))[0]
        raise _FirstWord(type(plan.node) is Fork or plan.layout is None)

    try:
        with suppress(Exception):  # the first trial will report it
            walk(dist, leaf)
    except _FirstWord as first:
        return bool(first.args[0])
    return False


class _FirstWord(BaseException):
    pass
