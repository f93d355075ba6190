"""The source of cases for a problem: Hypothesis chooses a target and a dataset."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import islice
from random import Random
from typing import Any, Literal, NamedTuple, TypeAlias, cast

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, given, reject
from hypothesis import strategies as st

from pacfn import Concept, PACTuple, eval_rand, mk_std_gen, sample_from
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.columns import Array, pack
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
from pacfn.testing.inputs.hypothesis_internals import (
    Chooser,
    Chosen,
    OneRunsDatabase,
    as_a_test,
    without_advice_on_seeds,
)
from pacfn.testing.inputs.numbers import Spacing
from pacfn.testing.inputs.proposals import SPECIAL, Proposer
from pacfn.testing.inputs.source import Case, Examples, Fails, Source, Values, Wanted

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


def with_targets(pac: Learnable[X, Y]) -> PACTuple[X, Y]:
    if not (setting := setting_of(pac)).has_targets:
        raise TypeError(
            "this check draws its own examples, so it needs targets; a table has only labels"
        )
    return setting.problem.pac


class Cases(Source):
    """The cases of one problem."""

    def __init__(
        self,
        pac: Learnable[Any, Any],
        wanted: Wanted,
        points: st.SearchStrategy[object] | None = None,
        min_size: Int = 0,
        max_size: Int | None = None,
    ) -> None:
        if not (points is None or isinstance(points, st.SearchStrategy)):
            raise TypeError(
                f"points must be a Hypothesis strategy, got {checks.brief(points)}; make one "
                "with testing.values(distribution), or st.sampled_from(list_of_points)"
            )
        self.pac, self.wanted, self._given = with_targets(pac), wanted, points
        self.least = checks.whole("min_size", min_size, 0, _MAX_SIZE)
        self.most = max(self.least, USUAL_MOST)
        if max_size is not None:
            self.most = checks.whole("max_size", max_size, 0, _MAX_SIZE)
        if self.least > self.most:
            raise ValueError(f"min_size = {self.least} is above max_size = {self.most}")
        self._noise = as_problem(pac).noise if wanted.labels == "noisy" else 0.0
        self._users_points: list[object] = []

    @cached_property
    def _points(self) -> Picker[object]:
        return Picker(self.pac.distribution)

    @cached_property
    def _targets(self) -> Picker[Concept[object, object]]:
        return Picker(self.pac.generate_concept)

    @cached_property
    def _filler(self) -> Callable[..., object]:
        return lru_cache(maxsize=1024)(self._new_filler)  # shrinking asks again and again

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if not hasattr(Cases, name)} | {
            "most": self.most
        }

    def sample(self, settings: hypothesis.settings) -> Sequence[Case]:
        found: list[Case] = []
        with suppress(hypothesis.errors.Unsatisfiable):
            self.search(lambda case: bool(found.append(case)), settings, ())  # type: ignore[func-returns-value]  # none fails
        return found

    def search(
        self, fails: Fails, settings: hypothesis.settings, saved: Sequence[bytes]
    ) -> bytes | None:
        total = settings.max_examples
        large = round(SHARES["large"] * total)
        real = round(SHARES["real"] * total) if self._given is None else 0
        counts: dict[Kind, int] = {"small": total - real - large, "real": real, "large": large}
        own = {
            kind: [each[1:] for each in saved if each[:1] == kind[0].encode()] for kind in SHARES
        }
        stages = [(kind, len(own[kind]), Phase.reuse) for kind in SHARES]
        for kind, count, phase in stages + [(*each, Phase.generate) for each in counts.items()]:
            if count and phase in settings.phases:
                database = OneRunsDatabase(own[kind])
                stage = self._settings(settings, count, phase, database)
                if case := self._by_hypothesis(fails, kind, stage, phase):
                    if Phase.shrink in settings.phases:  # Hypothesis may have left spare examples
                        as_a_test(partial(self.thinned, case, fails))
                    return database.least and kind[0].encode() + database.least
        return None

    def _settings(
        self, parent: hypothesis.settings, count: int, phase: Phase, database: OneRunsDatabase
    ) -> hypothesis.settings:
        calm = {HealthCheck.too_slow, *parent.suppress_health_check}  # there is a time limit
        if self.wanted.both or self.wanted.distinct:
            calm.add(HealthCheck.filter_too_much)
        return hypothesis.settings(
            parent,
            max_examples=count,
            deadline=None,
            report_multiple_bugs=False,
            phases={phase, *({Phase.target, Phase.shrink} & set(parent.phases))},
            suppress_health_check=calm,
            database=None if parent.derandomize else database,
        )

    def _by_hypothesis(
        self, fails: Fails, kind: Kind, settings: hypothesis.settings, phase: Phase
    ) -> Case | None:
        failures = list[Case]()

        @settings
        @given(self.strategy(kind))
        def holds_for(case: Case) -> None:
            if fails(case):
                failures.append(case)
                raise _Fails

        try:
            with without_advice_on_seeds():
                holds_for()
        except (_Fails, hypothesis.errors.Flaky):  # an impure learner may not fail twice alike
            if not failures:
                raise
        except hypothesis.errors.Unsatisfiable:
            if (kind, phase) == ("small", Phase.generate):
                raise
        return failures[-1] if failures else None

    def another(self, case: Case) -> Examples:
        points, labels = unzip(case.examples)
        others = case.probes.take(slice(-max(1, len(points)), None))
        if case.target is None and len(self.labels) > 1:
            if case.seed % 2:
                return zipped(others, labels or self.labels.take(slice(1)))
            return zipped(points, pack([next(z for z in self.labels if z != y) for y in labels]))
        target = eval_rand(self.pac.generate_concept, mk_std_gen(case.seed))
        if case.seed % 2 or classify(target, copies(points)) == labels:
            points = others
        return zipped(points, classify(target, copies(points)))

    def strategy(self, kind: Kind | None = None) -> st.SearchStrategy[Case]:
        """Cases of one kind, or by default of both the kinds that shrink to short numbers."""
        return Chosen("datasets(…)", partial(self._case, kind))

    def _case(self, kind: Kind | None, chooser: Chooser) -> Case:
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

    def _real_points(self, chooser: Chooser, seed: int) -> "_Points":
        """Half are where the target is true, if it ever is, since many learners use only those."""
        random = Random(f"{seed} real")
        target = eval_rand(self.pac.generate_concept, mk_std_gen(random.getrandbits(64)))
        size = max(self.least, min(self.most, random.randint(_REAL // 2, _REAL)))
        pool = eval_rand(sample_from(size + _PROBES, self.pac.distribution), mk_std_gen(seed))
        true = classify(target, copies(pool)).array.astype(bool).nonzero()[0][: size // 2].tolist()
        rows = [*dict.fromkeys([*true, *range(size)])][:size]
        points = [pool[row] for row in random.sample(rows, size)]
        return _Points(target, points, b"", [*islice(contents(target), _NUMBERS)])

    def _chosen_points(self, kind: Kind, chooser: Chooser, seed: int) -> "_Points":
        opening = Proposer(f"{seed} target", special=0.5)
        target = chooser.value(self._targets, opening)
        numbers = [*islice(contents(target), _NUMBERS), *opening.numbers[:_NUMBERS]]
        proposer = Proposer(f"{seed} points", numbers)

        def point() -> object:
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
        self,
        chooser: Chooser,
        seed: int,
        numbers: list[object],
        chosen: list[object],
        fillers: bytes,
    ) -> list[object]:
        """A point for each filler: repeats of the chosen, typical ones, or special ones."""
        if not fillers:
            return []
        way = chooser.integer(0, 2, (0, 1, 1, 2, 2)[seed % 5]) if self._given is None else 0
        if way == 0:
            return [chosen[filler % len(chosen)] for filler in fillers] if chosen else []
        special = SPECIAL if way == 2 else 0
        return [self._filler(seed, tuple(numbers), special, filler) for filler in fillers]

    def _new_filler(
        self, seed: int, numbers: tuple[object, ...], special: float, filler: int
    ) -> object:
        """The lower that `filler` shrinks, the rounder are its point's numbers."""
        proposer = Proposer(f"{seed} filler {filler}", numbers, special, finest=filler // 4)
        return proposer.propose(self._points).value

    def _labelled(
        self,
        chooser: Chooser,
        seed: int,
        target: Concept[object, object],
        drawn: list[object],
        fillers: bytes,
    ) -> Examples:
        points = copies(drawn)  # a distribution may give the same object again
        # A filler's random number depends on the filler alone, so deleting others leaves it be.
        chances = np.random.default_rng(seed).random(256 + len(points))
        chances = chances[[*fillers, *range(256, 256 + len(points) - len(fillers))]]
        if self.wanted.labels in ("clean", "noisy"):
            labels = classify(target, copies(points))
            examples = zipped(points, labels).take(self._kept_apart(points, labels.array))
            if self._noise:
                examples = self._with_noise(chooser, examples, chances, len(fillers))
        else:
            points = points.take(self._kept_apart(points, np.arange(len(points))))
            examples = zipped(points, self._any_labels(chooser, chances, len(fillers)))
        return _distinct(examples) if self.wanted.distinct else examples

    def _kept_apart(self, points: Values, labels: Array) -> Indices:
        if self._given is not None or (labels == labels[:1]).all():
            return np.arange(len(points))
        return self._spacing.rows_to_use(points, labels)

    def _any_labels(self, chooser: Chooser, chances: Array, fillers: int) -> Values:
        last = len(self.labels) - 1
        picks = (chances * (last + 1)).astype(np.intp)
        if self.wanted.labels == "one":
            picks[:] = chooser.integer(0, last, int(picks[:1].sum()))
        else:
            picks[fillers:] = [chooser.integer(0, last, int(each)) for each in picks[fillers:]]
        return self.labels.take(picks)

    @cached_property
    def labels(self) -> Values:
        """Some of the labels that the problem's targets give, the simplest first."""
        points = eval_rand(sample_from(50, self.pac.distribution), mk_std_gen(0))
        targets = [Proposer(0, special=1).propose(self._targets).value]
        targets += list(eval_rand(sample_from(20, self.pac.generate_concept), mk_std_gen(1)))
        seen = concat([classify(target, copies(points)) for target in targets])
        if seen.array.dtype == bool:
            return cast("Values", pack([False, True]))
        distinct = {repr(each): each for each in seen}
        simplest = sorted(distinct, key=lambda text: (len(text), text))[:_LABELS]
        return pack([distinct[text] for text in simplest])

    def _with_noise(
        self, chooser: Chooser, examples: Examples, chances: Array, fillers: int
    ) -> Examples:
        points, labels = unzip(examples)
        rates = np.broadcast_to(
            flip_rates(self._noise, zipped(copies(points), labels)), len(labels)
        )
        flips = (rates > 0) & (chances < np.maximum(rates, _FLIPS))
        if fillers and not chooser.integer(0, 1, 1):
            flips[:fillers] = rates[:fillers] == 1
        for at in range(fillers, len(rates)):
            if 0 < rates[at] < 1:
                flips[at] = chooser.integer(0, 1, int(flips[at]))
        return pack(flipped_at(examples, flips))

    def _probes(self, seed: int, numbers: list[object], close: int) -> list[object]:
        if self._given is not None:
            return self._users_points
        proposer = Proposer(f"{seed} probes", numbers)
        proposed = [proposer.take(self._points) for _ in range(close)]
        gen = mk_std_gen(proposer.random.getrandbits(64))
        return [*proposed, *eval_rand(sample_from(_PROBES, self.pac.distribution), gen)]

    @cached_property
    def _spacing(self) -> Spacing:
        typical = eval_rand(sample_from(50, self.pac.distribution), mk_std_gen(0))
        return Spacing(typical, isinstance(inspect.unwrap(self.pac.learn_fn), Estimator))

    def prepare(self, settings: hypothesis.settings) -> None:
        """Draw probes from the user's strategy, which cannot be done once a search has begun."""

        def keep(point: object) -> None:
            self._users_points.append(point)

        if self._given is not None:
            fixed = hypothesis.settings(
                settings,
                max_examples=100,
                derandomize=True,
                database=None,
                phases=[Phase.generate],
                suppress_health_check={HealthCheck.too_slow, *settings.suppress_health_check},
            )
            fixed(given(self._given)(keep))()

    def around(self, dataset: Examples) -> Iterator[Case]:
        """Cases for a dataset of the user's. It names no target, so any that fits it will do."""
        examples = copies(dataset)
        if self.wanted.both and not self.allows(examples):
            return
        points, labels = unzip(examples)
        numbers = list(islice(contents(points[-_CHOSEN:]), _NUMBERS))
        proposer = Proposer(0, numbers, special=0.9)
        proposed = (proposer.propose(self._targets).value for _ in range(_TARGETS))
        fitting = (each for each in proposed if classify(each, copies(points)) == labels)
        for seed, target in enumerate([*islice(fitting, _FITTING)] or [None]):
            near = [*numbers, *islice(contents(target), _NUMBERS)]
            yield Case(seed, target, examples, partial(self._probes, seed, near, _PROBES))


class _Fails(Exception):
    pass


class _Points(NamedTuple):
    target: Concept[object, object]
    points: list[object]
    fillers: bytes
    """The small number from which each of the first points was made."""
    numbers: list[object]
    """Those of the target and the points, beside which probes are proposed."""


def _distinct(examples: Examples) -> Examples:
    firsts: dict[tuple[str, ...], int] = {}
    for row, (point, _) in enumerate(examples):
        firsts.setdefault(tuple(fingerprint(point)), row)
    return examples.take(np.array([*firsts.values()], np.intp))


def _side(target: Concept[object, object], proposer: Proposer) -> Callable[[object], bool]:
    """Whether a point has the label that is wanted next. Else a rare label would seldom come up."""
    wanted = proposer.random.choice([True, True, False, None])
    return lambda x: wanted is None or bool(label(target(copy_of(x)))) == wanted
