"""Layouts: how to make many draws of a distribution at once.

A generator gives a stream of 64-bit words. A draw's width is the number of words that it uses, so
the widths say where each draw starts. Decoding turns a draw's words into its value.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from pacfn.columns import Column, Rows
from pacfn.columns.lists import concat, fmap
from pacfn.columns.storage import Places
from pacfn.rand.arrays.lanes import Lanes
from pacfn.rand.stdgen import StdGen, mk_std_gen, skip

Decode: TypeAlias = Callable[[Lanes], Column[Any]]
Drawn: TypeAlias = tuple[Column[Any], StdGen]

MAX_DEPTH = 64  # decoders call each other, so longer chains are drawn one at a time
_TOGETHER = 9000  # up to this many values, like columns are cheaper as one than each when read
_MOST_SCANNED = 64  # offsets for each draw; past that, one at a time is quicker
_CHUNK = 32_768  # offsets scanned at once


class Scan(NamedTuple):
    """A draw from each lane: the words that it uses, and a way to get those that are wanted."""

    used: NDArray[np.intp]
    pick: Callable[[Places], Column[Any]]


@final
@dataclass(frozen=True, eq=False)
class Varying:
    """The width of a draw that uses more words at some times than at others.

    `scan(lanes, spare)` may raise, as it does if over `spare` lanes would be drawn one at a time.
    """

    scan: Callable[[Lanes, int], Scan]
    shortcut: Callable[[int, StdGen], Drawn | None] | None = None
    """`draw_column` by a quicker way than scanning."""

    @cached_property
    def pace(self) -> tuple[int, float]:
        """From some typical draws: what their widths are all multiples of, and their mean."""
        used = self.scan(Lanes.along(mk_std_gen(0), 64, 2**32), 64).used
        return max(1, math.gcd(*used.data)), float(used.mean())


class Layout(NamedTuple):
    """The array form of a `Rand`: one draw from each lane, which uses `width` words."""

    width: int | Varying
    decode: Decode
    depth: int = 0


def varying(width: Varying, depth: int = 0) -> Layout:
    return Layout(width=width, decode=partial(_pick_all, width), depth=depth)


def mapped(inner: Layout | None, function: Callable[[Any], object]) -> Layout | None:
    if inner is None or inner.depth >= MAX_DEPTH:
        return None
    width = inner.width
    if isinstance(width, Varying):
        width = Varying(
            scan=partial(_scan_map, function, inner), shortcut=partial(_draw_map, function, inner)
        )
    return Layout(
        width=width,
        decode=partial(_decode_map, function, inner),
        depth=inner.depth + 1,
    )


def in_turn(parts: Sequence[Layout | None], times: int, listed: bool) -> Layout | None:
    layouts, widths, depth = [], [], 0
    for part in parts:
        if part is None or part.depth >= MAX_DEPTH:
            return None
        layouts.append(part)
        depth = max(depth, part.depth + 1)
        if isinstance(part.width, int):
            widths.append(part.width)
    if not (layouts and times):
        return None
    if len(widths) == len(layouts):
        decode = partial(_decode_rows, layouts, widths, times, listed)
        return Layout(width=times * sum(widths), decode=decode, depth=depth)
    few = times * len(layouts) <= _MOST_SCANNED
    return varying(Varying(partial(_scan_rows, layouts * times, listed)), depth) if few else None


@cache
def _keep_freed_memory() -> None:
    # Until glibc has once freed a large block, it returns each sample's arrays to the system, and
    # trials can take three times as long: see M_MMAP_THRESHOLD in mallopt(3). No page is touched.
    np.empty(2**23, np.uint8)


def draw_column(layout: Layout, n: int, gen: StdGen) -> Drawn | None:
    """`n` draws in a row, and the generator after them; None if one at a time is better."""
    _keep_freed_memory()
    width = layout.width
    if type(width) is not Varying:
        return layout.decode(Lanes.along(gen, n, width)), skip(gen, n * width)
    if width.shortcut:
        return width.shortcut(n, gen)
    return scanned(width, n, gen)


def scanned(width: Varying, n: int, gen: StdGen) -> Drawn | None:
    """Decode a draw at every offset where one might start, and follow the chain of their widths."""
    found = []
    try:
        stride, mean = width.pace
        while n:
            if (each := max(1, mean / stride)) > _MOST_SCANNED:
                return None
            size = min(_CHUNK, n if each == 1 else math.ceil(1.03 * each * (n + 20)))
            scan = width.scan(Lanes.along(gen, size, stride), math.ceil(size / each / 4))
            if size <= n and (scan.used == stride).all():
                column, words = scan.pick(slice(None)), size * stride
            else:
                rows = _chain(scan.used, stride, n)
                column, words = scan.pick(rows), int(rows[-1] * stride + scan.used[rows[-1]])
            found.append(column)
            gen, n, stride = skip(gen, words), n - len(column), math.gcd(stride, words)
    except Exception:  # at an offset that no draw starts at, perhaps; one at a time will tell
        return None
    return concat(found), gen


def _chain(used: NDArray[np.intp], stride: int, n: int) -> NDArray[np.intp]:
    """Lane 0, the lane at which its draw ends, and so on: up to `n`, while there is such a lane."""
    size = len(used)
    ends = np.arange(size) + (
        used if stride == 1 else np.where(used % stride, size, used // stride)
    )
    jump, rows = np.append(np.minimum(ends, size), size), np.zeros(1, np.intp)
    while len(rows) < n and rows[-1] < size:  # each round doubles both the chain and the jump
        rows, jump = np.concatenate([rows, jump.take(rows)]), jump.take(jump)
    return rows[: min(n, rows.searchsorted(size))]


def _scan(layout: Layout, lanes: Lanes, spare: int) -> Scan:
    if isinstance(layout.width, Varying):
        return layout.width.scan(lanes, spare)
    used = np.full(lanes.size, layout.width)
    return Scan(used=used, pick=lambda rows: layout.decode(lanes.take(rows)))


def _pick_all(width: Varying, lanes: Lanes) -> Column[Any]:
    return width.scan(lanes, lanes.size).pick(slice(None))


def _decode_map(function: Callable[[Any], object], inner: Layout, lanes: Lanes) -> Column[Any]:
    return fmap(function, inner.decode(lanes))


def _draw_map(
    function: Callable[[Any], object], inner: Layout, n: int, gen: StdGen
) -> Drawn | None:
    drawn = draw_column(inner, n, gen)
    return drawn and (fmap(function, drawn[0]), drawn[1])


def _scan_map(function: Callable[[Any], object], inner: Layout, lanes: Lanes, spare: int) -> Scan:
    scan = _scan(inner, lanes, spare)
    return scan._replace(pick=lambda rows: fmap(function, scan.pick(rows)))


def _decode_rows(
    layouts: list[Layout], widths: list[int], times: int, listed: bool, lanes: Lanes
) -> Column[object]:
    n, first, total = lanes.offsets.size, layouts[0], len(layouts) * times
    if n * total <= _TOGETHER and layouts.count(first) == len(layouts):
        column = first.decode(lanes.repeated(total, widths[0]))
        parts = [column.take(slice(at, at + n)) for at in range(0, n * total, n)]
        return Rows(tuple(parts), listed)
    fields = []
    for layout, width in zip(layouts * times, widths * times, strict=True):
        fields.append(layout.decode(lanes))
        lanes = lanes.skip(width)
    return Rows(tuple(fields), listed)


def _scan_rows(layouts: list[Layout], listed: bool, lanes: Lanes, spare: int) -> Scan:
    scans, used = [], np.zeros(lanes.size, np.intp)
    for layout in layouts:
        scans.append(_scan(layout, lanes.skip_each(used), spare))
        used = used + scans[-1].used
    return Scan(used=used, pick=lambda rows: Rows(tuple([s.pick(rows) for s in scans]), listed))
