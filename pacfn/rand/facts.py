"""What can be told of a distribution without sampling it. Other folders ask here."""

from contextlib import suppress

from returns.maybe import Maybe, Nothing, Some

from pacfn.rand.laws import Finite, Law, settled
from pacfn.rand.monad import Rand
from pacfn.rand.replay import Descend, walk
from pacfn.rand.stdgen import StdGen
from pacfn.rand.tree import Bind, Block, Fork, InTurn, Map, Plan, plan_of


def check_rand(dist: object) -> None:
    plan_of(dist)


def law_of(dist: Rand[object]) -> Law:
    """Its probabilities, or None where they are not known."""
    return settled(plan_of(dist).law)


def runs_on_arrays(dist: Rand[object]) -> bool:
    return plan_of(dist).layout is not None


def constant_of(dist: Rand[object]) -> Maybe[object]:
    """The value of `Rand.from_value(value)`, and `Nothing` for any other distribution."""
    plan = plan_of(dist)
    if isinstance(plan.law, Finite) and plan.layout and plan.layout.width == 0:
        return Some(plan.law.values[0])
    return Nothing


def may_fork_first(dist: Rand[object]) -> bool:
    """Whether its first use of the generator may be to split it."""

    def leaf(plan: Plan) -> object:
        if type(plan.node) in (Bind, Block, InTurn, Map):
            return Descend
        if plan.draw and plan.layout and plan.layout.width == 0:
            return plan.draw(StdGen(seed=0, gamma=1))[0]
        raise _FirstUse(type(plan.node) is Fork or plan.layout is None)

    try:
        with suppress(Exception):  # the first real draw will report it
            walk(dist, leaf)
    except _FirstUse as first:
        return bool(first.args[0])
    return False


class _FirstUse(BaseException):
    pass
