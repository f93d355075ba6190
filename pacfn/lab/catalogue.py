"""The named problems, each with the bounds that hold for it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias, overload

import pacfn
from pacfn import _checks, bounds
from pacfn.concepts.hyperboxes import Vector
from pacfn.lab.problem import Problem
from pacfn.pac import PACTuple
from pacfn.rand.monad import Rand

MAX_CROSS_DIM = 256  # its description grows as the square of the dimension


class Entry(NamedTuple):
    """A problem for each dimension, and the defaults of its curve."""

    summary: str
    build: Callable[[int], Problem[Any]]  # the type of its points depends on the name
    dim: int | None = None  # None where there is no dimension to choose
    max_m: int = 1000


def _vc(dim: int) -> tuple[bounds.Bound, ...]:
    # A consistent learner has no training error, so a bound on deviation is one on error too.
    return bounds.vc_anthony_bartlett(dim), bounds.vc_blumer(dim), bounds.vc_deviation(dim)


def _tightest(pac: PACTuple[Any, bool], dim: int) -> Problem[Any]:
    line = (bounds.consistent_interval(),) if dim == 1 else ()
    valid = (bounds.box_union(dim), bounds.box_binomial(dim), *line, *_vc(2 * dim))
    return Problem(pac, bounds=valid, monotone=True)


def _box(dim: int) -> Problem[Any]:
    return _tightest(pacfn.box_pac if dim == 2 else pacfn.hyperbox_pac(dim), dim)


def _whole_box(points: Rand[Vector], low: float, dim: int) -> Problem[Vector]:
    target = pacfn.Hyperbox((pacfn.is_in_interval(low, 1.0),) * dim)
    return _tightest(PACTuple(points, Rand.from_value(target), pacfn.learn_hyperbox, 0.01), dim)


def _cube(dim: int) -> Problem[Vector]:
    return _whole_box(pacfn.vector_of(dim, pacfn.random_float), 0.0, dim)


def _cross(dim: int) -> Problem[Vector]:
    _checks.whole("dim", dim, 1, MAX_CROSS_DIM)
    along, off = pacfn.uniform(-1, 1), Rand.from_value(0.0)
    axes = [
        pacfn.tuple_of(*(along if i == axis else off for i in range(dim))) for axis in range(dim)
    ]
    return _whole_box(pacfn.mixture((axis, 1) for axis in axes), -1.0, dim)


def _conjunction(k: int) -> Problem[pacfn.BoolVector]:
    size = 3**k + 1  # with the hypothesis that is always false
    valid = (
        bounds.finite_class(size),
        bounds.conjunction_binomial(k),
        bounds.hoeffding(size),
        bounds.agnostic_erm(size),
        *_vc(max(k, 2)),  # the four concepts of one variable shatter its two points
    )
    return Problem(pacfn.conjunction_pac(k), bounds=valid, monotone=True)


def _as_published(k: int) -> Problem[pacfn.BoolVector]:
    pac = pacfn.conjunction_pac(k)._replace(learn_fn=pacfn.learn_literal_expression_as_published)
    return Problem(pac, disputed=(bounds.finite_class(3**k + 1),))


def _threshold(pac: PACTuple[Any, bool], monotone: bool, _: int) -> Problem[Any]:
    return Problem(pac, bounds=(bounds.half_line(), *_vc(1)), monotone=monotone)


def _loosest(_: int) -> Problem[float]:
    pac = pacfn.interval_pac._replace(learn_fn=pacfn.learn_interval_loosest)
    return Problem(pac, bounds=(bounds.consistent_interval(), *_vc(2)))


def _widest_gap(_: int) -> Problem[float]:
    pac = pacfn.interval_pac._replace(
        generate_concept=Rand.from_value(pacfn.never), learn_fn=pacfn.learn_interval_widest_gap
    )
    return Problem(pac, bounds=_vc(2), disputed=(bounds.consistent_interval(),))


_half_line_by = pacfn.half_line_pac._replace

PROBLEMS: Mapping[str, Entry] = MappingProxyType(
    {
        "interval": Entry(
            "the article's intervals", partial(_tightest, pacfn.interval_pac), max_m=600
        ),
        "box": Entry("the article's boxes, in any dimension", _box, 2),
        "conjunction": Entry("conjunctions, with the corrected learner", _conjunction, 16, 500),
        "conjunction-as-published": Entry(
            "the article's inconsistent learner", _as_published, 16, 500
        ),
        "half-line": Entry(
            "a threshold, cut midway in the gap",
            partial(_threshold, pacfn.half_line_pac, False),
            max_m=600,
        ),
        "half-line-tightest": Entry(
            "a threshold, cut at the least positive",
            partial(_threshold, _half_line_by(learn_fn=pacfn.learn_half_line_tightest), True),
            max_m=600,
        ),
        "half-line-loosest": Entry(
            "a threshold, cut at the greatest negative",
            partial(_threshold, _half_line_by(learn_fn=pacfn.learn_half_line_loosest), True),
            max_m=600,
        ),
        "interval-loosest": Entry("intervals, out to the nearest negatives", _loosest),
        "interval-widest-gap": Entry(
            'an empty target; refutes "PAC Examples"', _widest_gap, max_m=1200
        ),
        "box-cube": Entry("boxes, with the whole cube as target", _cube, 2),
        "box-cross": Entry("boxes at their worst: points on the axes", _cross, 2),
        "circle": Entry(
            "circles about the origin", partial(_threshold, pacfn.circle_pac, True), max_m=600
        ),
        "stump": Entry(
            "either sign, by fewest mistakes",
            lambda _: Problem(pacfn.stump_pac, bounds=_vc(2)),
            max_m=600,
        ),
        "k-intervals": Entry(
            "dim intervals, by fewest mistakes",
            lambda k: Problem(pacfn.k_intervals_pac(k), bounds=_vc(2 * k)),
            3,
            1500,
        ),
    }
)


def unknown(kind: str, name: str, known: list[str]) -> ValueError:
    nearest = get_close_matches(name.lower(), known, 1, 0.4)
    hint = f"did you mean {nearest[0]!r}?" if nearest else "`pacfn list` shows them all"
    return ValueError(f"unknown {kind} {name!r}; {hint}")


def find(name: str) -> Entry:
    if name not in PROBLEMS:
        raise unknown("problem", name, list(PROBLEMS))
    return PROBLEMS[name]


def build(name: str, entry: Entry, dim: int | None) -> Problem[object]:
    if dim is not None:
        _checks.dimension(dim)
        if entry.dim is None and dim != 1:
            raise ValueError(f"dim does not apply to {name}, got {dim}")
    dim = dim or entry.dim or 1
    return replace(entry.build(dim), name=f"{name} (dim {dim})" if entry.dim else name)


_OnLine: TypeAlias = Literal[
    "interval",
    "interval-loosest",
    "interval-widest-gap",
    "half-line",
    "half-line-tightest",
    "half-line-loosest",
    "stump",
    "k-intervals",
]
_OnBits: TypeAlias = Literal["conjunction", "conjunction-as-published"]
_InSpace: TypeAlias = Literal["box", "box-cube", "box-cross"]


@overload
def named_problem(name: _OnLine, dim: int | None = None) -> Problem[float]: ...
@overload
def named_problem(name: _OnBits, dim: int | None = None) -> Problem[pacfn.BoolVector]: ...
@overload
def named_problem(name: Literal["box", "circle"], dim: None = None) -> Problem[pacfn.Point]: ...
@overload
def named_problem(name: _InSpace, dim: int | None = None) -> Problem[Vector]: ...
@overload
def named_problem(name: str, dim: int | None = None) -> Problem[object]: ...
def named_problem(name: str, dim: int | None = None) -> Problem[Any]:
    """A problem that `pacfn list` shows.

    >>> named_problem("box", 4).bounds[0]
    box_union(dim=4)
    """
    return build(name, find(name), dim)
