"""Hypothesis strategies from any `Rand`. Hypothesis picks seeds; the `Rand` makes the values."""

from functools import lru_cache, partial
from typing import Generic, NamedTuple

from hypothesis import strategies as st

from pacfn import Concept, Dataset, Distribution, PACTuple, eval_rand, label_data, mk_std_gen
from pacfn._types import X, Y
from pacfn.lab import Learnable
from pacfn.lab.running.choosing import setting_of
from pacfn.testing.edges import Edges

_MAX_EXAMPLES = 400
_SEEDS = st.integers(0, 2**32 - 1)
# Within a case, each character of a text names a point. Hypothesis shrinks a text as one choice,
# in seconds, where a list of hundreds of choices takes it minutes.
_POINTS = st.characters(max_codepoint=0xD7FF)
# Left alone, Hypothesis keeps texts to a handful. Shrinking lowers this floor first.
_FLOORS = st.sampled_from([0, 3, 10, 30, 100, 300])


class Case(NamedTuple, Generic[X, Y]):
    seed: int
    target: Concept[X, Y]
    examples: Dataset[X, Y]


def _draw(distribution: Distribution[X], seed: int) -> X:
    return eval_rand(distribution, mk_std_gen(seed))


def values(distribution: Distribution[X]) -> st.SearchStrategy[X]:
    """Values that the distribution can give, though not in its proportions."""
    return _SEEDS.map(partial(_draw, distribution))


def with_targets(pac: Learnable[X, Y]) -> PACTuple[X, Y]:
    if not (setting := setting_of(pac, None)).has_targets:
        raise TypeError(
            "this check draws its own examples, so it needs targets; a table has only labels"
        )
    return setting.problem.pac


def cases(pac: PACTuple[X, Y]) -> st.SearchStrategy[Case[X, Y]]:
    edges = Edges(pac.distribution)

    @lru_cache(maxsize=8)  # shrinking stays with one target for long
    def near_edge(seed: int) -> list[X]:
        return edges.close_pairs(_draw(pac.generate_concept, seed << 16), seed)

    def point(seed: int, code: int) -> X:
        if code % 6 == 5 and (near := near_edge(seed)):
            return near[code // 6 % len(near)]
        # A third of the characters share four points, so that small datasets have repeats too.
        return _draw(pac.distribution, seed << 16 | 1 + (code if code % 3 else code % 4))

    def build(seed: int, text: str) -> Case[X, Y]:
        target = _draw(pac.generate_concept, seed << 16)
        drawn = [point(seed, ord(character)) for character in text]
        return Case(seed=seed, target=target, examples=label_data(target, drawn))

    texts = _FLOORS.flatmap(lambda n: st.text(_POINTS, min_size=n, max_size=_MAX_EXAMPLES))
    return st.tuples(_SEEDS, texts).map(lambda drawn: build(*drawn))


def datasets(pac: Learnable[X, Y]) -> st.SearchStrategy[list[tuple[X, Y]]]:
    """Up to 400 examples, all labelled by one target. They shrink to the fewest.

    Some are repeated, and some are close pairs on either side of the target's edge.
    """
    return cases(with_targets(pac)).map(lambda case: list(case.examples))
