"""Running a `Rand` on a generator."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, TypeAlias

from pacfn._checks import brief
from pacfn._types import A
from pacfn.rand.monad import Rand
from pacfn.rand.stdgen import StdGen, mk_std_gen, split
from pacfn.rand.tree import Bind, Fork, Map, Planned, plan_of

if TYPE_CHECKING:
    from returns.io import IO

# A linked stack of unfinished blocks, maps still to apply, and generators set aside by forks.
_Waiting: TypeAlias = "tuple[Any, _Waiting] | None"


def run_rand(dist: Rand[A], gen: StdGen) -> tuple[A, StdGen]:
    """Draw one value, and give it with the generator to use next. Nesting may be of any depth."""
    if type(gen) is not StdGen:
        raise TypeError(f"expected a StdGen, got {brief(gen)}; mk_std_gen(seed) makes one")
    waiting: _Waiting = None
    current: Planned = dist
    value: Any
    while True:
        plan = current._inner_value if type(current) is Rand else plan_of(current)
        if draw := plan.draw:
            value, gen = draw(gen)
        elif type(node := plan.node) is Fork:
            kept, gen = split(gen)
            waiting, current = (kept, waiting), node.source
            continue
        elif type(node) is Bind and (draw := node.source._inner_value.draw):
            value, gen = draw(gen)
            current = node.function(value)
            continue
        elif type(node) is Map:
            waiting, current = (node, waiting), node.source
            continue
        else:
            waiting, value = (node.start(), waiting), None
        while waiting:
            top, rest = waiting
            if type(top) is StdGen:
                gen = top
            elif type(top) is Map:
                value = top.function(value)
            else:
                try:
                    current = top.send(value)
                    break
                except StopIteration as done:
                    value = done.value
            waiting = rest
        else:
            return value, gen


def eval_rand(dist: Rand[A], gen: StdGen) -> A:
    """Draw one value from the distribution. The same generator always gives the same value."""
    return run_rand(dist, gen)[0]


def eval_rand_io(dist: Rand[A]) -> IO[A]:
    """Draw one value with a seed from the operating system, so that each call differs."""
    from returns.io import IO  # slow to import, and rarely needed

    return IO(eval_rand(dist, mk_std_gen(int.from_bytes(os.urandom(8)))))
