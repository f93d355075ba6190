"""Which labellings of some points a learner can fit, and the most points on which it fits them all.

The learner is the oracle, so these measure its own class. On examples that nothing fits it must
still return a concept, any concept, and neither raise nor run for ever.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Generic, TypeVar

import numpy as np

from pacfn._checks import brief
from pacfn.columns import Column, Flat, pack
from pacfn.columns.labels import holds
from pacfn.columns.lists import zipped
from pacfn.lab.measures import concept_from
from pacfn.lab.problem import Learnable, as_problem
from pacfn.pac import Concept, Learner

X = TypeVar("X")

MAX_LABELLINGS = 2**22


def labellings(pac: Learnable[X], points: Iterable[X]) -> frozenset[tuple[bool, ...]]:
    """Each tuple of labels for which the learner returns a hypothesis that fits it.

    Only labellings of the first few points that were fitted are extended, so the cost follows
    their number, and not 2^m.

    >>> from pacfn import interval_pac
    >>> len(labellings(interval_pac, [0.1, 0.2, 0.3]))
    7
    """
    oracle, column = Oracle(as_problem(pac).pac.learn_fn), pack(points)
    size, found = len(column), set()
    firsts = [column.take(slice(n)) for n in range(size + 1)]
    # A hypothesis labels every point, so each fit settles one whole branch of the tree.
    waiting = [b"\0", b"\1"] if size else [b""]
    while waiting:
        start = waiting.pop()
        whole = holds(oracle.learn(firsts[len(start)], start), column).tobytes()
        if not whole.startswith(start):
            continue
        waiting += [whole[:at] + bytes([1 - whole[at]]) for at in range(len(start), size)]
        if len(start) == size or oracle.fit(column, whole) is not None:
            found.add(tuple(map(bool, whole)))
        if len(found) > MAX_LABELLINGS:
            raise ValueError(
                f"these points have more labellings than the limit of {MAX_LABELLINGS:,}"
            )
    return frozenset(found)


def shatters(pac: Learnable[X], points: Iterable[X]) -> bool:
    """Whether the learner fits every labelling of the points."""
    return Oracle(as_problem(pac).pac.learn_fn).shatters(pack(points))


class Oracle(Generic[X]):
    """A learner, asked about labellings. Each is a byte for each point."""

    def __init__(
        self, learn_fn: Learner[X, bool], before_fit: Callable[[], object] = tuple
    ) -> None:
        self._learn_fn, self._before_fit = learn_fn, before_fit

    def learn(self, points: Column[X], labels: bytes) -> Concept[X, bool]:
        self._before_fit()
        examples = zipped(points, Flat[bool](np.frombuffer(labels, bool)))
        try:
            return concept_from("a learner must return", self._learn_fn(examples))
        except Exception as error:
            error.add_note(
                f"Raised by the learner on {brief(examples)}. Shattering tries every labelling, so "
                "a learner must return some concept even for examples that nothing fits."
            )
            raise

    def fit(self, points: Column[X], labels: bytes) -> Concept[X, bool] | None:
        """The learner's hypothesis, if it gives the points these labels."""
        hypothesis = self.learn(points, labels)
        return hypothesis if holds(hypothesis, points).tobytes() == labels else None

    def shatters(self, points: Column[X]) -> bool:
        return all(self.fit(points, labels) is not None for labels in _hardest_first(len(points)))


def _hardest_first(size: int) -> Iterator[bytes]:
    """Every labelling. Those that single out one point come first, since they most often fail."""
    for odd in (0, 1):
        for at in range(size if size > 2 else 0):
            yield bytes([odd if i == at else 1 - odd for i in range(size)])
    for labels in product((0, 1), repeat=size):
        if size <= 2 or sum(labels) not in (1, size - 1):
            yield bytes(labels)
