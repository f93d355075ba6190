"""δ and error against m, beside their bounds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pacfn._base import checks
from pacfn._base.types import X, Y
from pacfn.lab.claims import Claim, promised
from pacfn.lab.plots.marks import (
    Point,
    draw_bounds,
    few_claims,
    finish,
    log_sizes,
    several,
    the_one,
    with_intervals,
)
from pacfn.lab.plots.style import ink, marker_for, next_colour
from pacfn.lab.problem import Learnable, as_problem
from pacfn.lab.questions.curves import Curve
from pacfn.lab.questions.delta import Trials
from pacfn.lab.questions.estimate import Estimate
from pacfn.lab.report.terms import Risk, overall

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_USUAL_DELTA = 0.05  # at which bounds are compared, to choose those that are drawn


def plot_curve(
    ax: Axes,
    pac: Learnable[X, Y],
    estimates: Sequence[Estimate | Trials] | Estimate | Trials,
    *,
    risk: Risk | None = None,
    label: str | None = None,
) -> Axes:
    """Draw the measured δ against m, with its intervals and the problem's bounds.

    Args:
        ax: The Matplotlib axes to draw on.
        pac: The problem, which gives the title and the bounds.
        estimates: A `Curve`, or some `Estimate`s or `Trials`.
        risk: How error was measured, for estimates that do not say.
        label: A name for the legend, to tell several learners apart on the same axes.

    Returns:
        The same axes.

    Raises:
        TypeError: If it is given anything but results that have been run.
        ValueError: If the results are for different values of ε.
    """
    wanted = (
        "plot_curve needs a Curve, Estimates or Trials, as eval_rand(measure_curve(...), gen) gives"
    )
    given: list[Estimate | Trials] = several(estimates, (Estimate, Trials), wanted)
    found = [each.delta() if isinstance(each, Trials) else each for each in given]
    problem, terms = as_problem(pac), found[0]._terms
    epsilon = the_one("ε", (e.epsilon for e in found), problem.pac.epsilon)
    risk = overall(e.risk or risk or "sampled" for e in found)
    # An earlier learner on these axes must stay in view.
    floor, reached = (ax.get_ylim()[0], ax.dataLim.x1) if ax.get_legend() else (1, 1)

    _draw_deltas(ax, found, label)
    bounds = few_claims(problem, epsilon, _USUAL_DELTA)
    end = max(reached, _last_size(found, bounds, epsilon))
    _scale_sizes(ax, [e.m for e in found], end)
    hidden = draw_bounds(
        ax, bounds, _sizes_between(0, end), lambda c, m: c.bound.delta(m, epsilon), owner=label
    )
    lowest = min(0.01, *(e.ci_low or e.ci_high for e in found))
    ax.set_yscale("log")
    ax.set_ylim(min(floor, lowest / 2), 1.5)

    notes = [terms.how(risk)]
    if label:  # then the legend has no room to say these
        notes.append(f"Measured over {_detail(found)}.")
        if not all(e.failures for e in found):
            notes.append("A triangle is the top of its interval.")
    if any(e.ci_low <= c.bound.delta(e.m, epsilon) < e.delta for e in found for c in bounds):
        notes.append("A dot is only an estimate of δ, so it can lie above a bound by chance.")
    if hidden:
        notes.append(f"These bounds promise nothing here: {', '.join(hidden)}.")
    notes += _beware([estimates] if isinstance(estimates, Curve) else found)
    failure = "of an error above ε" if terms.is_plain else f"of missing {terms.goal(epsilon)}"
    labels = terms.m_axis, f"δ, the chance {failure}"
    return finish(ax, problem.name, terms.conditions(epsilon), labels, notes)


def _draw_deltas(ax: Axes, found: Sequence[Estimate], label: str | None) -> None:
    """A δ of 0 has no place on a logarithmic axis, so the top of its interval is drawn."""
    colour = next_colour(ax)
    failed = [Point(x=e.m, y=e.delta, low=e.ci_low, high=e.ci_high) for e in found if e.failures]
    if failed:
        with_intervals(ax, failed, colour, label or f"measured ({_detail(found)})")
    if clean := [e for e in found if not e.failures]:
        ax.plot(
            [e.m for e in clean],
            [e.ci_high for e in clean],
            "v",
            color=colour,
            mfc="none",
            ms=5 if marker_for(colour) == "o" else 9,
            mew=1,
            label=f"{label}: no failures" if label else "no failures: top of the interval",
        )


def _detail(found: Sequence[Estimate]) -> str:
    fewest, most = min(e.trials for e in found), max(e.trials for e in found)
    trials = f"{most}" if fewest == most else f"{fewest} to {most}"
    return f"{trials} trials, {100 * found[0].confidence:g}% interval"


def _last_size(found: Sequence[Estimate], bounds: Sequence[Claim], epsilon: float) -> float:
    """Past the measurements, if need be, to where the tightest bound has fallen."""
    last = max(1, *(e.m for e in found))
    fallen = min((claim.looseness(epsilon, _USUAL_DELTA) for claim in bounds), default=last)
    return 1.2 * fallen if last < fallen < 10_000 * last else last


def _scale_sizes(ax: Axes, sizes: Sequence[int], end: float) -> None:
    """Logarithmic, if the measurements would crowd into one end of a linear axis."""
    if end > 2.5 * max(1, *sizes) or _spread_out(sizes) or ax.get_xscale() == "symlog":
        log_sizes(ax, min((m for m in sizes if m), default=1), end)
    else:
        ax.set_xlim(0, 1.04 * end)


def plot_errors(
    ax: Axes,
    pac: Learnable[X, Y],
    runs: Sequence[Trials],
    *,
    delta: float = 0.05,
    label: str | None = None,
) -> Axes:
    """Draw the error against m, with bands that hold most of the trials.

    Args:
        ax: The Matplotlib axes to draw on.
        pac: The problem, which gives the title and the bounds.
        runs: The results of `run_trials`, one for each size.
        delta: The share of the trials beyond each edge of the outer band. Bounds are drawn at this
            δ.
        label: A name for the legend, to tell several learners apart on the same axes.

    Returns:
        The same axes.

    Raises:
        TypeError: If it is given anything but results that have been run.
        ValueError: If the results are for different values of ε.
    """
    wanted = "plot_errors needs every trial's error, as eval_rand(run_trials(...), gen) gives"
    runs = sorted(several(runs, Trials, wanted), key=lambda run: run.m)
    problem, colour, delta = as_problem(pac), next_colour(ax), checks.fraction("delta", delta)
    epsilon = the_one("ε", (run.tolerance for run in runs), problem.pac.epsilon)
    risk = overall(run.risk for run in runs)
    sizes, terms = [run.m for run in runs], runs[0]._terms
    adding, own = ax.get_legend() is not None, f"{label}: " if label else ""
    for tail, alpha in ((delta, 0.18), (0.25, 0.3)):
        lower, upper = ([terms.show(run.epsilon(q)) for run in runs] for q in (1 - tail, tail))
        band = f"{own}{100 * tail:g}% to {100 * (1 - tail):g}% of trials"
        ax.fill_between(sizes, lower, upper, color=colour, alpha=alpha, lw=0, label=band)
    ax.plot(
        sizes,
        [terms.show(run.epsilon(0.5)) for run in runs],
        "o-",
        ms=3,
        lw=1.5,
        color=colour,
        label=f"{own}median",
    )
    if not adding:
        ax.axhline(terms.show(epsilon), color=ink(ax), lw=0.8, label=terms.tolerance(epsilon))
    bounds, between = few_claims(problem, epsilon, delta), _sizes_between(sizes[0], sizes[-1])
    hidden = draw_bounds(ax, bounds, between, lambda c, m: promised(c.bound, m, delta), owner=label)
    if runs[0]._limits.open:  # linear near 0: an error can be exactly 0, and a difference below it
        ax.set_yscale("symlog", linthresh=10 ** math.floor(math.log10(epsilon / 10)), linscale=0.4)
        ax.set_ylim(min(0, ax.dataLim.y0), min(1.2, 1.5 * ax.dataLim.y1))
    if _spread_out(sizes):
        log_sizes(ax, min(m for m in sizes if m), max(sizes[-1], ax.dataLim.x1))
    notes = [terms.how(risk), f"Each bound is its ε at δ = {delta:g}." if bounds else ""]
    notes += [f"Bounds with no ε below 1: {', '.join(hidden)}."] if hidden else []
    labels = terms.m_axis, terms.shown
    return finish(ax, problem.name, terms.conditions(epsilon), labels, notes + _beware(runs))


def _beware(results: Sequence[Curve | Estimate | Trials]) -> list[str]:
    """The first two cautions and the last, since a caption has no room for one at each size."""
    cautions = list(dict.fromkeys(caution for each in results for caution in each.cautions))
    return [f"Beware: {caution}." for caution in cautions[:2] + cautions[2:][-1:]]


def _spread_out(sizes: Sequence[int]) -> bool:
    """Whether most of the sizes would crowd into the first eighth of a linear axis."""
    return 8 * sorted(sizes)[len(sizes) // 2] <= max(sizes)


def _sizes_between(start: float, end: float) -> list[int]:
    even, early = np.linspace(start, end, 100), np.geomspace(max(start, 1), max(end, 1), 60)
    return sorted({int(m) for m in (*even, *early)})
