"""What can be told of a distribution without sampling it. Other folders ask here."""

from contextlib import suppress
from typing import assert_never

from returns.maybe import Maybe, Nothing, Some

from pacfn.rand.laws import Law, settled
from pacfn.rand.monad import Rand
from pacfn.rand.replay import DESCEND, walk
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
    plan_of,
)


def check_rand(dist: object) -> None:
    plan_of(dist)


def law_of(dist: Rand[object]) -> Law:
    """Its probabilities, or None where they are not known."""
    return settled(plan_of(dist).law)


def constant_of(dist: Rand[object]) -> Maybe[object]:
    """The value of `Rand.from_value(value)`, and `Nothing` for any other distribution."""
    node = plan_of(dist).node
    return Some(node.value) if isinstance(node, Pure) else Nothing


def may_fork_first(dist: Rand[object]) -> bool:
    """Whether its first use of the generator may be to split it."""

    def leaf(plan: Plan) -> object:
        match node := plan.node:
            case Pure() | Map() | Bind() | Block() | Fold() | Attempt() | InTurn():
                return DESCEND
            case Fork():
                raise _FirstUse(True)
            case Draw():
                raise _FirstUse(plan.layout is None)  # `lift_rand` may do anything
            case Scaled() | Mix() | Filter():
                raise _FirstUse(False)
        assert_never(node)

    try:
        with suppress(Exception):  # the first real draw will report it
            walk(dist, leaf)
    except _FirstUse as first:
        return bool(first.args[0])
    return False


class _FirstUse(BaseException):
    pass
