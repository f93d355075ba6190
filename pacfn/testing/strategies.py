"""Hypothesis strategies from any `Rand`. Hypothesis picks seeds; the `Rand` makes the values."""

from collections.abc import Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from hypothesis import strategies as st

from pacfn.lab.problem import Learnable, as_problem
from pacfn.pac import Concept, Distribution, PACTuple, label_data
from pacfn.rand.monad import eval_rand
from pacfn.rand.stdgen import mk_std_gen

X = TypeVar("X")

_MAX_EXAMPLES = 400
_SEEDS = st.integers(0, 2**32 - 1)
# Within a case, each character of a text names a point. Hypothesis shrinks a text as one choice,
# in seconds, where a list of hundreds of choices takes it minutes.
_POINTS = st.characters(max_codepoint=0xD7FF)
# Left alone, Hypothesis keeps texts to a handful. Shrinking lowers this floor first.
_FLOORS = st.sampled_from([0, 3, 10, 30, 100, 300])


class Case(NamedTuple, Generic[X]):
    seed: int
    target: Concept[X, bool]
    examples: Sequence[tuple[X, bool]]


def _draw(distribution: Distribution[X], seed: int) -> X:
    return eval_rand(distribution, mk_std_gen(seed))


def values(distribution: Distribution[X]) -> st.SearchStrategy[X]:
    """Values that the distribution can give, though not in its proportions."""
    return _SEEDS.map(partial(_draw, distribution))


def cases(pac: PACTuple[X, bool]) -> st.SearchStrategy[Case[X]]:
    def build(seed: int, text: str) -> Case[X]:
        target = _draw(pac.generate_concept, seed << 16)
        # A third of the characters share four points, so that small datasets have repeats too.
        points = [1 + (code if code % 3 else code % 4) for code in map(ord, text)]
        drawn = [_draw(pac.distribution, seed << 16 | point) for point in points]
        return Case(seed, target, label_data(target, drawn))

    texts = _FLOORS.flatmap(lambda n: st.text(_POINTS, min_size=n, max_size=_MAX_EXAMPLES))
    return st.tuples(_SEEDS, texts).map(lambda drawn: build(*drawn))


def datasets(pac: Learnable[X]) -> st.SearchStrategy[list[tuple[X, bool]]]:
    """Up to 400 examples, some repeated, all labelled by one target. They shrink to the fewest."""
    return cases(as_problem(pac).pac).map(lambda case: list(case.examples))
