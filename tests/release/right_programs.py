"""Right programs, after each release's manual. mypy and pyright must always pass this file."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar

from returns.maybe import Maybe
from returns.result import Result, Success

import pacfn as p
from pacfn import bounds, lab, testing

X = TypeVar("X")
Y = TypeVar("Y")
gen = p.mk_std_gen(42)

# Commit bf0b119


@p.do
def point() -> p.Do[float]:
    x = yield from p.uniform(0, 1)
    return x * x


@p.do
def above(low: float) -> p.Do[p.Concept[float, bool]]:
    cut = yield from p.uniform(low, 1)
    return lambda x: x >= cut


def learn(data: Sequence[tuple[float, bool]]) -> p.Concept[float, bool]:
    least = min((x for x, label in data if label), default=2.0)
    return lambda x: x >= least


pac = p.PACTuple(point, above(0.5), learn, 0.1)
drawn: p.Rand[Sequence[float]] = p.sample_from(3, point)
delta: p.Rand[float] = p.estimate_delta(pac, m=400, n=1000)
problem: lab.Problem[float] = lab.Problem(pac, bounds=[bounds.half_line()], noise=0.1)
enough: int = bounds.box_union(1).sample_size(epsilon=0.01, delta=0.05)


def least_size() -> tuple[int, int, float]:
    found = p.eval_rand(lab.sample_complexity(problem, 0.1, 0.05), gen)
    return found.m, found.m_low, found.m_high


def test_it() -> None:
    testing.assert_consistent(pac)
    assert testing.check_delta(pac, 100, 0.1).verdict == "holds"


# Commit ecff7c2


def one_of(items: Iterable[X]) -> p.Rand[X]:
    return p.choice(items)


def in_any_order(items: Iterable[X]) -> p.Rand[Sequence[X]]:
    return p.shuffle(items)


def each_of(dists: Iterable[p.Rand[X]]) -> p.Rand[Sequence[X]]:
    return p.sequence(dists)


def coins(chances: Iterable[float]) -> p.Rand[Sequence[bool]]:
    return p.traverse(p.bernoulli, chances)


def error_in_a_trial(any_pac: p.PACTuple[X, Y]) -> Maybe[float]:
    trial = p.eval_rand(lab.run_trial(any_pac, 10), gen)
    return lab.true_error(any_pac.distribution, trial.target, trial.hypothesis)


def mixed(x: float) -> int | str:
    return "low" if x < 0.5 else 1


def day(x: float) -> date:
    return date(2020, 1, 1 + int(x))


def key(x: float) -> Hashable:
    return x


def result(x: float) -> Result[float, str]:
    return Success(x)


errors = [lab.true_error(point, mixed, mixed), lab.true_error(point, day, day)]
errors += [lab.true_error(point, key, key), lab.true_error(point, result, result)]
fast: p.PACTuple[float, bool] = p.traced(pac)
table = lab.from_data([0.1, 0.9, 0.2, 0.8], [False, True, False, True], learn, 0.1)
curve: p.Rand[lab.Curve] = lab.measure_curve(table, range(1, 3), 10)

# Commit 1bd241c

grouped = lab.from_data([0.1, 0.9, 0.2], [False, True, False], learn, 0.1, groups=[1, 1, 2])
gap = replace(problem, gap=True, noisy_test=True)


def rows_needed() -> float:
    return p.eval_rand(lab.forecast(grouped), gen).sample_size(0.1).high


# Commit c6beca7


def from_half(data: p.Dataset[float, bool]) -> p.Rand[p.Concept[float, bool]]:
    return p.shuffle(data).bind(lambda some: p.run_learner(learn, some[:50]))


tossing = pac._replace(learn_fn=p.randomised(from_half))

# Commit 9d4afb9


def add_roll(total: int, sides: int) -> p.Rand[int]:
    return p.random_int(total + 1, total + sides)


rolled: p.Rand[Result[int, Exception]] = p.attempt(p.fold_m(add_roll, 0, [4, 6]))


def test_laws() -> None:
    found = testing.check_learner(learn, "runs", "stumps", features=1, labels=(False, True))
    assert found, found["stumps"].report
