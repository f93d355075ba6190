"""Where a measurement says less than it seems to."""

import warnings
from dataclasses import replace
from typing import TypeVar

from pacfn.concepts.constants import never
from pacfn.lab.trial import Experiment
from pacfn.rand.laws import Given, Law, Mixture, Product, Uniform
from pacfn.rand.monad import recipe
from pacfn.rand.stdgen import StdGen

X = TypeVar("X")

_FEW_MISTAKES = 20  # fewer expected than this measure an error to worse than a fifth
_FINEST = 100 * 2.0**-24  # a hundred steps of a 24-bit Float
_TARGETS = 100  # looked at, to say whether most are light


def warn_of_resolution(experiment: Experiment[X]) -> None:
    """Warn the caller's caller if epsilon is finer than the test set or the points can show."""
    epsilon, size = experiment.problem.pac.epsilon, experiment.test_size
    if experiment.risk == "sampled" and epsilon * size < _FEW_MISTAKES:
        warnings.warn(
            f"epsilon = {epsilon:g} is too small for a test set of {size:,} points, where it "
            f"means {epsilon * size:.3g} mistakes; use exact risk or a larger test size",
            stacklevel=3,
        )
    if epsilon < _FINEST and _may_be_single(recipe(experiment.problem.pac.distribution).law):
        warnings.warn(
            f"epsilon = {epsilon:g} is too small for a 24-bit Float (random_float) to resolve; "
            "draw points with random_double or uniform",
            stacklevel=3,
        )


def _may_be_single(law: Law) -> bool:
    match law:
        case Product(parts) | Mixture(parts):
            return any(map(_may_be_single, parts))
        case Given(whole):
            return _may_be_single(whole)
    return law is None or (isinstance(law, Uniform) and law.single_precision)


def light_targets(experiment: Experiment[X], gen: StdGen, trials: int) -> tuple[str, ...]:
    """A caution, if most of the first targets are so light that the empty concept passes."""
    pac = experiment.problem.pac._replace(learn_fn=lambda _: never)
    idle = replace(experiment, problem=replace(experiment.problem, pac=pac))
    n = min(trials, _TARGETS)
    light = sum(idle.run(0, gen, index).error <= pac.epsilon for index in range(n))
    if 2 * light <= n:
        return ()
    return (
        f"most targets ({light} of the first {n}) are lighter than epsilon = {pac.epsilon:g}, "
        "so a hypothesis that is always false passes with no examples",
    )
