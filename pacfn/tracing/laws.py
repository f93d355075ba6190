"""The law of a traced distribution, where it can be known."""

import gc
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from pacfn.columns.records import take_apart
from pacfn.rand.laws import Finite, Law, OnLine, Product, settled
from pacfn.rand.monad import Rand, recipe
from pacfn.rand.outcomes import finite_law
from pacfn.rand.replay import Descend, walk
from pacfn.rand.tree import Block, Fork, InTurn, Map, Plan
from pacfn.tracing.runs import Subject
from pacfn.tracing.stand_ins import Path, StandIn

_MOST_DRAWS = 100_000


def law_of(dist: Rand[object], subject: Subject, retrace: Callable[[Rand[Any]], Rand[Any]]) -> Law:
    """Independent draws keep their laws if they are only tupled. A finite one has its outcomes."""
    hazard = subject.survey.hazard
    if hazard and "random" in hazard.what:
        return None
    path, found = Path(), list[Law]()
    drawn: list[_Unread] = []

    def leaf(plan: Plan) -> object:
        law = plan.law
        if isinstance(law, Finite) and len(law.values) == 1:
            return law.values[0]
        if type(plan.node) in (Block, Fork, InTurn, Map) and not isinstance(law, OnLine | Finite):
            return Descend
        if len(drawn) == _MOST_DRAWS or (drawn and _holds_a_draw(plan)):
            path.stop(None)
        drawn.append(_Unread(path, settled(recipe(retrace(Rand(plan))).law)))
        return drawn[-1]

    if not hazard and path.run(lambda: found.append(_tupled(walk(dist, leaf), path))):
        return found[0]
    return finite_law(dist)


class _Unread(StandIn):
    """A draw that may be passed on once, and not looked at."""

    __slots__ = ("_law", "_used")

    def __init__(self, path: Path, law: Law) -> None:
        self.path, self._law, self._used = path, law, False

    def operate(self, op: Callable[..., Any], *operands: Any) -> Any:
        self.path.stop(None)

    def settle(self, what: str) -> Any:
        self.path.stop(None)

    def kind(self) -> type:
        return self.path.stop(None)  # type: ignore[no-any-return]  # it does not return


def _holds_a_draw(plan: Plan) -> bool:
    """Whether a distribution was made from an earlier draw, and so is not independent of it."""
    waiting: list[Any] = [plan]
    seen = set()
    while waiting:
        kind = type(item := waiting.pop())
        if kind is _Unread:
            return True
        if id(item) not in seen and not issubclass(kind, type | ModuleType):
            seen.add(id(item))
            if kind is FunctionType:
                waiting += [item.__closure__, item.__defaults__, item.__kwdefaults__]
            else:
                waiting += (
                    item.flat
                    if kind is np.ndarray and item.dtype.hasobject
                    else gc.get_referents(item)
                )
    return False


def _tupled(value: Any, path: Path) -> Law:
    if type(value) is _Unread:
        if value._used:
            path.stop(None)
        value._used = True
        return value._law
    if apart := take_apart(value):
        return Product(
            parts=tuple([_tupled(part, path) for part in apart[1]]), times=1, shape=apart[0]
        )
    if type(value) not in (bool, int, float, str):
        path.stop(None)
    return Finite(values=(value,), weights=(1.0,))
