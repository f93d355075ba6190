"""Two learners' curves, and under them the difference with its interval."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pacfn._base.checks import brief
from pacfn._base.types import X, Y
from pacfn.lab.plots.style import annotate, ink, marker_for, next_colour
from pacfn.lab.problem import Learnable, as_problem
from pacfn.lab.questions.compare import Comparison, in_shown_units, summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_comparison(
    figure: Figure,
    pac: Learnable[X, Y],
    comparison: Comparison,
    *,
    labels: tuple[str, str] | None = None,
) -> Figure:
    """Draw both learners' mean losses against m, and under them the difference.

    Args:
        figure: An empty Matplotlib figure, such as `matplotlib.pyplot.figure()` gives.
        pac: The problem, whose name is the title.
        comparison: The result of `compare`.
        labels: Names for the problem's learner and for the rival.

    Returns:
        The same figure, which now has two axes.

    Raises:
        TypeError: If it is given axes in place of a figure, or a comparison that has not been run.
    """
    if not hasattr(figure, "add_subplot"):
        raise TypeError(f"plot_comparison draws two panels, so needs a figure, got {brief(figure)}")
    if not isinstance(comparison, Comparison):
        raise TypeError(
            "plot_comparison needs a Comparison, as eval_rand(compare(...), gen) gives, got "
            f"{brief(comparison)}"
        )
    rows, terms = sorted(comparison, key=lambda each: each.m), comparison._terms
    sizes, (top, bottom) = [each.m for each in rows], figure.subplots(2, sharex=True)
    curves = [each.mean_error for each in rows], [each.rival_mean_error for each in rows]
    for at, who in enumerate(("the learner", "the rival")):
        colour, name = next_colour(top), f"{who}: {labels[at]}" if labels else who
        values = [terms.show(loss) for loss in curves[at]]
        top.plot(sizes, values, marker=marker_for(colour), ms=4, lw=1.5, color=colour, label=name)
    mean, low, high = np.array([in_shown_units(each, terms) for each in rows]).T
    band, colour = f"{100 * comparison.confidence:g}% interval at each size", ink(bottom)
    bottom.fill_between(sizes, low, high, color=colour, alpha=0.15, lw=0, label=band)
    bottom.vlines(sizes, low, high, color=colour, alpha=0.3, lw=1)
    bottom.plot(
        sizes, mean, "o-", ms=4, lw=1.5, color=colour, label="the learner's minus the rival's"
    )
    bottom.axhline(0, color=colour, lw=0.8, ls="--")
    if sizes[0] and sizes[-1] > 8 * sizes[0]:
        bottom.set_xscale("log")
        bottom.minorticks_off()
    if len(sizes) <= 10:
        bottom.set_xticks(sizes, [f"{m:,}" for m in sizes])
    for ax in (top, bottom):
        ax.grid(alpha=0.25)
    side = "Above" if terms.is_score else "Below"
    notes = [summary(comparison), f"{side} 0, the learner is ahead."]
    notes += [f"Beware: {caution}." for caution in comparison.cautions]
    annotate(top, as_problem(pac).name + terms.noise, "", terms.mean(terms.shown), [])
    annotate(bottom, "", terms.m_axis, "difference", notes)
    return figure
