"""Kinds of table on which a forecast's range is hard to get right, each from an endless source.

Each kind has a number that picks its source. The method was tuned on source 0, and the benchmark
reports source 1, which has other features, labels and tables.
"""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter
from sklearn import datasets, metrics
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import pacfn as p
from pacfn import lab

CLASSIFIERS = [
    LinearDiscriminantAnalysis(),
    LogisticRegression(),
    DecisionTreeClassifier(random_state=0),
    KNeighborsClassifier(),
]
POPULATION = 100_000
SCORED = 8000  # rows on which each fit's true loss is measured
TRUTHS = 40  # fits, for the true mean loss at one size


class Kind(NamedTuple):
    draw: object
    """From a source, a generator and a size in units of m, to features, labels and groups."""
    size: int
    scoring: str | None = None
    models: list = CLASSIFIERS
    options: object = lambda kind, source, rng, groups: {"groups": groups}


@cache
def population(source, **options):
    shape = {"n_features": 10 + 4 * source, "n_informative": 5 + source}
    return datasets.make_classification(POPULATION, random_state=source + 7, **shape | options)


def rows(source, rng, n, **options):
    features, labels = population(source, **options)
    picked = rng.choice(POPULATION, n, replace=False)
    return features[picked], labels[picked], None


def heavy(source, rng, n):
    features = rng.normal(size=(n, 20))
    weights = np.random.default_rng(source).normal(size=20)
    return features, features @ weights + rng.standard_t(3, n), None


def skewed(source, rng, n):
    features = rng.normal(size=(n, 5 + 3 * source))
    return features, features.sum(axis=1) + rng.lognormal(0, 1 + source / 10, n), None


def plane(source, rng, n):
    """No model can get a mean squared error below 1."""
    features = rng.normal(size=(n, 14 + 6 * source))
    return features, features.sum(axis=1) + rng.normal(size=n), None


def visits(source, rng, sizes):
    features, labels, _ = rows(source, rng, len(sizes))
    groups = np.repeat(np.arange(len(sizes)), sizes)
    noise = rng.normal(size=(len(groups), features.shape[1])) * (0.4 + 0.2 * source)
    return features[groups] + noise, labels[groups], groups


def twenty_each(source, rng, n):
    return visits(source, rng, np.full(n, 20))


def unequal(source, rng, n):
    return visits(source, rng, np.ceil(rng.lognormal(1, 1.5, n)).astype(int))


def nearly_perfect(source, rng, n):
    """Two bell curves, so far apart that the best error is 0.003."""
    labels, dim = rng.integers(2, size=n), 3 + 2 * source
    return rng.normal(size=(n, dim)) + labels[:, None] * 5.5 / dim**0.5, labels, None


def rare(source, rng, n):
    return rows(source, rng, n, weights=(0.85,))


def remembering(source, rng, n, memory=0.9, amounts=False):
    """Each feature, and the noise, keeps `memory` of its last value."""
    shocks = rng.normal(size=(n + 200, 7 + source))
    values = lfilter([(1 - memory**2) ** 0.5], [1, -memory], shocks, axis=0)[200:]
    a, b, c, *_, noise = values.T
    labels = a + b * c + (0.5 + source / 4) * noise
    return values[:, :-1], labels if amounts else labels > 0, None


def with_test(size, kind, source, rng, groups):
    return {"groups": groups, "test": kind.draw(source, rng, size)}


def in_order(*_):
    return {"horizon": 50}


KINDS = {
    "heavy tails": Kind(heavy, 300, "neg_mean_squared_error", [Ridge()]),
    "heavy tails, absolute error": Kind(heavy, 300, "neg_mean_absolute_error", [Ridge()]),
    "a skewed tail": Kind(skewed, 400, "neg_root_mean_squared_error", [Ridge()]),
    "least squares": Kind(plane, 500, "neg_mean_squared_error", [LinearRegression()]),
    "groups and a test set": Kind(twenty_each, 100, options=partial(with_test, 60)),
    "groups and a smaller test set": Kind(twenty_each, 110, options=partial(with_test, 50)),
    "unequal groups": Kind(unequal, 120),
    "nearly perfect": Kind(nearly_perfect, 500, "accuracy", CLASSIFIERS[:2] + CLASSIFIERS[3:]),
    "60 rows": Kind(rows, 60),
    "recall": Kind(rare, 500, "recall"),
    "F1": Kind(rare, 500, "f1"),
    "a long memory": Kind(remembering, 500, options=in_order),
    "a longer memory": Kind(partial(remembering, memory=0.97), 500, options=in_order),
    "a long memory, amounts": Kind(
        partial(remembering, amounts=True), 500, "neg_mean_absolute_error", [Ridge()], in_order
    ),
}


def truth(kind, source, model, m):
    """The mean loss of fits to m fresh units, each scored on many fresh rows."""
    rng, scorer = np.random.default_rng([source, m]), metrics.get_scorer(kind.scoring or "accuracy")
    scores = []
    for _ in range(TRUTHS if m < 10 * kind.size else TRUTHS // 4):
        features, labels, groups = kind.draw(source, rng, m)
        if kind.options is in_order:  # on the rows that follow, of many series
            series = [kind.draw(source, rng, m + 50) for _ in range(12)]
            scores += [scorer(clone(model).fit(x[:m], y[:m]), x[m:], y[m:]) for x, y, _ in series]
            continue
        # A group's size says nothing of its label, so one row of each will do.
        fresh = (
            kind.draw(source, rng, SCORED) if groups is None else visits(source, rng, [1] * SCORED)
        )
        scores.append(scorer(clone(model).fit(features, labels), *fresh[:2]))
    return (0 if str(kind.scoring).startswith("neg_") else 1) - np.mean(scores)


def tables(kind, source, model, seeds):
    for seed in seeds:
        rng = np.random.default_rng([source, seed, 1])
        features, labels, groups = kind.draw(source, rng, kind.size)
        options = kind.options(kind, source, rng, groups)
        learner = p.from_estimator(model)
        yield lab.from_data(features, labels, learner, 0.01, scoring=kind.scoring, **options)
