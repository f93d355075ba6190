"""Empirical risk minimisation over any finite class."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from pacfn.columns import pack
from pacfn.pac import Concept, error_of

X = TypeVar("X")
Y = TypeVar("Y")


def erm(hypotheses: Iterable[Concept[X, Y]]) -> Callable[[Sequence[tuple[X, Y]]], Concept[X, Y]]:
    """The learner that picks the hypothesis with the fewest mistakes. Ties go to the first."""
    listed = tuple(hypotheses)
    if not listed:
        raise ValueError("erm needs at least one hypothesis, got none")
    return partial(_best, listed)


def _best(hypotheses: Sequence[Concept[X, Y]], data_list: Sequence[tuple[X, Y]]) -> Concept[X, Y]:
    examples = pack(data_list)
    return min(hypotheses, key=lambda h: error_of(h, examples)) if examples else hypotheses[0]
