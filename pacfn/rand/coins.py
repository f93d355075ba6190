"""Learners that toss coins of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar, final

from pacfn.rand.monad import Rand
from pacfn.rand.sampling import eval_rand
from pacfn.rand.stdgen import StdGen, behind, split

X = TypeVar("X")
Y = TypeVar("Y")


def randomised(
    learn: Callable[[Sequence[tuple[X, Y]]], Rand[Callable[[X], Y]]],
) -> Callable[[Sequence[tuple[X, Y]]], Callable[[X], Y]]:
    """The learner that draws its concept from `learn(examples)`, with fresh coins in each trial.

    The seed fixes the coins, and they move no point and no target.
    """
    if not callable(learn):
        raise TypeError(f"randomised needs a function from examples to a Rand, got {learn!r}")
    return Randomised(learn)


@final
@dataclass(frozen=True)
class Randomised(Generic[X, Y]):
    learn: Callable[[Sequence[tuple[X, Y]]], Rand[Callable[[X], Y]]]

    def __call__(self, data_list: Sequence[tuple[X, Y]]) -> Callable[[X], Y]:
        raise TypeError(
            "a randomised learner gets fresh coins only as the learn_fn of a trial, and was called "
            "without any. Put randomised(...) outside any wrapper, or draw a concept yourself "
            "with eval_rand(learn(examples), gen)"
        )

    def tossing(self, gen: StdGen) -> Callable[[Sequence[tuple[X, Y]]], Callable[[X], Y]]:
        """The learner as it is in the trial that starts at `gen`."""
        return partial(self._learn, behind(split(gen)[1]))

    def _learn(self, coins: StdGen, data_list: Sequence[tuple[X, Y]]) -> Callable[[X], Y]:
        return eval_rand(self.learn(data_list), coins)
