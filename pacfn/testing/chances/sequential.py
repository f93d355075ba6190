"""A test of a probability that runs trials until the answer is clear, and may stop at any time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from scipy.special import betaln, xlog1py, xlogy

from pacfn import Rand, StdGen, mk_std_gen, run_rand, sample_from
from pacfn._base import checks
from pacfn.lab.report.html import facts_table
from pacfn.lab.uncertainty import Allowance, Grade

Verdict: TypeAlias = Literal["holds", "violated", "inconclusive"]

_DRAWS = 50  # of an event, between looks


class Check:
    verdict: Verdict
    ci_low: float
    ci_high: float
    error_rate: float

    def __bool__(self) -> bool:
        """True only for "holds", so that asserting a check can fail."""
        return self.verdict == "holds"

    def _table(self, claim: str, seen: str, *notes: str) -> str:
        interval = f"{self.ci_low:.3g} to {self.ci_high:.3g}"
        facts = {"claim": claim, "verdict": self.verdict, "seen": seen, "interval": interval}
        return facts_table(
            facts, [f"Wrong with probability at most {self.error_rate:.3g}.", *notes]
        )


@dataclass(frozen=True)
class ProbabilityCheck(Check):
    """The true probability lies from `ci_low` to `ci_high`, except with chance `error_rate`."""

    verdict: Verdict
    claim: float
    trials: int
    hits: int
    ci_low: float
    ci_high: float
    error_rate: float

    def __str__(self) -> str:
        return (
            f"probability ≤ {self.claim:.3g}: {self.verdict}. The event came in {self.hits} of "
            f"{self.trials} draws, so its probability is from {self.ci_low:.3g} to "
            f"{self.ci_high:.3g} (wrong with probability at most {self.error_rate:.3g})"
        )

    def _repr_html_(self) -> str:
        return self._table(f"probability ≤ {self.claim:.3g}", f"{self.hits} of {self.trials}")


def check_probability(
    event: Rand[bool],
    at_most: float,
    *,
    error_rate: float = 1e-6,
    budget: int = 20_000,
    seed: int = 0,
) -> ProbabilityCheck:
    """Draw `event` until it is settled whether its probability is at most `at_most`.

    Args:
        event: A `Rand` of True and False.
        at_most: The claim: the greatest chance that it is True.
        error_rate: The greatest chance that the verdict is wrong.
        budget: The most draws to make.
        seed: The seed of the random draws.

    Returns:
        The verdict, with an interval for the probability. It is true only if the claim holds.

    Raises:
        TypeError: If the event draws anything but True or False.

    Examples:
        >>> import pacfn as p
        >>> check_probability(p.bernoulli(0.1), at_most=0.2).verdict
        'holds'
    """
    budget = checks.whole("budget", budget, 1, checks.MAX_TRIALS)

    def draws(gen: StdGen) -> Iterator[tuple[Sequence[Grade], Allowance]]:
        for done in range(0, budget, _DRAWS):
            drawn, gen = run_rand(sample_from(min(_DRAWS, budget - done), event), gen)
            if strange := [x for x in drawn if x not in (False, True)]:
                raise TypeError(f"an event must draw True or False, got {checks.brief(strange[0])}")
            yield [Grade.SURE_FAIL if x else Grade.SURE_PASS for x in drawn], Allowance()

    claim, error_rate = (
        checks.fraction("at_most", at_most),
        checks.fraction("error_rate", error_rate),
    )
    return settle(draws(mk_std_gen(seed)), claim, error_rate)


def settle(
    batches: Iterable[tuple[Sequence[Grade], Allowance]],
    claim: float,
    error_rate: float,
    may_give_up: bool = False,
) -> ProbabilityCheck:
    """Is at most a share `claim` truly failing? Each batch has the allowance due so far.

    If it `may_give_up`, it stops once no number of further trials could settle that.
    """
    # Half each for the two counts; while they are one count, for the time before they part.
    rate, allowed = error_rate / 2, Allowance()
    n = hits = sure = possible = 0
    verdict: Verdict = "inconclusive"
    for grades, allowed in batches:
        too_many, few_enough = claim + allowed.false_alarm, claim * (1 - allowed.missed)
        n += len(grades)
        hits += sum(grade > Grade.PASS for grade in grades)
        sure += grades.count(Grade.SURE_FAIL)
        possible += len(grades) - grades.count(Grade.SURE_PASS)
        if sure / n > too_many and _excluded(sure, n, too_many, rate):
            verdict = "violated"
            break
        if possible / n < few_enough and _excluded(possible, n, few_enough, rate):
            verdict = "holds"
            break
        if may_give_up and sure / n < too_many and possible / n > few_enough:  # noqa: SIM102
            if _excluded(sure, n, too_many, rate) and _excluded(possible, n, few_enough, rate):
                break
    low, high = allowed.widen(_limit(sure, n, 0.0, rate), _limit(possible, n, 1.0, rate))
    return ProbabilityCheck(
        verdict=verdict,
        claim=claim,
        trials=n,
        hits=hits,
        ci_low=low,
        ci_high=high,
        error_rate=error_rate,
    )


def evidence(k: int, n: int, p: float) -> float:
    """The log of how much likelier k hits in n are under Jeffreys's mixture of rates than at p.

    At the true p the ratio is a martingale of mean 1, so by Ville's inequality it ever reaches
    1/α with probability at most α. That is what makes looking again and again safe.
    """
    mixture = betaln(k + 0.5, n - k + 0.5) - math.log(math.pi)
    return float(mixture - xlogy(k, p) - xlog1py(n - k, -p))


def _excluded(k: int, n: int, p: float, rate: float) -> bool:
    return evidence(k, n, p) >= -math.log(rate)


def _limit(k: int, n: int, outside: float, rate: float) -> float:
    """The end, towards `outside`, of the rates that are not excluded."""
    inside = k / n
    while (middle := (inside + outside) / 2) not in (inside, outside):
        inside, outside = (inside, middle) if _excluded(k, n, middle, rate) else (middle, outside)
    return outside
