"""Cautions: sentences that say where a measurement shows less than it seems to.

Each function takes plain figures, and gives its caution or none.
"""

import math
from collections import Counter
from collections.abc import Collection
from typing import TypeAlias

from pacfn._base import checks
from pacfn.bounds.solvers import Relation
from pacfn.lab.report.terms import Risk, Terms, digits

Cautions: TypeAlias = tuple[str, ...]

_FEW_MISTAKES = 20  # fewer expected than this measure an error to worse than a fifth
FINEST = 100 * 2.0**-24  # a hundred steps of a 24-bit Float


class Caution(UserWarning):
    """A warning that is also among a result's `cautions`."""


def warned(cautions: Cautions) -> Cautions:
    """The same cautions, once given as warnings too, since a caller may read only the numbers."""
    for caution in cautions:
        checks.warn(Caution(caution))
    return cautions


def small_test_set(epsilon: float, size: int, step: float) -> Cautions:
    """`step` is what one mistake adds to the loss, or 0 if that is not known."""
    if not step or epsilon * size >= _FEW_MISTAKES:
        return ()
    return (
        f"epsilon = {epsilon:g} is too small for a test set of {size:,} points, where it means "
        f"{epsilon * size:.3g} mistakes; give a larger one, or neither a risk nor a test size",
    )


def edited_trial(names: Collection[str]) -> Cautions:
    return tuple(
        f"{name} has been edited, but the laboratory runs trials of its own. To see the edit, run "
        "output_data itself"
        for name in names
    )


def coarse_points(epsilon: float) -> Cautions:
    return (
        f"epsilon = {epsilon:g} is too small for a 24-bit Float (random_float) to resolve; draw "
        "points with random_double or uniform",
    )


def light_targets(light: int, n: int, epsilon: float) -> Cautions:
    if 2 * light <= n:
        return ()
    return (
        f"most targets ({light} of the first {n}) are lighter than epsilon = {epsilon:g}: they are "
        "true so rarely that a hypothesis which is always false passes with no examples",
    )


def constant_will_do(answer: str, loss: float, epsilon: float, terms: Terms) -> Cautions:
    if loss > epsilon:
        return ()
    result = (
        f"is wrong on only {loss:.3g} of the rows, which is within epsilon = {epsilon:g}"
        if terms.is_plain
        else f"gives {terms.shown} {digits(terms.show(loss))}, which meets {terms.goal(epsilon)}"
    )
    return (f"always answering {answer} {result}, so nothing need be learned",)


def reversed_loss() -> Cautions:
    return (
        "this loss is higher for the right answers than for one constant answer, but a lower loss "
        "must be better; if it is a score, give 1 minus that score",
    )


def new_labels(labels: Collection[object]) -> Cautions:
    return tuple(
        f"the test set has the label {checks.brief(label)}, which no row of the table has, so no "
        "model can learn it"
        for label in list(labels)[:1]
    )


def continuous_labels(distinct: int, rows: int) -> Cautions:
    return (
        f"the labels look like amounts and not classes ({distinct:,} different numbers in "
        f"{rows:,} rows), and the error rate counts every near miss as a mistake; for amounts, "
        'give a loss such as scoring="neg_mean_absolute_error"',
    )


def no_upper_end(risk: Risk) -> Cautions:
    more = "More rows, or more trials," if risk == "held-out" else "A larger test size, or epsilon,"
    return (
        "no size met the goal by more than the choice of test examples could explain, so the "
        f"interval has no upper end. {more} may settle it",
    )


def estimated_spread(terms: Terms) -> Cautions:
    return (
        f"{terms.loss} has no known upper limit, so its standard error was estimated from the "
        "scored examples. The verdict assumes that no rare and very large loss lies outside them",
    )


def few_held_out(since: int, epsilon: float) -> Cautions:
    return (
        f"from m = {since} on, fewer than {math.ceil(1 / epsilon):,} rows are held out, too few to "
        f"show an error as small as epsilon = {epsilon:g}, so the interval for δ is wide",
    )


def refusals(who: str, reasons: Counter[str], trials: int, sizes: Collection[int]) -> Cautions:
    return tuple(
        f"{who} refused {reasons.total()} of {trials} samples at m = {_span(sizes)}, wholly or "
        f"for some rows, and there the sample's commonest label (or mean) was predicted ({why})"
        for why, _ in reasons.most_common(1)
    )


def no_value(count: int, trials: int, sizes: Collection[int], terms: Terms) -> Cautions:
    if not count:
        return ()
    return (
        f"{terms.loss} had no value in {count} of {trials} trials at m = {_span(sizes)}, as when "
        "the rows that are scored lack a class. Those trials are left out",
    )


def infinite_losses(count: int, trials: int, sizes: Collection[int], terms: Terms) -> Cautions:
    if not count:
        return ()
    return (
        f"{terms.figure} was infinite in {count} of {trials} trials at m = {_span(sizes)}. Those "
        "trials count as failures, and are left out of means",
    )


def refuted(finding: str, bound: Relation, fixed_test: bool = False) -> Cautions:
    assumes = f", which assumes: {bound.assumes}" if bound.assumes else ""
    lifted = ". A test set of fixed size can itself lift δ past a tight bound" if fixed_test else ""
    return (f"{finding}, the bound {bound.name}{assumes}{lifted}",)


def course_of_curve(course: str, terms: Terms) -> Cautions:
    unit = terms.unit
    said = {
        "flat": f"the measured curve is flat, so more {unit} are unlikely to help much; better "
        "features or another model might",
        "unlearned": f"the model is not shown to be better than a constant answer, so more {unit} "
        "are unlikely to help, unless it is one that needs many before it starts to learn",
        "rises": f"the measured {terms.figure} rises with more {unit}, so the forecast is level "
        "and its range is wide",
        "uneven": "the measured curve has a step or a spike, so only its largest sizes were used, "
        "and the range is wide",
    }
    return (said[course],) if course in said else ()


def no_worst_end(worst: float, terms: Terms) -> Cautions:
    return (
        f"the errors have heavy tails: one row in fifty carries {worst:.0%} of the {terms.figure}. "
        "Far larger misses may lie outside the table, so the range sets no limit on how bad it "
        "could be. The mean absolute error depends less on them",
    )


def ungrouped_test() -> Cautions:
    return (
        "the table has groups but its test set has none, so intervals allow for test groups as "
        "large as the table's. Give test=(features, labels, groups), or independent=True",
    )


def epsilon_like_a_score(epsilon: float, terms: Terms) -> Cautions:
    if not 0.5 < epsilon <= 1 or terms.show(epsilon) == epsilon:
        return ()
    return (
        f"the goal is only {terms.goal(epsilon)}, which is epsilon = {epsilon:g}. If that was "
        f"meant as a score, give epsilon = {1 - epsilon:g}, or --score {epsilon:g}",
    )


def below_forecast(least: int, terms: Terms) -> Cautions:
    return (
        f"nothing below {terms.size(least)} was measured, so this repeats the figure for that "
        "size, and the range sets no limit on how much worse it could be",
    )


def far_forecast(times: int, terms: Terms) -> Cautions:
    return (
        f"that is more than {times} times the table's {terms.unit}, so it assumes that the curve "
        "keeps its shape far beyond what was measured",
    )


def _span(sizes: Collection[int]) -> str:
    return " to ".join(map(str, sorted({min(sizes), max(sizes)})))
