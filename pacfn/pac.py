"""The framework of "A Big-O for Learning" (approximatemethods.com/pac.html), in its order.

Where the Haskell runs in IO, these return a `Rand`, so a seed fixes every result.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from pacfn import _checks
from pacfn._labels import classify, label, mistakes
from pacfn._show import show_float
from pacfn.columns import count, fmap, pack, with_array_form, zipped
from pacfn.rand.monad import Do, Rand, do, fork, recipe
from pacfn.rand.sequences import count_true, replicate, sequence

X = TypeVar("X")
Y = TypeVar("Y")

TEST_SIZE = 10_000

Concept: TypeAlias = Callable[[X], Y]
Distribution: TypeAlias = Rand[X]


def sample_from(m: int, dist: Distribution[X]) -> Distribution[Sequence[X]]:
    """`m` independent draws."""
    return replicate(m, dist)


def label_data(concept: Concept[X, Y], data_list: Sequence[X]) -> Sequence[tuple[X, Y]]:
    """Each point, paired with the concept's label for it."""
    points = pack(data_list)
    return zipped(points, classify(concept, points))


@with_array_form(on_columns=mistakes)
def is_incorrect(concept: Concept[X, Y], example: tuple[X, Y]) -> bool:
    """Whether the concept disagrees with the example's label."""
    x, y = example
    return bool(label(concept(x)) != y)


def error_of(concept: Concept[X, Y], data_list: Sequence[tuple[X, Y]]) -> float:
    """The share of the examples that the concept gets wrong."""
    if not (total := len(data_list)):
        raise ValueError("error_of needs at least one example, got none")
    return count(fmap(partial(is_incorrect, concept), data_list)) / total


class PACTuple(NamedTuple, Generic[X, Y]):
    """A learning problem: its points, its targets, a learner, and the error that is tolerated."""

    distribution: Distribution[X]
    generate_concept: Distribution[Concept[X, Y]]
    learn_fn: Callable[[Sequence[tuple[X, Y]]], Concept[X, Y]]
    epsilon: float


def _check(pac: PACTuple[X, Y], m: int) -> None:
    distribution, _, learn_fn, epsilon = _checks.pac_tuple(pac)
    _checks.fraction("epsilon", epsilon)
    _checks.sample_size(m, recipe(distribution).values)
    _checks.learnable_size(m, learn_fn)


@_checks.guarded(_check)
@do
def pac_evaluate(pac: PACTuple[X, bool], m: int) -> Do[bool]:
    """One trial: does learning from `m` examples come within epsilon of a random target?"""
    distribution, generate_concept, learn_fn, epsilon = pac
    hidden_concept = yield from fork(generate_concept)
    train_points = yield from fork(sample_from(m, distribution))
    test_points = yield from fork(sample_from(TEST_SIZE, distribution))

    labeled_train_points = label_data(hidden_concept, train_points)
    labeled_test_points = label_data(hidden_concept, test_points)
    hypothesis = learn_fn(labeled_train_points)
    measured_error = error_of(hypothesis, labeled_test_points)
    return measured_error <= epsilon


def estimate_delta(pac: PACTuple[X, bool], m: int, n: int) -> Rand[float]:
    """The share of `n` trials that fail."""
    n = _checks.trial_count(n)
    return count_true(n, pac_evaluate(pac, m)).map(lambda successes: (n - successes) / n)


def output_data(pac: PACTuple[X, bool], n: int, step: int, max_m: int) -> Rand[str]:
    """A line "m delta" for each m from 0 to `max_m`. Printing it gives GHC's bytes."""
    m_vals = _checks.sizes_up_to(max_m, step, n)
    deltas = sequence(estimate_delta(pac, m, n) for m in m_vals)
    return deltas.map(lambda val: "".join(map(format_row, m_vals, val)))


def format_row(m: int, delta: float) -> str:
    return f"{m} {show_float(delta)}\n"
