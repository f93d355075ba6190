"""The default way to judge a trial: exactly if that is cheap, and else on a test set that grows."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Generic, cast

import numpy as np

from pacfn import Concept, Dataset, StdGen, eval_rand
from pacfn._base.types import X, Y
from pacfn.lab.exact.error import Exact
from pacfn.lab.settings.drawn import Drawn
from pacfn.lab.settings.setting import TEST_SIZE, NoExactError
from pacfn.lab.trial import Figure, Score
from pacfn.lab.uncertainty import Sampled, Uncertainty
from pacfn.rand.monad import Rand, current_gen, then
from pacfn.rand.stdgen import behind, skip

_MISTAKES = 100  # that the first test set should show, at an error of ε
_LOOKS = 5  # sizes, each twice the last
_UNCLEAR = 0.001  # the chance, on each side, that an error of ε is taken for clearly another
_LARGEST_FIRST = 10_000_000  # points
_FAIR = 10  # first test sets: the most points that exact error may go through in a trial
_PARTS = 20  # of a batch, which show the standard error of a loss that does not count mistakes


class _NoFormula(Exception):
    pass


@dataclass(slots=True)
class _Tests(Generic[X, Y]):
    """What one trial can be scored on. As a score, it gives the exact error."""

    exact: Callable[[Concept[X, Y]], float | None]
    test: Rand[Dataset[X, Y]]
    gen: StdGen

    def __call__(self, hypothesis: Concept[X, Y]) -> float:
        if (error := self.exact(hypothesis)) is None:
            raise _NoFormula
        return error

    def batch(self, at: int) -> Dataset[X, Y]:
        """The first is the article's test set. No draw of that can reach the others' streams."""
        return eval_rand(self.test, behind(skip(self.gen, -2 * at)) if at else self.gen)


class Growing(Drawn[X, Y]):
    """A figure that is not exact carries its `Uncertainty`. A given `test_size` stays fixed."""

    def judge(self, target: Concept[X, Y], test: Rand[Dataset[X, Y]]) -> Rand[Score[X, Y]]:
        return then(current_gen, partial(_Tests, partial(self.exact_error, target), test))

    def figure(self) -> Figure[X, Y]:
        exact = self.quantity.figure(self.epsilon, math.inf)
        try_exact = self.risk is None and self.why_not_exact() is None

        def figure(
            tests: Score[X, Y], target: Concept[X, Y], examples: Dataset[X, Y], h: Concept[X, Y]
        ) -> float:
            def on(test: Dataset[X, Y]) -> float:
                score = partial(self.loss, examples=test)
                return self.quantity.figure(self.epsilon, len(test))(score, target, examples, h)

            if try_exact:
                with suppress(_NoFormula):
                    return exact(tests, target, examples, h)
            return self._until_clear(on, cast("_Tests[X, Y]", tests))

        return figure

    @cached_property
    def _exact(self) -> Exact:
        return Exact(self.problem.tested_on, most=_FAIR * min(self._first_size, _LARGEST_FIRST))

    @property
    def _first_size(self) -> float:
        rare = _MISTAKES / self.epsilon if self.loss.counts_mistakes and not self.test_size else 0
        return max(TEST_SIZE, rare)

    def _until_clear(self, on: Callable[[Dataset[X, Y]], float], tests: _Tests[X, Y]) -> float:
        if self._first_size > _LARGEST_FIRST:
            raise NoExactError(
                f"epsilon = {self.epsilon:g} is too small to measure: no formula gives this error, "
                f"and each trial would need over {_LARGEST_FIRST:,} test points. Use an epsilon of "
                f"{_MISTAKES / _LARGEST_FIRST:g} or more; or let error be exact, with built-in "
                "concepts, traced(...) or Problem(exact_error=...); or choose a test size yourself"
            )
        first, looks = math.ceil(self._first_size / TEST_SIZE), 1 if self.test_size else _LOOKS
        figures, errors = list[float](), list[float]()
        for look in range(looks):
            for at in range(len(figures), first << look):
                figures.append(on(batch := tests.batch(at)))
                if not self.loss.counts_mistakes:
                    errors.append(_standard_error(on, batch))
            figure, uncertainty = _mean(figures), self._uncertainty(len(figures), errors)
            low, high = uncertainty.reach(self.epsilon, _UNCLEAR, _UNCLEAR)
            if not low < figure <= high:
                break
        return Sampled(figure).resting_on(replace(uncertainty, looks=looks))

    def _uncertainty(self, batches: int, errors: list[float]) -> Uncertainty:
        points = batches * self.batch_points
        if self.loss.counts_mistakes:
            return Uncertainty(points=points, is_difference=self.quantity.is_difference)
        # Parts that all agree may only have missed a rare loss.
        error = math.hypot(*errors) / batches or 1 / points
        return Uncertainty(points=points, error=error, parts=min(_PARTS, points))


def _mean(figures: list[float]) -> float:
    """To 13 digits, so that rounding does not lift a mean of exactly ε above it."""
    return float(f"{math.fsum(figures) / len(figures):.12e}") if figures[1:] else figures[0]


def _standard_error(on: Callable[[Dataset[X, Y]], float], batch: Dataset[X, Y]) -> float:
    figures = [on(batch[at::_PARTS]) for at in range(min(_PARTS, len(batch)))]
    if len(figures) < 2 or not all(map(math.isfinite, figures)):
        return math.inf
    return float(np.std(figures, ddof=1)) / math.sqrt(len(figures))
