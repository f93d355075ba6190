"""Half-spaces, with a margin or without, and a learner that finds one by a linear programme."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, final

import numpy as np

from pacfn._base.checks import brief, chance, dimension
from pacfn.columns import Array, Column, Flat, pack
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import truths
from pacfn.columns.lists import transpose, unzip
from pacfn.columns.parameters import number
from pacfn.concepts.constants import Constant
from pacfn.concepts.hyperboxes import Vector
from pacfn.pac import Concept, Dataset, PACTuple
from pacfn.rand.control import lift_a2
from pacfn.rand.distributions.families import normal, uniform
from pacfn.rand.distributions.listed import choice
from pacfn.rand.sequences import vector_of

_FINEST = 2.0**-10  # step of the grid
_VIEWS = 6  # of one sample, that the solver is given at most
_CLOSE = 1e-4  # of the points' spread; the solver can tell points apart that are further


@final
@dataclass(frozen=True)
class HalfSpace:
    """True where `offset` and the weighted coordinates add up to more than 0."""

    weights: Vector
    offset: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", tuple(map(number, self.weights)))
        object.__setattr__(self, "offset", number(self.offset))

    def __call__(self, point: Vector) -> bool:
        return _on_columns(self, pack([tuple(point)]))[0]


@on_columns.of(HalfSpace.__call__)
def _on_columns(c: HalfSpace, points: Column[Vector]) -> Column[bool]:
    if len(axes := transpose(points)) != len(c.weights):
        raise ValueError(f"a half-space in {len(c.weights)} dimensions got a point in {len(axes)}")
    total = sum(weight * axis.array for weight, axis in zip(c.weights, axes, strict=True))
    return Flat(np.asarray(total + c.offset > 0, bool))


def learn_halfspace(data_list: Dataset[Vector, bool]) -> Concept[Vector, bool]:
    """A half-space that gets every example right, if any does; else one of least hinge loss."""
    points, labels = unzip(data_list)
    true = truths(labels)
    if true.all() or not true.any():
        return Constant(bool(true.any()))
    given = np.column_stack([axis.array for axis in transpose(points)]).astype(float)
    if not np.isfinite(given).all():
        raise ValueError("no half-space can be worked out for points that are infinite or NaN")

    def hinge(c: HalfSpace) -> float:
        margins = (given @ c.weights + c.offset) * np.where(true, 1, -1)
        return round(float((1 - margins).clip(0).mean()), 6)

    # The solver's tolerances are absolute. So while an example is wrong, it is given the points in
    # other units: about their middle and at a size near 1, and then from close to that example.
    middle = given.min(axis=0) / 2 + given.max(axis=0) / 2
    size = _power_of_two(abs(given - middle).max(axis=0))
    views, found = [(middle, size, False), (0 * middle, size**0, False)], []
    for _ in range(_VIEWS):
        if views and (c := _of_least_hinge_loss(given, true, *views.pop())):
            if not len(wrong := np.flatnonzero(truths(_on_columns(c, points)) != true)):
                return c
            found.append(c)
            gaps = abs((given[true != true[wrong[0]]] - given[wrong[0]]) / size).max(axis=1)
            if not views and 0 < gaps.min() < _CLOSE:
                views.append((given[wrong[0]], size * _power_of_two(gaps.min()), True))
    return min(found, key=hinge)


def _power_of_two(sizes: Array) -> Array:
    """Near each size. Dividing by it loses no digit."""
    return np.asarray(np.ldexp(1.0, np.frexp(sizes)[1]))


def _of_least_hinge_loss(
    points: Array, true: Array, origin: Array, unit: Array, zoomed: bool
) -> HalfSpace | None:
    from scipy import optimize, sparse  # slow to import

    rows = np.column_stack([(points - origin) / unit, np.ones(len(true))])
    if zoomed:  # far points are huge, and shrinking one leaves it on its side
        rows /= abs(rows).max(axis=1, keepdims=True)
    m, width = rows.shape
    # Each example is on its own side by 1, less a slack. The slacks are made as small as can be.
    sides: Any = sparse.hstack(
        [sparse.csr_array(np.where(true[:, None], -rows, rows)), -sparse.eye(m)]
    )
    limits = [(None, None)] * width + [(0, None)] * m
    found = optimize.linprog([0] * width + [1] * m, sides, -np.ones(m), bounds=limits)
    if found.x is None:
        return None
    weights = found.x[: width - 1] / unit + 0.0
    return HalfSpace(tuple(weights.tolist()), float(found.x[width - 1] - weights @ origin + 0.0))


def halfspace_pac(d: int, margin: float = 0.05) -> PACTuple[Vector, bool]:
    """Random half-spaces on [-1, 1] in `d` dimensions, with a consistent learner.

    No point is nearer than `margin` to the edge of any target. For that, the points lie on a grid,
    of step 0.25 by default, and each edge passes between its lines. With 0 they may lie anywhere.
    """
    d = dimension(d)
    if chance("margin", margin) > 0.5:
        raise ValueError(f"margin must be from 0 to 0.5, got {brief(margin)}")
    step = max(_FINEST, 2.0 ** math.floor(math.log2(2 * margin) / 2)) if margin else 0.0
    axis = choice(np.arange(-1, 1 + step, step)) if step else uniform(-1, 1)
    points, place = vector_of(d, axis), partial(_through, step, margin)
    return PACTuple(
        points, lift_a2(place, vector_of(d, normal(0, 1)), points), learn_halfspace, 0.01
    )


def _through(step: float, margin: float, direction: Vector, point: Vector) -> Concept[Vector, bool]:
    """With whole weights, every point's sum is half a step or more from 0."""
    weights = _whole(np.array(direction), step / (2 * margin)) if margin else np.array(direction)
    return HalfSpace(tuple(weights.tolist()), step / 2 - float(weights @ point))


def _whole(direction: Array, longest: float) -> Array:
    """The longest rounded multiple of a direction that is not too long. It is never 0."""
    best, first = np.zeros(len(direction)), np.abs(direction).argmax()
    best[first] = math.copysign(1, direction[first])
    low, high, unit = 0.0, longest + 1, direction / (abs(direction[first]) or 1)
    for _ in range(20):
        weights = np.round(unit * (middle := (low + high) / 2)) + 0.0
        if weights @ weights > longest**2:
            high = middle
        else:
            low, best = middle, weights if weights.any() else best
    return best
