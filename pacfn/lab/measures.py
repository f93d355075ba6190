"""How a trial's error is measured."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from pacfn import _checks
from pacfn._checks import brief
from pacfn.pac import Concept, Dataset, error_of, label_data
from pacfn.rand.monad import Do, Rand, current_gen, do, then
from pacfn.rand.sampling import eval_rand
from pacfn.tracing.wrappers import traced_like, untraced

X = TypeVar("X")
Y = TypeVar("Y")

TEST_SIZE = 10_000  # as in `pac_evaluate`

Measure: TypeAlias = Callable[[Concept[X, Y], Dataset[X, Y], Concept[X, Y]], Rand[float]]
"""From the target, the training examples and the hypothesis."""

Formula: TypeAlias = Callable[[Concept[X, Y], Concept[X, Y]], float | None]


class NoExactError(ValueError):
    """Exact error was asked for where `true_error` gives `Nothing`."""


def sampled(points: Rand[Sequence[X]]) -> Measure[X, Y]:
    """On a test set, as the article does."""
    return lambda target, _, hypothesis: then(
        points, lambda xs: error_of(hypothesis, label_data(target, xs))
    )


def exact(formula: Formula[X, Y], epsilon: float) -> Measure[X, Y]:
    """By a formula, which gives None where it does not apply."""

    def measure(target: Concept[X, Y], _: Dataset[X, Y], hypothesis: Concept[X, Y]) -> Rand[float]:
        if (error := formula(target, hypothesis)) is None:
            raise NoExactError(
                f"risk is exact, but no formula gives the error of {brief(hypothesis)} against "
                f"{brief(target)} under this distribution; use sampled risk"
            )
        return Rand.from_value(
            _snapped(error, epsilon, 1e-12 * epsilon + min(1e-15, epsilon / 1000))
        )

    return measure


def users_formula(formula: Callable[[Concept[X, Y], Concept[X, Y]], float]) -> Formula[X, Y]:
    return lambda target, hypothesis: _checks.chance(
        "exact_error", formula(untraced(target), untraced(hypothesis))
    )


def excess(
    measure: Measure[X, Y],
    best: Callable[[Concept[X, Y]], Concept[X, Y]],
    epsilon: float,
    test_size: float,
) -> Measure[X, Y]:
    """Less the error of the best hypothesis allowed, on the same test set. Exact is infinite."""

    @do
    def over(
        target: Concept[X, Y], examples: Dataset[X, Y], hypothesis: Concept[X, Y]
    ) -> Do[float]:
        rival = traced_like(
            target, concept_from("best_in_class must return", best(untraced(target)))
        )
        least = eval_rand(measure(target, examples, rival), (yield from current_gen))
        error = yield from measure(target, examples, hypothesis)
        if error < least - 1e-9 - 6 * math.sqrt((error + least) / test_size):  # standard errors
            _checks.warn(
                "a hypothesis has less error than best_in_class's, so that is not the best"
            )
        return _snapped(round(error - least, 13), epsilon, min(2e-13, epsilon / 1000))

    return over


def _snapped(error: float, epsilon: float, rounding: float) -> float:
    """An error that is ε but for rounding, such as four faces of a die against 2/3, passes."""
    return epsilon if 0 < error - epsilon < rounding else error


def concept_from(maker: str, concept: Concept[X, Y]) -> Concept[X, Y]:
    if not callable(concept):
        hint = "; wrap a learner that tosses coins in randomised" * isinstance(concept, Rand)
        raise TypeError(f"{maker} a concept to call, got {brief(concept)}{hint}")
    return concept
