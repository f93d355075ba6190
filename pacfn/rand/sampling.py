"""Running a `Rand` on a generator."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, TypeAlias, assert_never, cast

from pacfn._base.checks import brief
from pacfn._base.types import A
from pacfn.rand.monad import Rand, as_rand
from pacfn.rand.stdgen import WORD, StdGen, mix, mk_std_gen, own_stream, skip, split
from pacfn.rand.tree import (
    Attempt,
    Bare,
    Bind,
    Block,
    Draw,
    Filter,
    Fold,
    Fork,
    InTurn,
    Map,
    Mix,
    NotYetDrawn,
    Plan,
    Pure,
    Scaled,
    Steps,
    plan_of,
)

if TYPE_CHECKING:
    from returns.io import IO

# A linked stack of unfinished blocks, functions still to apply, and generators set aside by forks.
_Waiting: TypeAlias = "tuple[Any, _Waiting] | None"


def run_rand(dist: Rand[A], gen: StdGen) -> tuple[A, StdGen]:
    """Draw one value, and give it with the generator to use next. Nesting may be of any depth."""
    if type(gen) is not StdGen:
        raise TypeError(f"expected a StdGen, got {brief(gen)}; mk_std_gen(seed) makes one")
    waiting: _Waiting = None
    current: Any = dist
    value: Any = None
    error: BaseException | None = None
    while True:
        # Down the tree, to a value or an exception.
        draw = None
        try:
            if type(current) is NotYetDrawn:
                current.dist, current = None, current.dist
            plan = current._inner_value if type(current) is Rand else plan_of(current)
            if draw := plan.draw:
                value, gen = draw(gen)
            else:
                match node := plan.node:
                    case Fork():
                        kept, gen = split(gen)
                        waiting, current = (kept, waiting), node.source
                        continue
                    case Map() | Bind():
                        waiting, current = (node, waiting), node.source
                        continue
                    case Block() | InTurn() | Fold() | Attempt():
                        waiting, value = (node.start(), waiting), None
                    case Mix():
                        index, gen = run_rand(as_rand(node.which), gen)
                        gen, kept = own_stream(gen)
                        waiting, current = (kept, waiting), node.parts[cast("int", index)]
                        continue
                    case Pure() | Draw() | Scaled() | Filter():
                        raise AssertionError("its plan has a draw")
                    case _:
                        assert_never(node)
        except BaseException as raised:
            if draw and type(plan.node) is InTurn and not _is_fatal(raised):
                waiting, value = (_in_turn_again(plan.node, raised), waiting), None
            else:
                error, gen = raised, _past(plan, gen) if draw else gen
        # Back up, to the next thing to draw.
        while waiting:
            top, rest = waiting
            try:
                if (kind := type(top)) is StdGen:
                    gen = top
                elif kind is Map:
                    value = value if error is not None else top.function(value)
                elif kind is not Bind:
                    thrown, error = error, None
                    current = top.send(value) if thrown is None else top.throw(thrown)
                    break
                elif error is None:
                    waiting, current = rest, top.function(value)
                    break
            except StopIteration as done:  # a block's result, or a function's own exception
                value, error = done.value, done if kind is Map or kind is Bind else None
            except BaseException as raised:
                error = raised
            waiting = rest
        else:
            if error is not None:
                raise error
            return value, gen


def _is_fatal(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or not isinstance(error, Exception)


def _in_turn_again(node: InTurn, error: BaseException) -> Steps:
    """A sample that failed as a column fails one draw at a time, so it stops where those would."""
    yield Rand(Bare(node))
    raise error


def _past(plan: Plan, gen: StdGen) -> StdGen:
    """The generator after a draw that failed. It moves on, so that a retry gets fresh words."""
    width = plan.layout and plan.layout.width
    return skip(gen, width if type(width) is int else mix(gen.seed + gen.gamma & WORD) >> 16)


def eval_rand(dist: Rand[A], gen: StdGen) -> A:
    """Draw one value from the distribution. The same generator always gives the same value.

    Examples:
        >>> from pacfn import random_int
        >>> eval_rand(random_int(1, 6), mk_std_gen(42))
        1
    """
    return run_rand(dist, gen)[0]


def eval_rand_io(dist: Rand[A]) -> IO[A]:
    """Draw one value with a seed from the operating system, so that each call differs."""
    from returns.io import IO  # slow to import, and rarely needed

    return IO(eval_rand(dist, mk_std_gen(int.from_bytes(os.urandom(8)))))
