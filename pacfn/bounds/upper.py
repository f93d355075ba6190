"""Bounds on δ, the chance that m examples leave an error above ε. See docs/bounds.md.

>>> finite_class(3**10).sample_size(epsilon=0.1, delta=0.05)
140
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from math import log

from pacfn._base.checks import brief, noise_rate, whole
from pacfn.bounds.solvers import Bound
from pacfn.bounds.sums import binomial_mass

_MAX_DIM = 10**12


@dataclass(frozen=True)
class _OverDim(Bound):
    dim: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "dim", whole("dim", self.dim, 1, _MAX_DIM))


@dataclass(frozen=True, repr=False)
class _OverSize(Bound):
    size: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", whole("size", self.size, 1))

    def __repr__(self) -> str:  # Python refuses to print integers of thousands of digits
        return f"{self.name}({', '.join(f'{k}={brief(v)}' for k, v in vars(self).items())})"


class _Binomial(_OverDim):
    """The chance of at most `_hits` successes in m draws of probability ε."""

    @property
    @abstractmethod
    def _hits(self) -> int: ...

    def _delta(self, m: int, epsilon: float) -> float:
        from scipy.special import betaincc  # slow to import; `bdtr` is wrong from m = 10^8 on

        j = self._hits
        return 1.0 if j >= m else float(betaincc(j + 1.0, float(m - j), epsilon))

    def _rough_delta(self, m: int, epsilon: float) -> float:
        if self._hits >= m:
            return 1.0
        largest = range(max(0, self._hits - 200), self._hits + 1)
        return 0.999 * sum(binomial_mass(hits, m, epsilon) for hits in largest)

    def log_delta(self, m: int, epsilon: float) -> float:
        delta = self._delta(m, epsilon)
        return log(delta) if delta else -math.inf


@dataclass(frozen=True)
class half_line(Bound):
    formula = "δ ≤ 2·exp(−εm)"
    assumes = "any consistent threshold on the line"
    source = "PAC Examples"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(2) - epsilon * m


@dataclass(frozen=True)
class consistent_interval(Bound):
    formula = "δ ≤ 4·exp(−εm/2)"
    assumes = "a consistent interval that is empty when no example is positive"
    source = "PAC Examples, with the condition that it lacks"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(4) - epsilon * m / 2


class box_union(_OverDim):
    formula = "δ ≤ 2d·exp(−εm/(2d))"
    assumes = "the tightest box in d dimensions; an interval at d = 1"
    source = "A Big-O for Learning"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(2 * self.dim) - epsilon * m / (2 * self.dim)


class box_binomial(_Binomial):
    formula = "δ ≤ P(Binomial(m, ε) ≤ 2d − 1)"
    assumes = box_union.assumes
    source = "pacfn's manual, which proves it"

    @property
    def _hits(self) -> int:
        return 2 * self.dim - 1


class finite_class(_OverSize):
    formula = "δ ≤ H·exp(−εm)"
    assumes = "any consistent learner over H hypotheses"
    source = "A Big-O for Learning; known as the Occam bound"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(self.size) - epsilon * m


class conjunction_binomial(_Binomial):
    formula = "δ ≤ P(Binomial(m, ε) ≤ d)"
    assumes = "the elimination learner for conjunctions over d variables"
    source = box_binomial.source

    @property
    def _hits(self) -> int:
        return self.dim


class hoeffding(_OverSize):
    about = "gap"
    formula = "δ ≤ 2H·exp(−2ε²m)"
    assumes = "H hypotheses; failure is any training error more than ε from its true error"
    source = "Hoeffding's inequality, with a union bound"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(2 * self.size) - 2 * epsilon**2 * m


class agnostic_erm(_OverSize):
    about = "excess"
    _of_fewest_mistakes = True
    formula = "δ ≤ 2H·exp(−ε²m/2)"
    assumes = "fewest training mistakes over H hypotheses; ε is measured from the best of them"
    source = "Hoeffding's inequality at ε/2, with a union bound"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(2 * self.size) - epsilon**2 * m / 2


@dataclass(frozen=True, repr=False)
class angluin_laird(_OverSize):
    noise: float

    _of_fewest_mistakes = True
    formula = "δ ≤ 2H·exp(−ε²(1 − 2η)²m/2)"
    assumes = "fewest training mistakes over H hypotheses, one the target; labels flip at rate η"
    source = "Angluin and Laird"

    def __post_init__(self) -> None:
        super().__post_init__()
        rate = noise_rate(self.noise)
        object.__setattr__(self, "noise", self.noise if type(self.noise) is int else rate)

    def tolerates(self, noise: float) -> bool:
        return noise <= self.noise

    def log_delta(self, m: int, epsilon: float) -> float:
        return agnostic_erm(self.size).log_delta(m, epsilon * (1 - 2 * self.noise))


class vc_blumer(_OverDim):
    formula = "m ≥ max(4/ε·log₂(2/δ), 8d/ε·log₂(13/ε))"
    assumes = "any consistent learner over a class of VC dimension d"
    source = "Blumer, Ehrenfeucht, Haussler and Warmuth"

    def log_delta(self, m: int, epsilon: float) -> float:
        if epsilon * m < 8 * self.dim * math.log2(13 / epsilon):
            return 0.0
        return log(2) * (1 - epsilon * m / 4)


class vc_anthony_bartlett(_OverDim):
    formula = "m ≥ 4/ε·(d·ln(12/ε) + ln(2/δ))"
    assumes = vc_blumer.assumes
    source = "Anthony and Bartlett"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(2) + self.dim * log(12 / epsilon) - epsilon * m / 4


class vc_deviation(_OverDim):
    about = "gap"
    formula = "δ ≤ 4((2m)^d + 1)·exp(−ε²m/8)"
    assumes = "VC dimension d; failure is any training error more than ε from its true error"
    source = "Vapnik and Chervonenkis, in the form of Learning From Data"

    def log_delta(self, m: int, epsilon: float) -> float:
        power = self.dim * log(2 * m) if m else 0.0
        return log(4) + power + math.log1p(math.exp(-power)) - epsilon**2 * m / 8
