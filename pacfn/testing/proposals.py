"""Values that are worth trying: ends of ranges, zero, ties and neighbours.

Left alone, Hypothesis seldom meets those in a range of a million. So each value is first proposed
here, and Hypothesis takes most of the proposal. Nothing here is a choice that it has to shrink.
"""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Generic, NamedTuple

from pacfn._types import X
from pacfn.rand.picking import Picker
from pacfn.rand.scales import Scale, numbers_among

BOLD = 0.7  # the share of the picks that are not typical
_CANDIDATES = 3  # proposals, among which one of the wanted kind is looked for
_COARSE = 6  # levels, at which numbers are still short


class Proposal(NamedTuple, Generic[X]):
    value: X
    places: list[int]
    """Of each leaf's value in turn."""


class Proposer:
    """Proposals for one case, which lean towards the numbers that it already has."""

    def __init__(
        self, seed: int, landmarks: Iterable[object] = (), bold: float = BOLD, finest: int = 64
    ) -> None:
        """`landmarks` are the target's numbers, and `finest` is the last level that is used."""
        self.random, self._bold, self._finest = Random(seed), bold, finest
        self.landmarks = list(dict.fromkeys(numbers_among(landmarks)))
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
        value, places = self.propose(picker, wanted)
        self.remember(places, value if isinstance(value, tuple) else [value])
        return value

    def remember(self, places: list[int], leaves: Iterable[object]) -> None:
        self._earlier.append(places)
        self.numbers += numbers_among(leaves)

    def _once(self, picker: Picker[X]) -> Proposal[X]:
        kept, places, own = self._kept(), list[int](), list[float]()

        def pick(scale: Scale, place: int | None = None) -> object:
            place = next(kept, None) if place is None else place
            place = self._place(scale, own) if place is None else place
            places.append(scale.rounded(place, min(scale.levels, self._finest)))
            value = scale.value(places[-1], self.landmarks)
            if type(value) is int or type(value) is float:
                own.append(value)
            return value

        value = picker.value(pick, lambda seeds: pick(seeds, self.random.randint(1, seeds.last)))
        return Proposal(value, places)

    def _kept(self) -> Iterator[int | None]:
        """Now and then, the places of an earlier value: all of them, or all but one."""
        if not self._earlier or self.random.random() > self._bold / 3:
            return iter(())
        places = self.random.choice(self._earlier)
        changed = self.random.randint(-1, len(places) - 1)
        return (None if at == changed else place for at, place in enumerate(places))

    def _place(self, scale: Scale, own: list[float]) -> int:
        random = self.random
        if random.random() >= self._bold:
            return self._typical(scale)
        known = [each for each in (self.landmarks, self.landmarks, self.numbers, own) if each]
        if known and random.random() < 0.65:
            place = scale.place_of(random.choice(random.choice(known)))
            if place is not None:
                stride = 1 << random.choice([0, 0, random.randint(0, scale.levels)])
                return scale.within(place + stride * random.choice([0, 0, -1, 1]))
        if scale.last - scale.first == 1:  # both of a bit's values are ends
            return self._typical(scale)
        small = random.randint(-3, 3) << scale.levels
        return scale.within(random.choice([scale.first, scale.last, 0, 0, small]))

    def _typical(self, scale: Scale) -> int:
        place = scale.typical(self.random.random())
        if self._bold and self.random.random() < 0.5:
            return scale.rounded(place, self.random.randint(0, min(scale.levels, _COARSE)))
        return place
