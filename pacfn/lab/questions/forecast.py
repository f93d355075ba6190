"""What would more rows buy? A curve is fitted to a table's mean errors, and extended.

1. The mean error is measured at six sizes, two to each doubling, up to four fifths of the rows, or
   half for a time series. A few fits go to smaller sizes, for questions about those sizes.
2. `power_law.py` fits curves to the six, and drops the smallest size while they miss a point.
3. The table's standard error gives a range about each mean. It leans away from a perfect score.
4. Beyond the measured sizes the range widens with each doubling and with the gain forecast, as
   `_Reach` says. `_Unseen` adds what the rows cannot show: a further fall, and a heavy tail.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from pacfn import Rand, StdGen
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn._old_pickles.by_name import ByName
from pacfn.lab.losses import Limits
from pacfn.lab.problem import Learnable
from pacfn.lab.questions.goal import grid
from pacfn.lab.questions.power_law import Mean, PowerLaw, fit
from pacfn.lab.report import cautions as say
from pacfn.lab.report.html import columns_table
from pacfn.lab.report.terms import Terms, digits
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Progress, Run, using_trials
from pacfn.lab.settings.pool import Jackknifed, Pool, spread_of_mean
from pacfn.lab.settings.setting import sizes_below
from pacfn.lab.uncertainty import student

FITS = 100
MAX_M = 10**15
_FITTED = 6  # the largest sizes, two to a doubling. Smaller samples follow another law.
_SMALLER = 4  # sizes below those, one to a doubling, which get a few fits each
_TIMES = (2, 4, 8)  # the table, at which a forecast is shown
_FAR = 16  # times the table, past which a forecast gets a caution
_NEVER = 1000  # times the table, past which a size counts as never reached
_JACKKNIFED = 4  # fits, which show the table's standard error
_LEAN = 0.86  # of the shift in Wilson's interval, or in one on the logarithm
_HIDDEN = {
    "falls": 0.3,
    "flat": 1.0,
    "unlearned": 2.5,
    "rises": 0.0,
    "uneven": 1.0,
}  # standard errors
_IRREGULAR = 2.5  # margins on the worse side, for a curve that rises or is uneven
_BELL, _BOUNDLESS = 0.14, 0.45  # shares of the loss in the worst rows: a bell curve's, and too much
_TAIL = 1.7  # times that share beyond a bell curve's, is what unseen rows may add


@dataclass(frozen=True, kw_only=True)
class _Reach(ByName):
    """How a range lies about its value, and how it grows beyond the measured sizes."""

    lean: float
    gain: float = 0.32
    """The share of the forecast gain by which it may be wrong."""
    growth: float = 0.04
    """Of its margin, at each doubling. Extending a curve magnifies its sampling error."""


@dataclass(frozen=True, kw_only=True)
class _Unseen(ByName):
    """What the table's own rows cannot show, and a range must allow for."""

    hidden: float = 0.0
    """A further fall that the standard error could hide, by the time that the curve levels off."""
    tail: float = 0.0
    """The share of the value that misses outside the table may add; infinite if it is unknown."""
    above: float = 1.0
    """How many margins it reaches on the worse side."""


@dataclass(frozen=True)
class Range:
    """A forecast figure, with a range that should hold the truth four times in five."""

    value: float
    low: float
    high: float
    cautions: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n".join([f"{digits(self.value)} (80% range {self._ends()})", *self.cautions])

    def _ends(self) -> str:
        low, high = digits(self.low), digits(self.high)
        if math.isinf(self.low) != math.isinf(self.high):
            return f"{high} or less" if math.isinf(self.low) else f"{low} or more"
        return f"{low} to {high}"

    def _figures(self) -> tuple[float, float, float]:
        return self.value, self.low, self.high


@dataclass(frozen=True, repr=False)
class Forecast(ByName):
    """The mean error to expect at any sample size. It is an estimate, and never a guarantee."""

    sizes: tuple[int, ...]
    """The sizes that were measured."""
    mean_errors: tuple[float, ...]
    """At each of them."""
    available: int
    """How many rows the table has, or groups if it has groups."""
    epsilon: float
    """The problem's own."""
    cautions: tuple[str, ...]
    _law: PowerLaw
    _margins: tuple[float, ...]
    """Half the width of the range at each measured size."""
    _terms: Terms = field(compare=False)
    _limits: Limits = field(default=Limits(), compare=False)
    _reach: _Reach = field(default=_Reach(lean=0.0, gain=0.35, growth=0.0))
    """The default is that of forecasts which were stored without one."""
    _unseen: _Unseen = field(default=_Unseen())

    def error(self, m: Int | float) -> Range:
        """The mean error, or loss, to expect from `m` examples."""
        m = checks.whole("m", m, 1, MAX_M)
        return replace(self._at(m), cautions=self._beyond(m))

    def sample_size(self, epsilon: float | None = None) -> Range:
        """The m at which the mean error reaches `epsilon`; `math.inf` if it may never."""
        goal = self._limits.epsilon(self.epsilon if epsilon is None else epsilon)
        value = self._least(lambda m: self._at(m).value <= goal)
        low = self._least(lambda m: self._at(m).low <= goal)
        high = self._least(lambda m: self._at(m).high <= goal)
        return Range(value, 1 if low == self.sizes[0] else low, high, self._beyond(value))

    @property
    def columns(self) -> dict[str, Sequence[float]]:
        """The forecast at 2, 4 and 8 times the table, for `pandas.DataFrame(forecast.columns)`."""
        sizes = [times * self.available for times in _TIMES]
        errors, lows, highs = zip(*(self._at(m)._figures() for m in sizes), strict=True)
        return {"m": sizes, "mean_error": errors, "low": lows, "high": highs}

    def _at(self, m: int) -> Range:
        first = self._law.first
        if m >= first:
            value = self._law.at(m)
        else:  # between the measured points
            known = [(s, e) for s, e in zip(self.sizes, self.mean_errors, strict=True) if s < first]
            sizes, errors = zip(*known, (first, self._law.at(first)), strict=True)
            value = float(np.interp(math.log(m), np.log(sizes), errors))
        gain = max(0.0, self._law.at(self.sizes[-1]) - value)
        doublings = max(0.0, math.log2(m / self.sizes[-1]))
        margin = float(np.interp(math.log(m), np.log(self.sizes), self._margins))
        margin = margin * (1 + self._reach.growth * doublings) + self._reach.gain * gain
        least = max(self._limits.low, 0.0 if min(self.mean_errors) >= 0 else -math.inf)
        middle, most = value + self._reach.lean, self._limits.high
        unseen = self._unseen.tail * abs(value) if self._unseen.tail < math.inf else math.inf
        high = (
            min(most, max(value, middle + self._unseen.above * margin) + unseen)
            if m >= self.sizes[0]
            else most
        )
        hidden = self._unseen.hidden * (1 - 2 ** (-0.35 * doublings))
        return Range(value, max(least, min(value, middle - margin) - hidden), high)

    def _least(self, meets: Callable[[int], bool]) -> float:
        sizes = grid(self.sizes[0], _NEVER * self.available, 4)
        if (at := next((at for at, m in enumerate(sizes) if meets(m)), None)) is None:
            return math.inf
        between = range(sizes[at - 1] + 1 if at else sizes[0], sizes[at])
        return between.start + bisect_left(between, True, key=meets)

    def _beyond(self, m: float) -> tuple[str, ...]:
        if m < self.sizes[0]:
            return say.below_forecast(self.sizes[0], self._terms)
        return say.far_forecast(_FAR, self._terms) if _FAR * self.available < m < math.inf else ()

    def __repr__(self) -> str:
        lines = [
            f"{self._terms.size(m)}: {self._terms.shown} {shown(self._at(m), self._terms)}"
            for m in map(int, self.columns["m"])
        ]
        return "\n".join([verdict(self), *lines, *self.cautions])

    def _repr_html_(self) -> str:
        sizes = list(map(int, self.columns["m"]))
        expected = [str(shown(self._at(m), self._terms)) for m in sizes]
        columns: dict[str, Sequence[object]] = {
            self._terms.unit: sizes,
            self._terms.shown: expected,
        }
        return columns_table(columns, [verdict(self), *self.cautions])


def shown(error: Range, terms: Terms) -> Range:
    """A range of losses in the user's terms, which for a score turns it round."""
    low, high = sorted(map(terms.show, (error.low, error.high)))
    return Range(terms.show(error.value), low, high)


def verdict(found: Forecast) -> str:
    """The answer to "how many rows?", in a sentence or two."""
    terms, size = found._terms, found.sample_size()
    goal, have = f"a {terms.mean(terms.goal(found.epsilon))}", f"the table has {found.available:,}"
    if size.high < math.inf:
        fewer = " or fewer" if size.value == found.sizes[0] else ""  # none smaller was measured
        span = f"80% range {size.low:,} to {size.high:,}"
        return f"Expect {goal} from about {terms.size(size.value)}{fewer} ({span}; {have})."
    if size.low < math.inf:
        guess = f", and the best guess is {size.value:,}" if size.value < math.inf else ""
        first = (
            f"This table cannot tell whether more {terms.unit} would reach {goal}. The fewest that "
            f"might do is {terms.size(size.low)}{guess} ({have})."
        )
    else:
        first = f"More {terms.unit} are unlikely to reach {goal} ({have})."
    # With no size to plan by, give the worse end of the range at the largest size that is shown.
    m = _TIMES[-1] * found.available
    sure = found._at(m).high
    if sure >= found._limits.high:
        return first
    return f"{first} With {terms.size(m)}, count on a {terms.mean(terms.goal(sure, digits))}."


def forecast(
    pac: Learnable[X, Y], *, fits: int = FITS, jobs: int = 1, progress: Progress | None = None
) -> Rand[Forecast]:
    """Forecast the mean error that a table's learner would have with more rows, or with fewer.

    Each range allows for which rows were collected, for the shuffling and for the extrapolation.

    Args:
        pac: A table, from `from_data`.
        fits: The most times that the learner is fitted; at least 30.
        jobs: The number of worker processes, or -1 for every core. The result is the same.
        progress: A function that is told how many more trials have finished.

    Returns:
        A `Rand` of the `Forecast`. Run it with `eval_rand`.

    Raises:
        ValueError: If the problem is no table, or the table is too small.

    Examples:
        >>> import pacfn as p
        >>> from pacfn import lab
        >>> xs = [n / 400 for n in range(400)]
        >>> table = lab.from_data(xs, [x > 0.5 for x in xs], p.learn_stump, 0.01)
        >>> p.eval_rand(forecast(table), p.mk_std_gen(1)).error(800).high < 0.01
        True
    """
    setting, jobs = setting_of(pac), checks.job_count(jobs)
    fits = checks.whole("fits", fits, 30, checks.MAX_ROWS)
    if (pool := setting.pool()) is None:
        raise ValueError(
            "a forecast needs a table, from lab.from_data. This problem can draw as many examples "
            "as you like, so measure it at any size with measure_curve, or `pacfn curve`"
        )
    available, top = pool.size, setting.check_size(setting.usual_max())
    fitted = sizes_below(top, _FITTED)
    if len(fitted) < _FITTED:
        raise ValueError(f"{available} {setting.terms.unit} are too few to forecast from")
    smaller = sorted({fitted[0] >> i for i in range(1, _SMALLER + 1)} - {*range(8)})
    few = max(2, fits // 33)
    many = (fits - _JACKKNIFED - few * len(smaller)) // _FITTED
    plan = [(m, few) for m in smaller] + [(m, many) for m in fitted]

    def measure(gen: StdGen) -> Forecast:
        run = Run(setting, gen, jobs, progress)
        means = [*_means(run, plan[: len(smaller)])]
        run.forget()  # mishaps at the smallest sizes are expected, and the curve does not use them
        if len(used := [*_means(run, plan[len(smaller) :])]) < 3:
            raise ValueError(f"a forecast needs three sizes with a defined {setting.terms.loss}")
        cautions = run.cautions(top)
        scored, worst = _standard_error(run, fitted[-3])
        law = fit(used, scored, run.setting.baseline())
        step, skew = _step_and_skew(used[-3].error, scored, pool, setting.quantity.limits)
        above = _IRREGULAR if law.course in ("rises", "uneven") else 1
        tail = _TAIL * max(0.0, worst - _BELL) if worst < _BOUNDLESS else math.inf
        said = say.course_of_curve(law.course, setting.terms)
        if math.isinf(tail):
            said += say.no_worst_end(worst, setting.terms)
        hidden = _HIDDEN[law.course] * scored if scored < math.inf else 0.0
        errors = student(max(3, min(pool.fewest, pool.parts)), 0.1)
        table = scored * pool.widening()
        return Forecast(
            sizes=tuple(mean.m for mean in means + used),
            mean_errors=tuple(mean.error for mean in means + used),
            available=available,
            epsilon=setting.epsilon,
            cautions=say.warned(said) + cautions,
            _law=law,
            _margins=tuple(
                errors * math.hypot(table, each.noise, step / 2) for each in means + used
            ),
            _reach=_Reach(lean=_LEAN * skew),
            _unseen=_Unseen(hidden=hidden, tail=tail, above=above),
            _terms=setting.terms,
            _limits=setting.quantity.limits,
        )

    return using_trials(many, measure)


def _standard_error(run: Run[X, Y], m: int) -> tuple[float, float]:
    """That of all the rows that can be scored, and the share of the loss that a few rows carry."""
    wide = Run(run.setting.jackknifing(_JACKKNIFED, all_later=True), run.gen, 1, run.progress)
    batches = wide.at(m, range(_JACKKNIFED))
    figures = [cast("Jackknifed", each) for batch in batches for each in batch.errors]
    errors = [e for each in figures if math.isfinite(e := spread_of_mean([each]).error)]
    variance = np.mean(np.square(errors)) * wide.setting.share_scored(m) if errors else math.inf
    return math.sqrt(variance), float(np.mean([each.worst for each in figures]))


def _step_and_skew(loss: float, error: float, pool: Pool, limits: Limits) -> tuple[float, float]:
    """What one more mistake would add to the loss, and half the slope of its variance.

    Near its least value, a lucky table shows both a low loss and a low spread. So its range must
    lean away from that value, and have some width even where no mistake was seen.
    """
    if math.isinf(error):
        return 0.0, 0.0
    if limits.are_of_a_share:
        seen = error and 0 < loss < 1
        step = min(error**2 / (loss * (1 - loss)), 3 / pool.fewest) if seen else 1 / pool.fewest
        return step, step * (1 - 2 * loss) / 2
    positive = limits.low == 0 and loss > 0
    return 0.0, error**2 / (2 * loss) if positive else 0.0


def _means(run: Run[X, Y], plan: Sequence[tuple[int, int]]) -> Iterator[Mean]:
    """At each size of the plan where the loss is defined, from that many trials."""
    errors: dict[int, list[float]] = {m: [] for m, _ in plan}
    for batch in run.over([(m, range(n)) for m, n in plan], train=False):
        errors[batch.m] += [error for error in batch.errors if math.isfinite(error)]
    for m, own in errors.items():
        if len(own) > 1:
            yield Mean(
                m, float(np.mean(own)), float(np.std(own, ddof=1)) / len(own) ** 0.5, len(own)
            )
