"""Running a `Rand` with no generator: someone picks the value of each leaf from its scale."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Generic, TypeAlias, assert_never, cast

import numpy as np

from pacfn._base.types import A
from pacfn.rand.monad import Rand
from pacfn.rand.replay import DESCEND, Inside, value_of, walk
from pacfn.rand.scales import Scale, Seeds, scale_of
from pacfn.rand.tree import (
    Attempt,
    Bind,
    Block,
    Draw,
    Filter,
    Fold,
    Fork,
    InTurn,
    Map,
    Mix,
    Plan,
    Pure,
    Scaled,
    Steps,
    plan_of,
)

Pick: TypeAlias = Callable[[Scale], object]
"""From a scale to one of its values."""

_TRIES = 10  # picked values that a `such_that` may turn down
_REAL = Draw("a real draw")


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
            return cast("A", value_of(instead(Seeds(self._dist))))

    def _leaf(self, pick: Pick, instead: Pick, plan: Plan) -> object:
        match node := plan.node:
            case Draw() if node is _REAL:
                return instead(Seeds(Rand(plan)))
            case Draw() | Scaled():
                scale = self._scale(plan)
                return scale.value(scale.first) if scale.first == scale.last else pick(scale)
            case Filter():
                return Inside(_accepted)
            case Pure() | Map() | Bind() | Block() | Fold() | Attempt() | Fork() | InTurn() | Mix():
                return DESCEND
        assert_never(node)


def _accepted(plan: Plan) -> Steps:
    node = cast("Filter", plan.node)
    for _ in range(_TRIES):
        if node.predicate(value := (yield node.source)):
            return value
    return (yield Rand(Plan(node=_REAL, draw=plan.draw)))
