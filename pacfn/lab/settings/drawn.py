"""The article's setting: points are drawn from a distribution, and labelled by a target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import cast

from pacfn import (
    Concept,
    Dataset,
    StdGen,
    estimate_delta,
    label_data,
    never,
    output_data,
    pac_evaluate,
    sample_from,
)
from pacfn._base import checks
from pacfn._base.as_written import edited
from pacfn._base.checks import brief
from pacfn._base.types import Int, X, Y
from pacfn.columns.labels import NotTwoClasses
from pacfn.lab.exact.error import Exact
from pacfn.lab.quantities import snapped
from pacfn.lab.report import cautions as say
from pacfn.lab.report.cautions import Cautions
from pacfn.lab.settings.setting import TEST_SIZE, NoExactError, Setting, Trend
from pacfn.lab.trial import Score, Source
from pacfn.rand.facts import law_of
from pacfn.rand.laws import Given, Law, Mixture, Product, Uniform
from pacfn.rand.listing import MAX_PATHS
from pacfn.rand.monad import Rand, then
from pacfn.rand.sequences import sample_size, values_in
from pacfn.tracing.wrappers import untraced

MAX_M = 100_000  # where a search gives up, unless told otherwise
_LEAD = 6  # of heavy targets over light ones, at which no more are looked at
_TARGETS = range(10, 101)  # how many are looked at, to say whether most are light


@dataclass(frozen=True)
class Drawn(Setting[X, Y]):
    """Every trial is judged in one way: exactly, or on a test set of one size."""

    has_targets = True
    batch_size = 50

    def __post_init__(self) -> None:
        if self.risk == "held-out":
            raise ValueError("risk 'held-out' needs a table, from lab.from_data")
        if self.risk != "exact":
            sample_size(self.batch_points, self.problem.tested_on, "test_size")
        elif why := self.why_not_exact():
            raise NoExactError(f"{why}; use sampled risk")

    @property
    def batch_points(self) -> int:
        """How many test points are drawn at once."""
        return 0 if self.risk == "exact" else self.test_size or TEST_SIZE

    def why_not_exact(self) -> str | None:
        """A reason that holds whatever the concepts are."""
        if not self.loss.counts_mistakes:
            return f"only the error rate can be worked out exactly, and not {self.terms.loss}"
        if self.problem.noisy_test and callable(self.problem.noise):
            return (
                "error against labels whose noise depends on the example cannot be worked out "
                "exactly"
            )
        return None

    def source(self, m: int) -> Source[X, Y]:
        points = sample_from(m, self.problem.pac.distribution)
        test = sample_from(self.batch_points, self.problem.tested_on)
        return lambda target: then(
            points, lambda xs: (label_data(target, xs), then(test, partial(label_data, target)))
        )

    def judge(self, target: Concept[X, Y], test: Rand[Dataset[X, Y]]) -> Rand[Score[X, Y]]:
        if self.risk == "sampled":
            return super().judge(target, test)
        return Rand.from_value(partial(self._exact_or_refused, target))

    def _exact_or_refused(self, target: Concept[X, Y], hypothesis: Concept[X, Y]) -> float:
        if (error := self.exact_error(target, hypothesis)) is None:
            raise NoExactError(
                f"risk is exact, but no formula gives the error of {brief(hypothesis)} against "
                f"{brief(target)} under this distribution; use sampled risk. Listing needs a "
                f"finite distribution, with at most {MAX_PATHS:,} ways through any map or @do"
            )
        return error

    def exact_error(self, target: Concept[X, Y], hypothesis: Concept[X, Y]) -> float | None:
        if formula := self.problem.exact_error:
            error = checks.chance("exact_error", formula(untraced(target), untraced(hypothesis)))
        elif (found := self._exact.error(target, hypothesis)) is not None:
            error = found
        else:
            return None
        if self.problem.noisy_test and isinstance(noise := self.problem.noise, float):
            error = noise + (1 - 2 * noise) * error
        epsilon = self.epsilon
        return snapped(error, epsilon, 1e-12 * epsilon + min(1e-15, epsilon / 1000))

    @cached_property
    def _exact(self) -> Exact:
        return Exact(self.problem.tested_on)

    def available(self, m: Int, name: str) -> int:
        return sample_size(m, self.problem.pac.distribution, name)

    def usual_max(self) -> int:
        return min(MAX_M, checks.MAX_VALUES // values_in(self.problem.pac.distribution))

    def curve_sizes(self, max_m: int | None, usual: int) -> tuple[int, Sequence[int] | None]:
        return usual if max_m is None else max_m, None

    def trend(self) -> Trend:
        falls = self.problem.monotone and not self.problem.noise and self.quantity.follows_mistakes
        return "error falls" if falls else "δ falls"

    def warnings(self) -> Cautions:
        found: Cautions = say.edited_trial(edited(pac_evaluate, estimate_delta, output_data))
        if self.risk == "sampled" and (size := self.test_size):
            found += say.small_test_set(self.epsilon, size, self.loss.step(size))
        if self.epsilon < say.FINEST and _may_be_single(law_of(self.problem.pac.distribution)):
            found += self.loss.in_theory(say.coarse_points(self.epsilon))
        return found

    def cautions(self, m: int, gen: StdGen, trials: int) -> Cautions:
        return self.quantity.in_theory(self._light_targets(gen, trials))

    def _light_targets(self, gen: StdGen, trials: int) -> Iterator[str]:
        """Whether most of the first targets are so light that the concept `never` passes."""
        problem, n = self.problem, min(trials, _TARGETS[-1])
        own_formula = problem.exact_error and self.risk != "sampled"  # which need not know `never`
        if n not in _TARGETS or own_formula:
            return
        pac = problem.pac._replace(learn_fn=lambda _: cast("Concept[X, Y]", never))
        idle = replace(self, problem=replace(problem, pac=pac)).trials_at(0, gen)
        light = 0
        try:
            for seen in range(1, n + 1):
                light += idle(seen - 1).error <= self.epsilon
                if seen - 2 * light >= _LEAD:
                    return
        except (NotTwoClasses, NoExactError):
            return
        yield from say.light_targets(light, n, self.epsilon)


def _may_be_single(law: Law) -> bool:
    """Whether its points may have only the 24 bits of Haskell's Float."""
    match law:
        case Product() | Mixture():
            return any(map(_may_be_single, law.parts))
        case Given():
            return _may_be_single(law.law)
    return law is None or (isinstance(law, Uniform) and law.single_precision)
