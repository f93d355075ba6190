"""How a `Rand` prints: what it is made of, read from its tree. Nothing is drawn."""

from functools import partial

from pacfn._checks import brief
from pacfn.rand.laws import Finite, Normal, Uniform
from pacfn.rand.tree import (
    Bind,
    Block,
    Draw,
    Filter,
    Fork,
    InTurn,
    Map,
    Mix,
    Plan,
    Planned,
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
    match node:
        case Draw() if isinstance(law, Finite) and "_" not in node.name.removeprefix("from_"):
            return f"{node.name}({_some([brief(x) for x in law.values[: _SHOWN + 1]])})"
        case Draw() | Block():
            return node.name
        case Map() if isinstance(law, Uniform):
            return f"uniform({law.low:g}, {law.high:g})"
        case Map() if isinstance(law, Normal):
            return f"normal({law.mean:g}, {law.sd:g})"
        case Map() if isinstance(law, Finite):
            return f"bernoulli({law.weights[0] if law.values[0] is True else 0:g})"
    inner = node.parts[: _SHOWN + 1] if isinstance(node, InTurn | Mix) else [node.source]
    parts = _some([describe(part._inner_value, depth - 1) for part in inner])
    match node:
        case Map():
            return f"{parts}.map({_name(node.function)})"
        case Bind():
            return f"{parts}.bind({_name(node.function)})"
        case Fork():
            return f"fork({parts})"
        case Filter():
            return f"such_that({parts}, {_name(node.predicate)})"
        case Mix():
            return f"mixture({parts})"
        case InTurn() if node.times == 1:
            return f"sequence([{parts}])" if node.listed else f"tuple_of({parts})"
    return f"{'sample_from' if node.listed else 'vector_of'}({node.times}, {parts})"


def _some(texts: list[str]) -> str:
    return ", ".join([*texts[:_SHOWN], "…"] if len(texts) > _SHOWN else texts)


def _name(function: object) -> str:
    inner = function.func if isinstance(function, partial) else function
    return getattr(inner, "__name__", type(inner).__name__)
