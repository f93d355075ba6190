"""A PAC tuple, with what the laboratory needs to know besides."""

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Generic, TypeAlias

from typing_extensions import TypeAliasType, TypeVar

import pacfn
from pacfn import Concept, Distribution, PACTuple
from pacfn._base import checks
from pacfn._base.checks import brief, is_function
from pacfn._base.types import X
from pacfn.bounds import Bound, LowerBound
from pacfn.lab.losses import ErrorRate, FunctionLoss, Loss, LossFunction
from pacfn.lab.quantities import Excess, Gap, Quantity
from pacfn.lab.report.terms import Terms
from pacfn.rand.facts import check_rand, constant_of

Y = TypeVar("Y", default=bool)

# On flipped labels, these do not make the fewest mistakes that their class allows.
_FIT_CLEAN_LABELS_ONLY: tuple[object, ...] = (
    *(pacfn.learn_interval, pacfn.learn_interval_loosest, pacfn.learn_interval_widest_gap),
    *(pacfn.learn_half_line, pacfn.learn_half_line_tightest, pacfn.learn_half_line_loosest),
    *(pacfn.learn_box, pacfn.learn_hyperbox, pacfn.learn_circle),
    *(pacfn.learn_literal_expression, pacfn.learn_literal_expression_as_published),
)


class GivenLabels:
    """Stands where a target would, in a problem whose labels are given and have no function."""

    loss: Loss | None = None


@dataclass(frozen=True)
class Problem(Generic[X, Y]):
    """A `PACTuple` with optional extras, such as noise and known bounds.

    Every function that takes a `Problem` also takes a bare `PACTuple`.

    Attributes:
        pac: The points, the targets, the learner and ε.
        name: The title of its figures.
        bounds: Bounds that hold for this learner. Tables and figures show them, and a caution says
            if a measurement shows one to be false.
        disputed: Bounds that a text wrongly claims for it. They are shown as not guaranteed.
        monotone: Whether one more correctly labelled example never leads the learner to a new
            mistake. The search for the least m is then quicker, and its interval narrower.
        noise: The chance, below a half, that a training label is flipped; or `noise(point, label)`
            for each example's own chance.
        test_distribution: Where error is measured, if not where the examples come from.
        exact_error: Your own formula for the error, as `exact_error(target, hypothesis)`.
        best_in_class: From a target to the best hypothesis that is allowed. A trial is then judged
            by how far its error is above that one's.
        vc_dimension: The VC dimension of the class of targets. With it, figures show a lower bound
            too.
        loss: `loss(labels, predictions)`, on NumPy arrays, in place of the error rate. Lower is
            better.
        noisy_test: Whether the labels that a hypothesis is tested on have the noise too.
        gap: Whether a trial is judged by its error minus its training error.
        lower_bounds: How many examples any learner of this class needs. They are shown beside
            `bounds`.

    Examples:
        >>> import pacfn as p
        >>> Problem(p.interval_pac, name="noisy intervals", noise=0.1).noise
        0.1
    """

    pac: PACTuple[X, Y]
    _: KW_ONLY
    name: str = "problem"
    bounds: Sequence[Bound] = ()
    disputed: Sequence[Bound] = ()
    monotone: bool = False
    noise: float | Callable[[X, Y], float] = 0.0
    test_distribution: Distribution[X] | None = None
    exact_error: Callable[[Concept[X, Y], Concept[X, Y]], float] | None = None
    best_in_class: Callable[[Concept[X, Y]], Concept[X, Y]] | None = None
    vc_dimension: int | None = None
    loss: LossFunction | None = None
    noisy_test: bool = False
    gap: bool = False
    lower_bounds: Sequence[LowerBound] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.pac, PACTuple):
            raise TypeError(f"expected a PACTuple, got {brief(self.pac)}")
        for dist in (self.pac.distribution, self.pac.generate_concept, self.tested_on):
            check_rand(dist)
        if not is_function(self.pac.learn_fn):
            raise TypeError(f"learn_fn must be a function, got {brief(self.pac.learn_fn)}")
        for name in ("exact_error", "best_in_class"):
            if not (getattr(self, name) is None or is_function(getattr(self, name))):
                raise TypeError(f"{name} must be a function, got {brief(getattr(self, name))}")
        epsilon = loss_of(self).limits.epsilon(self.pac.epsilon)
        if type(self.pac.epsilon) is not float:
            object.__setattr__(self, "pac", self.pac._replace(epsilon=epsilon))
        if not is_function(self.noise):
            object.__setattr__(self, "noise", checks.noise_rate(self.noise))
        if self.vc_dimension is not None:
            checks.whole("vc_dimension", self.vc_dimension, 1)
        if self.gap and self.best_in_class:
            raise ValueError("gap and best_in_class are two things to measure; give one of them")
        for name, kind in (("bounds", Bound), ("disputed", Bound), ("lower_bounds", LowerBound)):
            given = getattr(self, name)
            if not isinstance(given, Sequence) or not all(isinstance(b, kind) for b in given):
                example = "[half_line()]" if kind is Bound else "[box_lower(2)]"
                raise TypeError(
                    f"{name} must be a list of {kind.__name__}s, such as {example}, "
                    f"got {brief(given)}"
                )
            object.__setattr__(self, name, tuple(given))

    @property
    def tested_on(self) -> Distribution[X]:
        return self.pac.distribution if self.test_distribution is None else self.test_distribution

    @property
    def valid_bounds(self) -> tuple[Bound, ...]:
        """Those of `bounds` that still hold under this problem's loss, noise and test set."""
        return surviving(self, self.bounds)


Learnable: TypeAlias = PACTuple[X, Y] | Problem[X, Y]
"""A `PACTuple` or a `Problem`. Every question of the laboratory takes either."""
if sys.version_info[:2] == (3, 13) and not TYPE_CHECKING:  # whose unions fail on `Learnable[X]`
    Learnable = TypeAliasType("Learnable", Learnable, type_params=(X, Y))


def as_problem(pac: Learnable[X, Y]) -> Problem[X, Y]:
    return pac if isinstance(pac, Problem) else Problem(pac)


def at_epsilon(problem: Problem[X, Y], epsilon: float | None) -> Problem[X, Y]:
    return (
        problem if epsilon is None else replace(problem, pac=problem.pac._replace(epsilon=epsilon))
    )


def labels_of(problem: Problem[X, Y]) -> GivenLabels | None:
    """What the problem has in place of a target, if it was made from a table."""
    target = constant_of(problem.pac.generate_concept).value_or(None)
    found = inspect.unwrap(target) if callable(target) else None  # `traced` may have wrapped it
    return found if isinstance(found, GivenLabels) else None


def loss_of(problem: Problem[X, Y]) -> Loss:
    if problem.loss is not None:
        return FunctionLoss(problem.loss)
    return (given.loss if (given := labels_of(problem)) else None) or ErrorRate()


def quantity_of(problem: Problem[X, Y]) -> Quantity[X, Y]:
    if problem.best_in_class:
        return Excess(loss_of(problem), problem.best_in_class)
    return Gap(loss_of(problem)) if problem.gap else Quantity(loss_of(problem))


def terms_of(problem: Problem[X, Y]) -> Terms:
    """The words for the problem's loss, quantity and noise."""
    noise, quantity = problem.noise, quantity_of(problem)
    flips = ", noise by example" if callable(noise) else f", noise {noise:g}" if noise else ""
    if noise and problem.noisy_test:
        flips += " in training and test"
    return replace(quantity.loss.terms, quantity=quantity.name, noise=flips)


def surviving(problem: Problem[X, Y], bounds: Sequence[Bound]) -> tuple[Bound, ...]:
    """The bounds that still hold under the problem's loss, noise and test distribution."""
    if problem.tested_on is not problem.pac.distribution:
        return ()
    bounds = loss_of(problem).in_theory(bounds)
    if problem.noise and inspect.unwrap(problem.pac.learn_fn) in _FIT_CLEAN_LABELS_ONLY:
        bounds = [bound for bound in bounds if not bound._of_fewest_mistakes]
    if problem.noise and problem.noisy_test:  # one distribution of labelled points, with no target
        return tuple(bound for bound in bounds if bound.about != "error")
    if callable(problem.noise):
        return ()
    return tuple(bound for bound in bounds if bound.tolerates(problem.noise))
