"""All that pacfn uses of Hypothesis's internals: chiefly, choices at the leaves of a `Rand`.

Choices are what Hypothesis saves, replays and shrinks. A leaf is recorded as the index of its
value, however that was thought of. So an end or a tie shrinks as any other value does. That takes
a weighted draw, which `st.integers` does not offer.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from random import Random
from typing import TYPE_CHECKING

import hypothesis
from hypothesis import HealthCheck, Phase, core, reject
from hypothesis import strategies as st
from hypothesis.control import current_build_context, currently_in_test_context
from hypothesis.database import ExampleDatabase
from hypothesis.internal.conjecture import providers
from hypothesis.reporting import current_reporter, with_reporter

from pacfn._base.types import A, X
from pacfn.rand.picking import Picker
from pacfn.rand.scales import Scale
from pacfn.testing.inputs.proposals import Proposer

if TYPE_CHECKING:
    from hypothesis.internal.conjecture.data import ConjectureData

_TAKEN = 0.93  # the share of the proposed indices that Hypothesis takes
_LOOPING = 100  # more leaves than were proposed: a loop that its simplest choices never end
_BYTES = 3000  # of choices in one case. Hypothesis gives up on a case at 8,192.


class Chooser:
    """The choices of one case."""

    def __init__(self, data: "ConjectureData") -> None:
        self._data, self._room, self._labels = data, _BYTES, count(1)

    def seed(self) -> int:
        return int.from_bytes(self._data.draw_bytes(4, 4))

    def rarely(self, share: float) -> bool:
        """True in a share of the cases, which is below a half."""
        return bool(self._data.draw_integer(0, 1, weights={0: 1 - 2 * share}))

    def integer(self, low: int, high: int, proposed: int) -> int:
        """One that shrinks towards 0. When there is no more room, it is the proposed one."""
        self._room -= 2 + (high - low).bit_length() // 8
        if low == high or self._room < 0:
            return proposed
        return self._data.draw_integer(low, high, weights={proposed: _TAKEN})

    def small_numbers(self, sizes: range, random: Random) -> bytes:
        """Many small numbers as one choice, which shrinks far sooner than hundreds of choices."""
        if not sizes[-1]:
            return b""
        # Left alone, Hypothesis keeps to a handful. Shrinking lowers this floor first.
        least = self.integer(sizes[0], sizes[-1], random.choice(sizes))
        return self._data.draw_bytes(least, sizes[-1])

    def draw(self, strategy: st.SearchStrategy[A]) -> A:
        return self._data.draw(strategy)

    def several(self, size: int, draw: Callable[[], A]) -> list[A]:
        """Values that Hypothesis can delete one by one, as it lowers a `size` that it chose."""
        found = []
        for _ in range(size):
            # With one label for all, it would spend five cases in six on copying one over another.
            self._data.start_span(next(self._labels))
            found.append(draw())
            self._data.stop_span()
        return found

    def value(
        self, picker: Picker[X], proposer: Proposer, wanted: Callable[[X], bool] | None = None
    ) -> X:
        proposed = proposer.propose(picker, wanted).indices
        indices, leaves = list[int](), list[object]()

        def pick(scale: Scale) -> object:
            if (at := len(indices)) > 2 * len(proposed) + _LOOPING:
                reject()
            index = proposed[at] if at < len(proposed) else scale.typical(proposer.random.random())
            # The index shrinks to the least that fails, and the precision then rounds it off.
            index = self.integer(scale.first, scale.last, scale.within(index))
            precision = self.integer(0, scale.finest, scale.precision_of(index))
            indices.append(scale.rounded(index, precision))
            leaves.append(scale.value(indices[-1], proposer.target_numbers))
            return leaves[-1]

        def instead(seeds: Scale) -> object:
            # Hypothesis starts with all choices 0. A real draw found there could never shrink.
            if not (seed := self.integer(0, seeds.last, proposer.random.randint(1, seeds.last))):
                reject()
            return seeds.value(seed)

        value = picker.value(pick, instead)
        proposer.remember(indices, leaves)
        return value


class Chosen(st.SearchStrategy[A]):
    """The strategy whose values a function builds from a `Chooser`."""

    def __init__(self, name: str, build: Callable[[Chooser], A]) -> None:
        super().__init__()
        self._name, self._build = name, build

    def do_draw(self, data: "ConjectureData") -> A:
        return self._build(Chooser(data))

    def __repr__(self) -> str:
        return self._name


@contextmanager
def gathering_notes(notes: list[str]) -> Iterator[None]:
    """Keep what `hypothesis.note` is told, which it otherwise does only for the last case."""
    if not currently_in_test_context():  # as in a fresh interpreter
        yield
        return
    context = current_build_context()
    final, context.is_final = context.is_final, True
    try:
        with with_reporter(lambda note: notes.append(str(note))):
            yield
    finally:
        context.is_final = final


def without_advice_on_seeds() -> AbstractContextManager[None]:
    """Hypothesis says to add `@seed` to the test, which here is pacfn's and not the user's."""
    tell = current_reporter()
    return with_reporter(lambda text: None if "@seed(" in str(text) else tell(text))


def read_constants() -> None:
    """Hypothesis reads every module for numbers to try. Done before a fork, that is done once."""
    getattr(providers, "_get_local_constants", list)()  # it only saves time, so it may be missing


def forget_seeds() -> None:
    """In a forked process. Else each would go on from its parent's seed, and try the same cases."""
    core.threadlocal._hypothesis_global_random = Random()


def first_seed(settings: hypothesis.settings) -> int:
    """For cases that Hypothesis does not make. It follows pytest's --hypothesis-seed."""
    forced = 0 if settings.derandomize else core.global_force_seed
    return Random(forced).getrandbits(20)


def as_a_test(work: Callable[[], A]) -> A:
    """As one of Hypothesis's cases, since a learner may call its `assume` and `note`."""
    results: list[A] = []

    @hypothesis.settings(
        max_examples=1,
        deadline=None,
        database=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @hypothesis.given(st.none())
    def once(_: None) -> None:
        results.append(work())

    once()
    return results[0]


class OneRunsDatabase(ExampleDatabase):
    """What one run of Hypothesis takes for its database, in whichever process that is."""

    def __init__(self, saved: Iterable[bytes]) -> None:
        super().__init__()
        self._saved, self._written = list(saved), dict[bytes, bytes]()

    @property
    def least(self) -> bytes | None:
        """The choices of the least failure. Hypothesis files the others under longer keys."""
        return self._written[min(self._written, key=len)] if self._written else None

    def fetch(self, key: bytes) -> Iterable[bytes]:
        return self._saved

    def save(self, key: bytes, value: bytes) -> None:
        self._written[key] = value

    def delete(self, key: bytes, value: bytes) -> None:
        pass
