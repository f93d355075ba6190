"""The framework of "A Big-O for Learning" (approximatemethods.com/pac.html), in its order.

Where the Haskell runs in IO, these return a `Rand`, so a seed fixes every result.

>>> from pacfn import eval_rand, interval_pac, mk_std_gen
>>> examples = label_data(lambda x: x > 1, [1, 2, 3, 4])
>>> examples
[(1, False), (2, True), (3, True), (4, True)]
>>> error_of(lambda x: x > 2, examples)
0.25
>>> print(eval_rand(output_data(interval_pac, 300, 100, 200), mk_std_gen(42)), end="")
0 0.97333336
100 0.72333336
200 0.42
"""

from collections.abc import Callable, Sequence
from functools import partial
from operator import not_
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from pacfn._checks import sizes_up_to
from pacfn._show import format_row
from pacfn.columns import pack
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import classify, label, mistakes
from pacfn.columns.lists import fmap, mean, zipped
from pacfn.rand.admission import admitted
from pacfn.rand.monad import Do, Rand, do, fork
from pacfn.rand.sequences import frequency, replicate, sequence

X = TypeVar("X")
Y = TypeVar("Y")

Concept: TypeAlias = Callable[[X], Y]
Distribution: TypeAlias = Rand[X]
Dataset: TypeAlias = Sequence[tuple[X, Y]]
Learner: TypeAlias = Callable[[Dataset[X, Y]], Concept[X, Y]]


def sample_from(m: int, dist: Distribution[X]) -> Distribution[Sequence[X]]:
    """`m` independent draws."""
    return replicate(m, dist)


def label_data(concept: Concept[X, Y], data_list: Sequence[X]) -> Dataset[X, Y]:
    """Each point, paired with the concept's label for it."""
    return zipped(points := pack(data_list), classify(concept, points))


def is_incorrect(concept: Concept[X, Y], example: tuple[X, Y]) -> bool:
    """Whether the concept disagrees with the example's label."""
    return bool(label(concept(example[0])) != example[1])


def error_of(concept: Concept[X, Y], data_list: Dataset[X, Y]) -> float:
    """The share of the examples that the concept gets wrong."""
    eval_list = fmap(partial(is_incorrect, concept), data_list)
    return mean(eval_list)


class PACTuple(NamedTuple, Generic[X, Y]):
    """A learning problem: its points, its targets, a learner, and the error that is tolerated."""

    distribution: Distribution[X]
    generate_concept: Distribution[Concept[X, Y]]
    learn_fn: Learner[X, Y]
    epsilon: float


@admitted
@do
def pac_evaluate(pac: PACTuple[X, Y], m: int) -> Do[bool]:
    """One trial: does learning from `m` examples come within epsilon of a random target?"""
    distribution, generate_concept, learn_fn, epsilon = pac
    hidden_concept = yield from fork(generate_concept)
    train_points = yield from fork(sample_from(m, distribution))
    test_points = yield from fork(sample_from(10_000, distribution))

    labeled_train_points = label_data(hidden_concept, train_points)
    labeled_test_points = label_data(hidden_concept, test_points)
    hypothesis = learn_fn(labeled_train_points)
    measured_error = error_of(hypothesis, labeled_test_points)
    return measured_error <= epsilon


def estimate_delta(pac: PACTuple[X, Y], m: int, n: int) -> Rand[float]:
    """The share of `n` trials that fail."""
    failures = pac_evaluate(pac, m).map(not_)
    return frequency(n, failures)


def output_data(pac: PACTuple[X, Y], n: int, step: int, max_m: int) -> Rand[str]:
    """A line "m delta" for each m from 0 to `max_m`. Printing it gives GHC's bytes."""
    m_vals = sizes_up_to(max_m, step, n)
    deltas = sequence([estimate_delta(pac, m, n) for m in m_vals])
    return deltas.map(lambda val: "".join(map(format_row, m_vals, val)))


# The article ends here.

on_columns.of(is_incorrect)(mistakes)
