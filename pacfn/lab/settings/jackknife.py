"""How far a loss would move with other rows to score it on: leave some out, and see."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pacfn import Concept, Dataset
from pacfn._base.types import X, Y
from pacfn.columns import Column, pack
from pacfn.columns.labels import as_array, classify
from pacfn.columns.lists import unzip
from pacfn.columns.storage import Indices
from pacfn.lab.losses import Loss

PARTS = 16
_ENOUGH_ROWS, _FEWEST_BLOCKS = 2000, 200  # that are scored; more would only cost predictions
_WORST = 0.02  # of the rows


def worth(blocks: Indices) -> float:
    """How many independent blocks of one size these rows are worth. Each row names its block."""
    sizes = np.bincount(blocks).astype(float)
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def memory(labels: Column[object], amounts: bool) -> float:
    """The correlation of each label with the next; for classes, their agreement beyond chance."""
    if amounts:
        centred = as_array(labels) - as_array(labels).mean(axis=0)
        return max(0.0, float((centred[1:] * centred[:-1]).sum() / (centred**2).sum()))
    chance = sum((count / len(labels)) ** 2 for count in Counter(labels).values())
    return max(0.0, (float(np.mean(labels.array[1:] == labels.array[:-1])) - chance) / (1 - chance))


def mean_and_spread(
    loss: Loss,
    hypothesis: Concept[X, Y],
    examples: Dataset[X, Y],
    blocks: Indices,
    keys: Sequence[float],
) -> tuple[float, float]:
    """The loss, and its standard deviation on one block's worth of rows, which may be infinite.

    The blocks are dealt into parts, in the order of their random `keys`, and each part is left
    out in turn.
    """
    names, blocks = np.unique(blocks, return_inverse=True)
    ranks = np.asarray(keys)[names].argsort().argsort()[blocks]
    most = max(_FEWEST_BLOCKS, _ENOUGH_ROWS * len(names) / len(blocks))
    used, parts = ranks < most, min(PARTS, len(names))
    kept = [(used & (ranks % parts != part)).nonzero()[0] for part in range(parts)]
    losses = [loss(hypothesis, pack(examples).take(rows)) for rows in kept if len(rows)]
    defined = [each for each in losses if math.isfinite(each)]
    if len(defined) < 3:
        return math.nan, math.inf
    scale = math.sqrt((parts - 1) * worth(blocks[used]))
    return float(np.mean(defined)), float(np.std(defined)) * scale


def share_of_the_worst(loss: Loss, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
    """How much of the loss goes with the fiftieth of the rows whose amounts are missed by most."""
    points, labels = unzip(examples)
    misses = abs(as_array(classify(hypothesis, points)).astype(float) - as_array(labels))
    misses = misses.reshape(len(labels), -1).sum(axis=1)
    rest = np.sort(misses.argsort()[: -math.ceil(_WORST * len(misses))])
    whole = loss(hypothesis, examples)
    return 1 - loss(hypothesis, pack(examples).take(rest)) / whole if len(rest) and whole else 0.0
