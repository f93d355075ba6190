"""Scales: the values that one leaf of a `Rand` can give, numbered in order.

Each value has an *index*, an integer. The nearer its index is to 0, the simpler a value is. A scale
of real numbers can also be read at a *precision*, from 0 to its `finest`. Precision 0 keeps only
its roundest numbers, and each further one halves the step between them.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from pacfn.columns import Column, pack
from pacfn.rand.distributions.primitives import random_word64
from pacfn.rand.laws import Cdf, Finite, Normal, Uniform
from pacfn.rand.monad import Rand
from pacfn.rand.replay import result_of
from pacfn.rand.sampling import eval_rand
from pacfn.rand.stdgen import WORD, mk_std_gen
from pacfn.rand.tree import Plan, plan_of

_BITS = 19  # of a range. Single precision has 24, so it can part any two neighbours.
_FEWEST_BITS = 12  # of a range that is narrow beside its own numbers
_DEVIATIONS = 5  # from a normal's mean to its ends
_ROUNDED = 4  # below this precision, quantiles are cut to two digits


class Scale:
    """The integers from `first` to `last`. Every other scale numbers its values so."""

    finest = 0

    def __init__(self, first: int, last: int) -> None:
        self.first, self.last = first, last

    def value(self, index: int, wanted: Iterable[float] = ()) -> object:
        """The value at an index. If one of `wanted` has the same index, it is given instead."""
        return index

    def index_of(self, number: float) -> int | None:
        """The index of the nearest value; None if the values are not numbers."""
        return self.within(round(number))

    def typical(self, u: float) -> int:
        """An index, in the distribution's own proportions if `u` is uniform from 0 to 1."""
        return self.within(self.first + int(u * (self.last - self.first + 1)))

    def within(self, index: int) -> int:
        return max(self.first, min(index, self.last))

    def rounded(self, index: int, precision: int) -> int:
        """The first index of that precision, going away from 0."""
        stride = 1 << self.finest - precision
        away = -(-abs(index) // stride) * stride
        return self.within(away if index > 0 else -away)

    def precision_of(self, index: int) -> int:
        """The first precision that has this index."""
        return max(0, self.finest - (index & -index).bit_length() + 1) if index else 0


class _Reals(Scale):
    """Multiples of a power of two, so that they print briefly and two scales share them."""

    def __init__(self, low: float, high: float, single: bool = False) -> None:
        width, size = high - low, max(abs(low), abs(high), 1)
        step = max(width / 2**_BITS, min(size / 2**21, width / 2**_FEWEST_BITS), math.ulp(width))
        least, coarsest = math.ceil(math.log2(step)), min(0, math.floor(math.log2(width)) - 1)
        self._low, self._high, self._step, self._single = low, high, 2.0**least, single
        self.finest = max(0, coarsest - least)
        super().__init__(math.floor(low / self._step), math.ceil(high / self._step))

    def value(self, index: int, wanted: Iterable[float] = ()) -> float:
        for number in () if self._single else wanted:
            if self._low <= number <= self._high and round(number / self._step) == index:
                return float(number)
        return self._inside(index * self._step)

    def index_of(self, number: float) -> int:
        return self.within(round(self._inside(number) / self._step))

    def _inside(self, number: float) -> float:
        return float(max(self._low, min(number, self._high)))


class _Bell(_Reals):
    def __init__(self, law: Normal) -> None:
        reach = max(_DEVIATIONS * law.sd, math.ulp(law.mean))
        super().__init__(law.mean - reach, law.mean + reach)
        self._law = law

    def typical(self, u: float) -> int:
        from statistics import NormalDist  # slow to import

        return self.index_of(NormalDist(self._law.mean, self._law.sd).inv_cdf(u or 0.5))


class _Quantiles(Scale):
    """Any law on the line, at evenly spaced probabilities. So no value falls in a gap."""

    def __init__(self, law: Cdf, quantile: Callable[[float], float]) -> None:
        self._law, self._quantile = law, quantile
        self._zero = round(law.cdf(0) * 2**_BITS)
        self._at = cache(self._find)  # SciPy takes long over one number
        self.finest = 0 if law.pmf(quantile(0.5)) else _BITS - 2
        super().__init__(1 - self._zero, 2**_BITS - 1 - self._zero)

    def value(self, index: int, wanted: Iterable[float] = ()) -> float:
        return self._at(index)

    def index_of(self, number: float) -> int:
        return self.within(round(self._law.cdf(number) * 2**_BITS) - self._zero)

    def _find(self, index: int) -> float:
        exact = self._quantile((index + self._zero) / 2**_BITS)
        short = float(f"{exact:.2g}") if index else 0.0
        coarse = self.precision_of(index) < _ROUNDED or index in (self.first, self.last)
        return short if self.finest and coarse and self._surrounds(short) else exact

    def _surrounds(self, number: float) -> bool:
        reach = 1e-6 * (abs(number) or 1)
        below, at, above = (self._law.cdf(number + step) for step in (-reach, 0, reach))
        return below < at < above


class _Listed(Scale):
    def __init__(self, law: Finite) -> None:
        values, weights = pack(law.values), np.asarray(law.weights)
        rows = weights.nonzero()[0]
        self._numeric = values.array.dtype.kind in "if" and not np.isnan(values.array).any()
        if self._numeric or values.array.dtype.kind == "b":
            rows = rows[values.array[rows].argsort(kind="stable")]
        self._values: Column[object] = values.take(rows)
        self._edges = weights[rows].cumsum()[:-1]
        # Numbers count from the one nearest 0, and anything else from the first that was listed.
        self._zero = int(abs(self._values.array).argmin()) if self._numeric else 0
        super().__init__(-self._zero, len(rows) - 1 - self._zero)

    def value(self, index: int, wanted: Iterable[float] = ()) -> object:
        return self._values[index + self._zero]

    def index_of(self, number: float) -> int | None:
        if not self._numeric:
            return None
        return self.within(int(self._values.array.searchsorted(number)) - self._zero)

    def typical(self, u: float) -> int:
        return int(self._edges.searchsorted(u)) - self._zero


class Seeds(Scale):
    """Real draws, each from its own seed, of a `Rand` that says nothing of its values."""

    def __init__(self, dist: Rand[object]) -> None:
        super().__init__(0, 2**32 - 1)
        self._dist = dist

    def value(self, index: int, wanted: Iterable[float] = ()) -> object:
        return result_of(eval_rand, self._dist, mk_std_gen(index))

    def index_of(self, number: float) -> None:
        return None


def scale_of(plan: Plan) -> Scale:
    """The scale of a primitive."""
    match law := plan.law:
        case Finite():
            return _Listed(law)
        case Uniform():
            return _Reals(law.low, law.high, law.single_precision)
        case Normal():
            return _Bell(law)
        case Cdf(ends=(low, high)):
            return Scale(low, high)
        case Cdf() if law.quantile:
            return _Quantiles(law, law.quantile)
    if plan is plan_of(random_word64):
        return Scale(0, WORD)
    return Seeds(Rand(plan))


def numbers_among(values: Iterable[object]) -> Sequence[float]:
    """Those that a scale can find an index for."""
    return [x for x in values if (type(x) is int or type(x) is float) and abs(x) < 1e300]
