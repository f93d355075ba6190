"""`getRandom` and `getRandomR`: words decoded as GHC decodes them."""

import math
import struct
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from pacfn import _checks
from pacfn.columns import Array, Column, Lazy, pack
from pacfn.rand.lanes import Lanes, Words
from pacfn.rand.laws import MAX_ATOMS, Atoms, Cdf, Finite, Law, Uniform
from pacfn.rand.monad import Layout, Rand, Recipe
from pacfn.rand.stdgen import WORD, StdGen, next_word

A = TypeVar("A")

_SINGLE = struct.Struct("f")
_ONE, _SCALE = np.array(1, np.float32), np.array(2.0**-32, np.float32)


def from_word(one: Callable[[int], A], many: Callable[[Words], Array], law: Law) -> Rand[A]:
    """A sampler that decodes one word: `one` for a single word, `many` for an array of them."""
    return Rand(Recipe(partial(_draw, one), layout=Layout(1, partial(_decode, many)), law=law))


def _draw(one: Callable[[int], A], gen: StdGen) -> tuple[A, StdGen]:
    word, gen = next_word(gen)
    return one(word), gen


def _decode(many: Callable[[Words], Array], lanes: Lanes) -> Column[object]:
    return Lazy(partial(lanes.draw, many), len(lanes.offsets))


def _float(word: int) -> float:
    # Both steps round to single precision.
    (low,) = _SINGLE.unpack(_SINGLE.pack(word & 0xFFFFFFFF))
    return float(_SINGLE.unpack(_SINGLE.pack(1 - low * 2.0**-32))[0])


def _floats(words: Words) -> Array:
    low = words.astype(np.uint32).astype(np.float32)
    low *= _SCALE
    doubles = words.view(np.float64)  # reuse the words' memory
    doubles[:] = np.subtract(_ONE, low, low)
    return doubles


def _double(word: int) -> float:
    return 1 - word * 2.0**-64


def _doubles(words: Words) -> Array:
    return 1 - words * 2.0**-64


def _bool(word: int) -> bool:
    return word & 1 == 1


def _bools(words: Words) -> Array:
    return (words.astype(np.uint8) & 1).view(bool)


def _integers(words: Words) -> Array:
    # Python integers, since an unsigned array would wrap in users' arithmetic.
    return words.astype(object)


random_float: Rand[float] = from_word(_float, _floats, Uniform(0, 1, single_precision=True))
"""Uniform on [0, 1] in single precision: the article's `getRandom :: Distribution Float`."""

random_double: Rand[float] = from_word(_double, _doubles, Uniform(0, 1))
"""Uniform on [0, 1] in double precision."""

random_bool: Rand[bool] = from_word(_bool, _bools, Finite((False, True), (0.5, 0.5)))
"""A fair coin."""

random_word64: Rand[int] = from_word(int, _integers, None)
"""The generator's next 64 bits."""


def random_int(low: int, high: int) -> Rand[int]:
    """Uniform on the integers from `low` to `high`, both included."""
    low = _checks.whole("low", low, -(2**63))
    high = _checks.whole("high", high, low, low + WORD)
    listing = partial(_int_atoms, low, high) if high - low < MAX_ATOMS else None
    law = Cdf(partial(_int_cdf, low, high), partial(_int_pmf, low, high), listing)
    return Rand(Recipe(partial(_draw_int, low, high - low), law=law))


def _draw_int(low: int, span: int, gen: StdGen) -> tuple[int, StdGen]:
    mask = (1 << span.bit_length()) - 1
    while span:  # GHC spends no word on a range of one value
        word, gen = next_word(gen)
        if word & mask <= span:
            return low + (word & mask), gen
    return low, gen


def _int_atoms(low: int, high: int) -> Atoms:
    return pack(range(low, high + 1)), np.full(high - low + 1, 1 / (high - low + 1))


def _int_cdf(low: int, high: int, x: float) -> float:
    return 0.0 if x < low else (math.floor(min(x, high)) - low + 1) / (high - low + 1)


def _int_pmf(low: int, high: int, x: float) -> float:
    return (low <= x <= high and x == math.floor(x)) / (high - low + 1)
