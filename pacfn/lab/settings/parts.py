"""A test set's luck under any loss, from how far the figures of its parts lie apart."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from pacfn import Concept, Dataset, Rand
from pacfn._types import X, Y
from pacfn.lab.losses import Loss
from pacfn.lab.trial import Score
from pacfn.rand.monad import then

PARTS = 20


class _Scores(list[Score[X, Y]]):
    """One for each part of a test set."""

    def __call__(self, hypothesis: Concept[X, Y]) -> float:
        return float(np.mean([score(hypothesis) for score in self]))


def judge_in_parts(loss: Loss, test: Rand[Dataset[X, Y]]) -> Rand[Score[X, Y]]:
    def scores(examples: Dataset[X, Y]) -> _Scores[X, Y]:
        parts = (examples[at::PARTS] for at in range(min(PARTS, len(examples))))
        return _Scores(partial(loss, examples=part) for part in parts)

    return then(test, scores)


def standard_error(figure: Callable[..., float], scores: Score[X, Y], *trial: object) -> float:
    figures = [figure(score, *trial) for score in scores] if isinstance(scores, _Scores) else []
    if len(figures) < 2 or not all(map(math.isfinite, figures)):
        return math.inf
    return float(np.std(figures, ddof=1)) / math.sqrt(len(figures))
