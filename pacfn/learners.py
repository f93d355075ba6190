"""What a trial may ask of a learner, beyond calling it on examples."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeAlias, final

from pacfn._base.checks import brief, is_function
from pacfn._base.types import X, Y
from pacfn.rand.monad import Rand, current_gen, fork, then
from pacfn.rand.sampling import eval_rand
from pacfn.rand.stdgen import StdGen, behind, split

Learn: TypeAlias = Callable[[Sequence[tuple[X, Y]]], Callable[[X], Y]]


class TrialAware(Generic[X, Y]):
    """A learner that has to know something of its trial. Any other is a plain function."""

    def __call__(self, data_list: Sequence[tuple[X, Y]]) -> Callable[[X], Y]:
        raise NotImplementedError

    def check_size(self, m: int) -> None:
        """Refuse a sample that is too large for this learner, before it is drawn."""

    def in_trial(self, gen: StdGen) -> Learn[X, Y]:
        """The function to call in the trial that starts at `gen`."""
        return self


def in_trial(learn: Learn[X, Y], gen: StdGen) -> Learn[X, Y]:
    return learn.in_trial(gen) if isinstance(learn, TrialAware) else learn


def learnable_size(m: int, learn: Learn[X, Y]) -> int:
    """`m`, unless the learner refuses so many examples."""
    if isinstance(inner := inspect.unwrap(learn), TrialAware):
        inner.check_size(m)
    return m


def randomised(
    learn: Callable[[Sequence[tuple[X, Y]]], Rand[Callable[[X], Y]]],
) -> Callable[[Sequence[tuple[X, Y]]], Callable[[X], Y]]:
    """A learner that makes random choices: `learn(examples)` is a `Rand` of concepts.

    Each trial draws from it afresh. The seed fixes those draws, and they change neither the
    trial's points nor its target.
    """
    if not is_function(learn):
        raise TypeError(f"randomised needs a function from examples to a Rand, got {learn!r}")
    return Randomised(learn)


def run_learner(
    learner: Callable[[Sequence[tuple[X, Y]]], Callable[[X], Y]], examples: Sequence[tuple[X, Y]]
) -> Rand[Callable[[X], Y]]:
    """The concept that any learner makes of the examples, with fresh coins if it tosses any.

    Use it inside `randomised`, to build one learner from others, as bagging and boosting do.
    """
    if not is_function(learner):
        raise TypeError(
            f"run_learner needs a function from examples to a concept, got {brief(learner)}"
        )
    if not isinstance(learner, TrialAware):  # it draws nothing, so `outcomes` can list it
        return then(Rand.from_value(examples), learner)
    return then(fork(current_gen), lambda gen: learner.in_trial(gen)(examples))


@final
@dataclass(frozen=True)
class Randomised(TrialAware[X, Y]):
    learn: Callable[[Sequence[tuple[X, Y]]], Rand[Callable[[X], Y]]]

    def __call__(self, data_list: Sequence[tuple[X, Y]]) -> Callable[[X], Y]:
        raise TypeError(
            "a randomised learner gets its random numbers only as the learn_fn of a trial, and was "
            "called without any. Put randomised(...) outside any wrapper, and inside it draw a "
            "concept with run_learner(learner, examples). Shattering needs a learner that tosses "
            "no coins"
        )

    def in_trial(self, gen: StdGen) -> Learn[X, Y]:
        return partial(self._learn, behind(split(gen)[1]))

    def _learn(self, coins: StdGen, data_list: Sequence[tuple[X, Y]]) -> Callable[[X], Y]:
        return eval_rand(self.learn(data_list), coins)
