"""One trial, with everything that it drew. Every measurement in the laboratory runs this."""

import math
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeAlias

from typing_extensions import TypeVar

from pacfn import Concept, Dataset, Distribution, Do, Learner, Rand, do, error_of, fork
from pacfn._base.checks import Undrawn, brief
from pacfn._base.types import X
from pacfn.lab.report.html import facts_table, shortened

Y = TypeVar("Y", default=bool)

WORDS = 6  # of the generator: a trial is three forks, whatever m is, so any trial can be run alone

_SHOWN = 5  # examples

Score: TypeAlias = Callable[[Concept[X, Y]], float]
"""The loss of any hypothesis, on what one trial tests with."""

Source: TypeAlias = Callable[[Concept[X, Y]], Rand[tuple[Dataset[X, Y], Rand[Dataset[X, Y]]]]]
"""From a target to the training examples, and a way to draw those to test on."""

Judge: TypeAlias = Callable[[Concept[X, Y], Rand[Dataset[X, Y]]], Rand[Score[X, Y]]]
"""From the target, and that way to draw test examples, to a score."""

Figure: TypeAlias = Callable[[Score[X, Y], Concept[X, Y], Dataset[X, Y], Concept[X, Y]], float]
"""From the score, the target, the training examples and the hypothesis, to what ε limits."""


class Trial(NamedTuple, Generic[X, Y]):
    """What one trial drew and learned."""

    target: Concept[X, Y]
    examples: Dataset[X, Y]
    hypothesis: Concept[X, Y]
    error: float

    @property
    def train_error(self) -> float:
        """The hypothesis's error on the examples, as they were labelled; 0 if there were none."""
        return error_of(self.hypothesis, self.examples) if self.examples else 0.0

    def __repr__(self) -> str:
        return f"Trial({', '.join(f'{name}={text}' for name, text in self._texts().items())})"

    def _repr_html_(self) -> str:
        return facts_table(self._texts())

    def _texts(self) -> dict[str, str]:
        more = len(self.examples) - _SHOWN
        examples = [shortened(repr(example)) for example in self.examples[:_SHOWN]]
        if more > 0:
            examples.append(f"… {more:,} more")
        return {
            "target": shortened(repr(self.target), 1000),
            "examples": f"[{', '.join(examples)}]",
            "hypothesis": shortened(repr(self.hypothesis), 1000),
            "error": repr(self.error),
        }


class TrialUnderLoss(Trial[X, Y]):
    """A trial that was scored by another loss than the error rate. It keeps its training loss."""

    train_loss = math.nan

    @property
    def train_error(self) -> float:
        return self.train_loss


@do
def trial(
    targets: Distribution[Concept[X, Y]],
    source: Source[X, Y],
    learn: Learner[X, Y],
    judge: Judge[X, Y],
    figure: Figure[X, Y],
) -> Do[Trial[X, Y]]:
    """`pac_evaluate`, with each of its parts as a parameter."""
    target = concept_from("generate_concept must draw", (yield from fork(targets)))
    examples, test = yield from fork(source(target))
    hypothesis = concept_from("a learner must return", learn(examples))
    score = yield from fork(judge(target, test))
    return Trial(target, examples, hypothesis, figure(score, target, examples, hypothesis))


def concept_from(maker: str, concept: Concept[X, Y]) -> Concept[X, Y]:
    if not callable(concept) or isinstance(concept, Undrawn):
        hint = (
            "; wrap a learner that tosses coins in randomised" if isinstance(concept, Rand) else ""
        )
        raise TypeError(f"{maker} a concept to call, got {brief(concept)}{hint}")
    return concept
