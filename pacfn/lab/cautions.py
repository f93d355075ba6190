"""Where a measurement says less than it seems to."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from pacfn import _checks
from pacfn.bounds import Bound
from pacfn.columns.labels import NotTwoClasses
from pacfn.columns.tables import Table
from pacfn.concepts.constants import never
from pacfn.lab.estimate import Estimate, clopper_pearson
from pacfn.lab.experiment import Experiment
from pacfn.lab.measures import NoExactError
from pacfn.lab.problem import Problem, Risk, sufficient
from pacfn.lab.workers import Batch
from pacfn.rand.laws import Given, Law, Mixture, Product, Uniform, settled
from pacfn.rand.monad import recipe
from pacfn.rand.stdgen import StdGen

X = TypeVar("X")
Y = TypeVar("Y")

_FEW_MISTAKES = 20  # fewer expected than this measure an error to worse than a fifth
_FINEST = 100 * 2.0**-24  # a hundred steps of a 24-bit Float
_TARGETS = 100  # looked at, to say whether most are light
_STRICT = 0.9999  # so that chance alone rarely refutes a tight bound, in any of a curve's rows


class Caution(UserWarning):
    """A warning that is also among a result's `cautions`."""


def warn_of_resolution(experiment: Experiment[X, Y]) -> None:
    """Warn if epsilon is finer than the test set or the points can show."""
    epsilon, size = experiment.epsilon, experiment.test_size
    if experiment.risk == "sampled" and epsilon * size < _FEW_MISTAKES:
        _checks.warn(
            f"epsilon = {epsilon:g} is too small for a test set of {size:,} points, where it "
            f"means {epsilon * size:.3g} mistakes; use exact risk or a larger test size"
        )
    if epsilon < _FINEST and _may_be_single(
        settled(recipe(experiment.problem.pac.distribution).law)
    ):
        _checks.warn(
            f"epsilon = {epsilon:g} is too small for a 24-bit Float (random_float) to resolve; "
            "draw points with random_double or uniform"
        )


def _may_be_single(law: Law) -> bool:
    match law:
        case Product() | Mixture():
            return any(map(_may_be_single, law.parts))
        case Given():
            return _may_be_single(law.law)
    return law is None or (isinstance(law, Uniform) and law.single_precision)


def light_targets(experiment: Experiment[X, Any], gen: StdGen, trials: int) -> tuple[str, ...]:
    """A caution, if most of the first targets are so light that the empty concept passes."""
    problem, n = experiment.problem, min(trials, _TARGETS)
    if experiment.table is not None:
        return _one_label_will_do(experiment.table, experiment.epsilon)
    if problem.best_in_class or (problem.exact_error and experiment.risk == "exact"):
        return ()  # the user's formula need not know the empty concept
    pac = problem.pac._replace(learn_fn=lambda _: never)
    idle = replace(experiment, problem=replace(problem, pac=pac), chosen=False)
    light = 0
    try:
        for index in range(n):
            light += idle.run(0, gen, index).error <= pac.epsilon
            if 2 * (light + n - 1 - index) <= n:  # the rest cannot make it most
                return ()
    except (NotTwoClasses, NoExactError):
        return ()
    return (
        f"most targets ({light} of the first {n}) are lighter than epsilon = {pac.epsilon:g}, "
        "so a hypothesis that is always false passes with no examples",
    )


def _one_label_will_do(table: Table, epsilon: float) -> tuple[str, ...]:
    label, count = Counter(table.labels).most_common(1)[0]
    others = (len(table) - count) / len(table)
    caution = (
        f"always answering {_checks.brief(label)} is wrong on only {others:.3g} of the rows, which "
        f"is within epsilon = {epsilon:g}, so nothing need be learned"
    )
    return (caution,) if others <= epsilon else ()


def few_held_out(experiment: Experiment[X, Y], m: int) -> tuple[str, ...]:
    """A caution and a warning, if a single mistake on the rows that are left is above epsilon."""
    table, epsilon = experiment.table, experiment.epsilon
    if table is None or 1 / (len(table) - m) <= epsilon:
        return ()
    needed = math.ceil(1 / epsilon)
    caution = (
        f"from m = {max(0, len(table) - needed + 1)} on, fewer than {needed:,} rows are held out, "
        f"too few to show an error as small as epsilon = {epsilon:g}: a worse hypothesis passes "
        "whenever it happens to meet no mistake"
    )
    _checks.warn(Caution(caution))
    return (caution,)


def refutes(estimate: Estimate, bound: Bound, epsilon: float) -> bool:
    # Nearly every row is within two standard errors, which spares SciPy's import.
    seen, roughly = estimate.delta, max(1e-300, bound._roughly(estimate.m, epsilon))
    if seen <= roughly or estimate.trials * (seen - roughly) ** 2 < 4 * roughly * (1 - roughly):
        return False
    low = clopper_pearson(estimate.failures, estimate.trials, _STRICT)[0]
    return low > bound.delta(estimate.m, epsilon)


def broken_by_curve(experiment: Experiment[X, Y], estimates: Iterable[Estimate]) -> tuple[str, ...]:
    """A caution for each claimed bound that a measured interval lies wholly above."""
    found = []
    for bound in experiment.problem.valid_bounds:
        if above := next((e for e in estimates if refutes(e, bound, experiment.epsilon)), None):
            found.append(
                f"at m = {above.m} the interval for δ, {above.ci_low:.3g} to "
                f"{above.ci_high:.3g}, lies "
                f"wholly above {bound.delta(above.m, experiment.epsilon):.3g}, the bound "
                + _assumption(bound, experiment.risk)
            )
    return tuple(found)


def broken_by_size(problem: Problem[X, Y], m_low: int, delta: float) -> tuple[str, ...]:
    """The same, for an interval of sample sizes that starts at `m_low`."""
    return tuple(
        f"the interval for m lies wholly above {enough}, the bound {_assumption(bound, None)}"
        for bound in problem.valid_bounds
        if (enough := sufficient(bound, problem.pac.epsilon, delta)) is not None and m_low > enough
    )


def _assumption(bound: Bound, risk: Risk | None) -> str:
    text = f"{bound.name}" + (f", which assumes: {bound.assumes}" if bound.assumes else "")
    return text + (". A test set alone can lift δ past a tight bound" if risk == "sampled" else "")


class Refusals:
    """How often a classifier would not fit its sample, and why."""

    def __init__(self) -> None:
        self._trials = 0
        self._sizes: set[int] = set()
        self._reasons: Counter[str] = Counter()

    def counting(self, done: Iterable[Batch]) -> Iterator[Batch]:
        for batch in done:
            self._trials += len(batch.errors)
            if batch.refusals:
                self._sizes.add(batch.m)
                self._reasons.update(batch.refusals)
            yield batch

    def cautions(self) -> tuple[str, ...]:
        """They are also given as a warning, since a caller may read only the numbers."""
        if not self._sizes:
            return ()
        sizes = " to ".join(map(str, sorted({min(self._sizes), max(self._sizes)})))
        caution = (
            f"the classifier refused {self._reasons.total()} of {self._trials} samples, at m = "
            f"{sizes}, so their commonest label was predicted "
            f"({self._reasons.most_common(1)[0][0]})"
        )
        _checks.warn(Caution(caution))
        return (caution,)
