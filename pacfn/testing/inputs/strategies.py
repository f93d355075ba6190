"""Hypothesis strategies from any `Rand`. Hypothesis picks the value of each draw inside it."""

from typing import cast

from hypothesis import strategies as st

from pacfn import Distribution
from pacfn._base.types import Int, X, Y
from pacfn.lab import Learnable
from pacfn.rand.picking import Picker
from pacfn.testing.inputs.cases import Cases
from pacfn.testing.inputs.hypothesis_internals import Chosen
from pacfn.testing.inputs.proposals import Proposer
from pacfn.testing.inputs.source import Labels, Wanted


def values(distribution: Distribution[X]) -> st.SearchStrategy[X]:
    """Values that the distribution can give, which shrink to short ones such as 0 and 0.5.

    They are not in its proportions: zero, the ends of a range, ties and neighbours come up often.
    """
    picker = Picker(distribution)
    return Chosen(
        f"values({distribution!r})", lambda chooser: chooser.value(picker, Proposer(chooser.seed()))
    )


def datasets(
    pac: Learnable[X, Y],
    *,
    points: st.SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    noisy: bool = False,
) -> st.SearchStrategy[list[tuple[X, Y]]]:
    """Make lists of examples, each list labelled by one target. They shrink to a few short numbers.

    Args:
        pac: A `PACTuple` or a `Problem`, which gives the learner, the points and the targets.
        points: A Hypothesis strategy for points, in place of the problem's distribution.
        min_size: The fewest examples in a dataset.
        max_size: The most examples in a dataset; 400 by default.
        noisy: Whether the problem's noise flips some labels.

    Returns:
        A strategy for `hypothesis.given`.

    Raises:
        TypeError: If the problem is a table, which has no targets.
    """
    labels: Labels = "noisy" if noisy else "clean"
    cases = Cases(pac, Wanted(labels), points, min_size, max_size)
    return cases.strategy().map(lambda case: cast("list[tuple[X, Y]]", list(case.examples)))
