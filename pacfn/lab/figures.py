"""Curves beside their bounds. Each function draws on the axes that it is given and returns them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from pacfn.lab.captions import SAMPLED_NOTE, annotate, noise_suffix, title
from pacfn.lab.complexity import Complexity
from pacfn.lab.estimate import Estimate
from pacfn.lab.problem import Learnable, as_problem, bound_label, promised, shown_bounds, sufficient
from pacfn.lab.trial import Risk
from pacfn.lab.trials import Trials

if TYPE_CHECKING:
    from matplotlib.axes import Axes

A = TypeVar("A")
X = TypeVar("X")

_MEASURED = "#0b3d6e"
_COLOURS = ("#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f", "#8c564b")
_DASHES = ("--", "-.", ":")


def plot_curve(
    ax: Axes, pac: Learnable[X], estimates: Sequence[Estimate], *, risk: Risk = "sampled"
) -> Axes:
    """Measured δ against m, with intervals and the problem's bounds."""
    problem, epsilon = as_problem(pac), as_problem(pac).pac.epsilon
    failed = [e for e in _some(estimates) if e.failures]
    clean = [e for e in estimates if not e.failures]
    detail = f"{estimates[0].trials} trials, {100 * estimates[0].confidence:g}% interval"
    if failed:
        points = [(e.m, e.delta, e.ci_low, e.ci_high) for e in failed]
        _with_intervals(ax, points, "o", f"measured ({detail})")
    if clean:
        tops, label = [e.ci_high for e in clean], "no failures: top of the interval"
        ax.plot([e.m for e in clean], tops, "v", color=_MEASURED, mfc="none", ms=5, label=label)

    # Go on past the measurements, if need be, until the tightest bound has fallen.
    bounds, last = shown_bounds(problem), max(1, *(e.m for e in estimates))
    reach = min((sufficient(b, epsilon, 0.05) or math.inf for b in bounds.values()), default=last)
    end = 1.2 * reach if last < reach < 10_000 * last else last
    if end > 2.5 * last or _spread_out([e.m for e in estimates]):
        _log_sizes(ax, min((e.m for e in estimates if e.m), default=1), end)
    sizes = _sizes_between(0, end)
    hidden = _draw_bounds(ax, bounds, sizes, lambda b, m: b.delta(m, epsilon), ceiling=1)
    ax.set_yscale("log")
    ax.set_ylim(min(0.01, *(e.ci_low or e.ci_high for e in estimates)) / 2, 1.5)
    ax.set_xlim(left=0)
    notes = [f"Bounds at 1 throughout: {hidden}."] if hidden else []
    ylabel = "δ, the chance that error is above ε"
    return _finish(ax, title(problem), "m, training examples", ylabel, risk, notes)


def plot_errors(
    ax: Axes, pac: Learnable[X], runs: Sequence[Trials], *, delta: float = 0.05
) -> Axes:
    """Error against m in quantile bands, with the ε that each bound promises at `delta`."""
    problem, runs = as_problem(pac), sorted(_some(runs), key=lambda run: run.m)
    sizes = [run.m for run in runs]
    for tail, alpha in ((delta, 0.15), (0.25, 0.3)):
        lower, upper = ([run.epsilon(q) for run in runs] for q in (1 - tail, tail))
        label = f"{100 * tail:g}% to {100 * (1 - tail):g}% of trials"
        ax.fill_between(sizes, lower, upper, color=_MEASURED, alpha=alpha, lw=0, label=label)
    ax.plot(sizes, [run.epsilon(0.5) for run in runs], ".-", color=_MEASURED, label="median")
    ax.axhline(problem.pac.epsilon, color="black", lw=0.8, label=f"ε = {problem.pac.epsilon:g}")
    bounds = shown_bounds(problem)
    between = _sizes_between(sizes[0], sizes[-1])
    hidden = _draw_bounds(ax, bounds, between, lambda b, m: promised(b, m, delta), ceiling=1)
    # Linear near 0, since an error can be exactly 0.
    floor = 10 ** math.floor(math.log10(problem.pac.epsilon / 10))
    ax.set_yscale("symlog", linthresh=floor, linscale=0.4)
    ax.set_ylim(0, 1.2)
    if _spread_out(sizes):
        _log_sizes(ax, min(m for m in sizes if m), sizes[-1])
    notes = [f"Each bound is its ε at δ = {delta:g}."] if bounds else []
    notes += [f"Bounds with no ε below 1: {hidden}."] if hidden else []
    return _finish(ax, title(problem), "m, training examples", "error", runs[0].risk, notes)


def plot_complexity(
    ax: Axes, results: Mapping[int, Complexity], family: Callable[[int], Learnable[X]]
) -> Axes:
    """The measured m for each dimension, beside the bounds of `family(dimension)`."""
    dims = sorted(_some(list(results)))
    first, problems = results[dims[0]], {dim: as_problem(family(dim)) for dim in dims}
    points = [(dim, results[dim].m, results[dim].m_low, results[dim].m_high) for dim in dims]
    _with_intervals(ax, points, "o", f"measured ({100 * first.confidence:g}% interval)")
    shown = {dim: shown_bounds(problem) for dim, problem in problems.items()}

    def needed(name: str, dim: int) -> float | None:
        bound = shown[dim].get(name)
        return None if bound is None else sufficient(bound, first.epsilon, first.delta)

    names = {name: name for dim in dims for name in shown[dim]}
    ceiling = 100 * max(10, *(result.m_high for result in results.values()))
    hidden = _draw_bounds(ax, names, dims, needed, ceiling, marker=".")
    ax.set_xscale("log", base=2)
    ax.set_xticks(dims, [str(dim) for dim in dims])
    ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    ax.set_yscale("log" if all(result.m_low for result in results.values()) else "symlog")
    ax.set_ylim(min(result.m_low for result in results.values()) / 2, 2 * max(1, ax.dataLim.y1))
    name = problems[dims[0]].name.removesuffix(f" (dim {dims[0]})")
    heading = f"{name}: ε = {first.epsilon:g}, δ = {first.delta:g}{noise_suffix(problems[dims[0]])}"
    notes = [f"Not drawn, since above {ceiling:,}: {hidden}."] if hidden else []
    if wary := [dim for dim in dims if results[dim].cautions]:
        notes.append(f"At dim {', '.join(map(str, wary))}, beware: {results[wary[0]].cautions[0]}.")
    risk: Risk = "exact" if all(r.risk == "exact" for r in results.values()) else "sampled"
    xlabel = "dimension, or number of variables"
    return _finish(ax, heading, xlabel, "m, the least examples that suffice", risk, notes)


def _some(items: Sequence[A]) -> Sequence[A]:
    if not items:
        raise ValueError("a figure needs at least one measurement, got none")
    return items


def _spread_out(sizes: Sequence[int]) -> bool:
    """Whether most of the sizes would crowd into the first eighth of a linear axis."""
    return 8 * sorted(sizes)[len(sizes) // 2] < max(sizes)


def _log_sizes(ax: Axes, first: int, last: float) -> None:
    """A logarithmic axis for m, linear from 0 up to `first`."""
    decades = range(len(str(first)) - 1, len(str(int(last))))
    steps = (1, 2, 5) if last < 400 * first and last < 10_000 else (1,)
    ax.set_xscale("symlog", linthresh=first, linscale=0.3)
    ticks = [0, *(m for n in decades for step in steps if first <= (m := step * 10**n) <= last)]
    ax.set_xticks(ticks, [f"{m:,}" for m in ticks])
    ax.set_xlim(0, 1.25 * last)


def _sizes_between(start: float, end: float) -> list[int]:
    even, early = np.linspace(start, end, 100), np.geomspace(max(start, 1), max(end, 1), 60)
    return sorted({int(m) for m in (*even, *early)})


def _with_intervals(
    ax: Axes, points: Iterable[tuple[float, float, float, float]], style: str, label: str
) -> None:
    x, y, low, high = np.array(list(points), float).T
    ax.vlines(x, low, high, color=_MEASURED, lw=1, zorder=3)
    ax.plot(x, y, style, color=_MEASURED, ms=3.5, label=label, zorder=3)


def _draw_bounds(
    ax: Axes,
    bounds: Mapping[str, A],
    xs: Sequence[int],
    value: Callable[[A, int], float | None],
    ceiling: float,
    marker: str = "",
) -> str:
    """Draw each bound that comes below `ceiling`, and name the others."""
    hidden = []
    for (name, bound), colour, dash in zip(bounds.items(), cycle(_COLOURS), cycle(_DASHES)):
        ys = np.array([value(bound, x) for x in xs], float)
        if (ys < ceiling).any():
            ax.plot(xs, ys, ls=dash, marker=marker, color=colour, label=bound_label(name))
        else:
            hidden.append(bound_label(name))
    return ", ".join(hidden)


def _finish(ax: Axes, heading: str, xlabel: str, ylabel: str, risk: Risk, notes: list[str]) -> Axes:
    measured = "Exact error." if risk == "exact" else SAMPLED_NOTE
    ax.grid(alpha=0.25)
    ax.yaxis.set_major_formatter("{x:,g}")
    return annotate(ax, heading, xlabel, ylabel, " ".join([measured, *notes]))
