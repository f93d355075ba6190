"""How bad some predictions are. A loss turns a hypothesis and examples into one number."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from typing import TypeVar

from pacfn.columns.lists import unzip
from pacfn.concepts.constants import Constant
from pacfn.lab.report.terms import Terms
from pacfn.pac import Concept, Dataset, error_of

X = TypeVar("X")
Y = TypeVar("Y")

UNDEFINED = math.inf
"""The loss where there is none, as AUC has none on one class. It is above every ε."""


class Loss(ABC):
    terms = Terms()
    """What results call it."""

    @abstractmethod
    def __call__(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        """Lower is better. There is at least one example."""

    def in_training(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        """The loss on the examples that the hypothesis was learned from; 0 if there were none."""
        return self(hypothesis, examples) if examples else 0.0

    def of_constants(self, examples: Dataset[X, Y]) -> Iterator[tuple[object, float]]:
        """Some answers that ignore the point, each with its loss."""
        label = Counter(unzip(examples)[1]).most_common(1)[0][0]
        yield label, self(Constant(label), examples)


class ErrorRate(Loss):
    """The article's loss: the share of the examples that are wrong."""

    def __call__(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        return error_of(hypothesis, examples)
