"""A relation between m, ε and δ, written once as `log_delta` and solved for any of the three."""

import math
import sys
from abc import ABC, abstractmethod
from math import log
from typing import ClassVar, Literal, TypeAlias

from pacfn._base.checks import fraction, whole
from pacfn._base.types import Int

Quantity: TypeAlias = Literal["error", "excess", "gap"]
"""What ε limits: the error, its excess over the best in the class, or over the training error."""

_MAX_M = 10**100
_BELOW_ONE = math.nextafter(1, 0)
_DIGITS = 12  # past 10^12, float64 cannot tell m from its neighbours


class NoGuarantee(ValueError):
    """The question is well formed, but this bound promises nothing there."""


class Relation(ABC):
    """What upper and lower bounds share."""

    formula: ClassVar[str] = ""
    assumes: ClassVar[str] = ""
    source: ClassVar[str] = ""
    about: ClassVar[Quantity] = "error"
    _release: ClassVar[int] = 1  # in which it first came; a later bound's CSV column comes later

    @abstractmethod
    def log_delta(self, m: int, epsilon: float) -> float:
        """The natural logarithm of the formula. Once below 0, it must not rise with m or ε."""

    def __init_subclass__(cls) -> None:
        if cls.__doc__ is None and {"formula", "assumes", "source"} <= vars(cls).keys():
            cls.__doc__ = f"The bound {cls.formula}.\n\nFor {cls.assumes}.\nSource: {cls.source}."

    @property
    def name(self) -> str:
        return type(self).__name__

    def delta(self, m: Int, epsilon: float) -> float:
        """The chance that `m` examples leave an error above `epsilon`, by this formula."""
        return self._delta(whole("m", m, 0, _MAX_M), fraction("epsilon", epsilon))

    def sample_size(self, epsilon: float, delta: float) -> int:
        """The least m that meets `delta`. Past 10^12, it is rounded safely to 12 digits."""
        epsilon, delta = fraction("epsilon", epsilon), fraction("delta", delta)
        short, enough = -1, 1
        while not self._meets(enough, epsilon, delta):
            if enough == _MAX_M:
                raise NoGuarantee(f"no m up to the limit of {_MAX_M:.0e} is guaranteed")
            short, enough = enough, min(2 * enough, _MAX_M)
        while enough - short > 1:
            m = (short + enough) // 2
            short, enough = (short, m) if self._meets(m, epsilon, delta) else (m, enough)
        return self._rounded(enough, 10 ** max(0, len(str(enough)) - _DIGITS))

    def epsilon(self, m: Int, delta: float, *, default: float | None = None) -> float:
        """The least ε that meets `delta`. If none below 1 does: `default`, or `NoGuarantee`."""
        m, delta = whole("m", m, 0, _MAX_M), fraction("delta", delta)
        if why := self._no_epsilon(m, delta):
            if default is None:
                raise NoGuarantee(f"{why} at m = {m}, delta = {delta:g}")
            return default
        short, enough = 0.0, _BELOW_ONE
        while short < (middle := (short + enough) / 2) < enough:
            short, enough = (short, middle) if self._meets(m, middle, delta) else (middle, enough)
        return enough

    def _no_epsilon(self, m: int, delta: float) -> str | None:
        return None if self._meets(m, _BELOW_ONE, delta) else "no epsilon below 1 is guaranteed"

    def _rounded(self, m: int, unit: int) -> int:
        return -(-m // unit) * unit

    def _delta(self, m: int, epsilon: float) -> float:
        return math.exp(min(self._log_delta(m, epsilon), 0.0))

    def _rough_delta(self, m: int, epsilon: float) -> float:
        """`delta`, or a little less, without a slow import."""
        return self._delta(m, epsilon)

    def _log_delta(self, m: int, epsilon: float) -> float:
        if math.isnan(found := self.log_delta(m, epsilon)):
            raise ValueError(f"{self.name}.log_delta gave nan at m = {m}, epsilon = {epsilon:g}")
        return found

    def _meets(self, m: int, epsilon: float, delta: float) -> bool:
        if delta < sys.float_info.min:  # too few digits are left there to compare
            return self._log_delta(m, epsilon) <= log(delta)
        return self._delta(m, epsilon) <= delta


class Bound(Relation):
    """A limit on δ, the chance of failure. To add one, subclass this and write `log_delta`."""

    _of_fewest_mistakes: ClassVar[bool] = False  # whether it is only for a learner that makes them

    def tolerates(self, noise: float) -> bool:
        """Whether the bound still holds when training labels are flipped at this rate."""
        return noise == 0
