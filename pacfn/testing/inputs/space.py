"""What the datasets for a model are made of, and the ways in which their points are labelled."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pacfn import learn_halfspace
from pacfn.columns import Array, Flat, pack
from pacfn.columns.labels import holds
from pacfn.columns.lists import unzip, zipped
from pacfn.columns.records import matrix
from pacfn.testing.inputs.numbers import as_points
from pacfn.testing.inputs.source import Examples, Values


@dataclass(frozen=True)
class Space:
    """The points and labels that a model takes. Inside the kit, a class is its place in a list."""

    features: int
    classes: tuple[object, ...] | None
    """None if the labels are amounts."""
    positive_points: bool = False
    positive_amounts: bool = False

    def examples(self, x: Array, y: Array) -> Examples:
        return zipped(self.points(x), self.labels(y))

    def points(self, x: Array) -> Values:
        return as_points(x, x.shape[1] > 1)

    def labels(self, y: Array) -> Values:
        return pack(self.classes).take(y) if self.classes else Flat(y.astype(float))

    def arrays(self, examples: Examples) -> tuple[Array, Array]:
        """Undo `examples`."""
        points, labels = unzip(examples)
        if self.classes is None:
            return matrix(points), labels.array.astype(float)
        return matrix(points), np.array([self.classes.index(y) for y in labels], np.intp)

    def allows(self, x: Array, y: Array) -> bool:
        negative = self.positive_points and (x < 0).any()
        return not (negative or (self.positive_amounts and (y <= 0).any()))

    def allowed_amounts(self, y: Array) -> Array:
        return y - np.floor(y.min()) + 1 if self.positive_amounts else y


class Labelling(ABC):
    """A family of ways to label points. A law that asks for a perfect fit is about one family."""

    @abstractmethod
    def draw(self, rng: Generator, x: Array, space: Space) -> Array: ...

    def admits(self, x: Array, y: Array) -> bool:
        """Whether some member of the family gives the points these labels."""
        return True


@dataclass(frozen=True)
class AnyLabels(Labelling):
    """Random labels; or, half of the time, labels that a model could learn."""

    def draw(self, rng: Generator, x: Array, space: Space) -> Array:
        ranks = (_standard(x) @ rng.normal(size=x.shape[1])).argsort().argsort() / len(x)
        shares = ranks if rng.random() < 0.5 else rng.permutation(ranks)
        if space.classes is None:
            return space.allowed_amounts(np.round(8 * shares - 4 + rng.normal(size=len(x))) / 4)
        count = len(space.classes) if rng.random() < 0.7 else 2
        uneven = shares ** rng.choice([1, 1, 0.5, 2])
        return np.unique((uneven * count).astype(np.intp), return_inverse=True)[1]


@dataclass(frozen=True)
class OneLabel(Labelling):
    def draw(self, rng: Generator, x: Array, space: Space) -> Array:
        y = np.full(len(x), rng.integers(len(space.classes or "ab")))
        return y if space.classes else space.allowed_amounts(y)

    def admits(self, x: Array, y: Array) -> bool:
        return bool((y == y[0]).all())


@dataclass(frozen=True)
class Stumps(Labelling):
    def draw(self, rng: Generator, x: Array, space: Space) -> Array:
        column = x[:, rng.integers(x.shape[1])]
        return np.asarray((column > rng.choice(column)) != (rng.random() < 0.5), np.intp)

    def admits(self, x: Array, y: Array) -> bool:
        one, other = x[y == 0], x[y == 1]
        apart = (one.max(axis=0) < other.min(axis=0)) | (other.max(axis=0) < one.min(axis=0))
        return bool(y.max() == 1 and apart.any())


@dataclass(frozen=True)
class Boxes(Labelling):
    def draw(self, rng: Generator, x: Array, space: Space) -> Array:
        return _in_box_of(x[rng.integers(len(x), size=1 + x.shape[1])], x).astype(np.intp)

    def admits(self, x: Array, y: Array) -> bool:
        return bool((_in_box_of(x[y == 1], x) == y).all())


@dataclass(frozen=True)
class HalfSpaces(Labelling):
    """The cut is at the widest gap near the middle, so that it has a margin."""

    def draw(self, rng: Generator, x: Array, space: Space) -> Array:
        along = _standard(x) @ rng.integers(-2, 3, x.shape[1])
        middle = np.sort(along)[len(x) // 4 : len(x) - len(x) // 4]
        return np.asarray(along > middle[np.diff(middle).argmax()] + 1e-9, np.intp)

    def admits(self, x: Array, y: Array) -> bool:
        points = [*map(tuple, x.tolist())]
        fitted = learn_halfspace([*zip(points, (y == 1).tolist(), strict=True)])
        return bool((holds(fitted, points) == y).all())


@dataclass(frozen=True)
class Lines(Labelling):
    def draw(self, rng: Generator, x: Array, space: Space) -> Array:
        return space.allowed_amounts(_with_ones(x) @ rng.integers(-4, 5, x.shape[1] + 1) / 4)

    def admits(self, x: Array, y: Array) -> bool:
        fitted = _with_ones(x) @ np.linalg.lstsq(_with_ones(x), y)[0]
        return bool(np.allclose(fitted, y, rtol=0, atol=1e-10 * abs(y).max()))


def _with_ones(x: Array) -> Array:
    return np.column_stack([x, np.ones(len(x))])


def _standard(x: Array) -> Array:
    return np.asarray((x - x.mean(axis=0)) / np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1))


def _in_box_of(corners: Array, x: Array) -> Array:
    return np.asarray(((corners.min(axis=0) <= x) & (x <= corners.max(axis=0))).all(axis=1))
