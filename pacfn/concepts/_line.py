"""What the learners on the real line share."""

from collections.abc import Sequence

import numpy as np

from pacfn._labels import truths
from pacfn.columns import Array, Column, Flat, select, unzip


def get_negative_points(data_list: Sequence[tuple[float, bool]]) -> Column[float]:
    points, labels = unzip(data_list)
    return select(~truths(labels), points)


def midway(left: float, right: float) -> float:
    """The midpoint, or `left` if no float lies between the two."""
    middle = left / 2 + right / 2  # the sum could overflow
    return middle if min(left, right) < middle < max(left, right) else left


def running_gain(data_list: Sequence[tuple[float, bool]]) -> tuple[Column[float], Array]:
    """The distinct points in order, and positives minus negatives among the first i of them.

    Calling points i to j - 1 positive saves `gain[j] - gain[i]` mistakes over calling none.
    """
    points, labels = unzip(data_list)
    distinct, place = np.unique(points.array, return_inverse=True)
    votes = np.bincount(place, np.where(truths(labels), 1, -1))
    return Flat(distinct), np.concatenate([[0], votes.cumsum()])
