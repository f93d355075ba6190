"""What a trial compares with ε: its loss, its excess over the best loss, or its gap."""

import math
from collections.abc import Callable
from functools import partial

from pacfn import Concept, Dataset, _checks
from pacfn._types import X, Y
from pacfn.lab.losses import UNDEFINED, Loss
from pacfn.lab.problem import Problem, loss_of
from pacfn.lab.trial import Figure, Score, concept_from
from pacfn.tracing.wrappers import traced_like, untraced


def figure_of(problem: Problem[X, Y], test_size: int | None) -> Figure[X, Y]:
    """`test_size` is None where error is exact."""
    if best := problem.best_in_class:
        # Only the error rate has a known spread, by which to tell that the best was beaten.
        spread = 6**2 / (test_size or math.inf) if loss_of(problem).terms.is_rate else None
        return partial(_excess, best, problem.pac.epsilon, spread)
    if problem.gap:
        return partial(_gap, loss_of(problem), problem.pac.epsilon)
    return lambda score, _target, _examples, hypothesis: score(hypothesis)


def _excess(
    best: Callable[[Concept[X, Y]], Concept[X, Y]],
    epsilon: float,
    spread: float | None,
    score: Score[X, Y],
    target: Concept[X, Y],
    _examples: Dataset[X, Y],
    hypothesis: Concept[X, Y],
) -> float:
    """The loss, less that of the best hypothesis allowed, on the same test set."""
    rival = concept_from("best_in_class must return", best(untraced(target)))
    least, error = score(traced_like(target, rival)), score(hypothesis)
    if spread is not None and error < least - 1e-9 - math.sqrt(spread * (error + least)):
        _checks.warn("a hypothesis has less error than best_in_class's, so that is not the best")
    return _less(error, least, epsilon)


def _gap(
    loss: Loss,
    epsilon: float,
    score: Score[X, Y],
    _target: Concept[X, Y],
    examples: Dataset[X, Y],
    hypothesis: Concept[X, Y],
) -> float:
    return _less(score(hypothesis), loss.in_training(hypothesis, examples), epsilon)


def _less(error: float, other: float, epsilon: float) -> float:
    if UNDEFINED in (error, other):
        return UNDEFINED
    return snapped(round(error - other, 13), epsilon, min(2e-13, epsilon / 1000))


def snapped(error: float, epsilon: float, rounding: float) -> float:
    """An error that is ε but for rounding, such as four faces of a die against 2/3, passes."""
    return epsilon if 0 < error - epsilon < rounding else error
