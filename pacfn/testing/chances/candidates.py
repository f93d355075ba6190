"""Targets and finite distributions on which a learner may go wrong."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple

import numpy as np

from pacfn import Do, bernoulli, choice, do, normal, random_int, uniform, weighted
from pacfn._base.types import X, Y
from pacfn.columns import Array, Column, Mask, pack
from pacfn.columns.labels import NotTwoClasses, classify, differ, truths
from pacfn.columns.lists import select
from pacfn.pac import Concept, PACTuple, sample_from

_POOL = 200  # points drawn for a candidate to choose among
_LARGE = 1000  # points of a large support
_TARGETS = 400  # drawn to choose a heavy one, or a shattered set, among
_SIZES = weighted([(1, 0.5), (2, 5), (3, 3), (4, 2), (6, 2), (9, 1), (14, 1), (24, 0.5)])


class Candidate(NamedTuple, Generic[X, Y]):
    target: Concept[X, Y]
    support: Sequence[tuple[X, float]]


def _positive(target: Concept[X, Y], pool: Sequence[X]) -> Mask:
    """Where the target is true; with other labels, where it gives the first point's."""
    labels = classify(target, pool)
    try:
        return truths(labels)
    except NotTwoClasses:
        return ~differ(labels, labels.take(np.zeros(len(labels), np.intp)))


@do
def few_points(pac: PACTuple[X, Y], m: int) -> Do[Candidate[X, Y]]:
    """A target and a few points, their weights on the scales at which learners go wrong."""
    target = yield from pac.generate_concept
    pool = yield from sample_from(_POOL, pac.distribution)
    positive = _positive(target, pool)
    # Picking the label first reaches one that the distribution rarely gives.
    share = yield from weighted([(1.0, 2), (0.5, 2), (0.0, 1)])
    side = weighted([(select(positive, pool), share), (select(~positive, pool), 1 - share)])
    # Just too heavy to get wrong; seen about once in a sample; anywhere from far below that up.
    rare = min(pac.epsilon, 1 / max(m, 1))
    scales = [(pac.epsilon, 1.2 * pac.epsilon), (0.3 / max(m, 1), 3 / max(m, 1)), (rare / 100, 1)]
    size = yield from _SIZES
    scales.append((pac.epsilon / size, 4 * pac.epsilon / size))  # too heavy only together
    low, high = scales[(yield from random_int(0, len(scales) - 1))]

    points, weights = [], []
    for _ in range(size):
        among = (yield from side) or pool
        points.append(among[(yield from random_int(0, len(among) - 1))])
        weights.append(low * (high / low) ** (yield from uniform(0, 1)))
    weights[0] = max(weights[0], 1 - sum(weights[1:]))  # the first point takes the rest
    return Candidate(target=target, support=list(zip(points, weights, strict=True)))


@do
def neighbour(pac: PACTuple[X, Y], candidate: Candidate[X, Y]) -> Do[Candidate[X, Y]]:
    """A neighbour: every weight nudged, and perhaps one point moved or added."""
    support = []
    for point, weight in candidate.support:
        support.append((point, weight * math.exp((yield from normal(0, 0.3)))))
    if (yield from bernoulli(0.5)):
        at, replaced = (yield from random_int(0, len(support) - 1)), (yield from random_int(0, 1))
        support[at : at + replaced] = [((yield from pac.distribution), support[at][1])]
    return Candidate(target=candidate.target, support=support)


@do
def many_points(pac: PACTuple[X, Y]) -> Do[Candidate[X, Y]]:
    """A heavy target, or any, on the problem's own points: all of them, or those of one label."""
    pool = yield from sample_from(_LARGE, pac.distribution)
    targets = yield from sample_from(
        (yield from weighted([(_TARGETS, 3), (1, 1)])), pac.generate_concept
    )
    target = max(targets, key=lambda each: int(_positive(each, pool[:_POOL]).sum()))
    positive = _positive(target, pool)
    points = yield from weighted(
        [(select(positive, pool), 4), (pool, 1), (select(~positive, pool), 1)]
    )
    return Candidate(target=target, support=[(point, 1.0) for point in points or pool])


@do
def shattered_points(pac: PACTuple[X, Y]) -> Do[Candidate[X, Y]]:
    """The lower bound's distribution: one heavy point, and others just too heavy r at a time."""
    pool = pack((yield from sample_from(_POOL, pac.distribution)))
    targets = yield from sample_from(_TARGETS, pac.generate_concept)
    places = _shattered(np.array([_positive(target, pool) for target in targets]))
    light = len(places) - 1
    needed = yield from random_int(
        min(math.floor(light * pac.epsilon * (1 + 1e-5)) + 1, max(light, 1)), max(light, 1)
    )
    weight = (1 + 1e-6) * pac.epsilon / needed  # an error of exactly ε passes
    weights = [max(weight, 1 - light * weight), *[weight] * light]
    points: Column[X] = pool.take(np.array(places))
    fullest = max(targets, key=lambda each: int(_positive(each, points).sum()))
    target = fullest if (yield from bernoulli(0.5)) else (yield from choice(targets))
    return Candidate(target=target, support=list(zip(points, weights, strict=True)))


def _shattered(labels: Array) -> list[int]:
    """Columns on which the rows take every pattern, found greedily; at least one."""
    places: list[int] = []
    patterns = np.zeros(len(labels), np.intp)
    while True:
        counts = [
            np.bincount(2 * patterns + column, minlength=2 << len(places)).min()
            for column in labels.T
        ]
        best = int(np.argmax(counts))
        if not counts[best]:
            return places or [best]
        places.append(best)
        patterns = 2 * patterns + labels[:, best]
