"""Tracing a `@do` block or a `bind`: each draw inside it is made for a whole sample at once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, assert_never, cast

import numpy as np

from pacfn.columns import Array, Column, Flat, pack
from pacfn.columns.lists import concat, unzip
from pacfn.columns.records import spread
from pacfn.columns.vectorized import Vectorized
from pacfn.rand.arrays.lanes import Lanes
from pacfn.rand.arrays.layouts import Drawn, Layout, Scan, Varying, draw_column, scanned
from pacfn.rand.laws import Law
from pacfn.rand.monad import Rand
from pacfn.rand.outcomes import finite_law
from pacfn.rand.replay import DESCEND, walk
from pacfn.rand.sampling import run_rand
from pacfn.rand.stdgen import WORD, StdGen, mk_std_gen
from pacfn.rand.tree import (
    Attempt,
    Bind,
    Block,
    Draw,
    Filter,
    Fold,
    Fork,
    InTurn,
    Map,
    Mix,
    Plan,
    Pure,
    Scaled,
    plan_of,
)
from pacfn.tracing.columns import CHUNK, ColumnPath, Number
from pacfn.tracing.hazards import RANDOM
from pacfn.tracing.runs import GiveUp, Subject, same
from pacfn.tracing.survey import survey
from pacfn.tracing.tupling import Tupling, tupling

_CHECKED = 2  # draws
_FEW = 16  # plain draws that cost as much as one path


@dataclass(eq=False)
class TracedBlock:
    """Nothing is run until it is wanted, and it is followed afresh at every use."""

    dist: Rand[Any]
    subject: Subject
    retrace: Callable[[Rand[Any]], Rand[Any]]
    _held: Law = None

    def _tupling(self) -> Tupling | None:
        found = None if survey(self.dist).hazard else tupling(self.dist)
        if found and found.layout and not same(found.law, self._held):
            # Compare a few draws with the plain block's. That is done again only if it has changed.
            lanes = Lanes.along(mk_std_gen(0), _CHECKED, 2**32)
            plain = [value for value, _ in self._plainly(lanes, np.arange(lanes.size))]
            if not same(list(found.layout.decode(lanes)), plain):
                return None
            self._held = found.law
        return found

    def column(self, n: int, gen: StdGen, width: Varying) -> Drawn | None:
        fixed = (found := self._tupling()) and found.layout
        return draw_column(fixed, n, gen) if fixed else scanned(width, n, gen)

    def law(self) -> Law:
        """Draws that are only tupled keep their laws. A finite block has its outcomes."""
        hazard = survey(self.dist).hazard
        if hazard and hazard.what == RANDOM:
            return None
        return found.law if (found := self._tupling()) else finite_law(self.dist)

    def scan(self, lanes: Lanes, spare: int) -> Scan:
        chunks = [lanes.take(slice(at, at + CHUNK)) for at in range(0, lanes.size, CHUNK)]
        share = spare / lanes.size
        values, used = unzip(
            concat([self._pairs(each, round(share * each.size)) for each in chunks])
        )
        return Scan(used=used.array, pick=values.take)

    def _pairs(self, lanes: Lanes, spare: int) -> Column[tuple[Any, int]]:
        """Each lane's draw, and the words that it used."""
        plainly = partial(self._plainly, lanes)

        def otherwise() -> Column[tuple[Any, int]]:
            if spare < lanes.size:
                raise GiveUp
            return pack(plainly(np.arange(lanes.size)))

        follow, few = partial(self._follow, lanes), _FEW + lanes.size // 1000
        return self.subject.run(lanes.size, follow, plainly, otherwise, few, spare)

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
        match node := plan.node:
            case Fork():
                self.path.stop("fork")
            case Attempt():
                self.path.stop("attempt")
            case Draw():
                return self._whole(plan)
            case Filter():
                return self._whole(plan_of(self.retrace(Rand(plan))))
            case Map() if type(node.function) is Vectorized:
                return self._whole(plan_of(self.retrace(Rand(plan))))
            case Mix():
                part = node.parts[cast("int", walk(node.which, self.leaf))]
                own = replace(self, lanes=self.path.step(_reseeded, self.lanes), used=0)
                self._skip(1)
                return walk(part, own.leaf)
            case Pure() | Scaled() | Map() | Bind() | Block() | Fold() | InTurn():
                return DESCEND
        assert_never(node)

    def _whole(self, plan: Plan) -> object:
        """A part that is drawn as a column, with no look inside."""
        if plan.layout is None:
            self.path.stop("lift_rand")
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
