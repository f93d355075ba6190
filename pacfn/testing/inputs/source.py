"""A case is one dataset to try a law on. A source makes cases, and makes failing ones smaller."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import hypothesis
import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from pacfn import Concept
from pacfn.columns import Column, pack
from pacfn.columns.labels import classify
from pacfn.columns.lists import concat, unzip
from pacfn.testing.inputs.contents import copies

Values: TypeAlias = Column[object]
"""Points, or labels."""
Examples: TypeAlias = Column[tuple[object, object]]
Labels: TypeAlias = Literal["clean", "noisy", "any", "one"]


class Wanted(NamedTuple):
    """The datasets that a law asks about."""

    labels: Labels
    """A target's; a target's with the problem's noise; any at all; or one for every point."""
    both: bool = False
    """Whether a dataset must have more than one label."""
    distinct: bool = False
    """Whether no point may come twice."""

    def allows(self, examples: Sequence[tuple[object, object]]) -> bool:
        return not self.both or any(y != examples[0][1] for _, y in examples)


@dataclass(frozen=True)
class Case:
    seed: int
    """For all else that is random in it. Each use adds its own word, to be independent."""
    target: Concept[object, object] | None
    """None if no target labelled it, or none was found that fits a dataset of the user's."""
    examples: Examples
    others: Callable[[], Sequence[object]]
    """More points, which are made only if a law asks."""
    ordinary: bool = field(default=False, kw_only=True)
    """Whether it is so large and plain that no model has a reason to refuse it."""

    @cached_property
    def probes(self) -> Values:
        """The points that a hypothesis is asked about: the dataset's, and then others."""
        return concat([unzip(self.examples)[0], pack(self.others())])

    def labelled_probes(self) -> tuple[Values, Values]:
        """The probes whose right labels are known, and those labels."""
        if self.target is None:
            return unzip(self.examples)
        return self.probes, classify(self.target, copies(self.probes))


Fails: TypeAlias = Callable[[Case], bool]
"""Whether a case breaks the law. It may raise Hypothesis's `UnsatisfiedAssumption`."""


class Source(ABC):
    wanted: Wanted
    least: int
    """The fewest examples in a dataset."""
    most = 300

    def prepare(self, settings: hypothesis.settings) -> None:  # noqa: B027  # most need nothing
        """Do what cannot be done once a search has begun."""

    def unlike(self, case: Case) -> Iterator[Examples]:
        """Datasets that differ from the case's in as many ways as the source allows."""
        yield self.another(case)

    @property
    @abstractmethod
    def labels(self) -> Values:
        """Those that a dataset may have, the simplest first. Of amounts, there are a few."""

    @abstractmethod
    def around(self, dataset: Examples) -> Iterator[Case]:
        """Cases for a dataset of the user's; none if the law does not ask about it."""

    @abstractmethod
    def sample(self, settings: hypothesis.settings) -> Sequence[Case]:
        """As many cases as the settings ask for."""

    @abstractmethod
    def search(
        self, fails: Fails, settings: hypothesis.settings, saved: Sequence[bytes]
    ) -> bytes | None:
        """Try the saved cases and then new ones. The last that fails is the least.

        It gives what to save of that case.
        """

    @abstractmethod
    def another(self, case: Case) -> Examples:
        """A different dataset of the same size, on the same points or on others."""

    def allows(self, examples: Examples) -> bool:
        return len(examples) >= self.least and self.wanted.allows(examples)

    def thinned(self, case: Case, fails: Fails) -> Case:
        """A failing case, without the examples that it does not need."""
        stride = len(case.examples)
        while stride := stride // 2:
            for end in range(len(case.examples), 0, -stride):
                examples = case.examples
                kept = examples.take(np.r_[: max(0, end - stride), end : len(examples)])
                fewer = replace(case, examples=kept)
                with suppress(UnsatisfiedAssumption):
                    if len(kept) < len(examples) and self.allows(kept) and fails(fewer):
                        case = fewer
        return case
