"""Bounds on δ, the chance that m examples leave an error above ε. See docs/bounds.md.

Each bound writes its formula once, as `log_delta`. `Bound` solves it for any unknown.
"""

import math
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import log
from numbers import Integral
from typing import ClassVar

__all__ = [
    "Bound",
    "NoGuarantee",
    "agnostic_erm",
    "angluin_laird",
    "box_binomial",
    "box_union",
    "conjunction_binomial",
    "consistent_interval",
    "finite_class",
    "half_line",
    "hoeffding",
    "vc_anthony_bartlett",
    "vc_blumer",
    "vc_deviation",
]

_MAX_M = 10**100
_MAX_DIM = 10**12
_DIGITS = 12  # past 10^12, float64 cannot tell m from its neighbours


class NoGuarantee(ValueError):
    """The question is well formed, but this bound promises nothing there."""


class Bound(ABC):
    """To define a bound, subclass this and write `log_delta`.

    >>> finite_class(3**10).sample_size(epsilon=0.1, delta=0.05)
    140
    """

    formula: ClassVar[str] = ""
    assumes: ClassVar[str] = ""
    source: ClassVar[str] = ""

    @abstractmethod
    def log_delta(self, m: int, epsilon: float) -> float:
        """The natural logarithm of the formula. Once below 0, it must not rise with m or ε."""

    @property
    def name(self) -> str:
        return type(self).__name__

    def tolerates(self, noise: float) -> bool:
        """Whether the bound still holds when training labels are flipped at this rate."""
        return noise == 0

    def delta(self, m: int, epsilon: float) -> float:
        """The most that the chance of failure can be. It is never above 1."""
        return self._delta(_whole("m", m, 0, _MAX_M), _fraction("epsilon", epsilon))

    def sample_size(self, epsilon: float, delta: float) -> int:
        """The least m that meets `delta`. Past 10^12, it is rounded up to 12 digits."""
        epsilon, delta = _fraction("epsilon", epsilon), _fraction("delta", delta)
        short, enough = -1, 1
        while not self._meets(enough, epsilon, delta):
            if enough == _MAX_M:
                raise NoGuarantee(f"no m up to the limit of {_MAX_M:.0e} is guaranteed")
            short, enough = enough, min(2 * enough, _MAX_M)
        while enough - short > 1:
            m = (short + enough) // 2
            short, enough = (short, m) if self._meets(m, epsilon, delta) else (m, enough)
        unit: int = 10 ** max(0, len(str(enough)) - _DIGITS)
        return -(-enough // unit) * unit

    def epsilon(self, m: int, delta: float) -> float:
        """The least ε that meets `delta`. Raises `NoGuarantee` if none below 1 does."""
        m, delta = _whole("m", m, 0, _MAX_M), _fraction("delta", delta)
        short, enough = 0.0, math.nextafter(1, 0)
        if not self._meets(m, enough, delta):
            raise NoGuarantee(f"no epsilon below 1 is guaranteed at m = {m}, delta = {delta:g}")
        while short < (middle := (short + enough) / 2) < enough:
            short, enough = (short, middle) if self._meets(m, middle, delta) else (middle, enough)
        return enough

    def _delta(self, m: int, epsilon: float) -> float:
        return math.exp(min(self.log_delta(m, epsilon), 0.0))

    def _meets(self, m: int, epsilon: float, delta: float) -> bool:
        if delta < sys.float_info.min:  # too few digits are left there to compare
            return self.log_delta(m, epsilon) <= log(delta)
        return self._delta(m, epsilon) <= delta


# These repeat `_checks`, word for word, so that this file can be read and copied alone.
def _whole(name: str, value: int, least: int, limit: float = math.inf) -> int:
    if not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, got {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, got {value}")
    if value > limit:
        raise ValueError(f"{name} must be within the limit of {limit:.0e}, got {_brief(value)}")
    return int(value)


def _fraction(name: str, value: float) -> float:
    if not 0 < value < 1:
        raise ValueError(f"{name} must be strictly between 0 and 1, got {value!r}")
    return float(value)


def _brief(value: float) -> str:
    return f"about 10^{math.log10(value):.2f}" if value > 10**40 else str(value)


@dataclass(frozen=True)
class _OverDim(Bound):
    dim: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "dim", _whole("dim", self.dim, 1, _MAX_DIM))


@dataclass(frozen=True, repr=False)
class _OverSize(Bound):
    size: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", _whole("size", self.size, 1))

    def __repr__(self) -> str:  # Python refuses to print integers of thousands of digits
        return f"{self.name}({', '.join(f'{k}={_brief(v)}' for k, v in vars(self).items())})"


class _Binomial(_OverDim):
    """The chance of at most `_hits` successes in m draws of probability ε."""

    @property
    @abstractmethod
    def _hits(self) -> int: ...

    def _delta(self, m: int, epsilon: float) -> float:
        from scipy.special import betaincc  # slow to import; `bdtr` is wrong from m = 10^8 on

        j = self._hits
        return 1.0 if j >= m else float(betaincc(j + 1.0, float(m - j), epsilon))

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
    formula = "δ ≤ 2H·exp(−2ε²m)"
    assumes = "H hypotheses; failure is any training error more than ε from its true error"
    source = "Hoeffding's inequality, with a union bound"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(2 * self.size) - 2 * epsilon**2 * m


class agnostic_erm(_OverSize):
    formula = "δ ≤ 2H·exp(−ε²m/2)"
    assumes = "fewest training mistakes over H hypotheses; ε is measured from the best of them"
    source = "Hoeffding's inequality at ε/2, with a union bound"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(2 * self.size) - epsilon**2 * m / 2


@dataclass(frozen=True, repr=False)
class angluin_laird(_OverSize):
    noise: float

    formula = "δ ≤ 2H·exp(−ε²(1 − 2η)²m/2)"
    assumes = "fewest training mistakes over H hypotheses, one the target; labels flip at rate η"
    source = "Angluin and Laird"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.noise < 0.5:
            raise ValueError(f"noise must be at least 0 and below 0.5, got {self.noise!r}")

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
    formula = "δ ≤ 4((2m)^d + 1)·exp(−ε²m/8)"
    assumes = "VC dimension d; failure is any training error more than ε from its true error"
    source = "Vapnik and Chervonenkis, in the form of Learning From Data"

    def log_delta(self, m: int, epsilon: float) -> float:
        power = self.dim * log(2 * m) if m else 0.0
        return log(4) + power + math.log1p(math.exp(-power)) - epsilon**2 * m / 8
