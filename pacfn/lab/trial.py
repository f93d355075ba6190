"""One trial, with everything that it drew. Every measurement in the laboratory runs this."""

from typing import Generic, NamedTuple

from typing_extensions import TypeVar

from pacfn.lab.display import facts_table, shortened
from pacfn.lab.measures import Measure, concept_from
from pacfn.lab.sources import Source
from pacfn.pac import Concept, Dataset, PACTuple, error_of
from pacfn.rand.monad import Do, do, fork

X = TypeVar("X")
Y = TypeVar("Y", default=bool)

WORDS = 6  # a trial is three forks, whatever m is, so any trial can be run alone

_SHOWN = 5  # examples


class Trial(NamedTuple, Generic[X, Y]):
    """What one trial drew and learned."""

    target: Concept[X, Y]
    examples: Dataset[X, Y]
    hypothesis: Concept[X, Y]
    error: float

    @property
    def train_error(self) -> float:
        """The share of the examples, as labelled, that the hypothesis gets wrong; 0 of none."""
        return error_of(self.hypothesis, self.examples) if self.examples else 0.0

    def __repr__(self) -> str:
        return f"Trial({', '.join(f'{name}={text}' for name, text in self._texts().items())})"

    def _repr_html_(self) -> str:
        return facts_table(self._texts())

    def _texts(self) -> dict[str, str]:
        more = len(self.examples) - _SHOWN
        examples = [shortened(repr(example)) for example in self.examples[:_SHOWN]]
        return {
            "target": shortened(repr(self.target), 1000),
            "examples": f"[{', '.join(examples + [f'… {more:,} more'] * (more > 0))}]",
            "hypothesis": shortened(repr(self.hypothesis), 1000),
            "error": repr(self.error),
        }


@do
def trial(pac: PACTuple[X, Y], source: Source[X, Y], measure: Measure[X, Y]) -> Do[Trial[X, Y]]:
    """`pac_evaluate`, with its examples and its measure of error as parameters."""
    target = concept_from("generate_concept must draw", (yield from fork(pac.generate_concept)))
    examples = yield from fork(source(target))
    hypothesis = concept_from("a learner must return", pac.learn_fn(examples))
    error = yield from fork(measure(target, examples, hypothesis))
    return Trial(target=target, examples=examples, hypothesis=hypothesis, error=error)
