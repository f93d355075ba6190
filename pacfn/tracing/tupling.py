"""`@do` blocks that only gather independent draws into a tuple. Their probabilities are known."""

from collections.abc import Callable
from enum import EnumType
from functools import partial
from typing import Any, NamedTuple, assert_never

from pacfn.columns import Column
from pacfn.columns.lists import repeated, transpose
from pacfn.columns.records import Shape, records, take_apart
from pacfn.rand.arrays.lanes import Lanes
from pacfn.rand.arrays.layouts import Layout, in_turn
from pacfn.rand.laws import Finite, Law, OnLine, Product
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
from pacfn.tracing.stand_ins import Path, StandIn

_MOST_DRAWS = 20_000
_PLAIN = (bool, int, float, str)


class _Record(NamedTuple):
    shape: Shape
    parts: list["_Template"]


_Template = _Record | Finite | int  # a record, a constant, or the number of a draw


class Tupling(NamedTuple):
    law: Law
    layout: Layout | None
    """If every draw has a fixed width."""


def tupling(dist: Rand[object]) -> Tupling | None:
    """None if the block looks at a draw, or uses one twice."""
    path, draws, templates = Path(), list[Plan](), list[_Template]()
    forks = False

    def leaf(plan: Plan) -> object:
        nonlocal forks
        match node := plan.node:
            case Pure() | Map() | Bind() | Block() | Fold() | InTurn() | Fork():
                forks |= type(node) is Fork
                return DESCEND
            case Attempt():
                path.stop(None)
            case Draw() | Scaled() | Mix() | Filter():
                return unread(plan)
        assert_never(node)

    def unread(plan: Plan) -> _Unread:
        if len(draws) == _MOST_DRAWS or not _stands_alone(plan):
            path.stop(None)
        draws.append(plan)
        return _Unread(path, len(draws) - 1)

    if not path.run(lambda: templates.append(_template(walk(dist, leaf), path))):
        return None
    whole = None if forks else in_turn([plan.layout for plan in draws], 1, False)
    fixed = whole and isinstance(whole.width, int)
    return Tupling(
        law=_law(templates[0], draws),
        layout=whole._replace(decode=partial(_decode, templates[0], whole))
        if whole and fixed
        else None,
    )


class _Unread(StandIn):
    """A draw that may be passed on once, and not looked at."""

    __slots__ = ("number", "used")
    path: Path

    def __init__(self, path: Path, number: int) -> None:
        self.path, self.number, self.used = path, number, False

    def operate(self, op: Callable[..., Any], *operands: Any) -> Any:
        self.path.stop(None)

    def settle(self, what: str) -> Any:
        self.path.stop(None)

    def kind(self) -> type:
        self.path.stop(None)


def _stands_alone(plan: Plan) -> bool:
    """Whether it holds no earlier draw, and no function whose closure may change before it runs."""
    node, law = plan.node, plan.law
    if isinstance(law, Finite):
        return all(
            type(value) in _PLAIN or isinstance(type(value), EnumType) for value in law.values
        )
    if isinstance(node, Mix | InTurn):
        return all(_stands_alone(plan_of(part)) for part in node.parts)
    return isinstance(law, OnLine)


def _template(value: Any, path: Path) -> _Template:
    if type(value) is _Unread:
        if value.used:
            path.stop(None)
        value.used = True
        return value.number
    if apart := take_apart(value):
        return _Record(shape=apart[0], parts=[_template(part, path) for part in apart[1]])
    if type(value) not in _PLAIN:
        path.stop(None)
    return Finite(values=(value,), weights=(1.0,))


def _law(template: _Template, plans: list[Plan]) -> Law:
    if isinstance(template, _Record):
        parts = tuple([_law(part, plans) for part in template.parts])
        return Product(parts=parts, times=1, shape=template.shape)
    return plans[template].law if isinstance(template, int) else template


def _decode(template: _Template, whole: Layout, lanes: Lanes) -> Column[object]:
    return _filled(template, transpose(whole.decode(lanes)), lanes.size)


def _filled(template: _Template, draws: tuple[Column[object], ...], size: int) -> Column[object]:
    if isinstance(template, _Record):
        return records(
            template.shape, tuple([_filled(part, draws, size) for part in template.parts])
        )
    return draws[template] if isinstance(template, int) else repeated(template.values[0], size)
