"""Lower bounds: how many examples any learner needs. docs/proofs.md proves them."""

import math
from abc import ABC
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pacfn._base.checks import whole
from pacfn.bounds.solvers import Relation
from pacfn.bounds.sums import log_choose
from pacfn.bounds.upper import box_binomial
from pacfn.columns import Array

MAX_DIM = 512
AT_ONE = "two concepts that agree at one point and differ at another"


class LowerBound(Relation, ABC):
    """What no learner can beat, on the distribution and target that are hardest for it.

    `sample_size` gives how many examples are necessary, and `epsilon` the least error in reach.
    """

    def _no_epsilon(self, m: int, delta: float) -> str | None:
        if self._delta(m, 1e-300) <= delta:
            return "no epsilon is shown to be out of reach"
        return (
            "every epsilon below 1 is out of reach" if self._delta(m, 1 - 1e-15) > delta else None
        )

    def _rounded(self, m: int, unit: int) -> int:
        return m // unit * unit


@dataclass(frozen=True)
class vc_lower(LowerBound):
    """With fewer examples than `sample_size`, every learner fails on some distribution and target.

    >>> vc_lower(16).sample_size(epsilon=0.01, delta=0.05)
    656
    """

    dim: int

    formula = "δ ≥ P(r of d − 1 points of mass ε/r go unseen and are guessed wrong), at the best r"
    assumes = (
        "any learner, on the hardest distribution and target of a class of VC dimension d; at "
        f"d = 1, {AT_ONE}"
    )
    source = "pacfn's manual, which proves it"

    def __post_init__(self) -> None:
        object.__setattr__(self, "dim", whole("dim", self.dim, 1, MAX_DIM))

    def log_delta(self, m: int, epsilon: float) -> float:
        light = max(1, self.dim - 1)
        needed = np.arange(1, light + 1)
        needed = needed[needed > light * epsilon]
        if not len(needed):
            return -math.inf
        tails = _wrong_guesses(light)[needed - 1, : m + 1]
        # How many of the m examples fall on light points is binomial.
        rate, hits = (light * epsilon / needed)[:, None], np.arange(tails.shape[1])
        miss = np.log1p(-rate)
        logs = hits * (np.log(rate) - miss) + log_choose(m, len(hits) - 1)
        logs += float(m) * miss + tails
        peak = logs.max()
        return float(peak + np.log(np.exp(np.maximum(logs - peak, -60)).sum(axis=1).max()))


@dataclass(frozen=True)
class box_lower(LowerBound):
    """With fewer examples than `sample_size`, every learner of boxes fails on some distribution.

    It is about half of what `box_binomial` shows to be enough. Above ε = 1/(4d) it claims nothing.

    >>> box_lower(4).sample_size(epsilon=0.01, delta=0.05)
    655
    """

    dim: int

    _release = 3
    formula = "δ ≥ P(Binomial(m, 2ε) ≤ 2d − 1)"
    assumes = (
        "any learner of boxes in d dimensions, on the hardest distribution and box; ε ≤ 1/(4d)"
    )
    source = vc_lower.source

    def __post_init__(self) -> None:
        object.__setattr__(self, "dim", box_binomial(self.dim).dim)

    def log_delta(self, m: int, epsilon: float) -> float:
        holds = 4 * self.dim * epsilon <= 1
        return box_binomial(self.dim).log_delta(m, 2 * epsilon) if holds else -math.inf


@lru_cache(maxsize=2)
def _wrong_guesses(n: int) -> Array:
    """Row r - 1, column k: the log chance of r wrong guesses or more, after k light draws.

    Summed in this way no terms cancel. It stops where under 1e-13 is left, which lowers the bound.
    """
    wrong = np.arange(n + 1)
    chances = np.empty((math.ceil(n * (math.log(n) + 30)) + 1, n + 1))
    chances[0] = np.exp(log_choose(n, n) - n * math.log(2))
    for k in range(1, len(chances)):  # a draw mends a wrong guess with chance w / n
        chances[k] = chances[k - 1] * (1 - wrong / n)
        chances[k, :-1] += chances[k - 1, 1:] * wrong[1:] / n
    with np.errstate(divide="ignore"):
        return np.ascontiguousarray(np.log(chances[:, :0:-1].cumsum(axis=1)[:, ::-1]).T)
