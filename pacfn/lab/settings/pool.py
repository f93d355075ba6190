"""How far a figure from a table would move, had other rows been collected.

Every trial on a table uses the same rows, so no number of trials reduces this standard error. It is
found by the jackknife: the rows are dealt into parts, and each part is left out of the scoring in
turn. Groups stay whole, and a time series is dealt in stretches.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pacfn.columns import Array
from pacfn.columns.storage import Indices

PARTS = 16
_ENOUGH_ROWS, _FEWEST_BLOCKS = 2000, 200  # that are scored; more would only cost predictions
_TRAINING = 0.3  # of the variance that a row adds by being scored, it adds by being trained on
_LEAST_UNUSED = 1 / 15  # of the rows; with fewer unused, trials are as good as copies of each other


class Jackknifed(float):
    """A trial's figure, with what each part of the rows adds to it."""

    influence: Array
    """How much higher the figure is for having each part."""
    shares: Array
    """Each part's share of the rows that were scored."""
    worst: float = 0.0
    """The share of the loss that a few rows carry, where labels are amounts."""

    def less(self, other: "Jackknifed") -> "Jackknifed":
        """The difference between two figures on the same rows."""
        found = Jackknifed(self - other)
        with np.errstate(invalid="ignore"):
            found.influence, found.shares = self.influence - other.influence, self.shares
        return found


def jackknifed(figure: float, on: Callable[[Indices], float], blocks: Indices) -> Jackknifed:
    """`on` gives the figure on some of the scored rows. `blocks` numbers each at random."""
    names = np.unique(blocks)
    most = max(_FEWEST_BLOCKS, _ENOUGH_ROWS * len(names) // len(blocks))
    used = np.flatnonzero(blocks <= names[:most][-1])
    parts, found = blocks[used] % PARTS, Jackknifed(figure)
    found.shares = np.bincount(parts, minlength=PARTS) / len(used)
    whole = figure if len(used) == len(blocks) else on(used)
    without = [on(used[parts != at]) if 0 < w < 1 else whole for at, w in enumerate(found.shares)]
    with np.errstate(invalid="ignore"):
        change = (whole - np.array(without)) * (1 - found.shares)
    found.influence = change * math.sqrt(len(used) / len(blocks))
    return found


class Spread(NamedTuple):
    """A standard error, and from how many parts it was estimated."""

    error: float
    """Infinite if it cannot be told."""
    parts: int


def spread_of_mean(figures: Sequence[Jackknifed]) -> Spread:
    """What the choice of the scored rows adds to the mean of these figures, or to just one."""
    if not figures or not math.isfinite(mean := sum(figures) / len(figures)):
        return Spread(math.inf, PARTS)
    # A part counts within each trial, and also by the trials that it is scored in.
    each = np.array([f.influence + f.shares * (f - mean) for f in figures])
    known = np.isfinite(each)
    parts = int((known & (np.array([f.shares for f in figures]) > 0)).any(axis=0).sum())
    if parts < 3:
        return Spread(math.inf, PARTS)
    influence = np.where(known, each, 0).mean(axis=0)
    return Spread(math.sqrt((influence**2).sum() * parts / (parts - 1)), parts)


class Pool(NamedTuple):
    """The fixed collection of rows that all of a setting's examples come from."""

    size: int
    """In the units of m."""
    scored: float
    """How many independent examples all the rows that can be scored are worth."""
    trained: float
    """The same, of those that can be trained on."""
    fewest: float
    """The same, of those that a score may rest on, such as a rare class."""
    parts: float
    """How many equal parts the jackknife's are worth. Unequal groups make unequal parts."""
    hidden: float
    """How many times larger the variance may be than the jackknife shows."""

    def widening(self, scored: float = 1, m: float = 0, of_mean: bool = False) -> float:
        """From the standard error of the scored rows alone, to the whole standard error.

        `scored` is the share of them that a figure rests on. Trials with `m` training examples
        share some of them, and so differ less than trials on fresh examples would. To the mean
        of the trials that matters only once they use over four fifths of the rows.
        """
        unused = min(1, max(1 - m / self.size, _LEAST_UNUSED) * (5 if of_mean else 1))
        return math.sqrt(self.hidden / scored + _TRAINING * self.scored / self.trained / unused)


def worth(blocks: Indices) -> float:
    """How many independent blocks of one size these rows are worth. Each row names its block."""
    sizes = np.bincount(blocks).astype(float)
    return float(sizes.sum() ** 2 / (sizes**2).sum())
