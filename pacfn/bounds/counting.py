"""Bounds that come from counting the ways to label a sample, or the small subsets of it."""

import math
from functools import lru_cache
from math import log

import numpy as np

from pacfn._base.checks import whole
from pacfn.bounds.sums import MAX_TERMS, log_choose, log_sum
from pacfn.bounds.upper import _Binomial, _OverDim, _OverSize, box_binomial, vc_deviation


@lru_cache(maxsize=64)  # solving for ε asks for the same sum at every step
def _log_sauer(dim: int, n: int) -> float:
    return log_sum(log_choose(n, dim))


class _Summed(_OverDim):
    _release = 2

    def __post_init__(self) -> None:
        object.__setattr__(self, "dim", whole("dim", self.dim, 1, MAX_TERMS))


class vc_consistent(_Summed):
    formula = "δ ≤ 4·S(d, 2m)·2^(−εm)"
    assumes = "a consistent hypothesis in a class of VC dimension d; S is Sauer's sum"
    source = box_binomial.source

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(4) + _log_sauer(self.dim, 2 * m) - epsilon * m * log(2)


class vc_sauer(_Summed):
    about = "gap"
    formula = "δ ≤ 4·S(d, 2m)·exp(−ε²m/8)"
    assumes = vc_deviation.assumes
    source = "Vapnik and Chervonenkis, with Sauer's sum"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(4) + _log_sauer(self.dim, 2 * m) - epsilon**2 * m / 8


class rademacher(_Summed):
    about = "gap"
    formula = "δ ≤ exp(−2m(ε − √(2·ln S(d, m)/m))²)"
    assumes = "VC dimension d; failure is any true error more than ε above its training error"
    source = "Rademacher complexity, by Massart's lemma"

    def log_delta(self, m: int, epsilon: float) -> float:
        root = math.sqrt(2 * _log_sauer(self.dim, m) / m) if m else 1.0
        return -2 * m * max(0.0, epsilon - root) ** 2


class hoeffding_one_sided(_OverSize):
    _release = 2
    about = "gap"
    formula = "δ ≤ H·exp(−2ε²m)"
    assumes = "H hypotheses; failure is any true error more than ε above its training error"
    source = "Hoeffding's inequality, with a union bound"

    def log_delta(self, m: int, epsilon: float) -> float:
        return log(self.size) - 2 * epsilon**2 * m


class compression(_Summed):
    formula = "δ ≤ Σ C(m, i)·(1 − ε)^(m − i), i = 0..d"
    assumes = "a consistent hypothesis that is rebuilt from at most d of the examples"
    source = "Littlestone and Warmuth"

    def log_delta(self, m: int, epsilon: float) -> float:
        subsets = log_choose(m, self.dim)
        return log_sum(subsets + (float(m) - np.arange(len(subsets))) * math.log1p(-epsilon))


class support_binomial(_Binomial):
    _release = 2
    formula = "δ ≤ P(Binomial(m, ε) ≤ d − 1)"
    assumes = (
        "a one-pass rule that changes at most d times, and errs only on points that would "
        "change it, a set that never grows; or a convex programme in d variables with one solution"
    )
    source = "pacfn's manual; Campi and Garatti for convex programmes"

    @property
    def _hits(self) -> int:
        return self.dim - 1
