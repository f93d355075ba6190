"""What is the VC dimension? A search for the most points that a learner can label in every way."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Generic

import numpy as np

from pacfn import StdGen, eval_rand, mk_std_gen, random_int, run_rand
from pacfn._base import checks
from pacfn._base.types import X
from pacfn.bounds import LowerBound, lower
from pacfn.columns import Column, pack
from pacfn.lab.problem import Learnable, Problem, as_problem
from pacfn.lab.questions.shattering import Oracle, labellings
from pacfn.lab.report.html import facts_table, shortened
from pacfn.pac import PACTuple, sample_from
from pacfn.rand.facts import law_of
from pacfn.rand.laws import atoms
from pacfn.rand.monad import Rand, current_gen, fork

BUDGET = 20_000
_POOL = 500  # points drawn to choose among, unless the distribution has no more than that
_PAIRED = 20  # points, among which the condition of the lower bound is looked for
_STUCK = 100  # moves without growth, after which the walk starts afresh


@dataclass(frozen=True)
class VCDimension(Generic[X]):
    """The largest shattered set that was found."""

    dim: int
    points: Sequence[X]
    exact: bool
    """Whether every larger set of the distribution's points was ruled out; else, at least `dim`."""
    fits: int
    cautions: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n".join([self._verdict(), f"shattered: {list(self.points)!r}", *self.cautions])

    def _repr_html_(self) -> str:
        points = {f"point {at + 1}": shortened(repr(x)) for at, x in enumerate(self.points)}
        head = {"VC dimension": self.dim if self.exact else f"at least {self.dim}"}
        return facts_table(head | points, [self._verdict(), *self.cautions])

    def _verdict(self) -> str:
        if self.exact:
            return f"VC dimension {self.dim}: no larger set of these points is shattered"
        searched = f"{self.fits:,} fits found no larger set, which is no proof"
        return f"VC dimension at least {self.dim}: {searched}"


def vc_dimension(pac: Learnable[X, bool], *, budget: int = BUDGET) -> Rand[VCDimension[X]]:
    """Search for the most points that the learner can label in every way, with `budget` fits."""
    budget = checks.whole("budget", budget, 1, checks.MAX_TRIALS)
    return fork(current_gen).map(partial(_search, as_problem(pac), budget))


def necessary_at(problem: Problem[X], dim: int) -> LowerBound | None:
    """`vc_lower(dim)`, if it applies to the problem's class.

    At dimension 1 it needs two concepts that agree at one point and differ at another. The
    learner is asked for such a pair, on some of the problem's own points.
    """
    if dim == 1:
        points = eval_rand(sample_from(_PAIRED, problem.pac.distribution), mk_std_gen(0))
        try:
            patterns = (labellings(problem, pair) for pair in combinations(points, 2))
            applies = any(
                a[0] == b[0] or a[1] == b[1] for each in patterns for a, b in combinations(each, 2)
            )
        except Exception:  # it cannot be asked about every labelling, so nothing is shown
            applies = False
        return lower.vc_lower(1) if applies else None
    return lower.vc_lower(dim) if 1 < dim <= lower.MAX_DIM else None


def _search(problem: Problem[X], budget: int, gen: StdGen) -> VCDimension[X]:
    pac = problem.pac
    listed = atoms(law_of(pac.distribution))
    whole = _distinct(listed.values.take(listed.weights.nonzero()[0])) if listed else None
    if whole is not None and len(whole) <= _POOL:
        search = _Search(pac, whole, gen)
        search.within(budget // 4, search.walk)
        exact = search.within(budget, search.exhaust)
    else:
        pool, gen = run_rand(sample_from(_POOL, pac.distribution), gen)
        search, exact = _Search(pac, _distinct(pack(pool)), gen), False
        search.within(budget, search.walk)
    dim = len(search.best)
    growing = not exact and (search.unrefuted or 2 ** (dim + 3) > budget)
    caution = (
        f"the budget of {budget:,} fits ended the search"
        + (" while every set tried was shattered, as a memoriser's are" if search.unrefuted else "")
        + f": one set of {dim + 1} points takes {2 ** (dim + 1):,}, so there may be far more"
    )
    cautions: tuple[str, ...] = (caution,) if growing else ()
    if problem.vc_dimension not in (None, dim):
        cautions += (f"the problem states a dimension of {problem.vc_dimension}",)
    points = search.pool.take(np.array(search.best, np.intp))
    return VCDimension(
        dim=dim, points=list(points), exact=exact, fits=search.fits, cautions=cautions
    )


def _distinct(points: Column[X]) -> Column[X]:
    first: dict[object, int] = {}
    for at, point in enumerate(points):
        try:
            first.setdefault(point, at)
        except TypeError:  # it cannot be hashed
            first.setdefault(repr(point), at)
        if len(first) > _POOL:
            break
    return points.take(np.array(list(first.values())))


class _Spent(BaseException):
    pass


class _Search(Generic[X]):
    """Sets are lists of places in the pool."""

    def __init__(self, pac: PACTuple[X, bool], pool: Column[X], gen: StdGen) -> None:
        self.pool, self.fits, self.unrefuted = pool, 0, True
        self.best: list[int] = []
        self._oracle, self._gen, self._limit = Oracle(pac.learn_fn, self._spend), gen, 0

    def within(self, limit: int, search: Callable[[], None]) -> bool:
        """Whether `search` came to its end before the fits reached `limit`."""
        self._limit = limit
        with suppress(_Spent):
            search()
            return True
        return False

    def _spend(self) -> None:
        if self.fits >= self._limit:
            raise _Spent
        self.fits += 1

    def _shattered(self, places: list[int]) -> bool:
        if not self._oracle.shatters(self.pool.take(np.array(places))):
            self.unrefuted = False
            return False
        self.best = max(self.best, places, key=len)
        return True

    def _pick(self, n: int) -> int:
        at, self._gen = run_rand(random_int(0, n - 1), self._gen)
        return at

    def walk(self) -> None:
        """Add a point where that keeps the set shattered, and otherwise swap one in."""
        current: list[int] = []
        stuck = 0
        while len(self.best) < len(self.pool):
            if (new := self._pick(len(self.pool))) in current:
                continue
            if self._shattered([*current, new]):
                current, stuck = [*current, new], 0
            elif (stuck := stuck + 1) > _STUCK:
                current, stuck = [], 0
            elif current:
                out = self._pick(len(current))
                swapped = [*current[:out], *current[out + 1 :], new]
                current = swapped if self._shattered(swapped) else current

    def exhaust(self, chosen: Sequence[int] = (), candidates: Sequence[int] | None = None) -> None:
        """Every shattered set that could beat the best. Each subset of one is shattered too."""
        candidates = range(len(self.pool)) if candidates is None else candidates
        if len(chosen) + len(candidates) > len(self.best):
            fitting = [new for new in candidates if self._shattered([*chosen, new])]
            for at, new in enumerate(fitting):
                self.exhaust([*chosen, new], fitting[at + 1 :])
