"""What a trial compares with ε: its loss, its excess over the best loss, or its gap."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Generic

from pacfn import Concept, Dataset
from pacfn._base import checks
from pacfn._base.types import A, X, Y
from pacfn.bounds import solvers
from pacfn.lab.losses import Limits, Loss
from pacfn.lab.trial import Figure, Score, concept_from
from pacfn.tracing.wrappers import traced_like, untraced

_BEATEN = 6  # standard errors, by which a hypothesis must beat the best for that to be said


@dataclass(frozen=True)
class Quantity(Generic[X, Y]):
    """The loss itself. Each other quantity is a subclass."""

    loss: Loss

    name: ClassVar[solvers.Quantity] = "error"
    """As a bound's `about` has it."""
    is_difference: ClassVar[bool] = False

    def figure(self, epsilon: float, test_size: float) -> Figure[X, Y]:
        """How a trial works it out. `test_size` is infinite where error is exact."""
        return lambda score, _target, _examples, hypothesis: score(hypothesis)

    @property
    def limits(self) -> Limits:
        return self.loss.limits

    @property
    def follows_mistakes(self) -> bool:
        """Whether it can only fall when a hypothesis mends a mistake and makes no new one."""
        return self.loss.counts_mistakes

    def in_theory(self, claims: Iterable[A]) -> tuple[A, ...]:
        """Those of some claims about the error rate itself that speak of this quantity."""
        return self.loss.in_theory(claims)

    def epsilon_for(self, score: float) -> float:
        """The ε that asks for this score."""
        return self.loss.epsilon_for(score)

    def of_constant(self, loss: float) -> float:
        """This quantity for a constant answer that has that loss; infinite if it is not known."""
        return loss


class _Difference(Quantity[X, Y]):
    is_difference = True

    @property
    def limits(self) -> Limits:
        own = self.loss.limits
        return replace(own, low=own.low - own.high, high=own.high - own.low)

    def in_theory(self, claims: Iterable[A]) -> tuple[A, ...]:
        return ()

    def epsilon_for(self, score: float) -> float:
        raise ValueError(f"--score does not apply to the {self.name}, a difference; give --epsilon")

    def of_constant(self, loss: float) -> float:
        return math.inf


@dataclass(frozen=True)
class Excess(_Difference[X, Y]):
    """The loss, less that of the best hypothesis allowed, on the same test set."""

    best: Callable[[Concept[X, Y]], Concept[X, Y]]

    name = "excess"

    def figure(self, epsilon: float, test_size: float) -> Figure[X, Y]:
        return partial(self._excess, epsilon, test_size)

    def _excess(
        self,
        epsilon: float,
        test_size: float,
        score: Score[X, Y],
        target: Concept[X, Y],
        _examples: Dataset[X, Y],
        hypothesis: Concept[X, Y],
    ) -> float:
        rival = concept_from("best_in_class must return", self.best(untraced(target)))
        least, error = score(traced_like(target, rival)), score(hypothesis)
        if self.loss.counts_mistakes:
            margin = _BEATEN * math.sqrt((error + least) / test_size)
            if error < least - 1e-9 - margin:
                checks.warn(
                    "a hypothesis has less error than best_in_class's, so that is not the best"
                )
        return _less(error, least, epsilon)


class Gap(_Difference[X, Y]):
    """The loss, minus the loss on the training examples."""

    name = "gap"

    @property
    def follows_mistakes(self) -> bool:
        return False

    def figure(self, epsilon: float, test_size: float) -> Figure[X, Y]:
        return lambda score, _target, examples, hypothesis: _less(
            score(hypothesis), self.loss.in_training(hypothesis, examples), epsilon
        )


def _less(error: float, other: float, epsilon: float) -> float:
    if math.inf in (error, other):
        return math.inf
    return snapped(round(error - other, 13), epsilon, min(2e-13, epsilon / 1000))


def snapped(error: float, epsilon: float, rounding: float) -> float:
    """An error that is ε but for rounding, such as four faces of a die against 2/3, passes."""
    return epsilon if 0 < error - epsilon < rounding else error
