"""The luck of a table: how far its figures would move, had other rows been collected."""

import math

import numpy as np

from pacfn._types import X, Y
from pacfn.lab.running.run import Run
from pacfn.lab.settings.setting import Setting

FITS = 4
ERRORS = 1.25  # standard errors on either side of an 80% range; docs/forecast.md has the check
BETWEEN_TABLES = 1.28 * 2**0.5  # the same, for the difference between two tables


def standard_error(run: Run[X, Y], of_luck: Setting[X, Y], m: int) -> float:
    """How much a mean loss near size `m` varies between tables. Infinite if it cannot be told."""
    batches = Run(of_luck, run.gen, run.jobs, run.progress).at(m, range(FITS))
    found = [error for batch in batches for error in batch.errors if math.isfinite(error)]
    return float(np.sqrt(np.mean(np.square(found)))) if found else math.inf
