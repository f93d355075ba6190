"""Populations that tables can be drawn from without end, and quick models for them."""

from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.signal import lfilter

import pacfn as p
from pacfn import lab

DIM = 10
CENTRE = np.full(DIM, stats.norm.isf(0.1) / DIM**0.5)  # so that the least error is 0.10


def nearer_mean(x, y):
    means = [x[y == k].mean(axis=0) if (y == k).any() else np.full(x.shape[1], 1e9) for k in (0, 1)]
    slope, middle = means[1] - means[0], (means[1] + means[0]) / 2
    return lambda new: ((new - middle) @ slope > 0).astype(int)


def nearest_neighbour(x, y):
    return lambda new: y[((x**2).sum(axis=1) - 2 * new @ x.T).argmin(axis=1)]


def ridge(x, y, strength=1.0):
    middle, mean = x.mean(axis=0), y.mean()
    x = x - middle
    slope = np.linalg.solve(x.T @ x + strength * np.eye(x.shape[1]), x.T @ (y - mean))
    return lambda new: (new - middle) @ slope + mean


def strong_ridge(x, y):
    return ridge(x, y, 30.0)


def linear(x, y):
    fitted = ridge(x, y)
    return lambda new: (fitted(new) > 0.5).astype(int)


def bells(rng, n, share=0.5):
    """Two bell curves in ten dimensions."""
    y = (rng.random(n) < share).astype(int)
    return rng.normal(size=(n, DIM)) + np.outer(2 * y - 1, CENTRE), y, None


def rare(rng, n):
    return bells(rng, n, 0.15)


def patients(rng, n):
    """Five rows for each, which share half of their noise."""
    groups = np.repeat(np.arange(n), 5)
    x, y, _ = bells(rng, n)
    centres = np.outer(2 * y - 1, CENTRE)
    noise = ((x - centres)[groups] + rng.normal(size=(5 * n, DIM))) / 2**0.5
    return centres[groups] + noise, y[groups], groups


def series(rng, n, memory=0.7):
    """The bell curves in time order. Noise and labels keep some of their last value."""
    shocks = rng.normal(size=(n + 50, DIM + 1))
    values = lfilter([(1 - memory**2) ** 0.5], [1, -memory], shocks, axis=0)[50:]
    y = (values[:, -1] > 0).astype(int)
    return values[:, :-1] + np.outer(2 * y - 1, CENTRE), y, None


def plane(rng, n):
    x = rng.normal(size=(n, DIM))
    return x, x.sum(axis=1) / 2 + rng.normal(size=n), None


def wrong(y, guesses):
    return np.mean(y != guesses)


def missed(y, guesses):
    return np.mean(guesses[y == 1] == 0)


def one_less_f1(y, guesses):
    return 1 - 2 * (y & guesses).sum() / max(1, y.sum() + guesses.sum())


def squared(y, guesses):
    return np.mean((y - guesses) ** 2)


class Kind(NamedTuple):
    draw: object
    size: int
    """Of a table, in the units of m."""
    loss: object = wrong
    options: dict = {}  # noqa: RUF012
    test: int = 0
    """The rows of its fixed test set, if it has one."""

    def table(self, train, epsilon, seed):
        rng = np.random.default_rng([seed, self.size])
        x, y, groups = self.draw(rng, self.size)
        test = self.draw(rng, self.test)[:2] if self.test else None
        learner = self.learner(train)
        return lab.from_data(x, y, learner, epsilon, groups=groups, test=test, **self.options)

    def learner(self, train):
        return p.from_arrays(train, labels=float if self.draw is plane else None)

    def true_losses(self, train, m, fits, scored=20_000):
        """Of fits to fresh samples, each on fresh rows. The samples are the same for any model."""
        rng, found = np.random.default_rng([m, 1]), []
        for at in range(fits):
            if at % 50 == 0:
                x, y, _ = self.draw(rng, scored // (5 if self.draw is patients else 1))
            found.append(self.loss(y, train(*self.draw(rng, m)[:2])(x)))
        return np.array(found)
