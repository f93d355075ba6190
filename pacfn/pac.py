"""The framework of "A Big-O for Learning" (approximatemethods.com/pac.html), in its order.

Where the Haskell runs in IO, these return a `Rand`, so that a seed fixes every result.
`@do` is Haskell's `do`. A reader may skip `@checked`: it adds errors for bad input, packs a list
into arrays, and hands a learner that makes random choices its random numbers.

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
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from pacfn.columns import Sample
from pacfn.prelude import Int, checked, map, mean, not_, replicate, show, zip
from pacfn.rand.monad import Do, Rand, do, fork
from pacfn.rand.sequences import sequence

X = TypeVar("X")  # the type of a point
Y = TypeVar("Y")  # the type of a label

Concept: TypeAlias = Callable[[X], Y]
Distribution: TypeAlias = Rand[X]
Dataset: TypeAlias = Sequence[tuple[X, Y]]
Learner: TypeAlias = Callable[[Dataset[X, Y]], Concept[X, Y]]


@checked
def sample_from(m: Int, dist: Distribution[X]) -> Distribution[Sample[X]]:
    """`m` independent draws from a distribution."""
    return sequence(replicate(m, dist))


@checked
def label_data(concept: Concept[X, Y], data_list: Sequence[X]) -> Sample[tuple[X, Y]]:
    """Each point, paired with the concept's label for it."""
    return map(lambda x: (x, concept(x)), data_list)


@checked
def is_incorrect(concept: Concept[X, Y], example: tuple[X, Y]) -> bool:
    """Whether the concept disagrees with the example's label."""
    x, y = example
    return concept(x) != y


def error_of(concept: Concept[X, Y], data_list: Dataset[X, Y]) -> float:
    """The share of the examples that the concept gets wrong."""
    eval_list = map(partial(is_incorrect, concept), data_list)
    return mean(eval_list)


class PACTuple(NamedTuple, Generic[X, Y]):
    """A learning problem: its points, its targets, a learner, and the error that is tolerated."""

    distribution: Distribution[X]
    generate_concept: Distribution[Concept[X, Y]]
    learn_fn: Learner[X, Y]
    epsilon: float


@checked
@do
def pac_evaluate(pac: PACTuple[X, Y], m: Int) -> Do[bool]:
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


@checked
@do
def estimate_delta(pac: PACTuple[X, Y], m: Int, n: Int) -> Do[float]:
    """The share of `n` trials that fail, each with `m` examples."""
    val = yield from sequence(replicate(n, pac_evaluate(pac, m)))
    failures = map(not_, val)
    return mean(failures)


@checked
@do
def output_data(pac: PACTuple[X, Y], n: Int, step: Int, max_m: Int) -> Do[str]:
    """A line "m delta" for each m from 0 to `max_m`: the text that the Haskell prints."""
    m_vals = range(0, max_m + 1, step)
    val = yield from sequence([estimate_delta(pac, m, n) for m in m_vals])
    both = zip(val, m_vals)
    return "".join(f"{m} {show(delta)}\n" for delta, m in both)
