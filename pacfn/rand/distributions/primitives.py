"""Distributions that decode one 64-bit word, such as Haskell's `getRandom`, decoded as GHC does."""

from array import array
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pacfn._base.types import A
from pacfn.columns import Array, Column, Lazy
from pacfn.rand.arrays.lanes import Lanes, Words
from pacfn.rand.arrays.layouts import Layout
from pacfn.rand.laws import Finite, Law, Uniform
from pacfn.rand.monad import Rand
from pacfn.rand.stdgen import StdGen, next_word
from pacfn.rand.tree import Draw, Plan

_ONE, _SCALE = np.array(1, np.float32), np.array(2.0**-32, np.float32)


def from_word(
    name: str, one: Callable[[int], A], many: Callable[[Words], Array], law: Law, kind: str = "f"
) -> Rand[A]:
    """A sampler that decodes one word: `one` for a single word, `many` for an array of them."""
    layout = Layout(width=1, decode=partial(_decode, many, kind))
    return Rand(Plan(node=Draw(name), draw=partial(_draw, one), layout=layout, law=law))


def unit_of(word: int) -> float:
    """Strictly inside the unit interval, where every quantile is finite."""
    return ((word >> 12) + 0.5) * 2.0**-52


def units_of(words: Words) -> Array:
    return ((words >> np.uint64(12)).view(np.int64) + 0.5) * 2.0**-52


def inverting(name: str, quantile: Callable[[Any], Any], law: Law) -> Rand[float]:
    """The distribution with this quantile function, which takes a float or an array alike."""
    return from_word(name, partial(_invert_one, quantile), partial(_invert_many, quantile), law)


def _invert_one(quantile: Callable[[float], float], word: int) -> float:
    return float(quantile(unit_of(word)))


def _invert_many(quantile: Callable[[Array], Array], words: Words) -> Array:
    return quantile(units_of(words))


def _draw(one: Callable[[int], A], gen: StdGen) -> tuple[A, StdGen]:
    word, gen = next_word(gen)
    return one(word), gen


def _decode(many: Callable[[Words], Array], kind: str, lanes: Lanes) -> Column[object]:
    return Lazy(partial(lanes.draw, many), lanes.offsets.size, kind)


def _float(word: int) -> float:
    # Both steps round to single precision.
    single = array("f", (word & 0xFFFFFFFF,))
    single[0] = 1 - single[0] * 2.0**-32
    return single[0]


def _floats(words: Words) -> Array:
    low = words.astype(np.uint32).astype(np.float32)
    low *= _SCALE
    return np.subtract(_ONE, low, low)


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


random_float: Rand[float] = from_word(
    "random_float", _float, _floats, Uniform(low=0, high=1, single_precision=True)
)
"""Uniform on [0, 1] in single precision: the article's `getRandom :: Distribution Float`."""

random_double: Rand[float] = from_word("random_double", _double, _doubles, Uniform(low=0, high=1))
"""Uniform on [0, 1] in double precision."""

random_bool: Rand[bool] = from_word(
    "random_bool", _bool, _bools, Finite(values=(False, True), weights=(0.5, 0.5)), "b"
)
"""A fair coin."""

random_word64: Rand[int] = from_word("random_word64", int, _integers, None, "O")
"""The generator's next 64 bits."""
