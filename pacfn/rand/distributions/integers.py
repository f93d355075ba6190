"""Random integers, as Haskell's `getRandomR` draws them: it tries words until one is in range."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pacfn._base import checks
from pacfn._base.types import Int
from pacfn.columns import Column, Flat, pack
from pacfn.rand.arrays.lanes import Lanes, Words
from pacfn.rand.arrays.layouts import Drawn, Layout, Scan, Varying, varying
from pacfn.rand.laws import MAX_ATOMS, Atoms, Cdf, Span
from pacfn.rand.monad import Rand
from pacfn.rand.stdgen import WORD, StdGen, next_word, skip
from pacfn.rand.tree import Draw, Plan

_CHUNK = 2**20  # words


def random_int(low: Int, high: Int) -> Rand[int]:
    """Draws an integer from `low` to `high`, both included, with each equally likely."""
    low = checks.whole("low", low, -(2**63))
    return _between(low, checks.whole("high", high, low, low + WORD) - low)


@lru_cache(maxsize=256)  # a block asks for the same die at every draw
def _between(low: int, span: int) -> Rand[int]:
    if not span:  # GHC spends no word on a range of one value
        return Rand.from_value(low)
    ints = _Range(low=low, span=span, mask=(1 << span.bit_length()) - 1)
    never_rejects = span == ints.mask
    return Rand(
        Plan(
            node=Draw(f"random_int({low}, {low + span})"),
            draw=ints.draw,
            layout=Layout(width=1, decode=ints.decode)
            if never_rejects
            else varying(Varying(scan=ints.scan, shortcut=ints.column)),
            law=Cdf(
                cdf=ints.cdf,
                sf=ints.sf,
                pmf=ints.pmf,
                listing=ints.atoms if span < MAX_ATOMS else None,
                kind=int,
                counted=ints.counted,
                ends=(low, low + span),
            ),
        )
    )


@dataclass(slots=True, eq=False)
class _Range:
    low: int
    span: int
    mask: int

    def draw(self, gen: StdGen) -> tuple[int, StdGen]:
        while self.span:  # a stored one may have a single value
            word, gen = next_word(gen)
            if (word := word & self.mask) <= self.span:
                return self.low + word, gen
        return self.low, gen

    def decode(self, lanes: Lanes) -> Column[int]:
        return self._values(self._masked(lanes))

    def column(self, n: int, gen: StdGen) -> Drawn:
        """The first `n` words that are in range."""
        found = []
        while n:
            size = min(_CHUNK, math.ceil((n + 3 * n**0.5) * (self.mask + 1) / (self.span + 1)))
            words = self._masked(Lanes.along(gen, size, 1))
            rows = (words <= self.span).nonzero()[0][:n]
            found.append(words.take(rows))
            n -= len(rows)
            gen = skip(gen, size if n else int(rows[-1]) + 1)
        return self._values(np.concatenate(found)), gen

    def scan(self, lanes: Lanes, _spare: int) -> Scan:
        words, used = self._masked(lanes), np.ones(lanes.size, np.intp)
        waiting, tried = np.flatnonzero(words > self.span), 1
        while len(waiting):
            words[waiting] = again = self._masked(lanes.take(waiting).skip(tried))
            used[waiting] = tried = tried + 1
            waiting = waiting[again > self.span]
        return Scan(used=used, pick=lambda rows: self._values(words[rows]))

    def _masked(self, lanes: Lanes) -> Words:
        return lanes.draw(lambda words: words & np.uint64(self.mask))

    def _values(self, words: Words) -> Column[int]:
        if abs(self.low) + self.span <= checks.EXACT:
            return Flat(words.view(np.int64) + self.low)
        return pack([self.low + word for word in words.tolist()])

    def atoms(self) -> Atoms:
        values = self._values(np.arange(self.span + 1, dtype=np.uint64))
        return Atoms(values=values, weights=np.full(self.span + 1, 1 / (self.span + 1)))

    def _at_most(self, x: float) -> int:
        return 0 if x < self.low else math.floor(min(x, self.low + self.span)) - self.low + 1

    def cdf(self, x: float) -> float:
        return self._at_most(x) / (self.span + 1)

    def counted(self, span: Span) -> float:
        start, end = (self._at_most(x) - (not after and self.pmf(x) > 0) for x, after in span)
        return (end - start) / (self.span + 1)

    def sf(self, x: float) -> float:
        return (self.span + 1 - self._at_most(x)) / (self.span + 1)

    def pmf(self, x: float) -> float:
        return (self.low <= x <= self.low + self.span and x == math.floor(x)) / (self.span + 1)
