"""δ and error against m, beside their bounds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pacfn import _checks
from pacfn._types import X, Y
from pacfn.lab.claims import promised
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
from pacfn.lab.report.terms import Risk

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_curve(
    ax: Axes,
    pac: Learnable[X, Y],
    estimates: Sequence[Estimate | Trials] | Estimate | Trials,
    *,
    risk: Risk | None = None,
    label: str | None = None,
) -> Axes:
    """Measured δ against m, with intervals and the problem's bounds.

    ε and risk come from the results; `risk` is for those that do not say. To compare learners,
    call it again on the same axes, each time with a `label`.
    """
    wanted = (
        "plot_curve needs a Curve, Estimates or Trials, as eval_rand(measure_curve(...), gen) gives"
    )
    given: list[Estimate | Trials] = several(estimates, (Estimate, Trials), wanted)
    found = [each.delta() if isinstance(each, Trials) else each for each in given]
    problem, colour, terms = as_problem(pac), next_colour(ax), found[0]._terms
    epsilon = the_one("ε", (e.epsilon for e in found), problem.pac.epsilon)
    risk = the_one("risk", (e.risk for e in found), risk or "sampled")
    floor, reached = (ax.get_ylim()[0], ax.dataLim.x1) if ax.get_legend() else (1, 1)

    trials = " to ".join(map(str, sorted({f(e.trials for e in found) for f in (min, max)})))
    detail = f"{trials} trials, {100 * found[0].confidence:g}% interval"
    if failed := [
        Point(x=e.m, y=e.delta, low=e.ci_low, high=e.ci_high) for e in found if e.failures
    ]:
        with_intervals(ax, failed, colour, label or f"measured ({detail})")
    if clean := [e for e in found if not e.failures]:
        words = f"{label}: no failures" if label else "no failures: top of the interval"
        ax.plot(
            [e.m for e in clean],
            [e.ci_high for e in clean],
            "v",
            color=colour,
            mfc="none",
            ms=5 if marker_for(colour) == "o" else 9,
            mew=1,
            label=words,
        )

    # Go on past the measurements, if need be, until the tightest bound has fallen.
    bounds, last = few_claims(problem, epsilon, 0.05), max(1, *(e.m for e in found))
    reach = min((claim.looseness(epsilon, 0.05) for claim in bounds), default=last)
    end = max(reached, 1.2 * reach if last < reach < 10_000 * last else last)
    if end > 2.5 * last or _spread_out([e.m for e in found]) or ax.get_xscale() == "symlog":
        log_sizes(ax, min((e.m for e in found if e.m), default=1), end)
    else:
        ax.set_xlim(0, 1.04 * end)
    sizes = _sizes_between(0, end)
    hidden = draw_bounds(ax, bounds, sizes, lambda c, m: c.bound.delta(m, epsilon), owner=label)
    ax.set_yscale("log")
    ax.set_ylim(min(floor, min(0.01, *(e.ci_low or e.ci_high for e in found)) / 2), 1.5)
    notes = [terms.how(risk), f"Measured over {detail}." if label else ""]
    notes += ["A triangle is the top of its interval."] if label and clean else []
    notes += [f"These bounds promise nothing here: {', '.join(hidden)}."] if hidden else []
    notes += _beware([estimates] if isinstance(estimates, Curve) else found)
    failure = "of an error above ε" if terms.is_plain else f"of missing {terms.goal(epsilon)}"
    labels = terms.m_axis, f"δ, the chance {failure}"
    return finish(ax, problem.name, terms.conditions(epsilon), labels, notes)


def plot_errors(
    ax: Axes,
    pac: Learnable[X, Y],
    runs: Sequence[Trials],
    *,
    delta: float = 0.05,
    label: str | None = None,
) -> Axes:
    """Error against m in quantile bands, with the ε that each bound promises at `delta`."""
    wanted = "plot_errors needs every trial's error, as eval_rand(run_trials(...), gen) gives"
    runs = sorted(several(runs, Trials, wanted), key=lambda run: run.m)
    problem, colour, delta = as_problem(pac), next_colour(ax), _checks.fraction("delta", delta)
    epsilon = the_one("ε", (run.tolerance for run in runs), problem.pac.epsilon)
    risk: Risk = the_one("risk", (run.risk for run in runs), "sampled")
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
        ax.set_ylim(min(0, ax.dataLim.y0), 1.2)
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
    return 8 * sorted(sizes)[len(sizes) // 2] < max(sizes)


def _sizes_between(start: float, end: float) -> list[int]:
    even, early = np.linspace(start, end, 100), np.geomspace(max(start, 1), max(end, 1), 60)
    return sorted({int(m) for m in (*even, *early)})
