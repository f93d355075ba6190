"""The part of the PAC definition that simulations skip: for every distribution and target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from returns.maybe import Maybe
from scipy.special import rel_entr

from pacfn import _checks
from pacfn._labels import holds
from pacfn.columns import select
from pacfn.lab.problem import Learnable, Problem, as_problem
from pacfn.lab.trial import Experiment
from pacfn.lab.trials import sweep, tally
from pacfn.pac import Concept, PACTuple, sample_from
from pacfn.rand.distributions import bernoulli, normal, normalised, uniform, weighted
from pacfn.rand.monad import Do, Rand, do, run_rand
from pacfn.rand.primitives import random_int
from pacfn.rand.stdgen import StdGen, mk_std_gen, split
from pacfn.testing.logical import as_python
from pacfn.testing.statistical import DeltaCheck, sequential_test

X = TypeVar("X")

_POOL = 200  # points drawn for a candidate to choose among
_SIZES = weighted([(1, 0.5), (2, 5), (3, 3), (4, 2), (6, 2), (9, 1), (14, 1), (24, 0.5)])
_PROMISING = 4.0  # the log-likelihood ratio at which a candidate is worth confirming


@dataclass(frozen=True)
class HardCase(Generic[X]):
    """A target and a finite distribution on which the claim fails."""

    pac: PACTuple[X, bool]
    target: Concept[X, bool]
    support: tuple[tuple[X, float], ...]
    """Each point with its probability, as `weighted` takes them."""
    check: DeltaCheck
    """The confirmation, on seeds that the search had not used."""

    @property
    def delta(self) -> float:
        """The measured δ."""
        return self.check.delta

    def __str__(self) -> str:
        distribution = f"weighted({as_python(list(self.support))})"
        return f"target = {as_python(self.target)}\ndistribution = {distribution}\n{self.check}"


class _Candidate(NamedTuple, Generic[X]):
    target: Concept[X, bool]
    support: Sequence[tuple[X, float]]


def find_hard_case(
    pac: Learnable[X],
    m: int,
    delta: float,
    *,
    budget: int = 50_000,
    error_rate: float = 1e-6,
    seed: int = 0,
    jobs: int = 1,
) -> Maybe[HardCase[X]]:
    """Look for a target and a distribution on which `m` examples fail more often than `delta`.

    It runs at most `budget` trials, and reports a false case with probability at most
    `error_rate`. `Nothing` means that none was found, which is no proof that none exists.
    """
    search = _Search(
        as_problem(pac),
        Experiment(as_problem(pac), "exact").check_size(m),
        _checks.fraction("delta", delta),
        _checks.fraction("error_rate", error_rate),
        _checks.job_count(jobs),
        _checks.whole("budget", budget, 1, _checks.MAX_TRIALS),
        mk_std_gen(seed),
    )
    return Maybe.from_optional(search.find()).map(search.shrink)


@do
def _propose(pac: PACTuple[X, bool], m: int) -> Do[_Candidate[X]]:
    """A target and a few points, their weights on the scales at which learners go wrong."""
    target = yield from pac.generate_concept
    pool = yield from sample_from(_POOL, pac.distribution)
    positive = holds(target, pool)
    # Picking the label first reaches one that the distribution rarely gives.
    share = yield from weighted([(1.0, 2), (0.5, 2), (0.0, 1)])
    side = weighted([(select(positive, pool), share), (select(~positive, pool), 1 - share)])
    # Just too heavy to get wrong; seen about once in a sample; anywhere from far below that up.
    rare = min(pac.epsilon, 1 / max(m, 1))
    scales = [(pac.epsilon, 1.2 * pac.epsilon), (0.3 / max(m, 1), 3 / max(m, 1)), (rare / 100, 1)]
    size = yield from _SIZES
    scales.append((pac.epsilon / size, 4 * pac.epsilon / size))  # too heavy only together
    low, high = scales[(yield from random_int(0, len(scales) - 1))]

    points, weights = [], []
    for _ in range(size):
        among = (yield from side) or pool
        points.append(among[(yield from random_int(0, len(among) - 1))])
        weights.append(low * (high / low) ** (yield from uniform(0, 1)))
    weights[0] = max(weights[0], 1 - sum(weights[1:]))  # the first point takes the rest
    return _Candidate(target, list(zip(points, weights, strict=True)))


@do
def _vary(pac: PACTuple[X, bool], candidate: _Candidate[X]) -> Do[_Candidate[X]]:
    """A neighbour: every weight nudged, and perhaps one point moved or added."""
    support = []
    for point, weight in candidate.support:
        support.append((point, weight * math.exp((yield from normal(0, 0.3)))))
    if (yield from bernoulli(0.5)):
        at, replaced = (yield from random_int(0, len(support) - 1)), (yield from random_int(0, 1))
        support[at : at + replaced] = [((yield from pac.distribution), support[at][1])]
    return _Candidate(candidate.target, support)


def _merged(support: Sequence[tuple[X, float]]) -> Sequence[tuple[X, float]]:
    """Each point once, with all its weight."""
    weights: dict[X, float] = {}
    try:
        for point, weight in support:
            weights[point] = weights.get(point, 0.0) + weight
    except TypeError:  # the points cannot be hashed
        return support
    return list(weights.items())


@dataclass
class _Search(Generic[X]):
    """One search's budget and generator, both used up as it goes. It never leaves this file."""

    problem: Problem[X]
    m: int
    delta: float
    error_rate: float
    jobs: int
    budget: int
    gen: StdGen

    def find(self) -> HardCase[X] | None:
        best, record = None, 0.0
        while self.budget:
            pac = self.problem.pac
            vary, self.gen = run_rand(bernoulli(0.3), self.gen)
            proposal = _vary(pac, best) if best and vary else _propose(pac, self.m)
            candidate, self.gen = run_rand(proposal, self.gen)
            rate, case = self._try(candidate)
            if case:
                return case
            if rate > record:
                best, record = candidate, rate
        return None

    def shrink(self, case: HardCase[X]) -> HardCase[X]:
        """Drop each point that the violation does not need, while the budget lasts."""
        for at in reversed(range(len(case.support))):
            if rest := case.support[:at] + case.support[at + 1 :]:
                case = self._try(_Candidate(case.target, rest))[1] or case
        return case

    def _try(self, candidate: _Candidate[X]) -> tuple[float, HardCase[X] | None]:
        """Double the trials while the candidate looks bad enough; then confirm it afresh."""
        support = tuple(zip(*normalised(_merged(candidate.support)), strict=True))
        pac = self.problem.pac._replace(
            distribution=weighted(support), generate_concept=Rand.from_value(candidate.target)
        )
        experiment = Experiment(Problem(pac, noise=self.problem.noise), "exact")
        n = failures = 0
        more = min(max(40, round(min(2 / self.delta, 250))), self.budget)
        while more:
            self.gen, gen = split(self.gen)
            done = sweep(experiment, [self.m], more, gen, self.jobs, train=False)
            failures += tally(experiment, done).failures
            n, self.budget = n + more, self.budget - more
            rate = failures / n
            if rate <= self.delta:
                break
            per_trial = float(rel_entr(rate, self.delta) + rel_entr(1 - rate, 1 - self.delta))
            if n * per_trial >= _PROMISING:
                check = self._confirm(experiment, per_trial)
                if check is None:
                    break
                return rate, HardCase(pac, candidate.target, support, check)
            more = min(n, self.budget // 8)
        return failures / max(n, 1), None

    def _confirm(self, experiment: Experiment[X], per_trial: float) -> DeltaCheck | None:
        # Each confirmation spends a tenth of the error rate that is left, so all keep within it.
        spent = self.error_rate / 10
        self.error_rate -= spent
        expected = (5 - math.log(spent)) / per_trial
        if not (budget := min(math.ceil(100 + 3 * expected), self.budget // 2)):
            return None
        self.gen, gen = split(self.gen)
        check = sequential_test(experiment, self.m, self.delta, spent, budget, gen, self.jobs)
        self.budget -= check.trials
        return check if check.verdict == "violated" else None
