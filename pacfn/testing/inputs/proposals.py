"""Values that are worth trying: ends of ranges, zero, ties and neighbours.

Left alone, Hypothesis seldom meets those in a range of a million. So each value is first proposed
here, and Hypothesis takes most of the proposal. Nothing here is a choice that it has to shrink.
"""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Generic, NamedTuple

from pacfn._base.types import X
from pacfn.rand.picking import Picker
from pacfn.rand.scales import Scale, numbers_among

SPECIAL = 0.7  # the share of the picks that are ends, ties and the like, and not typical
_CANDIDATES = 3  # proposals, among which one of the wanted kind is looked for
_COARSE = 6  # the precision at which numbers are still short


class Proposal(NamedTuple, Generic[X]):
    value: X
    indices: list[int]
    """Of each leaf's value in turn."""


class Proposer:
    """Proposals for one case, which lean towards the numbers that it already has."""

    def __init__(
        self,
        seed: int | str,
        target_numbers: Iterable[object] = (),
        special: float = SPECIAL,
        finest: int = 64,
    ) -> None:
        """`finest` is the highest precision that is used."""
        self.random, self._special, self._finest = Random(seed), special, finest
        self.target_numbers = list(dict.fromkeys(numbers_among(target_numbers)))
        self.numbers: list[float] = []
        """Those of the leaves so far."""
        self._earlier: list[list[int]] = []

    def propose(self, picker: Picker[X], wanted: Callable[[X], bool] | None = None) -> Proposal[X]:
        """A value, and if a few tries find one, a value that is `wanted`."""
        proposal = self._once(picker)
        for _ in range(_CANDIDATES - 1):
            if wanted is None or wanted(proposal.value):
                break
            proposal = self._once(picker)
        return proposal

    def take(self, picker: Picker[X], wanted: Callable[[X], bool] | None = None) -> X:
        """A proposal as it stands, with no say for Hypothesis."""
        value, indices = self.propose(picker, wanted)
        self.remember(indices, value if isinstance(value, tuple) else [value])
        return value

    def remember(self, indices: list[int], leaves: Iterable[object]) -> None:
        self._earlier.append(indices)
        self.numbers += numbers_among(leaves)

    def _once(self, picker: Picker[X]) -> Proposal[X]:
        kept, indices, own = self._kept(), list[int](), list[float]()

        def pick(scale: Scale, index: int | None = None) -> object:
            index = next(kept, None) if index is None else index
            index = self._place(scale, own) if index is None else index
            indices.append(scale.rounded(index, min(scale.finest, self._finest)))
            value = scale.value(indices[-1], self.target_numbers)
            if type(value) is int or type(value) is float:
                own.append(value)
            return value

        value = picker.value(pick, lambda seeds: pick(seeds, self.random.randint(1, seeds.last)))
        return Proposal(value, indices)

    def _kept(self) -> Iterator[int | None]:
        """Now and then, the indices of an earlier value: all of them, or all but one."""
        if not self._earlier or self.random.random() > self._special / 3:
            return iter(())
        indices = self.random.choice(self._earlier)
        changed = self.random.randint(-1, len(indices) - 1)
        return (None if at == changed else index for at, index in enumerate(indices))

    def _place(self, scale: Scale, own: list[float]) -> int:
        random = self.random
        if random.random() >= self._special:
            return self._typical(scale)
        known = [
            each for each in (self.target_numbers, self.target_numbers, self.numbers, own) if each
        ]
        if known and random.random() < 0.65:
            index = scale.index_of(random.choice(random.choice(known)))
            if index is not None:
                stride = 1 << random.choice([0, 0, random.randint(0, scale.finest)])
                return scale.within(index + stride * random.choice([0, 0, -1, 1]))
        if scale.last - scale.first == 1:  # both of a bit's values are ends
            return self._typical(scale)
        small = random.randint(-3, 3) << scale.finest
        return scale.within(random.choice([scale.first, scale.last, 0, 0, small]))

    def _typical(self, scale: Scale) -> int:
        index = scale.typical(self.random.random())
        if self._special and self.random.random() < 0.5:
            return scale.rounded(index, self.random.randint(0, min(scale.finest, _COARSE)))
        return index
