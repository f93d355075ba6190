"""A `@do` block or a `bind`, on lanes: each inner draw is a column, decoded at its word offset."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pacfn._vectorized import Vectorized
from pacfn.columns import Array, Column, Flat, pack
from pacfn.columns.lists import concat, unzip
from pacfn.columns.records import spread
from pacfn.rand.lanes import Lanes
from pacfn.rand.layouts import Layout, Scan
from pacfn.rand.monad import Rand, recipe
from pacfn.rand.replay import Descend, walk
from pacfn.rand.sampling import run_rand
from pacfn.rand.stdgen import WORD, StdGen
from pacfn.rand.tree import Block, Draw, Fork, InTurn, Map, Mix, Plan
from pacfn.tracing.columns import ColumnPath, Number
from pacfn.tracing.runs import CHUNK, GiveUp, Subject

_FEW = 16  # plain draws that cost as much as one path


@dataclass(eq=False)
class TracedBlock:
    dist: Rand[Any]
    subject: Subject
    retrace: Callable[[Rand[Any]], Rand[Any]]

    def scan(self, lanes: Lanes, spare: int) -> Scan:
        chunks = [lanes.take(slice(at, at + CHUNK)) for at in range(0, lanes.size, CHUNK)]
        share = spare / lanes.size
        values, used = unzip(
            concat([self._pairs(each, round(share * each.size)) for each in chunks])
        )
        return Scan(used=used.array, pick=values.take)

    def _pairs(self, lanes: Lanes, spare: int) -> Column[tuple[Any, int]]:
        """Each lane's draw, and the words that it used."""
        few = _FEW + lanes.size // 1000
        plainly = partial(self._plainly, lanes)
        pairs = self.subject.run(lanes.size, partial(self._follow, lanes), plainly, few, spare)
        if pairs is None and spare < lanes.size:
            plainly(np.arange(min(lanes.size, 1)))
            self.subject.report()
            raise GiveUp
        pairs = pairs or pack(plainly(np.arange(lanes.size)))
        self.subject.report()
        return pairs

    def _follow(self, lanes: Lanes, path: ColumnPath) -> tuple[object, object]:
        cursor = _Cursor(path=path, lanes=lanes, retrace=self.retrace)
        return walk(self.dist, cursor.leaf), cursor.used

    def _plainly(self, lanes: Lanes, rows: Array) -> list[tuple[Any, int]]:
        inverse = pow(lanes.gamma, -1, WORD + 1)
        return [
            (value, (after.seed - gen.seed) * inverse & WORD)
            for gen in lanes.take(rows).generators()
            for value, after in [run_rand(self.dist, gen)]
        ]


@dataclass(eq=False)
class _Cursor:
    """Where each lane's stream has got to."""

    path: ColumnPath
    lanes: Lanes
    retrace: Callable[[Rand[Any]], Rand[Any]]
    used: Any = 0

    def leaf(self, plan: Plan) -> object:
        node = plan.node
        if type(node) is Fork:
            self.path.stop("fork")
        if type(node) in (Block, InTurn) or (
            type(node) is Map and type(node.function) is not Vectorized
        ):
            return Descend
        if type(node) is Mix:
            part = node.parts[walk(node.which, self.leaf)]
            own = _Cursor(
                path=self.path, lanes=self.path.step(_reseeded, self.lanes), retrace=self.retrace
            )
            self._skip(1)
            return walk(part, own.leaf)
        if type(node) is not Draw:
            plan = recipe(self.retrace(Rand(plan)))
        if plan.layout is None:
            self.path.stop("lift_rand")
        if plan.layout.width == 0 and plan.draw:
            return plan.draw(StdGen(seed=0, gamma=1))[0]  # a constant, perhaps of stand-ins
        column, used = self.path.step(_decode, plan.layout, self.lanes)
        self._skip(used)
        return self.path.lift(column)

    def _skip(self, words: int | Array) -> None:
        if isinstance(words, int):
            self.lanes, self.used = self.lanes.skip(words), self.used + words
        else:
            self.lanes = self.lanes.skip_each(words)
            self.used += Number(self.path, Flat(words), int)


def _reseeded(_: ColumnPath, lanes: Lanes) -> Lanes:
    return lanes.reseeded()


def _decode(path: ColumnPath, layout: Layout, lanes: Lanes) -> tuple[Column[Any], int | Array]:
    path.barred = "a such_that or a vectorized function that depends on an earlier draw"
    used: int | Array
    if isinstance(layout.width, int):
        column, used = layout.decode(lanes), layout.width
    else:
        scan = layout.width.scan(lanes, lanes.size)
        column, used = scan.pick(slice(None)), scan.used
    if not path.stopped:
        path.barred = None
    return spread(column), used
