"""A forecast: the measured errors, the curve through them and beyond, its range, and the goal."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pacfn._base.checks import whole
from pacfn._base.types import X, Y
from pacfn.lab.plots.marks import finish, several
from pacfn.lab.plots.style import ink, next_colour
from pacfn.lab.problem import Learnable, as_problem
from pacfn.lab.questions.forecast import Forecast, shown, verdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_forecast(
    ax: Axes,
    pac: Learnable[X, Y],
    forecast: Forecast,
    *,
    up_to: int | None = None,
    label: str | None = None,
) -> Axes:
    """Draw a forecast of the mean error against m, with its range.

    Args:
        ax: The Matplotlib axes to draw on.
        pac: The table, which gives the title.
        forecast: The result of `forecast`.
        up_to: The largest m to draw, if that is beyond 8 times the table.
        label: A name for the legend, to tell several learners apart on the same axes.

    Returns:
        The same axes.

    Raises:
        TypeError: If it is given anything but a forecast that has been run.
    """
    (found,) = several(
        forecast, Forecast, "plot_forecast needs a Forecast, as eval_rand(forecast(...), gen) gives"
    )
    terms, colour, own = found._terms, next_colour(ax), f"{label}: " if label else ""
    end = max(8 * found.available, whole("up_to", up_to or 0, 0))
    sizes = np.union1d(np.geomspace(found.sizes[0], end, 120).round(), [found.available])
    ranges = [shown(found.error(m), terms) for m in sizes]
    value, low, high = np.array([(each.value, each.low, each.high) for each in ranges]).T
    if ax.get_legend() is None:
        ax.axhline(
            terms.show(found.epsilon),
            color=ink(ax),
            lw=0.8,
            label=f"the goal: {terms.goal(found.epsilon)}",
        )
    # A range with no end runs to the edge of the figure.
    measured = [terms.show(error) for error in found.mean_errors]
    seen = np.array([each for each in (*measured, *low, *high) if np.isfinite(each)])
    low, high = low.clip(min=seen.min()), high.clip(max=seen.max())
    ax.fill_between(sizes, low, high, color=colour, alpha=0.18, lw=0, label=f"{own}80% range")
    ax.plot(found.sizes, measured, "o", ms=4, color=colour, label=f"{own}measured")
    for part, dash, name in (
        (sizes <= found.available, "-", "fitted, within the table"),
        (sizes >= found.available, "--", "forecast, beyond the table"),
    ):
        ax.plot(sizes[part], value[part], ls=dash, lw=1.5, color=colour, label=f"{own}{name}")
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    notes = [f"{own}{verdict(found)}", "This is a forecast, and no guarantee."]
    notes += [f"Beware: {caution}." for caution in found.cautions + found.error(end).cautions]
    labels = terms.m_axis, terms.mean(terms.shown)
    return finish(ax, as_problem(pac).name, terms.conditions(found.epsilon), labels, notes)
