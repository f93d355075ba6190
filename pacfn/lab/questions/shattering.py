"""In which ways can a learner label some points? If in every way, it shatters them.

These functions find out by giving the learner each labelling to fit, so they measure its own class.
On examples that nothing fits it must still return some concept, and neither raise nor run for ever.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Generic

import numpy as np

from pacfn import Concept, Learner
from pacfn._base import checks
from pacfn._base.checks import brief
from pacfn._base.types import X
from pacfn.columns import Column, Flat, pack
from pacfn.columns.labels import holds
from pacfn.columns.lists import zipped
from pacfn.lab.problem import Learnable, as_problem
from pacfn.lab.trial import concept_from

MAX_LABELLINGS = 2**22
_MOST_SIGNS = 20  # points, for which there are a million labellings to average over
_FEW = 12  # points


def labellings(pac: Learnable[X, bool], points: Iterable[X]) -> frozenset[tuple[bool, ...]]:
    """Each tuple of labels for which the learner returns a hypothesis that fits it.

    Only labellings of the first few points that were fitted are extended, so the cost follows
    their number, and not 2^m. If the learner is seen to misfit what its class can fit, up to 12
    points have every labelling tried, and more get a warning.

    >>> from pacfn import interval_pac
    >>> len(labellings(interval_pac, [0.1, 0.2, 0.3]))
    7
    """
    oracle, column = Oracle(as_problem(pac).pac.learn_fn), pack(points)
    found, met = _by_extension(oracle, column)
    # Every hypothesis is in the class, so a learner that fits what its class can misses none.
    if not met <= found:
        if len(column) <= _FEW:
            every = _hardest_first(len(column))
            found = {labels for labels in every if oracle.fit(column, labels) is not None}
        else:
            checks.warn(
                "this learner misfits examples that its class can fit, so labellings may be missing"
            )
    return frozenset(tuple(map(bool, labels)) for labels in found)


def _by_extension(oracle: "Oracle[X]", points: Column[X]) -> tuple[set[bytes], set[bytes]]:
    """The labellings that the learner fitted, and those of every hypothesis that it returned."""
    size, found, met = len(points), set[bytes](), set[bytes]()
    firsts = [points.take(slice(n)) for n in range(size + 1)]
    # A hypothesis labels every point, so each fit settles one whole branch of the tree.
    waiting = [b"\0", b"\1"] if size else [b""]
    while waiting:
        start = waiting.pop()
        met.add(whole := holds(oracle.learn(firsts[len(start)], start), points).tobytes())
        if not whole.startswith(start):
            continue
        waiting += [whole[:at] + bytes([1 - whole[at]]) for at in range(len(start), size)]
        if len(start) == size or oracle.fit(points, whole) is not None:
            found.add(whole)
        if len(found) > MAX_LABELLINGS:
            raise ValueError(
                f"these points have more labellings than the limit of {MAX_LABELLINGS:,}"
            )
    return found, met


def shatters(pac: Learnable[X, bool], points: Iterable[X]) -> bool:
    """Whether the learner fits every labelling of the points."""
    return Oracle(as_problem(pac).pac.learn_fn).shatters(pack(points))


def rademacher_complexity(pac: Learnable[X, bool], points: Iterable[X]) -> float:
    """How well the learner's class can match labels that are tossed at random, on these points.

    It is the mean, over all labellings, of the best hypothesis's share right minus its share
    wrong: 1 if the points are shattered, and near 0 for a small class. It takes up to 20 points.

    >>> from pacfn import interval_pac
    >>> rademacher_complexity(interval_pac, [1, 2, 3, 4])
    0.84375
    """
    column = pack(points)
    size = checks.whole("the number of points", len(column), 1, _MOST_SIGNS)
    if not (found := labellings(pac, column)):
        raise ValueError("the learner fits no labelling of these points")
    # A corner of this cube is a labelling, and holds its distance from the nearest that is fitted.
    distance = np.full((2,) * size, size, np.int8)
    distance[tuple(np.array(list(found), np.intp).T)] = 0
    for axis in range(size):
        distance = np.minimum(distance, np.flip(distance, axis) + 1)
    return 1 - 2 * float(distance.mean()) / size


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
