"""The standard error of a loss, by the bootstrap: the scored rows are drawn again, with repeats."""

import math
from collections.abc import Sequence

import numpy as np

from pacfn import Concept, Dataset, random_int, sample_from
from pacfn._types import X, Y
from pacfn.columns import pack
from pacfn.columns.storage import Indices
from pacfn.lab.losses import UNDEFINED, Loss
from pacfn.rand.monad import Rand, then

_RESAMPLES = 15
_MOST_BLOCKS = 2000  # in one resample; more would only cost predictions


def resamples(blocks: Indices) -> Rand[tuple[list[Indices], float]]:
    """Draw rows again, keeping each block whole. Also give the share that each draw is.

    `blocks` names each row's block. The second figure is a draw's size as a share of them all.
    """
    order = blocks.argsort(kind="stable")
    members = np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1)
    size = min(len(members), _MOST_BLOCKS)

    def rows(picks: Sequence[int]) -> tuple[list[Indices], float]:
        draws = np.reshape(picks, (_RESAMPLES, size)).tolist()
        return [np.concatenate([members[at] for at in each]) for each in draws], size / len(members)

    return then(sample_from(_RESAMPLES * size, random_int(0, len(members) - 1)), rows)


def spread(
    loss: Loss, examples: Dataset[X, Y], draws: list[Indices], hypothesis: Concept[X, Y]
) -> float:
    """The standard deviation of the loss over those draws of the examples."""
    losses = [loss(hypothesis, pack(examples).take(rows)) for rows in draws]
    defined = [each for each in losses if each != UNDEFINED]
    return float(np.std(defined, ddof=1)) if len(defined) > 2 else math.inf
