"""A search for a distribution and a target on which a claim about δ is false."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Generic

from returns.maybe import Maybe
from scipy.special import rel_entr
from typing_extensions import TypeVar

from pacfn import Concept, PACTuple, Rand, StdGen, bernoulli, mk_std_gen, run_rand, split
from pacfn._base import checks
from pacfn._base.types import Int, X
from pacfn.lab.problem import Learnable, Problem, as_problem
from pacfn.lab.questions.delta import tally
from pacfn.lab.report.html import facts_table, shortened
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Run
from pacfn.lab.settings.setting import Setting
from pacfn.rand.distributions.listed import normalised, weighted
from pacfn.testing.chances.candidates import (
    Candidate,
    few_points,
    many_points,
    neighbour,
    shattered_points,
)
from pacfn.testing.chances.delta import DeltaCheck, sequential_test
from pacfn.testing.inputs.cases import with_targets
from pacfn.testing.search.reports import as_python

Y = TypeVar("Y", default=bool)

_PROMISING = 4.0  # the log-likelihood ratio at which a candidate is worth confirming
_BROAD = 0.15  # the last share of the budget, in which larger supports are tried too
_MOST_SHOWN = 40  # points of a support that are printed, or dropped one by one


@dataclass(frozen=True)
class HardCase(Generic[X, Y]):
    """A target and a finite distribution on which the claim fails."""

    pac: PACTuple[X, Y]
    target: Concept[X, Y]
    support: tuple[tuple[X, float], ...]
    """Each point with its probability, as `weighted` takes them."""
    check: DeltaCheck
    """The confirmation, on seeds that the search had not used."""

    @property
    def delta(self) -> float:
        """The measured δ."""
        return self.check.delta

    def __str__(self) -> str:
        target = as_python(self.target)
        return f"target = {target}\ndistribution = {self._distribution()}\n{self.check}"

    def _repr_html_(self) -> str:
        facts = {
            "target": shortened(repr(self.target)),
            "distribution": shortened(self._distribution(), 600),
        }
        return facts_table(facts, [str(self.check)])

    def _distribution(self) -> str:
        if len(self.support) > _MOST_SHOWN:
            return f"weighted(case.support)  # {len(self.support):,} of the problem's own points"
        return f"weighted({as_python(list(self.support))})"


def find_hard_case(
    pac: Learnable[X, Y],
    m: Int,
    delta: float,
    *,
    budget: int = 50_000,
    error_rate: float = 1e-6,
    seed: int = 0,
    jobs: int = 1,
) -> Maybe[HardCase[X, Y]]:
    """Look for a distribution and a target under which a claim about δ is false.

    Args:
        pac: A `PACTuple` or a `Problem`, which gives the learner, the points and the targets.
        m: The number of training examples in a trial.
        delta: The claim: at most this share of the trials fail.
        budget: The most trials to run.
        error_rate: The greatest chance that a case is reported although the claim holds.
        seed: The seed of the random draws.
        jobs: The number of worker processes, or -1 for every core. The result is the same.

    Returns:
        `Some(case)`, or `Nothing` if none was found, which is no proof that none exists.

    Raises:
        TypeError: If the problem is a table, which has no targets.
    """
    with_targets(pac)
    search = _Search(
        problem=as_problem(pac),
        m=setting_of(pac, "exact").check_size(m),
        delta=checks.fraction("delta", delta),
        error_rate=checks.fraction("error_rate", error_rate),
        jobs=checks.job_count(jobs),
        budget=checks.whole("budget", budget, 1, checks.MAX_TRIALS),
        gen=mk_std_gen(seed),
    )
    return Maybe.from_optional(search.find()).map(search.shrink)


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
class _Search(Generic[X, Y]):
    """One search's budget and generator, both used up as it goes. It never leaves this file."""

    problem: Problem[X, Y]
    m: int
    delta: float
    error_rate: float
    jobs: int
    budget: int
    gen: StdGen

    def find(self) -> HardCase[X, Y] | None:
        best, record, reserve = None, 0.0, _BROAD * self.budget
        broad = cycle([many_points, many_points, shattered_points, None])
        while self.budget:
            pac = self.problem.pac
            vary, self.gen = run_rand(bernoulli(0.3), self.gen)
            proposal = neighbour(pac, best) if best and vary else few_points(pac, self.m)
            if self.budget < reserve and (kind := next(broad)):
                proposal = kind(pac)
            candidate, self.gen = run_rand(proposal, self.gen)
            rate, case = self._try(candidate)
            if case:
                return case
            if rate > record and len(candidate.support) <= _MOST_SHOWN:
                best, record = candidate, rate
        return None

    def shrink(self, case: HardCase[X, Y]) -> HardCase[X, Y]:
        """Drop each point that the violation does not need, while the budget lasts."""
        for at in reversed(range(len(case.support) if len(case.support) <= _MOST_SHOWN else 0)):
            if rest := case.support[:at] + case.support[at + 1 :]:
                case = self._try(Candidate(target=case.target, support=rest))[1] or case
        return case

    def _try(self, candidate: Candidate[X, Y]) -> tuple[float, HardCase[X, Y] | None]:
        """Double the trials while the candidate looks bad enough; then confirm it afresh."""
        support = tuple(zip(*normalised(_merged(candidate.support)), strict=True))
        pac = self.problem.pac._replace(
            distribution=weighted(support), generate_concept=Rand.from_value(candidate.target)
        )
        problem = replace(self.problem, pac=pac, test_distribution=None, exact_error=None)
        setting = setting_of(problem, "exact")
        n = failures = 0
        more = min(max(40, round(min(2 / self.delta, 250))), self.budget)
        while more:
            self.gen, gen = split(self.gen)
            run = Run(setting, gen, self.jobs)
            failures += tally(run, self.m, run.at(self.m, range(more))).failures
            n, self.budget = n + more, self.budget - more
            rate = failures / n
            if rate <= self.delta:
                break
            per_trial = float(rel_entr(rate, self.delta) + rel_entr(1 - rate, 1 - self.delta))
            if n * per_trial >= _PROMISING:
                check = self._confirm(setting, per_trial)
                if check is None:
                    break
                return rate, HardCase(
                    pac=pac, target=candidate.target, support=support, check=check
                )
            more = min(n, self.budget // 8)
        return failures / max(n, 1), None

    def _confirm(self, setting: Setting[X, Y], per_trial: float) -> DeltaCheck | None:
        # Each confirmation spends a tenth of the error rate that is left, so all keep within it.
        spent = self.error_rate / 10
        self.error_rate -= spent
        expected = (5 - math.log(spent)) / per_trial
        if not (budget := min(math.ceil(100 + 3 * expected), self.budget // 2)):
            return None
        self.gen, gen = split(self.gen)
        check = sequential_test(Run(setting, gen, self.jobs), self.m, self.delta, spent, budget)
        self.budget -= check.trials
        return check if check.verdict == "violated" else None
