"""The source of cases for a model that has no problem of its own. It makes them with NumPy.

Over half of the datasets have a dozen rows at most, with round numbers, so that there are ties.
The others have up to 300 rows. Some have a far point, a constant column, or unequal scales.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import hypothesis
import numpy as np
from hypothesis import Phase
from hypothesis.errors import UnsatisfiedAssumption
from numpy.random import Generator, default_rng

from pacfn._base.checks import brief
from pacfn.columns import Array
from pacfn.testing.inputs.hypothesis_internals import as_a_test, first_seed
from pacfn.testing.inputs.source import Case, Examples, Fails, Source, Values, Wanted
from pacfn.testing.inputs.space import AnyLabels, Labelling, Space
from pacfn.testing.inputs.synthetic import clusters_or_line

_ROUND = np.array([0, 1, -1, 0.5, -0.5, 0.25, -0.25, 0.75, -0.75, 2, -2])
# The fewest and the most rows, for ten datasets in turn.
_SIZES = (
    (2, 4),
    (3, 8),
    (30, 60),
    (2, 6),
    (70, 150),
    (5, 12),
    (13, 30),
    (4, 10),
    (150, 300),
    (2, 12),
)
_ORDINARY = (60, 60, 150, 60, 300, 60)  # rows, of the datasets that no model may refuse
_PROBES = 16  # of each kind
_SEEDS = 12  # that are tried with a dataset of the user's
_SIMPLIFIED = 40  # numbers at most, in a dataset whose numbers are simplified one at a time
_TRIES = 1000  # datasets, among which one must be of the wanted kind


class Recipe(NamedTuple):
    """The datasets that a law asks about, for a model."""

    labelling: Labelling = AnyLabels()
    distinct: bool = True
    both: bool = True
    integers: bool = False
    ordinary: bool = False
    """Whether the first few are so large and plain that the model must take them."""


@dataclass(eq=False)
class Arrays(Source):
    space: Space
    recipe: Recipe
    _made: list[Case] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.wanted = Wanted("any", self.recipe.both, self.recipe.distinct)
        self.least = 2 if self.recipe.both else 1

    @property
    def labels(self) -> Values:
        return self.space.labels(np.arange(len(self.space.classes or "abc")))

    def sample(self, settings: hypothesis.settings) -> Sequence[Case]:
        """They are made once, for all the laws that have this source."""
        if not self._made:
            first = 1000 * (1 + first_seed(settings))
            plain = range(len(_ORDINARY) if self.recipe.ordinary else 0)
            self._made = [*map(self._case, [*plain, *range(first, first + settings.max_examples)])]
        return self._made

    def search(
        self, fails: Fails, settings: hypothesis.settings, saved: Sequence[bytes]
    ) -> bytes | None:
        def breaks(case: Case) -> bool:
            with suppress(UnsatisfiedAssumption):
                return fails(case)
            return False

        old = [self._case(int(seed)) for seed in saved if seed.isdigit()]
        new = self.sample(settings) if Phase.generate in settings.phases else ()
        return as_a_test(partial(self._least, [*old, *new], breaks, settings))

    def _least(
        self, cases: list[Case], breaks: Fails, settings: hypothesis.settings
    ) -> bytes | None:
        if (case := next(filter(breaks, cases), None)) is None:
            return None
        if Phase.shrink in settings.phases:
            # A smaller dataset might be refused with good reason, so that must not count.
            least = self.thinned(replace(case, ordinary=False), breaks)
            while (simpler := self._simplified(least, breaks)) is not least:
                least = self.thinned(simpler, breaks)
        return b"%d" % case.seed

    def around(self, dataset: Examples) -> Iterator[Case]:
        known = self.space.classes
        if strange := [y for _, y in dataset if known and y not in known]:
            raise ValueError(
                f"a dataset in examples= has the label {brief(strange[0])}, but the labels are "
                f"{brief(known)}; name the model's own with labels="
            )
        x, y = self.space.arrays(dataset) if dataset else (np.empty((0, 1)),) * 2
        if len(x) and x.shape[1] != self.space.features:
            raise ValueError(
                f"a dataset in examples= has {x.shape[1]} features, so give features={x.shape[1]}"
            )
        if self.allows(dataset):
            yield from (self._of(seed, x, y) for seed in range(_SEEDS))

    def allows(self, examples: Examples) -> bool:
        return len(examples) >= self.least and self._admits(*self.space.arrays(examples))

    def another(self, case: Case) -> Examples:
        x, y = self.space.arrays(case.examples)
        if case.seed % 2:
            x = self._moved(x)
        return self.space.examples(x, self._other_labels(y))

    def unlike(self, case: Case) -> Iterator[Examples]:
        """Datasets with other rows, and then also other classes or another number of features."""
        x, y = self.space.arrays(case.examples)
        moved, other = self._moved(x), self._other_labels(y)
        yield self.space.examples(moved, other)
        if classes := self.space.classes:
            some = y.max() if y.max() + 1 == len(classes) else len(classes)
            rows = np.arange(max(some, len(y)))
            yield self.space.examples(moved[rows % len(y)] + (rows // len(y))[:, None], rows % some)
        yield self.space.examples(np.column_stack([moved, x[:, 0] ** 2]), other)

    def _moved(self, x: Array) -> Array:
        return np.asarray(np.roll(x, 1, axis=0) + (1 if self.recipe.integers else 0.5))

    def _other_labels(self, y: Array) -> Array:
        if self.space.classes is None:
            return np.asarray(y.max() - y + 2)
        return np.asarray((y + 1) % max(2, y.max() + 1))

    def _admits(self, x: Array, y: Array) -> bool:
        """Classes are used from the first on, since many models take no others."""
        recipe, kinds = self.recipe, np.unique(y)
        gap = self.space.classes and kinds[-1] >= len(kinds)
        if len(x) < self.least or (recipe.both and (len(kinds) < 2 or gap)):
            return False
        if recipe.distinct and len({*map(tuple, x.tolist())}) < len(x):
            return False
        whole = not recipe.integers or x.dtype.kind == "i"
        return whole and self.space.allows(x, y) and recipe.labelling.admits(x, y)

    def _case(self, seed: int) -> Case:
        if seed < len(_ORDINARY):
            x, y, asked, _ = clusters_or_line(self.space, seed, 0, _ORDINARY[seed])
            others = partial(self.space.points, asked[:_PROBES])
            return Case(seed, None, self.space.examples(x, y), others, ordinary=True)
        rng, (least, most) = default_rng(seed), _SIZES[seed % len(_SIZES)]
        for tries in count():
            x = self._points(rng, int(rng.integers(least - (not self.recipe.both), most + 1)))
            if len(x) < self.least and tries < _TRIES:
                continue
            y = self.recipe.labelling.draw(rng, x, self.space)
            # A labelling admits what it has drawn, and to ask it can take long.
            if not self.recipe.both or (len(np.unique(y)) > 1 and np.isfinite(y).all()):
                break
        return self._of(seed, x, y)

    def _points(self, rng: Generator, rows: int) -> Array:
        shape, odd = (rows, self.space.features), rng.random(5)
        if self.recipe.integers:
            x: Array = rng.integers(-5 - rows // 10, 6 + rows // 10, shape)
        elif odd[0] < 0.15:  # with every digit, which shows faults of rounding
            x = rng.uniform(-1, 1, shape)
        else:
            x = rng.choice(_ROUND, shape) if rows <= 12 else rng.normal(size=shape).round(2)
            column = rng.integers(shape[1])
            if odd[1] < 0.15:
                x[rng.integers(rows)] *= 100
            elif odd[1] < 0.3:
                x[:, column] *= 100
            elif odd[1] < 0.45:
                x = x * rng.choice([10, 100])
            if odd[2] < 0.12 and shape[1] > 1:
                x[:, column - 1] = x[0, column - 1]
            x = (x + 100 * (odd[3] < 0.1)).round(2) + 0.0
        x = abs(x) if self.space.positive_points else x
        return x[np.sort(np.unique(x, axis=0, return_index=True)[1])] if self.recipe.distinct else x

    def _of(self, seed: int, x: Array, y: Array) -> Case:
        return Case(seed, None, self.space.examples(x, y), partial(self._probes, seed, x))

    def _probes(self, seed: int, x: Array) -> Values:
        """Points between the examples, around them, and far outside them."""
        rng = default_rng([seed, 1])
        one, other = x[rng.integers(len(x), size=(2, _PROBES))]
        shares = rng.choice([0.25, 0.375, 0.4, 0.5, -0.5], (_PROBES, 1))
        reach = np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1)
        steps = rng.choice(_ROUND, (3, *one.shape)) * np.reshape([1 / 8, 1 / 2, 1], (3, 1, 1))
        steps[2, :2] *= 16
        found = np.vstack([one + shares * (other - one), *(one + steps * reach)])
        found = found.round().astype(x.dtype) if self.recipe.integers else found.round(6) + 0.0
        return self.space.points(abs(found) if self.space.positive_points else found)

    def _simplified(self, case: Case, fails: Fails) -> Case:
        """With one change that makes its numbers plainer, if it still fails after any."""
        x, y = self.space.arrays(case.examples)
        amounts = self.space.classes is None
        table = np.column_stack([x, y]) if amounts else x
        for plainer in _plainer(table):
            new = (plainer[:, :-1].astype(x.dtype), plainer[:, -1]) if amounts else (plainer, y)
            if self._admits(*new):
                moved = self._of(case.seed, *new)
                if fails(moved):
                    return moved
        return case


def _plainer(table: Array) -> Iterator[Array]:
    """Tables whose numbers are shorter to write: all at once, by column, and one by one."""

    def length(numbers: Array) -> tuple[int, float]:
        return sum(len(repr(x)) for x in numbers.ravel().tolist()), float(abs(numbers).sum())

    def changes(part: Array) -> Iterator[Array]:
        yield 0 * part
        ranks = np.unique(part, return_inverse=True)[1].reshape(part.shape)
        yield from (ranks, part - part.min(), np.sign(part), abs(part), (part / 2).round())
        yield from (part.round(digits) for digits in (-2, -1, 0, 1, 2, 4, 8))

    cells = [*np.ndindex(table.shape)] if table.size <= _SIMPLIFIED else []
    columns = [np.s_[:, [at]] for at in range(min(table.shape[1], _SIMPLIFIED))]
    places: list[Any] = [np.s_[:, :], *columns, *(np.s_[[row], [at]] for row, at in cells)]
    for place in places:
        now, tried = length(table[place]), set()
        for new in changes(table[place]):
            if length(new := (new + 0).astype(table.dtype)) < now and new.tobytes() not in tried:
                tried.add(new.tobytes())
                (changed := table.copy())[place] = new
                yield changed
