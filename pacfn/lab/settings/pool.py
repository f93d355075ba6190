"""A pool: a fixed collection that all of a setting's examples come from, as a table is."""

from collections.abc import Callable
from typing import NamedTuple

from pacfn import Rand
from pacfn.lab.report.cautions import Cautions


class Luck(NamedTuple):
    """What one fit shows of how far its loss would move, had other examples been collected."""

    error: float
    """The standard error of the loss over all that can be scored; infinite if it cannot be told."""
    worst: float
    """The share of the loss that a few examples carry, where labels are amounts."""


class Pool(NamedTuple):
    size: int
    """In the units of m."""
    worth: float
    """How many independent examples the scored ones are worth."""
    fewest: float
    """The same, of those that a score may rest on, such as a rare class."""
    shuffled: bool
    """Whether each trial is scored on all the examples that a shuffle left over."""
    luck: Callable[[int], Rand[Luck]]
    """From one fit to so many examples."""
    cautions: Cautions
    """Any reason to think that the luck is measured too small."""
