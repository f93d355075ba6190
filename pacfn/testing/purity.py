"""Is a learner a function? It must keep nothing, change nothing, and always answer alike."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Generic

import numpy as np

from pacfn import Concept, Dataset, Learner, PACTuple, eval_rand, mk_std_gen
from pacfn._types import X, Y
from pacfn.columns import Column, Mask
from pacfn.columns.labels import differ
from pacfn.columns.lists import unzip, zipped
from pacfn.testing.contents import copies, fingerprint
from pacfn.testing.reports import Flaw, as_sum, simplest
from pacfn.testing.search import Bench
from pacfn.testing.twins import twin_of

_CHANGES = "The learner changes its examples."
_UNSTEADY = "A concept's answer changes when it is asked again."
_TWO = "The learner gives two different concepts for one dataset."
_KEEPS = "The learner keeps something between calls: other datasets change what it gives for this."

_REPEATS = 20  # of a call, to tell chance from memory once they are seen to differ
_OTHERS = 20  # examples at least, in the dataset that is learned in between


class Purity(Generic[X, Y]):
    def __init__(self, pac: PACTuple[X, Y], max_size: int) -> None:
        self._pac, self._most = pac, max_size
        self._unused = twin_of(pac.learn_fn)

    def __call__(self, bench: Bench[X, Y]) -> Flaw | None:
        case, learn_fn = bench.case, self._pac.learn_fn
        handed = _as_list(case.examples)
        before = fingerprint(handed)
        hypothesis = bench.learn_from_these(learn_fn, handed)
        if fingerprint(handed) != before:
            return Flaw(_CHANGES, {"afterwards": as_sum(handed)})

        probes = case.probes
        answers = bench.ask(hypothesis, probes)

        def changes(concept: Concept[X, Y]) -> Mask:
            return differ(bench.ask(concept, probes[::-1]), answers.take(slice(None, None, -1)))[
                ::-1
            ]

        def again() -> Mask:
            return changes(bench.learn_from_these(learn_fn, _as_list(case.examples)))

        def flaw(heading: str, changed: Mask) -> Flaw | None:
            return Flaw(heading, simplest(probes, changed)) if changed.any() else None

        if found := flaw(_UNSTEADY, changes(hypothesis)):
            return found
        if (changed := again()).any():
            return flaw(_UNSTEADY, _ever(partial(changes, hypothesis))) or flaw(_TWO, changed)
        bench.learn_from_these(learn_fn, _as_list(self._other(bench, probes)))
        changed = changes(hypothesis) | again() | self._when_unused(bench, changes)
        if not changed.any():
            return None
        hypothesis = bench.learn_from_these(learn_fn, _as_list(case.examples))
        answers = bench.ask(hypothesis, probes)
        unsteady = flaw(_UNSTEADY, _ever(partial(changes, hypothesis)))
        return unsteady or flaw(_TWO, _ever(again)) or flaw(_KEEPS, changed)

    def _other(self, bench: Bench[X, Y], probes: Column[X]) -> Dataset[X, Y]:
        """A dataset that is labelled by another target."""
        target = eval_rand(self._pac.generate_concept, mk_std_gen(bench.case.seed))
        size = max(len(bench.case.examples), min(_OTHERS, self._most))
        points = probes.take(slice(max(0, len(probes) - size), None))
        return zipped(points, bench.ask(target, points))

    def _when_unused(self, bench: Bench[X, Y], changes: Callable[[Concept[X, Y]], Mask]) -> Mask:
        """What a learner has long kept, as a stale cache, shows only beside one that has not."""
        unused: Learner[X, Y] = twin_of(self._unused)
        with suppress(Exception):  # the copy's fault, since the learner itself did not raise
            return changes(bench.learn_from_these(unused, _as_list(bench.case.examples)))
        return np.zeros(len(bench.case.probes), bool)


def _as_list(examples: Dataset[X, Y]) -> list[tuple[X, Y]]:
    """A copy that can be changed, so that a learner which would change it is seen to."""
    points, labels = unzip(examples)
    return list(zip(copies(points), labels, strict=True))


def _ever(changes: Callable[[], Mask]) -> Mask:
    found: Mask = np.logical_or.reduce([changes() for _ in range(_REPEATS)])
    return found
