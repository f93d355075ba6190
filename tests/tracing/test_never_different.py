"""Ways in which `traced` could silently differ from the plain function, or cost much more."""

import json
import math
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import toolz
from returns.maybe import Nothing, Some
from returns.result import safe
from support import draw

import pacfn as p
from pacfn import lab

REALS = draw(p.sample_from(10_000, p.uniform(0, 1)))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_block_follows_what_it_reads(jobs):
    sd = 1.0

    @p.do
    def pair():
        return (yield from p.normal(0, sd)), (yield from p.normal(0, sd))

    fast, far = p.traced(pair), p.traced(lambda q: q[0] > 1)
    pac = p.PACTuple(fast, p.Rand.from_value(far), lambda _: p.never, 0.3)
    run = lab.run_trials(pac, 0, 2, risk="exact", jobs=jobs)
    for sd in (1.0, 5.0):
        tail = pytest.approx(math.erfc(1 / sd / 2**0.5) / 2)
        assert draw(p.sample_from(500, fast)) == draw(p.sample_from(500, pair))
        assert lab.true_error(fast, far, p.never).unwrap() == tail
        assert draw(run).errors[0] == tail


def test_a_rule_that_is_added_later_is_searched():
    rules = [lambda bits: False]
    f = p.traced(lambda bits: any(rule(bits) for rule in rules))
    points = draw(p.sample_from(5000, p.vector_of(2, p.bernoulli(0.002))))
    assert not any(y for _, y in p.label_data(f, points))
    rules.append(lambda bits: bits[0] is True)
    with pytest.warns(UserWarning, match="`is`"):
        assert p.label_data(f, points) == [(bits, bits[0]) for bits in points]


def with_except(test):
    def f(x):
        try:
            return test(x)
        except TypeError:
            return False

    return f


def with_suppress(test):
    def f(x):
        with suppress(TypeError):
            return test(x)
        return False

    return f


@pytest.mark.parametrize(
    "guarded",
    [
        with_except,
        with_suppress,
        lambda test: toolz.excepts(TypeError, test, lambda _: False),
        lambda test: lambda x, f=safe(test): f(x).value_or(False),  # noqa: B008
    ],
)
@pytest.mark.parametrize(
    "test",
    [
        lambda x: timedelta(days=x) > timedelta(hours=12),
        lambda x: Decimal(x) > Decimal("0.5"),
        lambda x: json.dumps(x) > "0.5",
    ],
)
def test_a_handler_cannot_hide_a_stand_in(guarded, test):
    with pytest.warns(UserWarning, match="`try` or `with`"):
        assert lab.true_error(p.uniform(0, 1), p.traced(guarded(test)), p.never) == Nothing


FRAME = pd.DataFrame({"cut": [0.5]})


class Hostile:
    __module__ = None


HELD = [Hostile()]


@pytest.mark.parametrize("f", [lambda x: x > FRAME.iloc[0, 0], lambda x: x > len(HELD) / 2])
def test_a_search_that_goes_wrong_means_a_plain_run(f):
    with pytest.warns(UserWarning, match="with the same results"):
        assert p.label_data(p.traced(f), REALS) == [(x, f(x)) for x in REALS]


@pytest.mark.filterwarnings("ignore:traced cannot follow")
@pytest.mark.parametrize("kind", [tuple, list])
@pytest.mark.parametrize("wrap", [p.traced, lambda f: f])
def test_a_nan_stays_the_same_object(kind, wrap):
    rows = [kind([x, np.nan if at % 200 == 199 else x]) for at, x in enumerate(REALS)]
    assert sum(y for _, y in p.label_data(wrap(lambda row: np.nan in row), rows)) == 50


@pytest.mark.filterwarnings("ignore:traced cannot follow")
@pytest.mark.parametrize("power", [2, 3, 0.5, np.int64(2), np.int64(3), np.float64(2), np.True_])
@pytest.mark.parametrize("base", [lambda x: x, np.sqrt, lambda x: np.add(round(9 * x), 1)])
def test_powers_agree_to_the_last_bit(power, base):
    def f(x):
        return base(x) ** power

    assert p.label_data(p.traced(f), REALS) == p.label_data(f, REALS)


def test_points_that_are_objects_are_not_taken_apart():
    reads = []

    @dataclass(frozen=True)
    class Patient:
        age: float

        def __getattribute__(self, name):
            reads.append(name)
            return super().__getattribute__(name)

    points = [Patient(x) for x in REALS]
    with warnings.catch_warnings(action="ignore"):
        labels = [y for _, y in p.label_data(p.traced(lambda q: q.age > 0.5), points)]
    assert labels == [x > 0.5 for x in REALS]
    assert len(reads) < 1.2 * len(points)


@pytest.mark.parametrize(
    ("f", "advice"),
    [
        (lambda x: math.hypot(x, 1) < 1.2, "np.hypot would trace"),
        (lambda x: math.erf(x) < 0.5, "a NumPy function"),
        (lambda x: round(6 * x) in {1, 3, 5}, r"x in \(1, 3, 5\)"),
        (lambda x: np.dot([x, x], [1, 2]) > 1, r"sum\(w \* x"),
    ],
)
def test_the_warning_says_what_would_trace(f, advice):
    with pytest.warns(UserWarning, match=advice):
        p.label_data(p.traced(f), REALS)


def test_the_advice_does_trace():
    f = p.traced(lambda x: np.hypot(x, 1) < 1.2 and round(6 * x) in (1, 3, 5))
    with warnings.catch_warnings(action="error"):
        p.label_data(f, REALS)
        assert lab.true_error(p.uniform(0, 1), p.traced(lambda x: x > 0.5), p.never) == Some(0.5)
