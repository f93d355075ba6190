"""Running a `Rand` with no generator: someone picks the value of each leaf from its scale."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Generic, TypeAlias, cast

import numpy as np

from pacfn._types import A
from pacfn.rand.monad import Rand
from pacfn.rand.replay import Descend, picked, walk
from pacfn.rand.scales import Scale, Seeds, scale_of
from pacfn.rand.tree import Filter, Mix, Plan, plan_of

Pick: TypeAlias = Callable[[Scale], object]
"""From a scale to one of its values."""

_TRIES = 10  # picked values that a `such_that` may turn down


class Picker(Generic[A]):
    """A distribution, of which each leaf's scale is worked out once."""

    def __init__(self, dist: Rand[A]) -> None:
        plan_of(dist)
        self._dist, self._scale = dist, lru_cache(maxsize=1024)(scale_of)

    def value(self, pick: Pick, instead: Pick) -> A:
        """A value that the distribution can give.

        Where the picks lead to none, `instead` is asked for a real draw, from a scale of seeds.
        """
        try:
            with np.errstate(divide="raise", invalid="raise", over="raise"):
                return cast("A", walk(self._dist, partial(self._leaf, pick, instead)))
        except (ArithmeticError, LookupError, ValueError):
            # As log(0) does, though no real draw is 0. A real fault is raised again.
            return cast("A", instead(Seeds(self._dist)))

    def _leaf(self, pick: Pick, instead: Pick, plan: Plan) -> object:
        if scale := self._scale(plan):
            return scale.value(scale.first) if scale.first == scale.last else pick(scale)
        node, leaf = plan.node, partial(self._leaf, pick, instead)
        if type(node) is Mix:
            return walk(picked(node, leaf), leaf)
        if type(node) is Filter:
            for _ in range(_TRIES):
                if node.predicate(value := walk(node.source, leaf)):
                    return value
            return instead(Seeds(Rand(plan)))
        return Descend
