"""GHC's `StdGen` (random 1.2), bit for bit: the SplitMix64 generator."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pacfn._base import checks

WORD = 2**64 - 1
MIX_1, MIX_2 = 0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53


class StdGen(NamedTuple):
    """An immutable generator. Its i-th word, from 1, is `mix(seed + i * gamma)`."""

    seed: int
    gamma: int


# `StdGen(...)` without its Python frame: a trial makes a dozen generators.
_gen: Callable[[tuple[int, int]], StdGen] = partial(tuple.__new__, StdGen)


def mix(z: int) -> int:
    z = (z ^ z >> 33) * MIX_1 & WORD
    z = (z ^ z >> 33) * MIX_2 & WORD
    return z ^ z >> 33


def _mix_gamma(z: int) -> int:
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB & WORD
    z = z ^ z >> 31 | 1
    return z if (z ^ z >> 1).bit_count() >= 24 else z ^ 0xAAAAAAAAAAAAAAAA


def check_seed(seed: int) -> int:
    return checks.whole("seed", seed, -(2**63), WORD)


def mk_std_gen(seed: int) -> StdGen:
    """The generator for a seed: any 64-bit integer, signed or not."""
    seed = check_seed(seed)
    return StdGen(mix(seed & WORD), _mix_gamma(seed + 0x9E3779B97F4A7C15 & WORD))


def split(gen: StdGen) -> tuple[StdGen, StdGen]:
    """Make two independent generators from one: Haskell's `split`."""
    seed, gamma = gen
    z, second = seed + gamma & WORD, seed + 2 * gamma & WORD
    z = (z ^ z >> 33) * MIX_1 & WORD  # `mix`, without the call
    z = (z ^ z >> 33) * MIX_2 & WORD
    return _gen((second, gamma)), _gen((z ^ z >> 33, _mix_gamma(second)))


def skip(gen: StdGen, words: int) -> StdGen:
    """The generator after that many words, in constant time."""
    seed, gamma = gen
    return _gen((seed + words * gamma & WORD, gamma))


def behind(gen: StdGen) -> StdGen:
    """A generator split off two words before `gen`, where no draw from `gen` can reach it."""
    return split(skip(gen, -2))[1]


def own_stream(gen: StdGen) -> tuple[StdGen, StdGen]:
    """A stream that one word seeds, as in `Lanes.reseeded`, and the generator after that word."""
    word, gen = next_word(gen)
    return _gen((word, gen.gamma)), gen


def next_word(gen: StdGen) -> tuple[int, StdGen]:
    seed, gamma = gen
    z = seed = seed + gamma & WORD
    z = (z ^ z >> 33) * MIX_1 & WORD  # `mix`, without the call
    z = (z ^ z >> 33) * MIX_2 & WORD
    return z ^ z >> 33, _gen((seed, gamma))
