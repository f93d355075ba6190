"""How bad some predictions are. A loss turns a hypothesis and examples into one number."""

import math
import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import SupportsFloat, TypeAlias, cast

import numpy as np

from pacfn import Concept, Dataset, error_of
from pacfn._checks import brief
from pacfn._types import X, Y
from pacfn.columns import Array, Column
from pacfn.columns.labels import classify
from pacfn.columns.lists import unzip
from pacfn.concepts.constants import Constant, untaught
from pacfn.estimators.refusals import Refused
from pacfn.lab.report.terms import Terms

LossFunction: TypeAlias = Callable[[Array, Array], SupportsFloat]

_OF_PROBABILITIES = {"log_loss": "neg_log_loss", "brier_score_loss": "neg_brier_score"}
_TRIED = 3  # of the commonest labels, as constant answers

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

    def is_reversed(self, examples: Dataset[X, Y], constant: float) -> bool:
        """Whether the right answers have a higher loss than `constant`, a constant answer's."""
        return False


class ErrorRate(Loss):
    """The article's loss: the share of the examples that are wrong."""

    def __call__(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        return error_of(hypothesis, examples)


class ArrayLoss(Loss):
    """What every loss but the error rate shares. It may have no value on some examples."""

    @abstractmethod
    def measure(self, hypothesis: Concept[X, Y], points: Column[X], labels: Array) -> float: ...

    def __call__(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        if hypothesis is untaught:  # it has seen no label, so it has none to give
            return UNDEFINED
        points, labels = unzip(examples)
        loss = self.measure(hypothesis, points, as_array(labels))
        # To 13 digits, so that 1 - 0.95 does not exceed an epsilon of 0.05.
        return float(f"{loss:.12e}") if math.isfinite(loss) else UNDEFINED

    def in_training(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        try:
            return super().in_training(hypothesis, examples)
        except (ValueError, ArithmeticError):  # a small sample may lack what the loss needs
            return UNDEFINED

    def of_constants(self, examples: Dataset[X, Y]) -> Iterator[tuple[object, float]]:
        labels = unzip(examples)[1]
        counts = tuple(Counter(labels).most_common())
        constants: list[Refused[object]] = [Refused(label, "") for label, _ in counts[:_TRIED]]
        constants.append(Refused(counts[0][0], "", counts))  # differs only in its probabilities
        if labels.array.dtype.kind in "biuf":
            numbers = labels.array.astype(float)
            constants += [Refused(float(f(numbers)), "") for f in (np.mean, np.median)]
        for constant in constants:
            try:
                with warnings.catch_warnings(action="ignore"):
                    loss = self(cast("Concept[X, Y]", constant), examples)
            except Exception:  # as a loss for classes does, given a mean
                loss = UNDEFINED
            yield constant.label, loss


class FunctionLoss(ArrayLoss):
    """The user's own `f(labels, predictions)`."""

    def __init__(self, function: LossFunction) -> None:
        inner = getattr(function, "func", function)  # of a `partial`
        name = getattr(inner, "__name__", "<lambda>")
        if not callable(function):
            raise TypeError(
                f"loss must be a function of labels and predictions, got {brief(function)}; for "
                "one of scikit-learn's names, give from_data scoring="
            )
        of_sklearn = getattr(inner, "__module__", "").startswith("sklearn")
        if of_sklearn and name in _OF_PROBABILITIES:
            raise ValueError(
                f"{name} needs probabilities, and a loss gets only the predicted labels; give "
                f"from_data scoring={_OF_PROBABILITIES[name]!r}"
            )
        if of_sklearn and name.endswith(("_score", "_corrcoef")):
            raise ValueError(
                f"a lower loss is better, but a higher {name} is; write "
                f"loss=lambda y, p: 1 - {name}(y, p)"
            )
        self._function = function
        self.terms = Terms(loss="loss" if name == "<lambda>" else name, is_rate=False)

    def measure(self, hypothesis: Concept[X, Y], points: Column[X], labels: Array) -> float:
        loss = self._function(labels, as_array(classify(hypothesis, points)))
        if getattr(loss, "ndim", 0) or not isinstance(loss, SupportsFloat):
            raise TypeError(
                f"a loss must return one number for all the examples, got {brief(loss)}"
            )
        return float(loss)

    def is_reversed(self, examples: Dataset[X, Y], constant: float) -> bool:
        labels = unzip(examples)[1]
        with warnings.catch_warnings(action="ignore"), suppress(Exception):
            return float(self._function(as_array(labels), as_array(labels))) > constant
        return False


def as_array(labels: Column[Y]) -> Array:
    """An array of the user's own, of numbers or of text where the labels are such."""
    simple = labels.array.dtype.hasobject and set(map(type, labels)) in ({str}, {int, float})
    return np.array(list(labels) if simple else labels.array)
