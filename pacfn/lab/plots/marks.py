"""What the figures of measurements share: points with intervals, bounds, and axes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from pacfn._checks import brief
from pacfn.lab.captions import risk_note
from pacfn.lab.plots.style import annotate, bound_style, marker_for
from pacfn.lab.problem import Problem, Risk, bound_label, shown_bounds, sufficient
from pacfn.rand.monad import Rand

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pacfn.bounds import Bound

A = TypeVar("A")
X = TypeVar("X")
Y = TypeVar("Y")

_MOST_BOUNDS = 4


class Point(NamedTuple):
    x: float
    y: float
    low: float
    high: float


def several(results: Any, kind: type[A], wanted: str) -> list[A]:  # noqa: ANN401
    """One result or many, as a list. `wanted` says what to give instead of anything else."""
    if isinstance(results, str | Mapping | Rand) or not isinstance(results, Iterable):
        results = [results]
    found: list[A] = list(results)
    if not found:
        raise ValueError("a figure needs at least one measurement, got none")
    for each in found:
        if not isinstance(each, kind):
            raise TypeError(f"{wanted}, got {type(each).__name__} {brief(each)}")
    return found


def the_one(name: str, values: Iterable[A | None], default: A) -> A:
    """What all the results agree on."""
    known = list(dict.fromkeys(value for value in values if value is not None))
    if len(known) > 1:
        raise ValueError(f"a figure has one {name}, but these results have {brief(known)}")
    return known[0] if known else default


def few_bounds(problem: Problem[X, Y], epsilon: float, delta: float) -> dict[str, Bound]:
    """The first two, which are the problem's own, the two tightest, and any that is disputed."""
    bounds = shown_bounds(problem)
    if len(bounds) <= _MOST_BOUNDS:
        return bounds
    needed = {name: sufficient(bound, epsilon, delta) or math.inf for name, bound in bounds.items()}
    tightest = sorted(bounds, key=needed.__getitem__)
    own = [name for name in list(bounds)[:2] if not name.startswith("vc_")]
    kept = {*own, *tightest[:2], *(name for name in bounds if name.endswith("_not_guaranteed"))}
    return {name: bound for name, bound in bounds.items() if name in kept}


def with_intervals(ax: Axes, points: Sequence[Point], colour: str, label: str) -> None:
    x, y, low, high = np.array(points, float).T
    ax.vlines(x, low, high, color=colour, lw=1, zorder=3)
    marker = marker_for(colour)
    size, face = (4, colour) if marker == "o" else (6, "none")
    ax.plot(
        x, y, marker, color=colour, ms=size, mew=1, mfc=face, label=label, zorder=3, clip_on=False
    )


def draw_bounds(
    ax: Axes,
    bounds: Mapping[str, A],
    xs: Sequence[int],
    value: Callable[[A, int], float | None],
    *,
    owner: str | None,
    ceiling: float = 1,
    label: Callable[[str], str] = bound_label,
    marker: str = "",
) -> list[str]:
    """Draw each bound that comes below `ceiling`, and name the others."""
    hidden = []
    for name, bound in bounds.items():
        places, ys = xs, np.array([value(bound, x) for x in xs], float)
        if not (ys < ceiling).any():
            hidden.append(bound_label(name))
            continue
        (colour, dash), text = bound_style(name), label(name)
        same = f"{name} {bound!r}"  # tells it from another learner's namesake
        earlier = [line for line in ax.lines if str(line.get_gid()).startswith(f"{name} ")]
        if twin := next((line for line in earlier if line.get_gid() == same), None):
            # One line serves both.
            both, at = np.unique([*xs, *np.asarray(twin.get_xdata())], return_index=True)
            places, ys = both.tolist(), np.array([*ys, *np.asarray(twin.get_ydata())])[at]
            twin.remove()
        elif owner or earlier:
            text, dash = f"{text}, for {owner or 'the second'}", "-" if earlier else dash
        ax.plot(
            places,
            ys,
            ls=dash,
            lw=1.5,
            marker=marker,
            ms=6,
            mew=0,
            color=colour,
            label=text,
            gid=same,
        )
    return hidden


def log_sizes(ax: Axes, first: int, last: float) -> None:
    """A logarithmic axis for m, linear from 0 up to `first`."""
    decades = range(len(str(first)) - 1, len(str(int(last))))
    steps = (1, 2, 5) if last < 60 * first and last < 10_000 else (1,)
    ax.set_xscale("symlog", linthresh=first, linscale=0.3)
    ticks = [0, *(m for n in decades for step in steps if first <= (m := step * 10**n) <= last)]
    ax.set_xticks(ticks, [f"{m:,}" for m in ticks])
    ax.set_xlim(0, 1.25 * last)


def finish(
    ax: Axes, name: str, settings: str, labels: tuple[str, str], risk: Risk, notes: list[str]
) -> Axes:
    """A second learner shares the title where it can, and otherwise leaves only the settings."""
    before, heading = " ".join(ax.get_title().split()), f"{name}: {settings}"
    if ax.get_legend() is not None and before != " ".join(heading.split()):
        shared = settings.partition(",")[0]
        if not (before.endswith(shared) or f"{shared}," in before):
            raise ValueError(f"these axes show {before!r}, so results at {shared} need their own")
        heading = settings if before.endswith(settings) else shared
    ax.grid(alpha=0.25)
    ax.yaxis.set_major_formatter("{x:,g}")
    return annotate(ax, heading, *labels, [risk_note(risk), *notes])
