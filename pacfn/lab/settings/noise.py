"""Label noise: each label is flipped with some chance, by random numbers that no point has used."""

from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np

from pacfn import Concept, Dataset, eval_rand, sample_from
from pacfn._base import checks
from pacfn._base.types import X, Y
from pacfn.columns import Column, Flat, Mask
from pacfn.columns.labels import NotTwoClasses, truths
from pacfn.columns.lists import unzip, zipped
from pacfn.lab.problem import Problem
from pacfn.lab.trial import Source
from pacfn.rand.distributions.families import unit
from pacfn.rand.facts import may_fork_first
from pacfn.rand.monad import Do, Rand, current_gen, do, then
from pacfn.rand.stdgen import StdGen, behind, split


def noisy(problem: Problem[X, Y], source: Source[X, Y]) -> Source[X, Y]:
    """The same source, with the problem's noise."""
    if not problem.noise:
        return source
    flip = partial(_flipped, problem.noise)
    # The flips take the stream's first split. Where the points may take that, they take another.
    points_fork = may_fork_first(problem.pac.distribution)

    @do
    def draw(target: Concept[X, Y]) -> Do[tuple[Dataset[X, Y], Rand[Dataset[X, Y]]]]:
        gen = yield from current_gen
        examples, test = yield from source(target)
        coins = behind(gen) if points_fork else split(gen)[1]
        return flip(coins, examples), noisy_test(test) if problem.noisy_test else test

    def noisy_test(test: Rand[Dataset[X, Y]]) -> Rand[Dataset[X, Y]]:
        return current_gen.bind(lambda gen: then(test, partial(flip, behind(gen))))

    return draw


def _flipped(
    noise: float | Callable[[X, Y], float], coins: StdGen, examples: Dataset[X, Y]
) -> Dataset[X, Y]:
    draws = np.asarray(eval_rand(sample_from(len(examples), unit), coins))
    return flipped_at(examples, draws <= flip_rates(noise, examples))


def flip_rates(
    noise: float | Callable[[X, Y], float], examples: Dataset[X, Y]
) -> list[float] | float:
    """The chance that each label is flipped, or one chance for them all."""
    return [_rate(noise(x, y)) for x, y in examples] if callable(noise) else noise


def flipped_at(examples: Dataset[X, Y], flips: Mask) -> Dataset[X, Y]:
    points, labels = unzip(examples)
    try:
        truth = truths(labels)
    except NotTwoClasses as error:
        error.add_note("Noise flips each label to the other one.")
        raise
    return zipped(points, cast("Column[Y]", Flat(truth ^ flips)))


def _rate(value: float) -> float:
    return value if type(value) is float and 0 <= value <= 1 else checks.chance("noise", value)
