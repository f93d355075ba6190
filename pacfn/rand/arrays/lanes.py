"""Lanes: many random generators side by side, so that each step of all is one array operation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pacfn.columns.storage import Array, Places
from pacfn.rand.stdgen import MIX_1, MIX_2, WORD, StdGen

Words: TypeAlias = NDArray[np.uint64]

_BLOCK = 16_384  # words worked on at once, to stay in the processor's cache
_RAMP = np.arange(_BLOCK, dtype=np.uint64)
_RAMP.flags.writeable = False
# Arrays of no dimension, because NumPy converts a scalar anew at each use.
_SHIFT, _MIX_1, _MIX_2 = (np.array(n, np.uint64) for n in (33, MIX_1, MIX_2))


@dataclass(slots=True, eq=False)
class Lanes:
    """Lane i is the generator `StdGen(seed + offsets[i] * stride, gamma)`."""

    seed: int
    gamma: int
    stride: int
    offsets: Words

    @staticmethod
    def along(gen: StdGen, n: int, width: int) -> Lanes:
        """Where each of `n` draws in a row would start, at `width` words a draw."""
        offsets = _RAMP[:n] if n <= _BLOCK else np.arange(n, dtype=np.uint64)
        stride = width * gen.gamma & WORD
        return Lanes(gen.seed, gen.gamma, stride, offsets)

    @property
    def size(self) -> int:
        return len(self.offsets)

    def skip(self, words: int) -> Lanes:
        seed = self.seed + words * self.gamma & WORD
        return Lanes(seed=seed, gamma=self.gamma, stride=self.stride, offsets=self.offsets)

    def skip_each(self, words: NDArray[np.intp]) -> Lanes:
        """Each lane, its own number of words on."""
        return self._spread(words.view(np.uint64), 1)

    def _spread(self, counts: Words, width: int) -> Lanes:
        steps = counts * np.array(width * self.gamma & WORD, np.uint64)
        starts = steps + self.offsets * np.array(self.stride, np.uint64)
        return Lanes(seed=self.seed, gamma=self.gamma, stride=1, offsets=starts.ravel())

    def take(self, rows: Places) -> Lanes:
        return Lanes(
            seed=self.seed, gamma=self.gamma, stride=self.stride, offsets=self.offsets[rows]
        )

    def repeated(self, times: int, width: int) -> Lanes:
        """These lanes, then the same `width` words on, and so on: `times` sets in all."""
        return self._spread(_RAMP[:times, None], width)

    def reseeded(self) -> Lanes:
        """Each lane's next word as the seed of a stream of its own."""
        return Lanes(seed=0, gamma=self.gamma, stride=1, offsets=self.draw(np.asarray))

    def generators(self) -> Iterator[StdGen]:
        seeds = (self.seed + i * self.stride & WORD for i in self.offsets.data)
        return (StdGen(seed=seed, gamma=self.gamma) for seed in seeds)

    def draw(self, decode: Callable[[Words], Array]) -> Array:
        """`decode` of each lane's next word. It may overwrite the words."""
        offsets = self.offsets
        if offsets.size <= _BLOCK:
            return decode(self._words(offsets))
        first = decode(self._words(offsets[:_BLOCK]))
        out = np.empty(len(offsets), first.dtype)
        out[:_BLOCK] = first
        for at in range(_BLOCK, len(offsets), _BLOCK):
            out[at : at + _BLOCK] = decode(self._words(offsets[at : at + _BLOCK]))
        return out

    def _words(self, offsets: Words) -> Words:
        z = offsets * np.array(self.stride, np.uint64)
        z += np.array(self.seed + self.gamma & WORD, np.uint64)
        # `stdgen.mix`, in place.
        high = z >> _SHIFT
        z ^= high
        z *= _MIX_1
        z ^= np.right_shift(z, _SHIFT, high)
        z *= _MIX_2
        z ^= np.right_shift(z, _SHIFT, high)
        return z
