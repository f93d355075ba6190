"""The least m against dimension, between what is necessary and what is enough."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from pacfn.bounds import lower
from pacfn.bounds.solvers import Relation
from pacfn.lab.captions import conditions, risk_note
from pacfn.lab.complexity import Complexity
from pacfn.lab.plots.marks import (
    Point,
    draw_bounds,
    few_bounds,
    finish,
    several,
    the_one,
    with_intervals,
)
from pacfn.lab.plots.style import next_colour
from pacfn.lab.problem import Learnable, as_problem, bound_label, shown_bounds, sufficient

if TYPE_CHECKING:
    from matplotlib.axes import Axes

X = TypeVar("X")
Y = TypeVar("Y")

_WORDS = {
    "box_union": "the article's union bound",
    "finite_class": "the size of the class",
    "box_binomial": "the best bound for this learner",
    "conjunction_binomial": "counting this learner's mistakes",
    "vc_consistent": "VC dimension alone",
    "compression": "the examples that it keeps",
}
_NECESSARY = "necessary for any learner, on the hardest distribution (vc_lower)"


def plot_complexity(
    ax: Axes,
    results: Mapping[int, Complexity],
    family: Callable[[int], Learnable[X, Y]],
    *,
    label: str | None = None,
) -> Axes:
    """The measured m for each dimension, beside the bounds of `family(dimension)`."""
    wanted = "plot_complexity needs a dict from dimension to Complexity: dict(zip(dims, results))"
    if not isinstance(results, Mapping):
        raise TypeError(f"{wanted}, got {type(results).__name__}")
    if not callable(family):
        raise TypeError(
            "family must be a function from dimension to problem, such as lambda dim: pac"
        )
    found, dims = several(results.values(), Complexity, wanted), sorted(results)
    epsilon, delta = (
        the_one("ε", (r.epsilon for r in found), 0.0),
        the_one("δ", (r.delta for r in found), 0.0),
    )
    problems = {dim: as_problem(family(dim)) for dim in dims}
    first = problems[dims[0]]
    points = [Point(x=dim, y=r.m, low=r.m_low, high=r.m_high) for dim, r in sorted(results.items())]
    with_intervals(
        ax, points, next_colour(ax), label or f"measured ({100 * found[0].confidence:g}% interval)"
    )

    lines: dict[str, Mapping[int, Relation]] = {
        name: {
            dim: shown[name]
            for dim, each in problems.items()
            if name in (shown := shown_bounds(each))
        }
        for name in few_bounds(problems[dims[-1]], epsilon, delta)
    }
    known = {
        dim: d for dim, each in problems.items() if (d := each.vc_dimension) and d <= lower.MAX_DIM
    }
    if known:
        lines["vc_lower"] = {dim: lower.vc_lower(d) for dim, d in known.items()}
    ceiling = 100 * max(10, *(r.m_high for r in found))
    needed = partial(_needed, epsilon, delta)
    hidden = draw_bounds(
        ax, lines, dims, needed, owner=label, ceiling=ceiling, label=_label, marker="."
    )
    ticks = sorted({int(x) for line in ax.lines for x in np.asarray(line.get_xdata())})
    ax.set_xscale("log", base=2)
    one_table = len(ticks) == 1 and found[0].risk == "held-out"  # which has no dimension to show
    ax.set_xticks(ticks, ["the table"] if one_table else [str(dim) for dim in ticks])
    ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    ax.set_yscale("log" if ax.dataLim.y0 > 0 else "symlog")
    ax.set_ylim(max(0, ax.dataLim.y0) / 2, 2 * max(1, ax.dataLim.y1))

    notes = [risk_note(r.risk) for r in found]
    notes += ["The problem's own distribution may be easier than the hardest."] if known else []
    notes += [f"Not drawn, since above {ceiling:,}: {', '.join(hidden)}."] if hidden else []
    if wary := [dim for dim in dims if results[dim].cautions]:
        where = "Beware" if one_table else f"At dim {', '.join(map(str, wary))}, beware"
        notes.append(f"{where}: {'; '.join(results[wary[0]].cautions)}.")
    settings = f"ε = {epsilon:g}, δ = {delta:g}{conditions(first)}"
    labels = "" if one_table else "dimension, or number of variables", "m, training examples"
    return finish(
        ax, first.name.removesuffix(f" (dim {dims[0]})"), settings, labels, found[0].risk, notes
    )


def _needed(epsilon: float, delta: float, bounds: Mapping[int, Relation], dim: int) -> float | None:
    return sufficient(bounds[dim], epsilon, delta) if dim in bounds else None


def _label(name: str) -> str:
    if name == "vc_lower":
        return _NECESSARY
    if name.endswith("_not_guaranteed"):
        return bound_label(name)
    return f"enough, by {_WORDS[name]} ({name})" if name in _WORDS else f"enough, by {name}"
