"""`is True` never asks a stand-in, so tracing must find it wherever the code is kept."""

import enum
import importlib
import operator
import sys
import types
import warnings
from dataclasses import dataclass
from functools import partial
from operator import is_ as same
from typing import NamedTuple

import numpy as np
import pytest
import toolz
from returns.maybe import Nothing, Some
from support import draw

import pacfn as p
from pacfn import lab
from pacfn.columns.lists import fmap

# So rare that no row which is checked against the plain function is likely to show it.
RARE = p.vector_of(40, p.bernoulli(0.002))
POINTS = draw(p.sample_from(5000, RARE))


def first(bits):
    return bits[0] is True


class Literal(enum.Enum):
    USED, NEGATED = 1, 2

    def holds(self, bit):
        match self, bit:
            case (Literal.USED, True) | (Literal.NEGATED, False):
                return True
        return False


class Rule:
    def check(self, bits):
        return first(bits)


class Operator:
    def __matmul__(self, bits):
        return first(bits)


class Rules(list):
    pass


def imported(bits):
    import hazardous_helper

    return hazardous_helper.first(bits)


def holder(bits):
    return holder.rule(bits)


def harmless(_):
    return False


holder.rule = first
RULE, OPERATOR, NAME, YES = Rule(), Operator(), "check", np.True_
MANY = [harmless] * 250 + [first] + [harmless] * 250
PAIRS = [(i, (f,)) for i, f in enumerate(MANY)]
ARRAY, OWN_LIST = np.array([first]), Rules([first])
HIDDEN = {
    "an Enum's method": lambda bits: Literal.USED.holds(bits[0]),
    "an Enum's member in a closure": lambda bits, each=Literal.USED: each.holds(bits[0]),
    "an operator": lambda bits: OPERATOR @ bits,
    "getattr": lambda bits: getattr(RULE, NAME)(bits),
    "attrgetter": lambda bits, get=operator.attrgetter(NAME): get(RULE)(bits),
    "an alias": lambda bits: same(bits[0], True),
    "no code of the user's": toolz.compose(partial(operator.is_, True), operator.itemgetter(0)),
    "a long list": lambda bits: MANY[250](bits),
    "a long list of tuples": lambda bits: PAIRS[250][1][0](bits),
    "an array of functions": lambda bits: ARRAY[0](bits),
    "a subclass of list": lambda bits: OWN_LIST[0](bits),
    "a function's attribute": holder,
    "an import": imported,
    "either of two": lambda bits: bits[0] is (True if bits else None),
    "NumPy's True": lambda bits: np.greater(bits[0], 0) is np.True_,
    "NumPy's True, renamed": lambda bits: np.greater(bits[0], 0) is YES,
}


@pytest.mark.parametrize("name", HIDDEN)
def test_it_is_found_wherever_the_function_keeps_it(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "hazardous_helper", types.SimpleNamespace(first=first))
    f = HIDDEN[name]
    with pytest.warns(UserWarning, match="with the same results"):
        assert fmap(p.traced(f), POINTS) == [bits[0] for bits in POINTS]
    with pytest.warns(UserWarning, match="with the same results"):
        assert lab.true_error(RARE, p.traced(f), p.never) == Nothing


def test_a_users_module_may_have_a_standard_name(tmp_path, monkeypatch):
    (tmp_path / "wave.py").write_text("def first(bits): return bits[0] is True")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "wave", None)  # so that it is put back afterwards
    del sys.modules["wave"]
    with pytest.warns(UserWarning, match="wave.py, line 1"):
        assert sum(fmap(p.traced(importlib.import_module("wave").first), POINTS)) > 0


def test_what_is_too_large_to_search_is_not_trusted():
    rules = [partial(harmless) for _ in range(20_000)]
    rules.insert(10_000, first)
    with pytest.warns(UserWarning, match="so many objects"):
        assert sum(fmap(p.traced(lambda bits: rules[10_000](bits)), POINTS)) > 0


class Patient(NamedTuple):
    age: float
    smoker: bool

    def at_risk(self):
        return self.smoker is True and self.age > 30

    def smokes(self):
        return self.smoker and self.age > 30


@p.do
def patient():
    return Patient((yield from p.uniform(20, 80)), (yield from p.bernoulli(0.002)))


@pytest.mark.parametrize(
    ("dist", "f"),
    [
        (patient, lambda q: q.at_risk()),
        (
            p.tuple_of(p.choice([Literal.USED]), p.bernoulli(0.002), p.random_float),
            lambda q: q[0].holds(q[1]),
        ),
    ],
)
def test_it_is_found_among_the_points(dist, f):
    points = draw(p.sample_from(5000, dist))
    with pytest.warns(UserWarning, match="`is`.*with the same results"):
        assert sum(fmap(p.traced(f), points)) == sum(map(f, points)) > 0
    assert lab.true_error(p.traced(dist), p.traced(f), p.never) == Nothing


@dataclass(frozen=True, order=True)
class Cut:
    at: float

    def __call__(self, q):
        return q.smokes() and q.age > self.at

    def fit(self, data):
        return data is True


def test_methods_that_are_not_used_do_no_harm():
    points, table = draw(p.sample_from(5000, patient)), [(0.5, 1.5)] * 10_000
    f = p.traced(lambda q, cut=Cut(50.0): cut(q) and len(table) > 0)
    with warnings.catch_warnings(action="error"):
        assert fmap(f, points) == [q.smoker and q.age > 50 for q in points]
        assert lab.true_error(p.traced(patient), f, p.never) == Some(0.001)
