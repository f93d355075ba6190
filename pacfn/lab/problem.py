"""A PAC tuple, with what the laboratory needs to know besides."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Generic, Literal, TypeAlias

from typing_extensions import TypeAliasType, TypeVar

from pacfn import _checks
from pacfn._checks import brief
from pacfn.bounds import Bound, NoGuarantee, counting
from pacfn.bounds.solvers import Relation
from pacfn.pac import Concept, Distribution, PACTuple
from pacfn.rand.monad import recipe

X = TypeVar("X")
Y = TypeVar("Y", default=bool)

Risk: TypeAlias = Literal["sampled", "exact", "held-out"]


@dataclass(frozen=True)
class Problem(Generic[X, Y]):
    """A bare `PACTuple` is the `Problem` that claims none of this."""

    pac: PACTuple[X, Y]
    _: KW_ONLY
    name: str = "problem"
    bounds: Sequence[Bound] = ()
    """Bounds that hold for this learner."""
    disputed: Sequence[Bound] = ()
    """Bounds that a text claims for it, wrongly. They are shown as not guaranteed."""
    monotone: bool = False
    """Whether a further clean example never makes a new mistake."""
    noise: float | Callable[[X, Y], float] = 0.0
    """The chance that a training label is flipped, or `noise(point, label)` for each example's."""
    test_distribution: Distribution[X] | None = None
    """Where error is measured, if not where the examples come from."""
    exact_error: Callable[[Concept[X, Y], Concept[X, Y]], float] | None = None
    """Your own formula for the error, from the target and the hypothesis."""
    best_in_class: Callable[[Concept[X, Y]], Concept[X, Y]] | None = None
    """The best hypothesis allowed for a target. Error is then the excess over its error."""
    vc_dimension: int | None = None
    """Of the class of targets. Figures then show the lower bound."""

    def __post_init__(self) -> None:
        if not isinstance(self.pac, PACTuple):
            raise TypeError(f"expected a PACTuple, got {brief(self.pac)}")
        for dist in (self.pac.distribution, self.pac.generate_concept, self.tested_on):
            recipe(dist)
        if not callable(self.pac.learn_fn):
            raise TypeError(f"learn_fn must be a function, got {brief(self.pac.learn_fn)}")
        for name in ("exact_error", "best_in_class"):
            if not (getattr(self, name) is None or callable(getattr(self, name))):
                raise TypeError(f"{name} must be a function, got {brief(getattr(self, name))}")
        epsilon = _checks.fraction("epsilon", self.pac.epsilon)
        if type(self.pac.epsilon) is not float:
            object.__setattr__(self, "pac", self.pac._replace(epsilon=epsilon))
        if not callable(self.noise):
            object.__setattr__(self, "noise", _checks.noise_rate(self.noise))
        if self.vc_dimension is not None:
            _checks.whole("vc_dimension", self.vc_dimension, 1)
        for name, given in (("bounds", self.bounds), ("disputed", self.disputed)):
            if not isinstance(given, Sequence) or not all(isinstance(b, Bound) for b in given):
                raise TypeError(
                    f"{name} must be a list of upper bounds, such as [half_line()], got "
                    f"{brief(given)}"
                )
            object.__setattr__(self, name, tuple(given))

    @property
    def tested_on(self) -> Distribution[X]:
        return self.pac.distribution if self.test_distribution is None else self.test_distribution

    @property
    def valid_bounds(self) -> tuple[Bound, ...]:
        """Those of `bounds` that survive the noise and the test distribution."""
        return self._surviving(self.bounds)

    def _surviving(self, bounds: Sequence[Bound]) -> tuple[Bound, ...]:
        if callable(self.noise) or self.tested_on is not self.pac.distribution:
            return ()
        return tuple(bound for bound in bounds if bound.tolerates(self.noise))


Learnable: TypeAlias = PACTuple[X, Y] | Problem[X, Y]
if sys.version_info[:2] == (3, 13) and not TYPE_CHECKING:  # whose unions fail on `Learnable[X]`
    Learnable = TypeAliasType("Learnable", Learnable, type_params=(X, Y))


def as_problem(pac: Learnable[X, Y]) -> Problem[X, Y]:
    return pac if isinstance(pac, Problem) else Problem(pac)


def at_epsilon(problem: Problem[X, Y], epsilon: float | None) -> Problem[X, Y]:
    return (
        problem if epsilon is None else replace(problem, pac=problem.pac._replace(epsilon=epsilon))
    )


def shown_bounds(problem: Problem[X, Y]) -> dict[str, Bound]:
    """The bounds that tables and figures show, each under its own column name."""
    disputed = problem._surviving(problem.disputed)
    shown: dict[str, Bound] = {}
    for bound in sorted((*problem.valid_bounds, *disputed), key=is_further):
        name = bound.name + ("_not_guaranteed" if bound in disputed else "")
        shown[f"{name}_{len(shown) + 1}" if name in shown else name] = bound
    return shown


def is_further(bound: Bound) -> bool:
    """Whether its column comes after all those of format version 1, which keep their places."""
    return type(bound).__module__ == counting.__name__


def bound_label(column: str) -> str:
    return column.replace("_not_guaranteed", " (not guaranteed)")


def sufficient(bound: Relation, epsilon: float, delta: float) -> int | None:
    try:
        return bound.sample_size(epsilon, delta)
    except NoGuarantee:
        return None


def promised(bound: Bound, m: int, delta: float) -> float | None:
    try:
        return bound.epsilon(m, delta)
    except NoGuarantee:
        return None
