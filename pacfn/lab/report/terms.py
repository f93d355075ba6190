"""The words that describe a result: what was measured, on what, and what m counts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from pacfn._old_pickles.by_name import ByName
from pacfn.bounds.solvers import Quantity

Risk: TypeAlias = Literal["sampled", "exact", "held-out"]
"""How error is measured: on a fresh test set, from probabilities, or on a table's other rows."""

QUANTITIES: dict[Quantity, str] = {
    "error": "the error",
    "excess": "the excess over the best error in the class",
    "gap": "the gap between error and training error",
}
_HOW: dict[Risk | None, str] = {
    None: "",
    "sampled": "Error is sampled from a test set of fixed size, which can itself move δ.",
    "exact": "Error is exact.",
    "held-out": "Error is held out: each trial is scored on rows that it did not train on.",
}


def overall(risks: Iterable[Risk]) -> Risk:
    """For several results together: exact only if each is."""
    return next((risk for risk in risks if risk != "exact"), "exact")


def digits(number: float) -> str:
    """To three significant digits, but a number in the thousands or millions is written out."""
    return f"{number:,.0f}" if 999 < abs(number) < 1e12 else f"{number:.3g}"


@dataclass(frozen=True, kw_only=True)
class Terms(ByName):
    """Every result carries these, so that it can be told without its problem."""

    loss: str = "error"
    is_rate: bool = True
    """Whether it is the error rate, which a reader assumes, so that it need not be named."""
    is_score: bool = False
    """Whether `loss` names a score, such as recall, and the loss is 1 minus that score."""
    quantity: Quantity = "error"
    noise: str = ""
    unit: str = "examples"
    """What m counts."""
    rows_each: float = 1
    """In one of those."""
    split: str = ""
    """How a table's rows are divided, or how a test set grows, as a sentence."""

    @property
    def is_plain(self) -> bool:
        """Whether "ε" alone says what is asked for, as it does in the article."""
        return self.is_rate and self.quantity == "error"

    @property
    def figure(self) -> str:
        """The name of the number that a trial compares with ε."""
        loss = f"1 − {self.loss}" if self.is_score else self.loss
        return {"error": loss, "excess": f"excess {loss}", "gap": f"gap in {loss}"}[self.quantity]

    @property
    def shown(self) -> str:
        """The name of that number as users think of it, which for a score is the score."""
        return self.loss if self._flips else self.figure

    def show(self, figure: float) -> float:
        """A trial's figure, as `shown` names it."""
        return 1 - figure if self._flips else figure

    @property
    def _flips(self) -> bool:
        return self.is_score and self.quantity == "error"

    def goal(self, epsilon: float, write: Callable[[float], str] = "{:g}".format) -> str:
        """Such as "recall ≥ 0.8"."""
        return f"{self.shown} {'≥' if self._flips else '≤'} {write(self.show(epsilon))}"

    @staticmethod
    def mean(words: str) -> str:
        """Such as "mean error", but not "mean mean_squared_error"."""
        return words if words.startswith("mean") else f"mean {words}"

    def tolerance(self, epsilon: float) -> str:
        """Such as "ε = 0.2 (recall ≥ 0.8)"."""
        return f"ε = {epsilon:g}" if self.is_plain else f"ε = {epsilon:g} ({self.goal(epsilon)})"

    def size(self, m: float) -> str:
        """Such as "40 groups (about 400 rows)"."""
        rows = f" (about {round(m * self.rows_each):,} rows)" if self.rows_each != 1 else ""
        return f"{m:,} {self.unit}{rows}"

    def at(self, m: int) -> str:
        return f"m = {m if self.rows_each == 1 else self.size(m)}"

    @property
    def m_axis(self) -> str:
        each = f" (about {self.rows_each:.3g} rows each)" if self.rows_each != 1 else ""
        return f"m, training {self.unit}{each}"

    def conditions(self, epsilon: float) -> str:
        return self.tolerance(epsilon) + self.noise

    def how(self, risk: Risk | None) -> str:
        """How the figures were measured, as sentences."""
        if risk == "sampled" and self.split:
            return self.split
        if risk == "sampled" and not self.is_rate:
            return f"Each trial's {self.loss} is sampled from a test set, and taken as measured."
        return f"{_HOW[risk]} {self.split}".strip() if risk == "held-out" else _HOW[risk]

    def moved(self, span: tuple[int, float] | None, most: int) -> list[str]:
        """Where another table could put the answer, if that is known."""
        if span is None:
            return []
        high = f"{span[1]:,}" if span[1] <= most else f"more than {most:,}"
        return [
            f"Another table of this size could give an m from {span[0]:,} to {high} {self.unit}."
        ]

    def caveats(self, risk: Risk | None) -> list[str]:
        """The same, only where a number should never be read without it."""
        return [self.how(risk)] if risk == "held-out" or not self.is_rate else []
