"""Cases: a target and a dataset, which Hypothesis chooses or the user gives."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from random import Random
from typing import Generic, TypeAlias

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from pacfn import Concept, Dataset, PACTuple, _checks, eval_rand, mk_std_gen, sample_from
from pacfn._types import Int, X, Y
from pacfn.columns import Column, pack
from pacfn.columns.labels import classify, label
from pacfn.columns.lists import concat, unzip, zipped
from pacfn.estimators.learner import Estimator
from pacfn.lab import Learnable
from pacfn.lab.problem import as_problem
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.settings.noise import flip_rates, flipped_at
from pacfn.rand.picking import Picker
from pacfn.testing.choices import Chooser, Chosen
from pacfn.testing.contents import contents, copies, copy_of
from pacfn.testing.proposals import BOLD, Proposer
from pacfn.testing.spacing import Spacing

USUAL_MOST = 400  # examples in a dataset
_MAX_SIZE = 4000  # a byte each, of the 8,192 that Hypothesis allows a case
_CHOSEN = 12  # points of a dataset that Hypothesis chooses; it shrinks hundreds of choices slowly
_SIZES = (1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 10, _CHOSEN)
CROWDED = 0.15  # the share of the datasets that have many more in front of those
_LANDMARKS = 60  # of a target's numbers
_PROBES, _CLOSE_PROBES = 300, 40  # real draws, and proposals, on which concepts are compared
_FLIPS = 0.2  # at least, of the labels that noise can flip
_TARGETS, _FITTING = 1000, 12  # that are proposed for a dataset of the user's, and that are kept

Probes: TypeAlias = Callable[[], Sequence[X]]


@dataclass(frozen=True)
class Case(Generic[X, Y]):
    seed: int
    target: Concept[X, Y] | None
    """None for a dataset of the user's that no target was found to fit."""
    examples: Column[tuple[X, Y]]
    others: Probes[X]
    """More points, which are made only if a check asks."""

    @cached_property
    def probes(self) -> Column[X]:
        """The dataset's points, and then others."""
        return concat([unzip(self.examples)[0], pack(self.others())])

    def labelled_probes(self) -> tuple[Column[X], Column[Y]]:
        """The probes whose right labels are known, and those labels."""
        if self.target is None:
            return unzip(self.examples)
        return self.probes, classify(self.target, copies(self.probes))


def with_targets(pac: Learnable[X, Y]) -> PACTuple[X, Y]:
    if not (setting := setting_of(pac)).has_targets:
        raise TypeError(
            "this check draws its own examples, so it needs targets; a table has only labels"
        )
    return setting.problem.pac


class Cases(Generic[X, Y]):
    """The cases of one problem."""

    def __init__(
        self,
        pac: Learnable[X, Y],
        points: st.SearchStrategy[X] | None,
        min_size: Int,
        max_size: Int | None,
        noisy: bool,
    ) -> None:
        if not (points is None or isinstance(points, st.SearchStrategy)):
            raise TypeError(
                f"points must be a Hypothesis strategy, got {_checks.brief(points)}; make one "
                "with testing.values(distribution), or st.sampled_from(list_of_points)"
            )
        self.pac, self._given = with_targets(pac), points
        self.least = _checks.whole("min_size", min_size, 0, _MAX_SIZE)
        self.most = max(self.least, USUAL_MOST)
        if max_size is not None:
            self.most = _checks.whole("max_size", max_size, 0, _MAX_SIZE)
        if self.least > self.most:
            raise ValueError(f"min_size = {self.least} is above max_size = {self.most}")
        self._noise = as_problem(pac).noise if noisy else 0.0
        self._points = Picker(self.pac.distribution)
        self._targets = Picker(self.pac.generate_concept)
        self._member = lru_cache(maxsize=1024)(self._new_member)  # shrinking asks again and again
        self._users_points: list[X] = []
        self.marks = (repr(points), self.least, self.most, bool(self._noise))
        """What tells these cases from others of the same problem."""

    def strategy(self, crowded: bool | None = None) -> st.SearchStrategy[Case[X, Y]]:
        """Cases that may have hundreds of examples if `crowded`; by default, some of each kind."""
        return Chosen("datasets(…)", partial(self._case, crowded))

    def _case(self, crowded: bool | None, chooser: Chooser) -> Case[X, Y]:
        if crowded is None:  # the first choice, since Hypothesis tries hardest to do without that
            crowded = chooser.rarely(CROWDED)
        seed = chooser.seed()
        opening = Proposer(seed, bold=0.5)
        target = chooser.value(self._targets, opening)
        landmarks = [*islice(contents(target), _LANDMARKS), *opening.numbers[:_LANDMARKS]]
        proposer = Proposer(seed + 1, landmarks)

        def point() -> X:
            if self._given is not None:
                return chooser.draw(self._given)
            return chooser.value(self._points, proposer, _side(target, proposer))

        least, most = min(self.least, _CHOSEN), min(self.most, _CHOSEN)
        size = chooser.integer(least, most, max(least, min(proposer.random.choice(_SIZES), most)))
        chosen = chooser.several(size, point)
        room = range(max(0, self.least - size), self.most - size + 1)
        members = chooser.members(room if crowded else room[:1], Random(seed + 2))
        crowd = self._crowd(chooser, seed, landmarks, chosen, members)
        examples = self._labelled(target, [*crowd, *chosen])
        if self._noise:
            examples = self._with_noise(chooser, seed, examples, members[: len(crowd)])
        numbers = [*landmarks, *proposer.numbers]
        return Case(seed, target, examples, partial(self._probes, seed, numbers, _CLOSE_PROBES))

    def _crowd(
        self,
        chooser: Chooser,
        seed: int,
        landmarks: list[object],
        chosen: list[X],
        members: bytes,
    ) -> list[X]:
        """Many points from a few choices: repeats of the chosen, typical ones, or telling ones."""
        if not members:
            return []
        kind = chooser.integer(0, 2, (0, 1, 1, 2, 2)[seed % 5]) if self._given is None else 0
        if kind == 0:
            return [chosen[member % len(chosen)] for member in members] if chosen else []
        return [self._member(seed, tuple(landmarks), kind, member) for member in members]

    def _new_member(self, seed: int, landmarks: tuple[object, ...], kind: int, member: int) -> X:
        """The lower that `member` shrinks, the rounder are its point's numbers."""
        proposer = Proposer(seed << 8 | member, landmarks, BOLD if kind == 2 else 0, member // 4)
        return proposer.propose(self._points).value

    def _labelled(self, target: Concept[X, Y], drawn: list[X]) -> Column[tuple[X, Y]]:
        points = copies(drawn)  # a distribution may give the same object again
        labels = classify(target, copies(points))
        examples = zipped(points, labels)
        if self._given is not None or (labels.array == labels.array[:1]).all():
            return examples
        return examples.take(np.array(self._spacing.stand_ins(points, labels.array), np.intp))

    def _with_noise(
        self, chooser: Chooser, seed: int, examples: Column[tuple[X, Y]], members: bytes
    ) -> Column[tuple[X, Y]]:
        points, labels = unzip(examples)
        rates = np.broadcast_to(
            flip_rates(self._noise, zipped(copies(points), labels)), len(labels)
        )
        crowd = len(members)
        # A member of the crowd keeps its flip as those around it are deleted.
        draws = np.random.default_rng(seed).random(256 + _CHOSEN)
        draws = draws[[*members, *range(256, 256 + len(rates) - crowd)]]
        flips = (rates > 0) & (draws < np.maximum(rates, _FLIPS))
        if crowd and not chooser.integer(0, 1, 1):
            flips[:crowd] = rates[:crowd] == 1
        for at in range(crowd, len(rates)):
            if 0 < rates[at] < 1:
                flips[at] = chooser.integer(0, 1, int(flips[at]))
        return pack(flipped_at(examples, flips))

    def _probes(self, seed: int, numbers: list[object], close: int) -> list[X]:
        if self._given is not None:
            return self._users_points
        proposer = Proposer(seed + 3, numbers)
        proposed = [proposer.take(self._points) for _ in range(close)]
        real = eval_rand(sample_from(_PROBES, self.pac.distribution), mk_std_gen(~seed))
        return [*proposed, *real]

    @cached_property
    def _spacing(self) -> Spacing[X]:
        typical = eval_rand(sample_from(50, self.pac.distribution), mk_std_gen(0))
        return Spacing(typical, isinstance(inspect.unwrap(self.pac.learn_fn), Estimator))

    def prepare(self) -> None:
        """Draw probes from the user's strategy, which cannot be done once a search has begun."""

        def keep(point: X) -> None:
            self._users_points.append(point)

        if self._given is not None:
            fixed = settings(
                max_examples=100,
                derandomize=True,
                database=None,
                phases=[Phase.generate],
                suppress_health_check=[HealthCheck.too_slow],
            )
            fixed(given(self._given)(keep))()

    def around(self, dataset: Dataset[X, Y]) -> Iterator[Case[X, Y]]:
        """Cases for a dataset of the user's. It names no target, so any that fits it will do."""
        examples = copies(dataset)
        points, labels = unzip(examples)
        numbers = list(islice(contents(points[-_CHOSEN:]), _LANDMARKS))
        proposer = Proposer(0, numbers, bold=0.9)
        proposed = (proposer.propose(self._targets).value for _ in range(_TARGETS))
        fitting = (each for each in proposed if classify(each, copies(points)) == labels)
        for seed, target in enumerate([*islice(fitting, _FITTING)] or [None]):
            near = [*numbers, *islice(contents(target), _LANDMARKS)]
            yield Case(seed, target, examples, partial(self._probes, seed, near, _PROBES))


def _side(target: Concept[X, Y], proposer: Proposer) -> Callable[[X], bool]:
    """Whether a point has the label that is wanted next. Else a rare label would seldom come up."""
    wanted = proposer.random.choice([True, True, False, None])
    return lambda x: wanted is None or bool(label(target(copy_of(x)))) == wanted
