"""Every path through a pure function, by running it again.

Python cannot copy a half-run function. So where it needs an answer that is not settled, one is
taken and the others are noted, and the function is later run afresh with each of those.
"""

from collections.abc import Callable, Iterator
from itertools import chain, cycle
from typing import Any, cast

from pacfn._types import A
from pacfn.rand.tree import Fork, Mix, Plan, Planned, Steps, plan_of


class Replay:
    """The questions asked along the present path, each with the answers that are still to try."""

    def __init__(self) -> None:
        self._open: list[list[Any]] = []
        self.asked = 0

    def ask(self, answers: Callable[..., list[A]], *args: object) -> A:
        """This path's answer, from the last of `answers(*args)` back. They are found only once."""
        at = self.asked
        if at == len(self._open):
            self._open.append(answers(*args))
        self.asked = at + 1
        answer: A = self._open[at][-1]
        return answer

    def choices(self) -> list[int]:
        """For each question on the present path, the place of its answer among all of them."""
        return [len(answers) - 1 for answers in self._open[: self.asked]]

    def paths(self) -> Iterator[None]:
        """Yield once for each run that is needed."""
        while True:
            yield
            del self._open[self.asked :]
            while self._open and len(self._open[-1]) == 1:
                self._open.pop()
            if not self._open:
                return
            self._open[-1].pop()
            self.asked = 0


class Looping(Replay):
    """One path, which starts with some choices and then repeats others for as long as it can."""

    def __init__(self, start: list[int], loop: list[int]) -> None:
        super().__init__()
        self._choices = chain(start, cycle(loop))

    def ask(self, answers: Callable[..., list[A]], *args: object) -> A:
        found = answers(*args)
        return found[next(self._choices) % len(found)]


class Descend:
    """What `leaf` answers for a node that `walk` should go into."""


def walk(dist: Planned, leaf: Callable[[Plan], object]) -> object:
    """Run a `Rand` with no generator: `leaf` gives the value of a node, or `Descend`."""
    waiting: list[Steps] = []
    current = dist
    while True:
        plan = plan_of(current)
        value = leaf(plan)
        if value is Descend:
            if type(plan.node) is Fork:
                current = plan.node.source
                continue
            waiting.append(plan.node.start())
            value = None
        while waiting:
            try:
                current = waiting[-1].send(value)
                break
            except StopIteration as done:
                value = done.value
                waiting.pop()
        else:
            return value


def picked(mixture: Mix, leaf: Callable[[Plan], object]) -> Planned:
    """The part that a mixture picks on this path."""
    return mixture.parts[cast("int", walk(mixture.which, leaf))]
