"""The named problems, each with the bounds that hold for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias, overload

import pacfn
from pacfn import PACTuple, Rand, bounds
from pacfn._base import checks
from pacfn.bounds import Bound
from pacfn.concepts.boxes import BOXES
from pacfn.concepts.circles import CIRCLES
from pacfn.concepts.conjunctions import CONJUNCTIONS
from pacfn.concepts.half_lines import HALF_LINES
from pacfn.concepts.hyperboxes import Vector
from pacfn.concepts.intervals import INTERVALS
from pacfn.concepts.k_intervals import UNIONS
from pacfn.concepts.shapes import ConceptClass
from pacfn.concepts.stumps import STUMPS
from pacfn.lab.problem import Problem, at_epsilon

MAX_CROSS_DIM = 256  # its description grows as the square of the dimension


class Entry(NamedTuple):
    """A problem for each dimension, and the defaults of its curve."""

    summary: str
    build: Callable[[int], Problem[Any, Any]]  # the type of its points depends on the name
    dim: int | None = None  # None where there is no dimension to choose
    max_m: int = 1000


def _consistent(
    pac: PACTuple[Any, bool],
    kind: ConceptClass,
    dim: int,
    *,
    own: Sequence[Bound] = (),
    further: Sequence[Bound] = (),
    monotone: bool = False,
) -> Problem[Any]:
    """A learner that fits its examples within the class, and so has the class's bounds.

    Released CSV columns have this order.
    """
    vc, size = kind.vc_dimension(dim), kind.size and kind.size(dim)
    valid = (
        *([bounds.finite_class(size)] if size else []),
        *own,
        *([bounds.hoeffding(size), bounds.agnostic_erm(size)] if size else []),
        *(bounds.vc_anthony_bartlett(vc), bounds.vc_blumer(vc), bounds.vc_deviation(vc)),
        *(bounds.vc_consistent(vc), bounds.vc_sauer(vc), bounds.rademacher(vc)),
        *([bounds.hoeffding_one_sided(size)] if size else []),
        *further,
    )
    lower = [bounds.box_lower(dim)] if kind in (BOXES, INTERVALS) else []
    return Problem(pac, bounds=valid, monotone=monotone, vc_dimension=vc, lower_bounds=lower)


def _tightest(pac: PACTuple[Any, bool], dim: int, kind: ConceptClass = BOXES) -> Problem[Any]:
    own: list[Bound] = [bounds.box_union(dim), bounds.box_binomial(dim)]
    if dim == 1:
        own.append(bounds.consistent_interval())
    return _consistent(
        pac, kind, dim, own=own, further=[bounds.compression(2 * dim)], monotone=True
    )


def _box(dim: int) -> Problem[Any]:
    return _tightest(pacfn.box_pac if dim == 2 else pacfn.hyperbox_pac(dim), dim)


def _whole_box(points: Rand[Vector], low: float, dim: int) -> Problem[Vector]:
    target = pacfn.Hyperbox((pacfn.is_in_interval(low, 1.0),) * dim)
    return _tightest(PACTuple(points, Rand.from_value(target), pacfn.learn_hyperbox, 0.01), dim)


def _cube(dim: int) -> Problem[Vector]:
    return _whole_box(pacfn.vector_of(dim, pacfn.random_float), 0.0, dim)


def _cross(dim: int) -> Problem[Vector]:
    checks.whole("dim", dim, 1, MAX_CROSS_DIM)
    along, off = pacfn.uniform(-1, 1), Rand.from_value(0.0)
    axes = [
        pacfn.tuple_of(*(along if i == axis else off for i in range(dim))) for axis in range(dim)
    ]
    return _whole_box(pacfn.mixture((axis, 1) for axis in axes), -1.0, dim)


def _conjunction(k: int) -> Problem[pacfn.BoolVector]:
    own, further = [bounds.conjunction_binomial(k)], [bounds.compression(k + 1)]
    return _consistent(
        pacfn.conjunction_pac(k), CONJUNCTIONS, k, own=own, further=further, monotone=True
    )


def _as_published(k: int) -> Problem[pacfn.BoolVector]:
    corrected = _conjunction(k)
    pac = corrected.pac._replace(learn_fn=pacfn.learn_literal_expression_as_published)
    return Problem(pac, disputed=corrected.bounds[:1], vc_dimension=corrected.vc_dimension)


def _threshold(pac: PACTuple[Any, bool], kind: ConceptClass, at_an_example: bool) -> Problem[Any]:
    further = (
        [bounds.compression(1), bounds.support_binomial(1)]
        if at_an_example
        else [bounds.compression(2)]
    )
    return _consistent(
        pac, kind, 1, own=[bounds.half_line()], further=further, monotone=at_an_example
    )


def _half_line(learn_fn: pacfn.Learner[float, bool]) -> Callable[[int], Problem[float]]:
    pac = pacfn.half_line_pac._replace(learn_fn=learn_fn)
    return lambda _: _threshold(pac, HALF_LINES, learn_fn is not pacfn.learn_half_line)


def _loosest(_: int) -> Problem[float]:
    pac = pacfn.interval_pac._replace(learn_fn=pacfn.learn_interval_loosest)
    return _consistent(
        pac, INTERVALS, 1, own=[bounds.consistent_interval()], further=[bounds.compression(3)]
    )


def _widest_gap(_: int) -> Problem[float]:
    pac = pacfn.interval_pac._replace(
        generate_concept=Rand.from_value(pacfn.never), learn_fn=pacfn.learn_interval_widest_gap
    )
    return replace(_consistent(pac, INTERVALS, 1), disputed=(bounds.consistent_interval(),))


PROBLEMS: Mapping[str, Entry] = MappingProxyType(
    {
        "interval": Entry(
            summary="the article's intervals",
            build=lambda _: _tightest(pacfn.interval_pac, 1, INTERVALS),
            max_m=600,
        ),
        "box": Entry(summary="the article's boxes, in any dimension", build=_box, dim=2),
        "conjunction": Entry(
            summary="conjunctions, with the corrected learner",
            build=_conjunction,
            dim=16,
            max_m=500,
        ),
        "conjunction-as-published": Entry(
            summary="the article's inconsistent learner", build=_as_published, dim=16, max_m=500
        ),
        "half-line": Entry(
            summary="a threshold, cut midway in the gap",
            build=_half_line(pacfn.learn_half_line),
            max_m=600,
        ),
        "half-line-tightest": Entry(
            summary="a threshold, cut at the least positive",
            build=_half_line(pacfn.learn_half_line_tightest),
            max_m=600,
        ),
        "half-line-loosest": Entry(
            summary="a threshold, cut at the greatest negative",
            build=_half_line(pacfn.learn_half_line_loosest),
            max_m=600,
        ),
        "interval-loosest": Entry(
            summary="intervals, out to the nearest negatives", build=_loosest
        ),
        "interval-widest-gap": Entry(
            summary='an empty target; refutes "PAC Examples"', build=_widest_gap, max_m=1200
        ),
        "box-cube": Entry(summary="boxes, with the whole cube as target", build=_cube, dim=2),
        "box-cross": Entry(summary="boxes at their worst: points on the axes", build=_cross, dim=2),
        "circle": Entry(
            summary="circles about the origin",
            build=lambda _: _threshold(pacfn.circle_pac, CIRCLES, True),
            max_m=600,
        ),
        "stump": Entry(
            summary="either sign, by fewest mistakes",
            build=lambda _: _consistent(
                pacfn.stump_pac, STUMPS, 1, further=[bounds.compression(2)]
            ),
            max_m=600,
        ),
        "k-intervals": Entry(
            summary="dim intervals, by fewest mistakes",
            build=lambda k: _consistent(pacfn.k_intervals_pac(k), UNIONS, k),
            dim=3,
            max_m=1500,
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


def build(name: str, entry: Entry, dim: int | None) -> Problem[Any, Any]:
    if dim is not None:
        dim = checks.dimension(dim)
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
def named_problem(
    name: _OnLine, dim: int | None = None, *, epsilon: float | None = None
) -> Problem[float]: ...
@overload
def named_problem(
    name: _OnBits, dim: int | None = None, *, epsilon: float | None = None
) -> Problem[pacfn.BoolVector]: ...
@overload
def named_problem(
    name: Literal["box", "circle"], dim: None = None, *, epsilon: float | None = None
) -> Problem[pacfn.Point]: ...
@overload
def named_problem(
    name: _InSpace, dim: int | None = None, *, epsilon: float | None = None
) -> Problem[Vector]: ...
@overload
def named_problem(
    name: str, dim: int | None = None, *, epsilon: float | None = None
) -> Problem[object]: ...
def named_problem(
    name: str, dim: int | None = None, *, epsilon: float | None = None
) -> Problem[Any]:
    """A problem that `pacfn list` shows. ε is 0.01 unless you give it.

    >>> named_problem("box", 4).bounds[0]
    box_union(dim=4)
    """
    return at_epsilon(build(name, find(name), dim), epsilon)
