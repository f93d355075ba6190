"""The least m against dimension, between what is necessary and what is enough."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, cast

import numpy as np

from pacfn._base.checks import is_function
from pacfn._base.types import X, Y
from pacfn.bounds.lower import AT_ONE, vc_lower
from pacfn.lab.claims import Claim, with_lower_claims
from pacfn.lab.plots.marks import (
    Point,
    draw_bounds,
    few_claims,
    finish,
    legend_of,
    several,
    the_one,
    with_intervals,
)
from pacfn.lab.plots.style import next_colour
from pacfn.lab.problem import Learnable, Problem, as_problem, quantity_of
from pacfn.lab.questions.complexity import Complexity
from pacfn.lab.questions.vc import necessary_at
from pacfn.lab.running.choosing import setting_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_complexity(
    ax: Axes,
    results: Mapping[int, Complexity],
    family: Callable[[int], Learnable[X, Y]],
    *,
    label: str | None = None,
    per_dimension: bool = False,
) -> Axes:
    """Draw the least m for each dimension, beside the bounds.

    Args:
        ax: The Matplotlib axes to draw on.
        results: The result of `sample_complexity` for each dimension.
        family: A function from a dimension to its problem.
        label: A name for the legend, to tell several learners apart on the same axes.
        per_dimension: Whether to divide each m by its dimension d. Growth as d then levels off, and
            growth as d log d is a rising straight line.

    Returns:
        The same axes.

    Raises:
        TypeError: If it is given anything but results that have been run.
        ValueError: If the results are for different values of ε.
    """
    wanted = "plot_complexity needs a dict from dimension to Complexity: dict(zip(dims, results))"
    if not isinstance(results, Mapping):
        raise TypeError(f"{wanted}, got {type(results).__name__}")
    if not is_function(family):
        raise TypeError(
            "family must be a function from dimension to problem, such as lambda dim: pac"
        )
    found, dims = several(results.values(), Complexity, wanted), sorted(results)
    epsilon = the_one("ε", (r.epsilon for r in found), 0.0)
    delta = the_one("δ", (r.delta for r in found), 0.0)
    problems = {dim: as_problem(family(dim)) for dim in dims}
    first, terms = problems[dims[0]], found[0]._terms

    per = {dim: dim if per_dimension else 1 for dim in dims}
    ceiling = 100 * max(10, *(r.m if math.isinf(r.m_high) else r.m_high for r in found))
    points = [
        Point(x=d, y=r.m / per[d], low=r.m_low / per[d], high=min(r.m_high, ceiling) / per[d])
        for d, r in sorted(results.items())
    ]
    measured = label or f"measured ({100 * found[0].confidence:g}% interval)"
    with_intervals(ax, points, next_colour(ax), measured)
    notes = [terms.how(r.risk) for r in found]
    notes += _draw_claims(ax, problems, epsilon, delta, ceiling, label, per)

    ticks = sorted({int(x) for line in ax.lines for x in np.asarray(line.get_xdata())})
    one_table = len(ticks) == 1 and not setting_of(first).has_targets  # so no dimension
    _scale_dimensions(ax, ticks, ["the table"] if one_table else [str(dim) for dim in ticks])
    if per_dimension:
        ax.set_ylim(0, 1.05 * max(1, ax.dataLim.y1))
    else:
        _scale_sizes(ax)
    if wary := [dim for dim in dims if results[dim].cautions]:
        where = "Beware" if one_table else f"At dim {', '.join(map(str, wary))}, beware"
        notes.append(f"{where}: {'; '.join(results[wary[0]].cautions)}.")
    settings = f"{terms.tolerance(epsilon)}, δ = {delta:g}{terms.noise}"
    sizes = f"m / d, training {terms.unit} for each dimension" if per_dimension else terms.m_axis
    labels = "" if one_table else "dimension, or number of variables", sizes
    return finish(ax, first.name.removesuffix(f" (dim {dims[0]})"), settings, labels, notes)


def _draw_claims(
    ax: Axes,
    problems: Mapping[int, Problem[X, Y]],
    epsilon: float,
    delta: float,
    ceiling: float,
    owner: str | None,
    per: Mapping[int, int],
) -> list[str]:
    """Draw a few upper bounds and every lower one, and give the notes that they need."""
    claims = {dim: _claims(problem, epsilon) for dim, problem in problems.items()}
    every = [claim for own in claims.values() for claim in own.values()]
    lower = {claim.column: claim for claim in every if claim.is_lower}

    def needed(claim: Claim, dim: int) -> float | None:
        own = claims[dim].get(claim.column)
        size = own.size(epsilon, delta) if own else None
        return size and size / per[dim]

    drawn = [*few_claims(problems[max(problems)], epsilon, delta), *lower.values()]
    if max(per.values()) > 1:  # this view is about growth, which two bounds are enough to show
        drawn, lower = drawn[:2], {}
    hidden = draw_bounds(
        ax, drawn, list(problems), needed, owner=owner, ceiling=ceiling, label=_legend, marker="."
    )
    notes = []
    if lower:
        notes.append("The problem's own distribution may be easier than the hardest.")
    if lower and any(claim.bound == vc_lower(1) for claim in every):
        notes.append(f"At VC dimension 1, vc_lower needs {AT_ONE}, and this class has them.")
    if hidden:
        notes.append(f"Not drawn, since above {ceiling:,}: {', '.join(hidden)}.")
    return notes


def _scale_dimensions(ax: Axes, dims: list[int], names: list[str]) -> None:
    ax.set_xscale("log", base=2)
    ax.set_xticks(dims, names)
    ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)


def _scale_sizes(ax: Axes) -> None:
    """Logarithmic, as the dimensions are, so that growth in proportion is a straight line."""
    ax.set_yscale("log" if ax.dataLim.y0 > 0 else "symlog")
    ax.set_ylim(max(0, ax.dataLim.y0) / 2, 2 * max(1, ax.dataLim.y1))
    low, high = ax.get_ylim()
    steps = (1, 2, 5) if high < 1000 * max(1, low) else (1,)
    round_sizes = [step * 10**power for power in range(19) for step in steps]
    marks = [m for m in round_sizes if low <= m <= high]
    ax.set_yticks(marks, [f"{m:,}" for m in marks])
    ax.tick_params(axis="y", which="minor", labelleft=False)


def _claims(problem: Problem[X, Y], epsilon: float) -> dict[str, Claim]:
    """Its bounds by column, and the lower bound that follows from its VC dimension."""
    dims = quantity_of(problem).in_theory([problem.vc_dimension] if problem.vc_dimension else [])
    lower = necessary_at(cast("Problem[X]", problem), dims[0]) if dims else None
    found = [*with_lower_claims(problem, epsilon), *([Claim(lower.name, lower)] if lower else [])]
    return {claim.column: claim for claim in found if claim.comparable}


def _legend(claim: Claim) -> str:
    if claim.is_lower:
        return f"necessary for any learner, on the hardest distribution ({claim.column})"
    return claim.label if claim.disputed else f"enough, by {legend_of(claim)}"
