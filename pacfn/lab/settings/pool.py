"""A pool: a fixed collection that all of a setting's examples come from, as a table is."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pacfn import Rand


class Luck(NamedTuple):
    """What one fit shows of how far its loss would move, had other examples been collected."""

    error: float
    """The standard error of the loss over all that can be scored; infinite if it cannot be told."""
    loss: float
    """The loss itself."""
    worst: float
    """The share of the loss that a few examples carry, where labels are amounts."""


class Pool(NamedTuple):
    size: int
    """In the units of m."""
    worth: float
    """How many independent examples the scored ones are worth."""
    fewest: float
    """The same, of those that a score may rest on, such as a rare class."""
    scored_on: Literal["the rest", "a test set", "what follows"]
    """Which examples a trial is scored on, beside those that it is trained on."""
    luck: Callable[[int], Rand[Luck]]
    """From one fit to so many examples."""
    memory: float
    """How alike neighbouring labels are, from 0 to 1, if the examples are in time order."""
