"""Sums of binomial terms, in logarithms."""

import math

import numpy as np

from pacfn.columns import Array

MAX_TERMS = 100_000


def log_choose(n: int, most: int) -> Array:
    """log C(n, i) for i from 0 to `most`, or to n. Log-gammas would cancel at a large n."""
    i = np.arange(min(most, n), dtype=float)
    return np.concatenate([[0.0], np.log((float(n) - i) / (i + 1)).cumsum()])


def log_sum(terms: Array) -> float:
    return float(terms.max() + np.log(np.exp(terms - terms.max()).sum()))


def binomial_mass(hits: int, n: int, p: float) -> float:
    """The chance of exactly so many hits in n draws, for p strictly between 0 and 1."""
    ways = math.lgamma(n + 1) - math.lgamma(hits + 1) - math.lgamma(n - hits + 1)
    return math.exp(ways + hits * math.log(p) + (n - hits) * math.log1p(-p))
