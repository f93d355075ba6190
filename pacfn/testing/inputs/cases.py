"""Cases: a target and a dataset, which Hypothesis chooses or the user gives."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from random import Random
from typing import Generic, Literal, NamedTuple, TypeAlias, cast

import numpy as np
from hypothesis import HealthCheck, Phase, given, reject, settings
from hypothesis import strategies as st

from pacfn import Concept, Dataset, PACTuple, Rand, eval_rand, mk_std_gen, sample_from
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.columns import Array, Column, pack
from pacfn.columns.labels import classify, label
from pacfn.columns.lists import concat, unzip, zipped
from pacfn.columns.storage import Indices
from pacfn.estimators.learner import Estimator
from pacfn.lab import Learnable
from pacfn.lab.problem import as_problem
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.settings.noise import flip_rates, flipped_at
from pacfn.rand.picking import Picker
from pacfn.testing.inputs.contents import contents, copies, copy_of, fingerprint
from pacfn.testing.inputs.hypothesis_internals import Chooser, Chosen
from pacfn.testing.inputs.proposals import SPECIAL, Proposer
from pacfn.testing.inputs.spacing import Spacing

USUAL_MOST = 400  # examples in a dataset
_MAX_SIZE = 4000  # a byte each, of the 8,192 that Hypothesis allows a case
_CHOSEN = 12  # points of a dataset that Hypothesis chooses; it shrinks hundreds of choices slowly
_SIZES = (1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 10, _CHOSEN)
_REAL = 16  # examples at most, in a dataset of real draws
_NUMBERS = 60  # of a target's, beside which points are proposed
_PROBES, _CLOSE_PROBES = 300, 40  # real draws, and proposals, on which concepts are compared
_FLIPS = 0.2  # at least, of the labels that noise can flip
_TARGETS, _FITTING = 1000, 12  # that are proposed for a dataset of the user's, and that are kept
_LABELS = 8  # different ones at most, in a dataset with any labels

Kind: TypeAlias = Literal["small", "real", "large"]
SHARES: dict[Kind, float] = {"small": 0.65, "real": 0.2, "large": 0.15}
"""Of each kind of dataset, in the order in which they are tried.

A small one has a dozen points at most, which Hypothesis chooses and shrinks. Their numbers are
round, and so hide any fault of rounding; a real one is drawn as a trial's is, with every digit. A
large one is a small one with up to hundreds of examples in front.
"""

Labels: TypeAlias = Literal["clean", "noisy", "any", "one"]
Probes: TypeAlias = Callable[[], Sequence[X]]


class Wanted(NamedTuple):
    """The datasets that a law asks about."""

    labels: Labels
    """A target's; a target's with the problem's noise; any at all; or one for every point."""
    both: bool = False
    """Whether a dataset must have more than one label."""
    distinct: bool = False
    """Whether no point may come twice."""

    def allows(self, examples: Dataset[object, object]) -> bool:
        return not self.both or any(y != examples[0][1] for _, y in examples)


@dataclass(frozen=True)
class Case(Generic[X, Y]):
    seed: int
    """For all else that is random in it. Each use adds its own word, to be independent."""
    target: Concept[X, Y] | None
    """None if no target labelled it, or none was found that fits a dataset of the user's."""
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
        wanted: Wanted,
        points: st.SearchStrategy[X] | None = None,
        min_size: Int = 0,
        max_size: Int | None = None,
        real: Rand[X] | None = None,
    ) -> None:
        """`real` is where real draws come from, if not from the problem's distribution."""
        if not (points is None or isinstance(points, st.SearchStrategy)):
            raise TypeError(
                f"points must be a Hypothesis strategy, got {checks.brief(points)}; make one "
                "with testing.values(distribution), or st.sampled_from(list_of_points)"
            )
        self.pac, self.wanted, self._given = with_targets(pac), wanted, points
        self._real = self.pac.distribution if real is None else real
        self.least = checks.whole("min_size", min_size, 0, _MAX_SIZE)
        self.most = max(self.least, USUAL_MOST)
        if max_size is not None:
            self.most = checks.whole("max_size", max_size, 0, _MAX_SIZE)
        if self.least > self.most:
            raise ValueError(f"min_size = {self.least} is above max_size = {self.most}")
        self._noise = as_problem(pac).noise if wanted.labels == "noisy" else 0.0
        self._points = Picker(self.pac.distribution)
        self._targets = Picker(self.pac.generate_concept)
        self._filler = lru_cache(maxsize=1024)(self._new_filler)  # shrinking asks again and again
        self._users_points: list[X] = []

    def counts(self, total: int) -> dict[Kind, int]:
        """How many of that many cases are of each kind."""
        large = round(SHARES["large"] * total)
        real = round(SHARES["real"] * total) if self._given is None else 0
        return {"small": total - real - large, "real": real, "large": large}

    def strategy(self, kind: Kind | None = None) -> st.SearchStrategy[Case[X, Y]]:
        """Cases of one kind, or by default of both the kinds that shrink to short numbers."""
        return Chosen("datasets(…)", partial(self._case, kind))

    def _case(self, kind: Kind | None, chooser: Chooser) -> Case[X, Y]:
        if kind is None:  # the first choice, since Hypothesis tries hardest to do without that
            kind = "large" if chooser.rarely(SHARES["large"]) else "small"
        seed = chooser.seed()
        draw = self._real_points if kind == "real" else partial(self._chosen_points, kind)
        target, points, fillers, numbers = draw(chooser, seed)
        examples = self._labelled(chooser, seed, target, points, fillers)
        if len(examples) < self.least or not self.wanted.allows(examples):
            reject()
        probes = partial(self._probes, seed, numbers, _CLOSE_PROBES)
        by_target = self.wanted.labels in ("clean", "noisy")
        return Case(seed, target if by_target else None, examples, probes)

    def _real_points(self, chooser: Chooser, seed: int) -> "_Points[X, Y]":
        """Half are where the target is true, if it ever is, since many learners use only those."""
        random = Random(f"{seed} real")
        target = eval_rand(self.pac.generate_concept, mk_std_gen(random.getrandbits(64)))
        size = max(self.least, min(self.most, random.randint(_REAL // 2, _REAL)))
        pool = eval_rand(sample_from(size + _PROBES, self._real), mk_std_gen(seed))
        true = classify(target, copies(pool)).array.astype(bool).nonzero()[0][: size // 2].tolist()
        rows = [*dict.fromkeys([*true, *range(size)])][:size]
        points = [pool[row] for row in random.sample(rows, size)]
        return _Points(target, points, b"", [*islice(contents(target), _NUMBERS)])

    def _chosen_points(self, kind: Kind, chooser: Chooser, seed: int) -> "_Points[X, Y]":
        opening = Proposer(f"{seed} target", special=0.5)
        target = chooser.value(self._targets, opening)
        numbers = [*islice(contents(target), _NUMBERS), *opening.numbers[:_NUMBERS]]
        proposer = Proposer(f"{seed} points", numbers)

        def point() -> X:
            if self._given is not None:
                return chooser.draw(self._given)
            return chooser.value(self._points, proposer, _side(target, proposer))

        least, most = min(self.least, _CHOSEN), min(self.most, _CHOSEN)
        size = chooser.integer(least, most, max(least, min(proposer.random.choice(_SIZES), most)))
        chosen = chooser.several(size, point)
        room = range(max(0, self.least - size), self.most - size + 1)
        fillers = chooser.small_numbers(room if kind == "large" else room[:1], proposer.random)
        front = self._in_front(chooser, seed, numbers, chosen, fillers)
        return _Points(target, front + chosen, fillers[: len(front)], numbers + proposer.numbers)

    def _in_front(
        self, chooser: Chooser, seed: int, numbers: list[object], chosen: list[X], fillers: bytes
    ) -> list[X]:
        """A point for each filler: repeats of the chosen, typical ones, or special ones."""
        if not fillers:
            return []
        way = chooser.integer(0, 2, (0, 1, 1, 2, 2)[seed % 5]) if self._given is None else 0
        if way == 0:
            return [chosen[filler % len(chosen)] for filler in fillers] if chosen else []
        special = SPECIAL if way == 2 else 0
        return [self._filler(seed, tuple(numbers), special, filler) for filler in fillers]

    def _new_filler(self, seed: int, numbers: tuple[object, ...], special: float, filler: int) -> X:
        """The lower that `filler` shrinks, the rounder are its point's numbers."""
        proposer = Proposer(f"{seed} filler {filler}", numbers, special, finest=filler // 4)
        return proposer.propose(self._points).value

    def _labelled(
        self, chooser: Chooser, seed: int, target: Concept[X, Y], drawn: list[X], fillers: bytes
    ) -> Column[tuple[X, Y]]:
        points = copies(drawn)  # a distribution may give the same object again
        # A filler keeps its luck as those around it are deleted.
        luck = np.random.default_rng(seed).random(256 + len(points))
        luck = luck[[*fillers, *range(256, 256 + len(points) - len(fillers))]]
        if self.wanted.labels in ("clean", "noisy"):
            labels = classify(target, copies(points))
            examples = zipped(points, labels).take(self._stand_ins(points, labels.array))
            if self._noise:
                examples = self._with_noise(chooser, examples, luck, len(fillers))
        else:
            points = points.take(self._stand_ins(points, np.arange(len(points))))
            examples = zipped(points, self._any_labels(chooser, luck, len(fillers)))
        return _distinct(examples) if self.wanted.distinct else examples

    def _stand_ins(self, points: Column[X], labels: Array) -> Indices:
        if self._given is not None or (labels == labels[:1]).all():
            return np.arange(len(points))
        return self._spacing.stand_ins(points, labels)

    def _any_labels(self, chooser: Chooser, luck: Array, fillers: int) -> Column[Y]:
        last = len(self.labels) - 1
        picks = (luck * (last + 1)).astype(np.intp)
        if self.wanted.labels == "one":
            picks[:] = chooser.integer(0, last, int(picks[:1].sum()))
        else:
            picks[fillers:] = [chooser.integer(0, last, int(each)) for each in picks[fillers:]]
        return self.labels.take(picks)

    @cached_property
    def labels(self) -> Column[Y]:
        """Some of the labels that the problem's targets give, the simplest first."""
        points = eval_rand(sample_from(50, self.pac.distribution), mk_std_gen(0))
        targets = [Proposer(0, special=1).propose(self._targets).value]
        targets += list(eval_rand(sample_from(20, self.pac.generate_concept), mk_std_gen(1)))
        seen = concat([classify(target, copies(points)) for target in targets])
        if seen.array.dtype == bool:
            return cast("Column[Y]", pack([False, True]))
        distinct = {repr(each): each for each in seen}
        simplest = sorted(distinct, key=lambda text: (len(text), text))[:_LABELS]
        return pack([distinct[text] for text in simplest])

    def _with_noise(
        self, chooser: Chooser, examples: Column[tuple[X, Y]], luck: Array, fillers: int
    ) -> Column[tuple[X, Y]]:
        points, labels = unzip(examples)
        rates = np.broadcast_to(
            flip_rates(self._noise, zipped(copies(points), labels)), len(labels)
        )
        flips = (rates > 0) & (luck < np.maximum(rates, _FLIPS))
        if fillers and not chooser.integer(0, 1, 1):
            flips[:fillers] = rates[:fillers] == 1
        for at in range(fillers, len(rates)):
            if 0 < rates[at] < 1:
                flips[at] = chooser.integer(0, 1, int(flips[at]))
        return pack(flipped_at(examples, flips))

    def _probes(self, seed: int, numbers: list[object], close: int) -> list[X]:
        if self._given is not None:
            return self._users_points
        proposer = Proposer(f"{seed} probes", numbers)
        proposed = [proposer.take(self._points) for _ in range(close)]
        gen = mk_std_gen(proposer.random.getrandbits(64))
        return [*proposed, *eval_rand(sample_from(_PROBES, self._real), gen)]

    @cached_property
    def _spacing(self) -> Spacing[X]:
        typical = eval_rand(sample_from(50, self._real), mk_std_gen(0))
        return Spacing(typical, isinstance(inspect.unwrap(self.pac.learn_fn), Estimator))

    def prepare(self, parent: settings) -> None:
        """Draw probes from the user's strategy, which cannot be done once a search has begun."""

        def keep(point: X) -> None:
            self._users_points.append(point)

        if self._given is not None:
            fixed = settings(
                parent,
                max_examples=100,
                derandomize=True,
                database=None,
                phases=[Phase.generate],
                suppress_health_check={HealthCheck.too_slow, *parent.suppress_health_check},
            )
            fixed(given(self._given)(keep))()

    def around(self, dataset: Dataset[X, Y]) -> Iterator[Case[X, Y]]:
        """Cases for a dataset of the user's. It names no target, so any that fits it will do."""
        examples = copies(dataset)
        points, labels = unzip(examples)
        numbers = list(islice(contents(points[-_CHOSEN:]), _NUMBERS))
        proposer = Proposer(0, numbers, special=0.9)
        proposed = (proposer.propose(self._targets).value for _ in range(_TARGETS))
        fitting = (each for each in proposed if classify(each, copies(points)) == labels)
        for seed, target in enumerate([*islice(fitting, _FITTING)] or [None]):
            near = [*numbers, *islice(contents(target), _NUMBERS)]
            yield Case(seed, target, examples, partial(self._probes, seed, near, _PROBES))


class _Points(NamedTuple, Generic[X, Y]):
    target: Concept[X, Y]
    points: list[X]
    fillers: bytes
    """The small number from which each of the first points was made."""
    numbers: list[object]
    """Those of the target and the points, beside which probes are proposed."""


def _distinct(examples: Column[tuple[X, Y]]) -> Column[tuple[X, Y]]:
    firsts: dict[tuple[str, ...], int] = {}
    for row, (point, _) in enumerate(examples):
        firsts.setdefault(tuple(fingerprint(point)), row)
    return examples.take(np.array([*firsts.values()], np.intp))


def _side(target: Concept[X, Y], proposer: Proposer) -> Callable[[X], bool]:
    """Whether a point has the label that is wanted next. Else a rare label would seldom come up."""
    wanted = proposer.random.choice([True, True, False, None])
    return lambda x: wanted is None or bool(label(target(copy_of(x)))) == wanted
