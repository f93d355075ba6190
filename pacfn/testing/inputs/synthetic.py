"""Made-up learning problems, on which a model's error is measured."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from pacfn._base import checks
from pacfn.columns import Array
from pacfn.columns.labels import as_array
from pacfn.testing.inputs.space import Space

ROWS, _TEST_ROWS = 150, 400
EASY, VARIED = 16, 40  # problems of each kind

Table: TypeAlias = tuple[Array, Array, Array, Array]
"""The features and labels to train on, and those to test on."""


def synthetic_data(
    kind: Literal["easy", "varied"],
    problem: int,
    sample: int = 0,
    *,
    features: int = 2,
    labels: Sequence[object] | type[float] = (0, 1),
    positive: Sequence[Literal["features", "labels"]] = (),
) -> tuple[NDArray[np.float64], NDArray[np.generic], NDArray[np.float64], NDArray[np.generic]]:
    """The data on which a model broke the law "learns" or "as good". Its report has this call.

    Args:
        kind: "easy" for the problems of "learns", and "varied" for those of "as good".
        problem: The number of the problem, from 0.
        sample: Which sample of that problem to give, from 0.
        features: The number of features.
        labels: The labels of the classes, or `float` for amounts.
        positive: Which of the features and the labels must not be negative.

    Returns:
        `X, y, X_test, y_test`: 150 rows to train on, and 400 to test on.

    Raises:
        ValueError: If there is no such kind, or a number is negative.

    Examples:
        >>> X, y, X_test, y_test = synthetic_data("easy", 0, labels=("cat", "dog"))
        >>> X.shape, sorted(set(y.tolist()))
        ((150, 2), ['cat', 'dog'])
    """
    if kind not in ("easy", "varied"):
        raise ValueError(f"kind must be 'easy' or 'varied', got {checks.brief(kind)}")
    classes = None if isinstance(labels, type) else tuple(labels)
    space = Space(checks.dimension(features), classes, "features" in positive, "labels" in positive)
    numbers = checks.whole("problem", problem, 0), checks.whole("sample", sample, 0)
    x, y, x_test, y_test = (clusters_or_line if kind == "easy" else varied)(space, *numbers)
    return x, as_array(space.labels(y)), x_test, as_array(space.labels(y_test))


def call_for(kind: str, problem: int, space: Space) -> str:
    """The call of `synthetic_data` that gives a problem again."""
    flags = {"features": space.positive_points, "labels": space.positive_amounts}
    positive = f", positive={[name for name in flags if flags[name]]}" * any(flags.values())
    options = f"features={space.features}, labels={space.classes or 'float'}{positive}"
    return f"testing.synthetic_data({kind!r}, {problem}, {options})"


def clusters_or_line(space: Space, problem: int, sample: int, rows: int = ROWS) -> Table:
    """Far-apart clusters on a circle, turned and moved; or a line in one feature.

    Each line comes twice: an even problem has labels of a size near 1, and the next of 30. It has
    no noise, since a sound model may pass through every example, as a Gaussian process does.
    """
    size, width = rows + _TEST_ROWS, space.features
    shape = default_rng([0, problem if space.classes else problem // 2])
    rng = default_rng([0, problem, sample, 1])
    if space.classes is None:
        x = rng.normal(size=(size, width)) * np.r_[1, np.full(width - 1, 0.25)]
        y = shape.choice([-1, 1]) * x[:, 0] + shape.uniform(-1, 1)
        x = np.roll(x, problem // 2, axis=1) + shape.uniform(-1, 1, width)
        return _table(space, x, y * (30 if problem % 2 else 1), rows)
    count = len(space.classes) if problem % 2 else 2
    y, turns = rng.permutation(size) % count, shape.random() + np.arange(count) / count
    # More classes get a larger circle, so that neighbours stay as far apart as three do.
    radius = 1.2 * max(1, np.sin(np.pi / 3) / np.sin(np.pi / count))
    centres = np.zeros((count, width))
    if width == 1:
        centres[:, 0] = 2 * (shape.permutation(count) - (count - 1) / 2)
    else:
        plane = np.linalg.qr(shape.normal(size=(width, 2)))[0]
        centres = radius * np.c_[np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)] @ plane.T
    x = centres[y] + 0.25 * rng.normal(size=(size, width)) + shape.uniform(-1.5, 1.5, width)
    return _table(space, x, y, rows)


# What is special about each varied problem, in turn.
_TRAITS = (
    "overlapping classes or noisy labels",
    "unequal shares or slopes",
    "unequal spreads",
    "correlated features",
    "features far from 0",
    "features of unequal scales",
    "a curved shape",
    "features that do not matter",
    "small features",
    "many separate parts",
)


def trait_of(problem: int) -> str:
    return _TRAITS[problem % len(_TRAITS)]


def varied(space: Space, problem: int, sample: int, rows: int = ROWS) -> Table:
    shape, rng = default_rng([1, problem]), default_rng([1, problem, sample, 1])
    size, width, trait = rows + _TEST_ROWS, space.features, problem % len(_TRAITS)
    noise = rng.normal(size=(size, width))
    if trait == 3:
        noise = 0.3 * noise + 1.5 * np.outer(rng.normal(size=size), shape.choice([-1, 1], width))
    used = np.arange(width) == (shape.integers(width) if trait == 7 else np.arange(width))
    make = _amounts if space.classes is None else _classes
    x, y = make(shape, rng, noise, used, trait, len(space.classes or ()))
    if trait == 4:
        x += shape.choice([-1, 1], width) * shape.uniform(4, 10, width)
    elif trait == 5:
        x *= shape.permutation(np.geomspace(8, 0.25, width))
    return _table(space, x / (10 if trait == 8 else 1), y, rows)


def _classes(
    shape: Generator, rng: Generator, noise: Array, used: Array, trait: int, most: int
) -> tuple[Array, Array]:
    (size, width), count = noise.shape, int(shape.integers(2, most + 1))
    parts = count * (3 if trait == 9 else 1)
    shares = shape.permutation(np.geomspace(1, 5 if trait == 1 else 1, parts))
    part = np.r_[np.arange(parts), rng.choice(parts, size - parts, p=shares / shares.sum())]
    centres = shape.normal(size=(parts, width)) * used
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) + np.diag(np.full(parts, np.inf))
    centres *= {0: 2, 1: 1.5, 2: 1.5, 3: 2, 9: 3}.get(trait, 2.5) / np.median(gaps.min(axis=1))
    if trait == 2:
        noise = noise * shape.permutation(np.geomspace(0.3, 2.5, parts))[part, None]
    if trait == 6:  # rings
        directions = noise / np.linalg.norm(noise, axis=1, keepdims=True)
        return directions * (0.5 + part + 0.2 * rng.normal(size=size))[:, None], part
    return centres[part] + noise, part % count


def _amounts(
    shape: Generator, rng: Generator, x: Array, used: Array, trait: int, _: int
) -> tuple[Array, Array]:
    size, width = x.shape
    slopes = (
        shape.choice([-1, 1], width) * (np.geomspace(3, 0.3, width) if trait == 1 else 1) * used
    )
    along = x @ slopes
    along /= along.std()
    y = {6: along**2, 9: np.sign(np.sin(2 * along))}.get(trait, along)
    spread = {0: 0.7, 2: 0.4 * abs(along)}.get(trait, 0.2)
    return x, (y + spread * rng.normal(size=size) + shape.uniform(-3, 3)) * shape.choice([1, 1, 20])


def _table(space: Space, x: Array, y: Array, rows: int) -> Table:
    x = (x - np.floor(x.min(axis=0)) if space.positive_points else x).round(4)
    y = y if space.classes else space.allowed_amounts(y).round(4)
    return x[:rows], y[:rows], x[rows:], y[rows:]
