"""How a `Rand` prints: what it is made of, read from its tree. Nothing is drawn."""

from functools import partial
from typing import assert_never

from pacfn._base.checks import brief
from pacfn.rand.laws import Finite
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
    Planned,
    Pure,
    Scaled,
    plan_of,
)

_SHOWN = 4  # parts of one node


class OwnHelp:
    """`Rand.__doc__`, which for each distribution says what it draws, so that `help` does too."""

    def __init__(self, of_the_class: str | None) -> None:
        self._of_the_class = of_the_class

    def __get__(self, dist: Planned | None, _: type) -> str | None:
        if dist is None:
            return self._of_the_class
        block = written_as(plan := plan_of(dist))
        return (block.__doc__ if block else None) or f"A distribution that draws {describe(plan)}."


def written_as(plan: Plan) -> object:
    """The function of a `@do` block that takes no arguments; None for any other plan."""
    return getattr(plan.node.start, "__wrapped__", None) if type(plan.node) is Block else None


def describe(plan: Plan, depth: int = 4) -> str:
    node, law = plan.node, plan.law
    if not depth:
        return "…"

    def inner(*parts: Planned) -> str:
        return _some([describe(part._inner_value, depth - 1) for part in parts[: _SHOWN + 1]])

    match node:
        case Pure():
            return f"from_value({brief(node.value)})"
        case Draw() if isinstance(law, Finite) and "_" not in node.name:
            return f"{node.name}({_some([brief(x) for x in law.values[: _SHOWN + 1]])})"
        case Draw() | Block():
            return node.name
        case Scaled():
            return f"{node.name}({', '.join(f'{each:g}' for each in node.parameters)})"
        case Map():
            return f"{inner(node.source)}.map({_name(node.function)})"
        case Bind():
            return f"{inner(node.source)}.bind({_name(node.function)})"
        case Fold():
            return f"fold_m({_name(node.function)}, {brief(node.first)}, …)"
        case Attempt():
            return f"attempt({inner(node.source)})"
        case Fork():
            return f"fork({inner(node.source)})"
        case Filter():
            return f"such_that({inner(node.source)}, {_name(node.predicate)})"
        case Mix():
            return f"mixture({inner(*node.parts)})"
        case InTurn() if node.times == 1:
            parts = inner(*node.parts)
            return f"sequence([{parts}])" if node.listed else f"tuple_of({parts})"
        case InTurn():
            name = "sample_from" if node.listed else "vector_of"
            return f"{name}({node.times}, {inner(*node.parts)})"
    assert_never(node)


def _some(texts: list[str]) -> str:
    return ", ".join([*texts[:_SHOWN], "…"] if len(texts) > _SHOWN else texts)


def _name(function: object) -> str:
    inner = function.func if isinstance(function, partial) else function
    return getattr(inner, "__name__", type(inner).__name__)
