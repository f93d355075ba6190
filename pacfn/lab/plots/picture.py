"""One trial, drawn. Concepts are only called, on a grid, so any callable can be shown."""

from __future__ import annotations

from numbers import Real
from typing import TYPE_CHECKING, Any, Generic

import numpy as np

from pacfn import Concept, eval_rand, mk_std_gen, sample_from
from pacfn._base.checks import brief
from pacfn._base.types import X, Y
from pacfn.columns import Array, Column, Flat, Mask, pack
from pacfn.columns.labels import NotTwoClasses, holds, truths
from pacfn.columns.lists import unzip
from pacfn.columns.records import held_apart, records, spread
from pacfn.lab.plots.style import annotate, ink, is_dark
from pacfn.lab.problem import Learnable, Problem, as_problem
from pacfn.lab.report.terms import digits
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.trial import Trial

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_HYPOTHESIS, _FALSE_POSITIVE, _FALSE_NEGATIVE = "#1f8ad1", "#cc79a7", "#e69f00"
_MAX_POINTS = 5000  # more would hide everything else


def plot_trial(ax: Axes, pac: Learnable[X, Y], trial: Trial[X, Y]) -> Axes:
    """The sample, both concepts, and where they disagree, in one or two dimensions."""
    if not isinstance(trial, Trial):
        raise TypeError(
            f"plot_trial needs a Trial, as eval_rand(run_trial(...), gen) gives, got {brief(trial)}"
        )
    problem = as_problem(pac)
    points, labels = unzip(trial.examples[:_MAX_POINTS])
    canvas = Canvas(frame_of(problem), points, steps=400)
    setting, flat = setting_of(problem), len(canvas.ticks) == 1
    hypothesis = canvas.where(trial.hypothesis)
    outlines = {"hypothesis": (hypothesis, _HYPOTHESIS, "--")}
    if setting.has_targets:
        target = canvas.where(trial.target)
        canvas.shade(ax, hypothesis & ~target, _FALSE_POSITIVE, "false positive")
        canvas.shade(ax, target & ~hypothesis, _FALSE_NEGATIVE, "false negative")
        outlines = {"target": (target, ink(ax), "-")} | outlines
    for name, (where, colour, dash) in outlines.items():
        if flat:
            canvas.bar(ax, where, 2 if name == "target" else 1, colour, name)
        else:
            canvas.outline(ax, where, colour, dash, name)
    mark_examples(ax, canvas.seen, truths(labels), size=5)
    if flat:
        rows = ["sample", *reversed(outlines)]
        ax.set_yticks(range(len(rows)), rows, rotation=90, va="center")
        ax.set_ylim(-0.5, len(rows) - 0.5)
    m = len(trial.examples)
    note = f"The first {_MAX_POINTS:,} examples are drawn." if m > _MAX_POINTS else ""
    terms = setting.terms
    outcome = f"{m} examples, {terms.shown} {digits(terms.show(trial.error))}"
    heading = f"{problem.name}: {terms.conditions(setting.epsilon)}, {outcome}"
    names = setting.feature_names() or ["x", "y"]
    return annotate(ax, heading, names[0], "" if flat else names[1], [note], shared=True)


def mark_examples(ax: Axes, seen: list[Array], positive: Mask, size: float) -> None:
    xs, ys = seen if len(seen) == 2 else (seen[0], np.zeros(len(positive)))
    for rows, marker, colour, name in (
        (positive, "+", "#3ddc97" if is_dark(ax) else "#007a55", "positive example"),
        (~positive, ".", "#aaaaaa" if is_dark(ax) else "#777777", "negative example"),
    ):
        ax.plot(xs[rows], ys[rows], marker, color=colour, ms=size, mew=size / 5, label=name)


def frame_of(problem: Problem[X, Y]) -> Column[X]:
    """Points that set the frame, since a trial may have none. Raises if they cannot be drawn."""
    typical = pack(list(eval_rand(sample_from(500, problem.pac.distribution), mk_std_gen(0))))
    _coordinates(typical)
    return typical


class Canvas(Generic[X]):
    """A grid over typical points and those that are shown, on which concepts are called."""

    def __init__(self, typical: Column[X], shown: Column[X], steps: int) -> None:
        frame = _coordinates(typical)
        self.seen = _coordinates(pack(list(shown))) if shown else [np.empty(0) for _ in frame]
        steps *= 10 if len(frame) == 1 else 1
        self.ticks = [
            _ticks(np.concatenate(both), steps) for both in zip(frame, self.seen, strict=True)
        ]
        mesh = np.meshgrid(*self.ticks)
        fields: tuple[Column[Any], ...] = tuple(Flat(axis.ravel()) for axis in mesh)
        held = held_apart(spread(typical))
        self._grid: Column[X] = records(held[0], fields) if held else fields[0]
        self._shape, self._edges = mesh[0].shape, [_edges(each) for each in self.ticks]

    def where(self, concept: Concept[X, object]) -> Mask:
        try:
            return holds(concept, self._grid).reshape(self._shape)
        except NotTwoClasses as error:
            error.add_note("A picture shows where a concept is true, and where it is false.")
            raise

    def shade(self, ax: Axes, where: Mask, colour: str, name: str, alpha: float = 0.6) -> None:
        from matplotlib.colors import ListedColormap

        if len(self._edges) == 1:
            ax.stairs(
                *self._steps(3 * where - 0.5),
                baseline=-0.5,
                fill=True,
                color=colour,
                alpha=alpha,
                lw=0,
                label=name,
            )
            return
        cells = np.where(where, 1.0, np.nan)
        ax.pcolormesh(
            *self._edges, cells, cmap=ListedColormap([colour]), alpha=alpha, rasterized=True
        )
        ax.fill([], [], color=colour, alpha=alpha, label=name)
        self._frame(ax)

    def bar(self, ax: Axes, where: Mask, height: float, colour: str, name: str) -> None:
        tops = height + 0.2 * where - 0.1
        ax.stairs(
            *self._steps(tops), baseline=height - 0.1, fill=True, color=colour, lw=0, label=name
        )

    def outline(self, ax: Axes, where: Mask, colour: str, dash: str, name: str) -> None:
        if where.any():
            # The frame is no edge of a concept, so an outline stays open there if it has any other.
            padded = np.pad(where, 1, "constant" if where.all() else "edge")
            centres = [np.concatenate([e[:1], (e[1:] + e[:-1]) / 2, e[-1:]]) for e in self._edges]
            ax.contour(*centres, padded, [0.5], colors=colour, linestyles=dash, linewidths=1.5)
        ax.plot([], [], ls=dash, lw=1.5, color=colour, label=name)
        self._frame(ax)

    def _steps(self, heights: Array) -> tuple[Array, Array]:
        """Heights and edges, with level neighbours made one."""
        starts = np.flatnonzero(np.diff(heights, prepend=np.nan))
        return heights[starts], self._edges[0][[*starts, -1]]

    def _frame(self, ax: Axes) -> None:
        (left, right), (bottom, top) = ((edges[0], edges[-1]) for edges in self._edges)
        ax.update_datalim([(left, bottom), (right, top)])
        ax.use_sticky_edges = False
        ax.margins(0.03)
        if 1 / 3 < (right - left) / (top - bottom) < 3:  # otherwise the axes are in unlike units
            ax.set_aspect("equal")


def _coordinates(points: Column[object]) -> list[Array]:
    fields = held[1] if (held := held_apart(spread(points))) else (points,)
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
