"""Every path through a pure function, by running it again.

Python cannot copy a half-run function. So where it needs an answer that is not settled, one is
taken and the others are noted, and the function is later run afresh with each of those.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from itertools import chain, cycle
from typing import Any, NamedTuple, cast

from pacfn._base.types import A
from pacfn.rand.tree import Draw, Plan, Planned, Steps, plan_of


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

    @property
    def is_new(self) -> bool:
        """Whether the next question has not been asked before."""
        return self.asked == len(self._open)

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


class Raised(NamedTuple):
    """Stands where a value would, for a draw that raised an exception."""

    error: Exception


def result_of(function: Callable[..., object], *args: object) -> object:
    try:
        return function(*args)
    except Exception as error:
        return Raised(error)


def value_of(result: object) -> object:
    if type(result) is Raised:
        raise result.error
    return result


class Inside(NamedTuple):
    """Stands where a value would, for a node that is to be gone through by these steps."""

    steps: Callable[[Any], Steps]
    """From the node's plan."""


def _own_steps(plan: Plan) -> Steps:
    if isinstance(plan.node, Draw):
        raise TypeError("a primitive has no parts")
    return plan.node.start()


DESCEND = Inside(_own_steps)


def walking(dist: Planned) -> Generator[Plan, object, object]:
    """Run a `Rand` with no generator. It yields each plan, and is sent a value, or `Inside`.

    What users' code raises goes to the blocks around it, and comes out as `Raised`.
    """
    waiting: list[Steps] = []
    plan = plan_of(dist)
    try:
        while True:
            answer = yield plan
            while type(answer) is Inside or waiting:
                if type(answer) is Inside:
                    waiting.append(_started(answer, plan))
                    answer = None
                top = waiting[-1]
                try:
                    asked = top.throw(answer.error) if type(answer) is Raised else top.send(answer)
                except StopIteration as done:
                    answer = done.value
                except Exception as error:
                    answer = Raised(error)
                else:
                    if type(answer := result_of(plan_of, asked)) is Raised:
                        continue
                    plan = cast("Plan", answer)
                    break
                waiting.pop()
            else:
                return answer
    finally:
        for steps in reversed(waiting):  # so that `finally` and `with` end now, innermost first
            with suppress(Exception):
                steps.close()


def _started(inside: Inside, plan: Plan) -> Steps:
    """A block may raise as it is called, and here that is raised as its first step."""
    return (yield from inside.steps(plan))


def walk(dist: Planned, leaf: Callable[[Plan], object]) -> object:
    """`walking`, with `leaf` to answer for each plan. An exception of its own ends the walk."""
    with closing(walking(dist)) as path:
        answer = None
        while True:
            try:
                plan = path.send(answer)
            except StopIteration as done:
                result = done.value
                break
            answer = leaf(plan)
    return value_of(result)
