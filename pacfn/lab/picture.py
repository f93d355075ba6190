"""One trial, drawn. Concepts are only called, on a grid, so any callable can be shown."""

from __future__ import annotations

from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from pacfn._checks import brief
from pacfn._labels import holds, truths
from pacfn.columns import Array, Column, Flat, Mask, Rows, pack, unzip
from pacfn.lab.captions import annotate, title
from pacfn.lab.problem import Learnable, Problem, as_problem
from pacfn.lab.trial import Trial
from pacfn.pac import sample_from
from pacfn.rand.monad import eval_rand
from pacfn.rand.stdgen import mk_std_gen

if TYPE_CHECKING:
    from matplotlib.axes import Axes

X = TypeVar("X")

_TARGET, _HYPOTHESIS = "#222222", "#0072b2"
_FALSE_POSITIVE, _FALSE_NEGATIVE = "#cc79a7", "#e69f00"
_MAX_POINTS = 5000  # more would hide everything else


def plot_trial(ax: Axes, pac: Learnable[X], trial: Trial[X]) -> Axes:
    """The sample, both concepts, and where they disagree, in one or two dimensions."""
    problem = as_problem(pac)
    typical = frame_of(problem)
    points, labels = unzip(trial.examples[:_MAX_POINTS])
    frame = _coordinates(typical)
    seen = _coordinates(points) if points else [np.empty(0) for _ in frame]
    steps = 4000 if len(frame) == 1 else 400
    ticks = [_ticks(np.concatenate(both), steps) for both in zip(frame, seen, strict=True)]
    mesh = np.meshgrid(*ticks)
    fields: tuple[Column[Any], ...] = tuple(Flat(axis.ravel()) for axis in mesh)
    grid: Column[X] = Rows(fields, typical.listed) if isinstance(typical, Rows) else fields[0]
    target, hypothesis = (
        holds(c, grid).reshape(mesh[0].shape) for c in (trial.target, trial.hypothesis)
    )

    regions = [
        (hypothesis & ~target, _FALSE_POSITIVE, "false positive"),
        (target & ~hypothesis, _FALSE_NEGATIVE, "false negative"),
    ]
    (_line if len(frame) == 1 else _plane)(ax, ticks, target, hypothesis, regions)
    positive = truths(labels)
    xs, ys = seen if len(seen) == 2 else (seen[0], np.zeros(len(points)))
    for rows, marker, colour, name in (
        (positive, "+", "#007a55", "positive example"),
        (~positive, ".", "#777777", "negative example"),
    ):
        ax.plot(xs[rows], ys[rows], marker, color=colour, ms=5, label=name)
    m = len(trial.examples)
    note = f"The first {_MAX_POINTS:,} examples are drawn." if m > _MAX_POINTS else ""
    heading = f"{title(problem)}, m = {m}, error {trial.error:.3g}"
    return annotate(ax, heading, "x", "y" if len(frame) == 2 else "", note)


def frame_of(problem: Problem[X]) -> Column[X]:
    """Points that set the frame, since a trial may have none. Raises if they cannot be drawn."""
    typical = pack(eval_rand(sample_from(500, problem.pac.distribution), mk_std_gen(0)))
    _coordinates(typical)
    return typical


def _coordinates(points: Column[object]) -> list[Array]:
    fields = points.fields if isinstance(points, Rows) else (points,)
    if len(fields) > 2 or not all(isinstance(x, Real) for field in fields for x in field):
        raise ValueError(
            "a plot needs points in one or two dimensions, as numbers or tuples of numbers, "
            f"got {brief(points[0])}"
        )
    return [field.array for field in fields]


def _ticks(values: Array, steps: int) -> Array:
    """Where to call the concepts: only at values of the kind that the distribution gives."""
    low, high = values.min(), values.max()
    if all(float(x).is_integer() for x in values):
        return np.unique(np.linspace(float(low), float(high), steps).round()).astype(values.dtype)
    return np.linspace(float(low), float(high), steps)


def _edges(ticks: Array) -> Array:
    """The borders of a cell around each tick."""
    centres = ticks.astype(float)
    half = (np.ptp(centres) / (len(centres) - 1) if np.ptp(centres) else 1) / 2
    return np.append(centres - half, centres[-1] + half)


def _line(
    ax: Axes,
    ticks: list[Array],
    target: Mask,
    hypothesis: Mask,
    regions: list[tuple[Mask, str, str]],
) -> None:
    edges = _edges(ticks[0])
    for where, colour, name in regions:
        ax.stairs(
            3 * where - 0.5, edges, baseline=-0.5, fill=True, color=colour, alpha=0.6, label=name
        )
    for where, height, colour, name in (
        (target, 2, _TARGET, "target"),
        (hypothesis, 1, _HYPOTHESIS, "hypothesis"),
    ):
        ax.stairs(
            height + 0.2 * where - 0.1,
            edges,
            baseline=height - 0.1,
            fill=True,
            color=colour,
            label=name,
        )
    ax.set_yticks([0, 1, 2], ["sample", "hypothesis", "target"], rotation=90, va="center")
    ax.set_ylim(-0.5, 2.5)


def _plane(
    ax: Axes,
    ticks: list[Array],
    target: Mask,
    hypothesis: Mask,
    regions: list[tuple[Mask, str, str]],
) -> None:
    from matplotlib.colors import ListedColormap

    xs, ys = map(_edges, ticks)
    for where, colour, name in regions:
        cells = np.where(where, 1.0, np.nan)
        ax.pcolormesh(xs, ys, cells, cmap=ListedColormap([colour]), alpha=0.6, rasterized=True)
        ax.fill([], [], color=colour, alpha=0.6, label=name)
    for where, dash, colour, name in (
        (target, "-", _TARGET, "target"),
        (hypothesis, "--", _HYPOTHESIS, "hypothesis"),
    ):
        if where.any():  # padded with a false rim, so that an outline closes at the frame
            centres = [np.concatenate([e[:1], (e[1:] + e[:-1]) / 2, e[-1:]]) for e in (xs, ys)]
            ax.contour(*centres, np.pad(where, 1), [0.5], colors=colour, linestyles=dash)
        ax.plot([], [], ls=dash, color=colour, label=name)
    ax.use_sticky_edges = False
    ax.margins(0.02)
