"""A PAC tuple, with what the laboratory needs to know besides."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeAlias, TypeVar

from pacfn import _checks
from pacfn._checks import brief
from pacfn.bounds import Bound, NoGuarantee
from pacfn.pac import Distribution, PACTuple
from pacfn.rand.monad import recipe

X = TypeVar("X")


@dataclass(frozen=True)
class Problem(Generic[X]):
    """A bare `PACTuple` is the `Problem` that claims none of this."""

    pac: PACTuple[X, bool]
    _: KW_ONLY
    name: str = "problem"
    bounds: Sequence[Bound] = ()
    """Bounds that hold for this learner."""
    disputed: Sequence[Bound] = ()
    """Bounds that a text claims for it, wrongly. They are shown as not guaranteed."""
    monotone: bool = False
    """Whether a further clean example never makes a new mistake."""
    noise: float = 0.0
    """The rate at which training labels are flipped. Error is against the clean target."""
    test_distribution: Distribution[X] | None = None
    """Where error is measured, if not where the examples come from."""

    def __post_init__(self) -> None:
        if not isinstance(self.pac, PACTuple):
            raise TypeError(f"expected a PACTuple, got {brief(self.pac)}")
        for dist in (self.pac.distribution, self.pac.generate_concept, self.tested_on):
            recipe(dist)
        if not callable(self.pac.learn_fn):
            raise TypeError(f"learn_fn must be a function, got {brief(self.pac.learn_fn)}")
        _checks.fraction("epsilon", self.pac.epsilon)
        _checks.noise_rate(self.noise)
        for name, given in (("bounds", self.bounds), ("disputed", self.disputed)):
            if not isinstance(given, Sequence) or not all(isinstance(b, Bound) for b in given):
                raise TypeError(f"{name} must be a list such as [half_line()], got {brief(given)}")
            object.__setattr__(self, name, tuple(given))

    @property
    def tested_on(self) -> Distribution[X]:
        return self.pac.distribution if self.test_distribution is None else self.test_distribution

    @property
    def valid_bounds(self) -> tuple[Bound, ...]:
        """Those of `bounds` that survive the noise and the test distribution."""
        return self._surviving(self.bounds)

    def _surviving(self, bounds: Sequence[Bound]) -> tuple[Bound, ...]:
        same = self.tested_on is self.pac.distribution
        return tuple(bound for bound in bounds if same and bound.tolerates(self.noise))


Learnable: TypeAlias = PACTuple[X, bool] | Problem[X]


def as_problem(pac: Learnable[X]) -> Problem[X]:
    return pac if isinstance(pac, Problem) else Problem(pac)


def shown_bounds(problem: Problem[X]) -> dict[str, Bound]:
    """The bounds that tables and figures show, each under its own column name."""
    disputed = problem._surviving(problem.disputed)
    shown: dict[str, Bound] = {}
    for bound in (*problem.valid_bounds, *disputed):
        name = bound.name + ("_not_guaranteed" if bound in disputed else "")
        shown[f"{name}_{len(shown) + 1}" if name in shown else name] = bound
    return shown


def bound_label(column: str) -> str:
    return column.replace("_not_guaranteed", " (not guaranteed)")


def sufficient(bound: Bound, epsilon: float, delta: float) -> int | None:
    try:
        return bound.sample_size(epsilon, delta)
    except NoGuarantee:
        return None


def promised(bound: Bound, m: int, delta: float) -> float | None:
    try:
        return bound.epsilon(m, delta)
    except NoGuarantee:
        return None
