"""Names that only stored pickles use."""

from collections.abc import Callable

from pacfn._base.types import A, B
from pacfn.estimators.fitted import Model
from pacfn.estimators.learner import from_estimator
from pacfn.pac import Concept, Dataset
from pacfn.rand.arrays.layouts import Layout
from pacfn.rand.laws import Finite, Law
from pacfn.rand.monad import Rand
from pacfn.rand.sampling import run_rand
from pacfn.rand.stdgen import StdGen
from pacfn.rand.tree import Bare, Draw, Mix, Node, Plan, Pure, Step


class Recipe(Plan):
    """A distribution in a stored `HardCase`."""

    def __new__(
        cls, draw: Step[object], _block: None, _forked: None, layout: Layout, law: Law, values: int
    ) -> "Recipe":
        plan = object.__new__(cls)
        node: Node = Draw("weighted")
        if isinstance(law, Finite) and layout.width == 0:
            node = Pure(law.values[0])
        Plan.__init__(plan, node=node, draw=draw, layout=layout, law=law, values=values)
        return plan

    def __getnewargs__(self) -> tuple[object, ...]:
        return self.draw, None, None, self.layout, self.law, self.values


def _constant(value: object, gen: StdGen) -> tuple[object, StdGen]:
    return value, gen


def _draw_map(function: Callable[[A], B], draw: Step[A], gen: StdGen) -> tuple[B, StdGen]:
    value, gen = draw(gen)
    return function(value), gen


def _draw_mixture(node: Mix, gen: StdGen) -> tuple[object, StdGen]:
    return run_rand(Rand(Bare(node)), gen)


def _fit(factory: Callable[[], Model], examples: Dataset[object, bool]) -> Concept[object, bool]:
    """The learner in a stored `HardCase`."""
    return from_estimator(factory)(examples)
