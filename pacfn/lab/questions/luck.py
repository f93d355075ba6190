"""The luck of a table: how far its figures would move, had other rows been collected.

No number of shuffles reduces it. The luck of the scored rows comes from leaving out each sixteenth
of them in turn, in a few fits; groups go whole, and a time series in stretches. The luck of the
training rows is limited by the spread between shuffles that the scored rows do not explain.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pacfn import eval_rand
from pacfn._base.types import X, Y
from pacfn.lab.losses import Limits
from pacfn.lab.questions.power_law import Mean
from pacfn.lab.running.run import Run
from pacfn.lab.settings.pool import Luck, Pool
from pacfn.lab.trial import WORDS
from pacfn.rand.stdgen import skip

FITS = 4
BETWEEN_TABLES = 1.28 * 2**0.5  # standard errors, within which two tables are four times in five
_NORMAL = 1.2816  # the nine-in-ten point of the bell curve
# These were chosen with the benchmark.
_ERRORS = 1.2  # standard errors, within which one table is of the truth four times in five
_TRAINING = 0.3  # of the most that the training rows can add to the variance
_LEAN = 0.6  # of the shift in Wilson's interval, or in one on the logarithm
_FLOOR = 0.5  # of what one more mistake would add to the loss
_MEMORY = 0.8  # times the squared memory of a series, by which its luck is larger than it seems


class Margins(NamedTuple):
    halves: tuple[float, ...]
    """Half the width of the range, at each size."""
    lean: float
    """How far the middle of each range lies above its value."""


def of_scored_rows(run: Run[X, Y], pool: Pool, m: int) -> Luck:
    """From a few fits at size `m`."""
    found = []
    for index in range(FITS):
        with run.setting.locating(m, lambda: index):  # noqa: B023  # it is called at once
            found.append(eval_rand(pool.luck(m), skip(run.gen, WORDS * index)))
        if run.progress:
            run.progress(1)
    errors = [each.error for each in found if math.isfinite(each.error)]
    error = float(np.sqrt(np.mean(np.square(errors)))) if errors else math.inf
    return Luck(error, math.nan, float(np.mean([each.worst for each in found])))


def margins(means: Sequence[Mean], at: Mean, scored: float, pool: Pool, limits: Limits) -> Margins:
    """The ranges about these means. `scored` is the luck of the scored rows near the mean `at`."""
    from scipy.special import stdtrit  # slow to import

    if math.isinf(scored):
        return Margins((math.inf,) * len(means), 0.0)
    table = math.sqrt(scored**2 + _TRAINING * _of_training_rows(means[-5:-1], scored, pool))
    table *= 1 + _MEMORY * pool.memory**2
    # A luck that rests on few independent rows is itself uncertain, as Student's t allows.
    errors = _ERRORS * float(stdtrit(max(2, pool.fewest - 1), 0.9)) / _NORMAL
    step, skew = _step_and_skew(at.error, scored, pool, limits)
    halves = [math.hypot(errors * math.hypot(table, mean.noise), _FLOOR * step) for mean in means]
    return Margins(tuple(halves), _LEAN * _ERRORS**2 * skew)


def _of_training_rows(means: Sequence[Mean], scored: float, pool: Pool) -> float:
    """The most variance that the training rows can add, from how much shuffles differ.

    What the held-out rows do not explain of that is due to the sample. The table fixes a share of
    each sample, and so at most that share of its variance.
    """
    if pool.scored_on == "what follows":
        return 0.0
    found = []
    for mean in means:
        if (share := mean.m / pool.size) >= 1:
            continue
        explained = scored**2 * share / (1 - share) if pool.scored_on == "the rest" else 0.0
        unexplained = mean.noise**2 * mean.fits - explained
        found.append(share * unexplained / (1 - share))
    return max(0.0, float(np.mean(found)))


def _step_and_skew(loss: float, error: float, pool: Pool, limits: Limits) -> tuple[float, float]:
    """What one more mistake would add to the loss, and half the slope of its variance.

    Near its least value, a lucky table shows both a low loss and a low spread. So its range must
    lean away from that value, and have some width even where no mistake was seen.
    """
    if (limits.low, limits.high) == (0, 1):
        seen = error and 0 < loss < 1
        step = min(error**2 / (loss * (1 - loss)), 3 / pool.fewest) if seen else 1 / pool.fewest
        return step, step * (1 - 2 * loss) / 2
    positive = limits.low == 0 and loss > 0
    return 0.0, error**2 / (2 * loss) if positive else 0.0
