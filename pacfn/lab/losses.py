"""How bad some predictions are. A loss turns a hypothesis and examples into one number.

It also carries all that depends on which loss it is, so that other code need not ask.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import SupportsFloat, TypeAlias, TypeVar, cast

import numpy as np

from pacfn import Concept, Dataset, error_of
from pacfn._base import checks
from pacfn._base.checks import brief, is_function
from pacfn._base.quiet import quietly
from pacfn._base.types import A, X, Y
from pacfn._old_pickles.by_name import ByName
from pacfn.columns import Array, Column
from pacfn.columns.labels import as_array, classify, mean_of
from pacfn.columns.lists import unzip
from pacfn.concepts.constants import Constant, untaught
from pacfn.estimators.refusals import Refused
from pacfn.lab.report.advice import misplaced_metric
from pacfn.lab.report.terms import Terms

_Kind = TypeVar("_Kind", bound=np.generic)
_Vector: TypeAlias = np.ndarray[tuple[int], np.dtype[_Kind]]

LossOf: TypeAlias = Callable[[_Vector[_Kind], _Vector[_Kind]], SupportsFloat]
"""A function of labels and predictions, for labels of one of NumPy's types."""
LossFunction: TypeAlias = Callable[[Array, Array], SupportsFloat]

_TRIED = 3  # of the commonest labels, as constant answers

UNDEFINED = math.nan
"""The loss where there is none, as AUC has none on one class. Such a trial is left out."""


@dataclass(frozen=True, kw_only=True)
class Limits(ByName):
    """The least and the greatest value that a figure can take."""

    low: float = -math.inf
    high: float = math.inf
    open: bool = False
    """Whether an ε must be below `high`."""

    def epsilon(self, value: float) -> float:
        """`value` as a float, if it can be an ε."""
        return (checks.fraction if self.open else checks.positive)("epsilon", value)

    @property
    def are_of_a_share(self) -> bool:
        return (self.low, self.high) == (0, 1)


class Loss(ABC):
    terms: Terms
    """What results call it."""
    limits = Limits()
    counts_mistakes = False
    """Whether it is the share of the labels that are wrong, whose standard error is known."""

    @abstractmethod
    def __call__(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        """Lower is better. There is at least one example."""

    def in_training(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        """The loss on the examples that the hypothesis was learned from; 0 if there were none."""
        return self(hypothesis, examples) if examples else 0.0

    def of_constants(self, examples: Dataset[X, Y]) -> Iterator[tuple[str, float]]:
        """Some answers that ignore the point, each in words and with its loss."""
        label = Counter(unzip(examples)[1]).most_common(1)[0][0]
        yield brief(label), self(Constant(label), examples)

    def is_reversed(self, examples: Dataset[X, Y], constant: float) -> bool:
        """Whether the right answers have a higher loss than `constant`, a constant answer's."""
        return False

    def epsilon_for(self, score: float) -> float:
        """The ε that asks for this score, if the loss was made from one."""
        raise ValueError(
            f"--score needs a table with scoring=, such as 'accuracy', and this measures "
            f"{self.terms.loss}; give --epsilon"
        )

    def step(self, scored: float) -> float:
        """The least loss above 0 that so many examples can show; 0 where that is not known."""
        return 1 / scored if self.counts_mistakes else 0.0

    def rests_on(self, scored: float, rarest: float) -> float:
        """How few of so many examples may decide it, if the rarest label has a share `rarest`."""
        return scored if self.counts_mistakes else max(1, scored * rarest)

    def in_theory(self, claims: Iterable[A]) -> tuple[A, ...]:
        """Those of some claims of the theory, such as bounds, that speak of this loss."""
        return ()

    def check_theory(self, why: str) -> None:
        """Raise unless this is the loss that the theory speaks of. `why` says what needs that."""
        raise ValueError(why.format(loss=self.terms.loss))


class ErrorRate(Loss):
    """The article's loss: the share of the examples that are wrong."""

    terms, limits, counts_mistakes = Terms(), Limits(low=0.0, high=1.0, open=True), True

    def __call__(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        return error_of(hypothesis, examples)

    def in_theory(self, claims: Iterable[A]) -> tuple[A, ...]:
        return tuple(claims)

    def check_theory(self, why: str) -> None:
        pass


class ArrayLoss(Loss):
    """What every loss but the error rate shares. It may have no value on some examples."""

    @abstractmethod
    def measure(self, hypothesis: Concept[X, Y], points: Column[X], labels: Array) -> float: ...

    def __call__(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        if hypothesis is untaught:  # it has seen no label, so it has none to give
            return math.inf
        points, labels = unzip(examples)
        loss = self.measure(hypothesis, points, as_array(labels))
        # To 13 digits, so that 1 - 0.95 does not exceed an epsilon of 0.05.
        return math.inf if math.isinf(loss) else float(f"{loss:.12e}")

    def in_training(self, hypothesis: Concept[X, Y], examples: Dataset[X, Y]) -> float:
        try:
            return super().in_training(hypothesis, examples)
        except (ValueError, ArithmeticError):  # a small sample may lack what the loss needs
            return UNDEFINED

    def of_constants(self, examples: Dataset[X, Y]) -> Iterator[tuple[str, float]]:
        labels = unzip(examples)[1]
        counts = tuple(Counter(labels).most_common())
        constants: dict[str, Refused[object]] = {
            brief(label): Refused(label, "") for label, _ in counts[:_TRIED]
        }
        constants["with the classes' shares as probabilities"] = Refused(counts[0][0], "", counts)
        if as_array(labels).dtype.kind in "biuf":
            for middle in (mean_of(labels, f) for f in (np.mean, np.median)):
                constants[brief(middle)] = Refused(middle, "")
        for words, constant in constants.items():
            loss = UNDEFINED
            with quietly(), suppress(Exception):  # as a loss for classes raises, given a mean
                loss = self(cast("Concept[X, Y]", constant), examples)
            yield words, math.inf if math.isnan(loss) else loss


class FunctionLoss(ArrayLoss):
    """The user's own `f(labels, predictions)`."""

    def __init__(self, function: LossFunction) -> None:
        if not is_function(function):
            raise TypeError(
                f"loss must be a function of labels and predictions, got {brief(function)}; for "
                "one of scikit-learn's names, give from_data scoring="
            )
        if advice := misplaced_metric(function):
            raise ValueError(advice)
        self._function, self.terms = function, Terms(loss=name_of(function, "loss"), is_rate=False)

    def measure(self, hypothesis: Concept[X, Y], points: Column[X], labels: Array) -> float:
        loss = self._function(labels, as_array(classify(hypothesis, points)))
        if getattr(loss, "ndim", 0) or not isinstance(loss, SupportsFloat):
            raise TypeError(
                f"a loss must return one number for all the examples, got {brief(loss)}"
            )
        return float(loss)

    def is_reversed(self, examples: Dataset[X, Y], constant: float) -> bool:
        labels = unzip(examples)[1]
        with quietly(), suppress(Exception):
            return float(self._function(as_array(labels), as_array(labels))) > constant
        return False


def name_of(function: object, otherwise: str) -> str:
    name = getattr(getattr(function, "func", function), "__name__", "<lambda>")  # or a partial's
    return otherwise if name == "<lambda>" else str(name)
