"""`traced`: the same function, `Rand` or `PACTuple`, with an array form."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, assert_never, cast

from pacfn._base.checks import brief, is_function
from pacfn._base.types import X, Y
from pacfn.columns import Array, Column, pack
from pacfn.columns.forms import on_columns
from pacfn.columns.lists import concat
from pacfn.concepts.shapes import factors
from pacfn.learners import TrialAware, in_trial
from pacfn.pac import Concept, Dataset, Learner, PACTuple
from pacfn.rand.arrays.layouts import Varying, varying
from pacfn.rand.distributions.combinators import mixed, such_that
from pacfn.rand.facts import constant_of
from pacfn.rand.laws import Deferred
from pacfn.rand.monad import Rand, as_rand
from pacfn.rand.sequences import in_turn
from pacfn.rand.stdgen import StdGen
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
from pacfn.tracing.blocks import TracedBlock
from pacfn.tracing.columns import CHUNK, ColumnPath
from pacfn.tracing.reasons import Notes
from pacfn.tracing.runs import Subject
from pacfn.tracing.survey import survey

T = TypeVar("T", bound=Callable[..., object] | Rand[object] | PACTuple[Any, Any])

_FEW = 100  # plain calls that cost as much as one path
_DEEPEST = 32  # nodes rebuilt one inside another; the rest is followed as a block is


def traced(x: T) -> T:
    """A faster version of a function, `Rand` or `PACTuple`, which handles many points at once.

    The code must be pure: the same input always gives the same result, with no other effect.

    For a tuple, that covers the points, every target and every hypothesis. Results are those of
    the plain code. What cannot be followed runs one point at a time, with a warning.

    >>> from pacfn import label_data
    >>> label_data(traced(lambda x: 0.2 <= x <= 0.5 or x > 0.9), [0.3, 0.6])
    [(0.3, True), (0.6, False)]
    """
    if not (callable(x) or isinstance(x, PACTuple)):
        raise TypeError(
            "traced needs a function, a Rand or a PACTuple (a Problem's is its .pac), got "
            f"{brief(x)}"
        )
    return cast("T", _traced(Notes(), x))


def is_traced(pac: PACTuple[X, Y]) -> bool:
    return isinstance(pac.learn_fn, _Learner)


def _traced(notes: Notes, x: object) -> object:
    if isinstance(x, PACTuple):
        concepts = partial(_function, notes)
        return x._replace(
            distribution=_rand(notes, x.distribution),
            generate_concept=_each(concepts, x.generate_concept),
            learn_fn=_Learner(concepts, x.learn_fn),
        )
    return _rand(notes, x) if isinstance(x, Rand) else _function(notes, x)


def _each(concepts: Callable[[Any], Any], targets: Rand[Any]) -> Rand[Any]:
    only = constant_of(targets).map(concepts).map(Rand.from_value)  # still known to be the only one
    return only.value_or(targets.map(concepts))


def _function(notes: Notes, f: Any) -> Any:
    return f if not is_function(f) or _runs_on_arrays(f) else Traced(f, notes)


def _runs_on_arrays(f: object) -> bool:
    """Whether it has an array form, and is no box with sides of the user's own."""
    return bool(on_columns.find(f)) and not (factors.find(f) and survey(f).home)


class Traced:
    """A function with an array form. It calls, prints and compares as the function does."""

    def __init__(self, function: Callable[..., object], notes: Notes) -> None:
        self.__wrapped__, self._subject = function, Subject(function, notes)

    def __call__(self, *args: object, **kwargs: object) -> object:
        result = self.__wrapped__(*args, **kwargs)
        return _traced(self._subject.notes, result) if type(result) in (Rand, PACTuple) else result

    def __getattr__(self, name: str) -> object:
        if name.startswith("__") and name not in ("__name__", "__qualname__"):
            raise AttributeError(name)
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return Traced, (self.__wrapped__, self._subject.notes)

    def __eq__(self, other: object) -> bool:
        return self.__wrapped__ == (other.__wrapped__ if type(other) is Traced else other)

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)


def untraced(f: T) -> T:
    """The user's own object, for a function of theirs that may look at its class."""
    return cast("T", f.__wrapped__) if isinstance(f, Traced) else f


def traced_like(model: object, f: T) -> T:
    """`f`, traced along with `model` if that is."""
    return cast("T", _function(model._subject.notes, f)) if isinstance(model, Traced) else f


def trusted(f: Traced) -> bool:
    """Whether nothing has been found in it that tracing would miss."""
    return f._subject.trusted(survey(f.__wrapped__))


@on_columns.of(Traced.__call__)
def _on_columns(f: Traced, xs: Column[object]) -> Column[object]:
    function, size = f.__wrapped__, xs.size
    if size > CHUNK:
        return concat(
            [_on_columns(f, xs.take(slice(at, at + CHUNK))) for at in range(0, size, CHUNK)]
        )

    def call(path: ColumnPath) -> object:
        return function(path.lift(xs))

    def plainly(rows: Array) -> list[object]:
        return [function(x) for x in xs.take(rows)]

    def otherwise() -> Column[object]:
        return pack([function(x) for x in xs])

    return f._subject.run(size, call, plainly, otherwise, _FEW + size // 200, size)


class _Learner(TrialAware[X, Y]):
    """A learner whose hypotheses are traced."""

    def __init__(
        self, trace: Callable[[Concept[X, Y]], Concept[X, Y]], learn: Learner[X, Y]
    ) -> None:
        self._concepts, self.__wrapped__ = trace, learn

    def __call__(self, data_list: Dataset[X, Y]) -> Concept[X, Y]:
        return self._concepts(self.__wrapped__(data_list))

    def in_trial(self, gen: StdGen) -> Learner[X, Y]:
        return _Learner(self._concepts, in_trial(self.__wrapped__, gen))

    def __repr__(self) -> str:
        return repr(self.__wrapped__)


def _rand(notes: Notes, part: Planned, depth: int = 0) -> Rand[object]:
    dist, plan = as_rand(part), plan_of(part)
    node, inner = plan.node, partial(_rand, notes, depth=depth + 1)
    match node:
        case Pure() | Draw() | Scaled():
            return dist
        case InTurn():
            return in_turn(replace(node, parts=tuple([inner(each) for each in node.parts])))
        case Mix():
            return mixed(replace(node, parts=tuple([inner(each) for each in node.parts])))
        case Filter():
            predicate = _function(notes, node.predicate)
            return such_that(inner(node.source), predicate, max_tries=node.tries)
        case Map() | Bind() | Block() | Fold() | Attempt() | Fork():
            # One that has a law is already traced, or has had its array form declared.
            return dist if plan.law else _followed(notes, dist, depth)
    assert_never(node)


def _followed(notes: Notes, dist: Rand[object], depth: int) -> Rand[object]:
    plan = plan_of(dist)
    node, inner = plan.node, partial(_rand, notes, depth=depth + 1)
    block = TracedBlock(dist=dist, subject=Subject(dist, notes), retrace=partial(_rand, notes))
    if type(node) is Map and depth < _DEEPEST:  # stage by stage, so that one slow stage is alone
        layout = plan_of(inner(node.source).map(_function(notes, node.function))).layout
    else:
        quickly = partial(block.column, width=Varying(scan=block.scan))
        layout = varying(Varying(scan=block.scan, shortcut=quickly))
    law = Deferred(block.law)
    return Rand(Plan(node=node, layout=layout, law=law, values=plan.values))
