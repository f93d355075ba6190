"""What the learners on the real line share."""

import numpy as np

from pacfn._base.checks import brief
from pacfn.columns import Array, Column, Flat
from pacfn.columns.labels import truths
from pacfn.columns.lists import ordered, select, unzip
from pacfn.pac import Dataset


def by_label(data_list: Dataset[float, bool]) -> tuple[Column[float], Column[float]]:
    """The positive points and the negative ones."""
    points, labels = unzip(data_list)
    positive = truths(labels)
    return select(positive, ordered(points)), select(~positive, points)


def midway(left: float, right: float) -> float:
    """The midpoint, or `left` if no float lies between the two."""
    if isinstance(left, tuple):
        raise TypeError(
            f"a point on the line must be a number, got {brief(left)}; from a frame, pass the "
            "column itself"
        )
    middle = left / 2 + right / 2  # the sum could overflow
    return middle if min(left, right) < middle < max(left, right) else left


def running_gain(data_list: Dataset[float, bool]) -> tuple[Column[float], Array]:
    """The distinct points in order, and positives minus negatives among the first i of them.

    Calling points i to j - 1 positive saves `gain[j] - gain[i]` mistakes over calling none.
    """
    points, labels = unzip(data_list)
    order = ordered(points).array.argsort()
    xs, gain = points.array[order], np.zeros(len(order) + 1, np.int64)
    (2 * truths(labels)[order] - 1).cumsum(out=gain[1:])
    ends = np.ones(len(gain), bool)  # of each run of equal points
    ends[1:-1] = xs[1:] != xs[:-1]
    return Flat(xs[ends[1:]]), gain[ends]
