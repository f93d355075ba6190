"""What the figures of measurements share: points with intervals, bounds, and axes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from pacfn import Rand
from pacfn._base.checks import brief
from pacfn._base.types import A, X, Y
from pacfn.lab.claims import Claim, claims_of
from pacfn.lab.plots.style import annotate, bound_style, marker_for
from pacfn.lab.problem import Problem

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MOST_BOUNDS = 4
_WORDS = {
    "box_union": "the article's bound for intervals and boxes",
    "finite_class": "the article's bound for a finite class",
    "box_binomial": "the best possible bound for this learner",
    "conjunction_binomial": "a bound from counting this learner's mistakes",
    "half_line": "a bound for any threshold that fits",
    "consistent_interval": "a bound for any interval that fits",
    "vc_consistent": "a bound from VC dimension alone",
    "compression": "a bound from the few examples that decide the hypothesis",
    "support_binomial": "a bound from counting this learner's changes of mind",
    "vc_blumer": "Blumer's bound from VC dimension",
    "vc_anthony_bartlett": "Anthony and Bartlett's bound from VC dimension",
    "vc_deviation": "a bound on the gap from VC dimension",
    "vc_sauer": "a bound on the gap from counting labellings",
    "rademacher": "a bound on the gap from how well the class can fit noise",
    "hoeffding": "a bound on the gap for a finite class",
    "hoeffding_one_sided": "a one-sided bound on the gap for a finite class",
    "agnostic_erm": "a bound on the excess error for a finite class",
    "angluin_laird": "a bound for a finite class with noisy labels",
}
_OF_ONE_PROBLEM = [*_WORDS][:9]


class Point(NamedTuple):
    x: float
    y: float
    low: float
    high: float


def several(results: object, kind: type[A] | tuple[type[A], ...], wanted: str) -> list[A]:
    """One result or many, as a list. `wanted` says what to give instead of anything else."""
    many = isinstance(results, Iterable) and not isinstance(results, str | Mapping | Rand)
    found = list(cast("Iterable[A]", results if many else [results]))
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


def few_claims(problem: Problem[X, Y], epsilon: float, delta: float) -> list[Claim]:
    """Of the bounds on what is measured: the first two, the two tightest, and any disputed one."""
    claims = [claim for claim in claims_of(problem) if claim.comparable]
    if len(claims) <= _MOST_BOUNDS:
        return claims
    tightest = sorted(claims, key=lambda claim: claim.looseness(epsilon, delta))[:2]
    own = [claim for claim in claims[:2] if claim.bound.name in _OF_ONE_PROBLEM]
    return [claim for claim in claims if claim in (*own, *tightest) or claim.disputed]


def legend_of(claim: Claim) -> str:
    """A bound's name, with a few words on what it is."""
    words = _WORDS.get(claim.bound.name)
    return f"{words} ({claim.label})" if words and not claim.disputed else claim.label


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
    claims: Sequence[Claim],
    xs: Sequence[int],
    value: Callable[[Claim, int], float | None],
    *,
    owner: str | None,
    ceiling: float = 1,
    label: Callable[[Claim], str] = legend_of,
    marker: str = "",
) -> list[str]:
    """Draw each bound that comes below `ceiling`, and name the others."""
    hidden = []
    for claim in claims:
        places, ys = xs, np.array([value(claim, x) for x in xs], float)
        if not (ys < ceiling).any():
            hidden.append(claim.label)
            continue
        (colour, dash), text = bound_style(claim.bound.name), label(claim)
        same = f"{claim.column} {claim.bound!r}"  # tells it from another learner's namesake
        earlier = [line for line in ax.lines if str(line.get_gid()).startswith(f"{claim.column} ")]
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


def finish(ax: Axes, name: str, settings: str, labels: tuple[str, str], notes: list[str]) -> Axes:
    """A second learner shares the title where it can, and otherwise leaves only the settings."""
    before, heading = " ".join(ax.get_title().split()), f"{name}: {settings}"
    if ax.get_legend() is not None and before != " ".join(heading.split()):
        shared = settings.partition(",")[0]
        if not (before.endswith(shared) or f"{shared}," in before):
            raise ValueError(f"these axes show {before!r}, so results at {shared} need their own")
        heading = settings if before.endswith(settings) else shared
    ax.grid(alpha=0.25)
    ax.yaxis.set_major_formatter("{x:,g}")
    return annotate(ax, heading, *labels, notes)
