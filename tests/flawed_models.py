"""Models with one flaw each, as people write them. Each takes `mended=True` too."""

from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

import pacfn as p
from pacfn import testing


class Model:
    def __init__(self, mended=False):
        self.mended = mended


class Boost(Model):
    """It turns a bad stump over, but does not note that in the stump's sign."""

    def fit(self, features, labels):
        self.stumps, weights = [], np.full(len(labels), 1 / len(labels))
        cuts = [(j, cut) for j, column in enumerate(features.T) for cut in np.unique(column)]
        votes = np.array([np.where(features[:, j] >= cut, 1, -1) for j, cut in cuts])
        for _ in range(3):
            errors = (votes != labels) @ weights
            best = np.abs(errors - 0.5).argmax()
            sign = -1 if errors[best] > 0.5 else 1
            error = max(min(errors[best], 1 - errors[best]), 1e-9)
            say = np.log((1 - error) / error) / 2
            self.stumps.append((*cuts[best], say * (sign if self.mended else 1)))
            weights = weights * np.exp(-say * sign * votes[best] * labels)
            weights /= weights.sum()

    def predict(self, features):
        total = sum(say * np.where(features[:, j] >= cut, 1, -1) for j, cut, say in self.stumps)
        return np.where(total > 0, 1, -1)


class Rectangle(Model):
    """It takes the least of no positive rows."""

    def fit(self, features, labels):
        spare = {"initial": np.inf} if self.mended else {}
        inside = features[labels == 1]
        self.low, self.high = inside.min(axis=0, **spare), -(-inside).min(axis=0, **spare)

    def predict(self, features):
        return ((self.low <= features) & (features <= self.high)).all(axis=1).astype(int)


class LeastSquares(Model):
    """It works each slope out as if there were no other feature."""

    def fit(self, features, labels):
        centred = features - features.mean(axis=0)
        self.slopes = centred.T @ labels / np.maximum((centred**2).sum(axis=0), 1e-300)
        if self.mended:
            self.slopes = np.linalg.lstsq(centred, labels - labels.mean(), rcond=1e-10)[0]
        self.intercept = labels.mean() - features.mean(axis=0) @ self.slopes

    def predict(self, features):
        return features @ self.slopes + self.intercept


class Tree(Model):
    """It takes a column of ints for categories, and a column of floats for amounts."""

    def fit(self, features, labels):
        self.amounts = self.mended or features.dtype.kind == "f"
        self.root = self.grown(features, labels)

    def goes_left(self, column, value):
        return column <= value if self.amounts else column == value

    def grown(self, features, labels):
        for j, column in enumerate(features.T):
            left = self.goes_left(column, column.min())
            if len(set(labels)) > 1 and not left.all():
                sides = [self.grown(features[side], labels[side]) for side in (left, ~left)]
                return j, column.min(), *sides
        return np.bincount(labels).argmax()

    def predict(self, features):
        def answer(node, row):
            while isinstance(node, tuple):
                node = node[2] if self.goes_left(row[node[0]], node[1]) else node[3]
            return node

        return [answer(self.root, row) for row in features.tolist()]


class Perceptron(Model):
    """It never counts its rounds."""

    def fit(self, features, labels):
        rows = np.c_[features, np.ones(len(labels))] * labels[:, None]
        self.weights, rounds = np.zeros(rows.shape[1]), 0
        while rounds < 50 and (wrong := rows @ self.weights <= 0).any():
            self.weights += rows[wrong.argmax()]
            rounds += self.mended

    def predict(self, features):
        return np.where(np.c_[features, np.ones(len(features))] @ self.weights > 0, 1, -1)


class Remembering(Model):
    """It keeps what it has fitted in its class, by the shape of the data."""

    seen = {}  # noqa: RUF012

    def fit(self, features, labels):
        key = (features.tobytes(), labels.tobytes()) if self.mended else features.shape
        self.label = self.seen.setdefault(key, np.bincount(labels).argmax())

    def predict(self, features):
        return np.full(len(features), self.label)


def best_interval(data, mended=False):
    """It counts mistakes along the sorted examples, and so may cut between two equal points."""
    data = sorted(data)
    best, most = p.never, 0
    for start, stop in combinations_with_replacement(range(len(data)), 2):
        low, high = data[start][0], data[stop][0]
        inside = (
            [y for x, y in data if low <= x <= high]
            if mended
            else [y for _, y in data[start : stop + 1]]
        )
        if (gain := 2 * sum(inside) - len(inside)) > most:
            best, most = p.Interval(low, high), gain
    return best


def centre_and_radius(data, mended=False):
    inside = [x for x, y in data if y]
    if not inside:
        return p.never
    centre = (min(inside) + max(inside)) / 2
    radius = max(abs(x - centre) for x in inside) if mended else (max(inside) - min(inside)) / 2
    return lambda x: abs(x - centre) <= radius


def in_an_attribute(mended):
    def learn(data):
        return learn.kept.setdefault(tuple(data) if mended else len(data), p.learn_interval(data))

    learn.kept = {}
    return learn


_FITTED = {}


def _fitted(key, data):
    return _FITTED.setdefault(key, p.learn_interval(data))


def in_another_function(mended):
    return lambda data: _fitted(tuple(data) if mended else tuple(x for x, _ in data), data)


class Flaw(NamedTuple):
    check: object
    """From `mended` and any keywords, to a report; None if nothing is found."""
    shown_by: int
    """The fewest examples that show it."""


def by_law(model, law, **given):
    def check(mended, **more):
        result = testing.check_learner(model(mended), law, **given, **more)[law]
        return None if result else result.report

    return check


def by_assertion(assertion, learner, **given):
    def check(mended, **more):
        pac = p.interval_pac._replace(distribution=p.random_double, learn_fn=learner(mended))
        try:
            assertion(pac, **given, **more)
        except AssertionError as failure:
            return str(failure)
        return None

    return check


def mending(learn):
    return lambda mended: partial(learn, mended=mended)


FLAWS = {
    "a flipped stump": Flaw(by_law(Boost, "stumps", labels=(-1, 1)), 2),
    "no positive row": Flaw(by_law(Rectangle, "one label"), 1),
    "equal points split": Flaw(
        by_assertion(
            testing.assert_erm,
            mending(best_interval),
            reference=p.learn_k_intervals(1),
            max_size=20,
        ),
        3,
    ),
    "slopes one by one": Flaw(by_law(LeastSquares, "lines", labels=float), 2),
    "ints as categories": Flaw(by_law(Tree, "integers"), 2),
    "no limit on rounds": Flaw(by_law(Perceptron, "runs", labels=(-1, 1)), 2),
    "centre and radius": Flaw(
        by_assertion(testing.assert_consistent, mending(centre_and_radius)), 2
    ),
    "a cache in a class": Flaw(by_law(Remembering, "pure"), 2),
    "a cache in an attribute": Flaw(by_assertion(testing.assert_pure, in_an_attribute), 1),
    "a cache in another function": Flaw(by_assertion(testing.assert_pure, in_another_function), 1),
}
