"""The article's functions, each waiting for one last argument, as Haskell's do when given too few.

They are steps for `pipe`. Unlike `functools.partial`, they keep their exact types.

>>> from pacfn import HalfLine, eval_rand, learn_interval, mk_std_gen, random_int
>>> from pacfn.prelude import fmap, pipe
>>> examples = pipe(random_int(1, 6), sample_from(5), fmap(label_data(HalfLine(3))))
>>> eval_rand(pipe(examples, fmap(learn_interval)), mk_std_gen(42))
Interval(lower=3, upper=4)
"""

from collections.abc import Callable, Sequence

from pacfn import pac
from pacfn.columns import Sample
from pacfn.pac import Concept, Dataset, PACTuple
from pacfn.prelude import Int, X, Y
from pacfn.rand.monad import Rand

__all__ = ["error_of", "estimate_delta", "label_data", "pac_evaluate", "sample_from"]


def sample_from(m: Int) -> Callable[[Rand[X]], Rand[Sample[X]]]:
    """From a distribution to `m` independent draws."""
    return lambda dist: pac.sample_from(m, dist)


def label_data(concept: Concept[X, Y]) -> Callable[[Sequence[X]], Sample[tuple[X, Y]]]:
    """From points to examples, each labelled by the concept."""
    return lambda points: pac.label_data(concept, points)


def error_of(concept: Concept[X, Y]) -> Callable[[Dataset[X, Y]], float]:
    """From examples to the share of them that the concept gets wrong."""
    return lambda examples: pac.error_of(concept, examples)


def pac_evaluate(m: Int) -> Callable[[PACTuple[X, Y]], Rand[bool]]:
    """From a problem to one trial with `m` examples."""
    return lambda problem: pac.pac_evaluate(problem, m)


def estimate_delta(m: Int, n: Int) -> Callable[[PACTuple[X, Y]], Rand[float]]:
    """From a problem to the share of `n` trials that fail, each with `m` examples."""
    return lambda problem: pac.estimate_delta(problem, m, n)
