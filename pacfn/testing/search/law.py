"""What a law is: a statement, the datasets that it asks about, and a test of one dataset."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Generic, Literal

from pacfn.testing.inputs.arrays import Recipe
from pacfn.testing.inputs.source import Labels
from pacfn.testing.search.bench import Bench, Judge, S
from pacfn.testing.search.subjects import Need


@dataclass(frozen=True)
class Law(Generic[S]):
    says: str
    of: type[S]
    """The kind of subject that it can judge."""
    judge: Judge[S]
    needs: tuple[Need, ...] = ()
    _: KW_ONLY
    recipe: Recipe | None = Recipe()  # noqa: RUF009  # it is a tuple
    """Its datasets, if the subject has no problem. None if it makes its own, and is judged once."""
    labels: Labels = "noisy"
    """How its datasets are labelled, if the subject has a problem."""
    distinct: bool = False
    """Whether no point of such a dataset may come twice."""
    exceptions: Literal["skip", "fail", "fail unless refused"] = "skip"
    """What becomes of a dataset that the subject cannot simply be fitted to and asked about."""
    needs_variety: bool = False
    """Whether it holds of any model that always gives one answer, which then shows nothing."""
    screen: Callable[[Sequence[Bench[S]]], Sequence[Bench[S]]] | None = None
    """For a judge that starts processes: a quick way to pick out the cases that may fail."""
