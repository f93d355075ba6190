"""`traced` may be slow, but never different."""

import math
import pickle
import random
import runpy
import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import programs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from returns.maybe import Nothing, Some
from support import ROOT, agrees, draw, gens

import pacfn as p
from pacfn import lab
from pacfn.columns.lists import fmap

PLAIN = runpy.run_path(str(ROOT / "docs/examples/plain_article.py"))
N = 4000
# Coarse values, so that points land exactly on boundaries, and on zero.
mixed = p.tuple_of(
    p.normal(0, 1), p.choice([-0.25, 0.0, 0.1, 0.5, 2.0]), p.random_int(-3, 3), p.random_bool
)
POINTS = draw(p.sample_from(N, mixed))
REALS, BITS = (
    draw(p.sample_from(N, p.uniform(-1, 1))),
    draw(p.sample_from(N, p.random_bool_vector(12))),
)


def outcome(call):
    """Through repr, so that types show. Tracing must also never have been caught out."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            found = repr(call())
        except Exception as error:
            found = type(error), str(error)
    assert not [each for each in caught if "another answer" in str(each.message)]
    return found


def compiled(source):
    names = {"p": p, "np": np, "math": math, "__name__": "generated"}
    with warnings.catch_warnings(action="ignore"):
        exec(source, names)
    return names["program"]


@settings(max_examples=250)
@given(programs.functions)
def test_generated_functions(source):
    f, points = compiled(source), POINTS[:600]
    assert outcome(lambda: fmap(p.traced(f), points)) == outcome(lambda: [f(x) for x in points])


@given(programs.blocks, gens)
def test_generated_blocks(source, gen):
    plain, traced = (
        lambda d=d: p.run_rand(p.sample_from(200, d), gen)
        for d in [compiled(source), p.traced(compiled(source))]
    )
    assert outcome(traced) == outcome(plain)


class Pair(NamedTuple):
    left: float
    right: bool


@dataclass(frozen=True)
class Rule:
    axis: int
    cut: float

    def __call__(self, point):
        return point[self.axis] > self.cut


def first_match(point):
    for rule, answer in [(Rule(0, 1.0), "high"), (Rule(1, 0.3), "wide")]:
        if rule(point):
            return answer
    return "other"


FOLLOWED = {
    "chained": lambda q: -0.25 <= q[1] <= 0.5 and not q[3],
    "loop": first_match,
    "half-space": lambda q: sum(w * x for w, x in zip([0.3, -1, 2, 0.5], q, strict=True)) > 0.1,
    "power": lambda q: q[0] ** 2 + q[1] ** 2,
    "isinstance": lambda q: isinstance(q[0], float) and not isinstance(q[2], float) and q[3],
    "untaken division": lambda q: q[2] != 0 and 1 / q[2] > 0.4,
    "numpy": lambda q: ~(np.sin(q[0]) > np.clip(q[1], 0, 1)),
    "booleans add": lambda q: q[3] + (q[0] > 0),
    "records": lambda q: [Pair(q[0] * 2, q[3]), Rule(1, q[1]), {"n": q[2]}],
    "built-in inside": lambda q: p.Interval(0, 0.5)(q[1]) or p.Stump(1.0)(q[0]),
    "signed zeros": lambda q: np.clip(q[0] * (q[0] > -2), 0.0, 1.0),
    "index": lambda q: "ab"[q[3]],
}


@pytest.mark.parametrize("name", FOLLOWED)
def test_ordinary_code_is_followed(name):
    calls, f = [], FOLLOWED[name]
    with warnings.catch_warnings(action="error"):
        found = fmap(p.traced(lambda q: calls.append(0) or f(q)), POINTS)
    assert repr(found) == repr([f(q) for q in POINTS])
    assert len(calls) < N / 10


YES = True


def matched(bits):
    match bits[0]:
        case True:
            return all(bits)
    return False


def swallowing(x):
    try:
        return math.sqrt(x) > 0.5
    except:  # noqa: E722
        return False


@pytest.mark.parametrize(
    ("f", "points", "named"),
    [
        (lambda bits: all(bit is True for bit in bits[:10]), BITS, "`is`"),
        (lambda bits: all(bit is YES for bit in bits[:10]), BITS, "`is`"),
        (lambda q: pow(q[2], 2, 5), POINTS, "modulus"),
        (matched, BITS, "case True"),
        (lambda x: type(x) is float and x > 0.999, REALS, r"type\(\)"),
        (swallowing, REALS, "math.sqrt"),
        (lambda q: math.hypot(q[0], q[1]) < 1, POINTS, "math.hypot"),
        (lambda q: {1: True}.get(q[2], False), POINTS, "dictionary"),
        (lambda q: (q[2] * 10**9 + 1) ** 3 % 7, POINTS, r"2\^53"),
        (lambda q: q[2] + 10**30, POINTS, r"2\^53"),
        (lambda x: f"{x:.1f}", REALS, "formatting"),
        (lambda bits: sum(1 if bit else 0 for bit in bits) % 2, BITS, "different paths"),
    ],
)
def test_the_rest_runs_plainly_with_one_warning(f, points, named):
    traced = p.traced(f)
    with pytest.warns(UserWarning, match=f"{named}.*test_traced.py, line") as caught:
        found = [fmap(traced, points) for _ in range(2)]
    assert len(caught) == 1
    assert repr(found) == repr([[f(x) for x in points]] * 2)


def test_what_slips_past_the_stand_in_is_caught_by_the_plain_rows():
    f = p.traced(lambda x: float.__class__(x) == float)  # noqa: E721
    with pytest.warns(UserWarning, match="another answer.*earlier results may be wrong"):
        assert fmap(f, REALS) == [True] * N


def test_impure_code_runs_plainly():
    coins = random.Random(0)
    for f in (lambda x: random.random() < 0.01, lambda x: coins.uniform(0, 1) < 0.01):
        with pytest.warns(UserWarning, match="random"):
            assert agrees(sum(fmap(p.traced(f), REALS)), N, 0.01)
        with pytest.warns(UserWarning, match="random"):
            assert lab.true_error(p.random_float, p.traced(f), p.never) == Nothing


def test_the_first_exception_is_the_plain_runs():
    def f(q):
        if q[0] > 2:
            raise KeyError(q)
        return 1 / q[2] if q[0] < -2 else 0

    expected = outcome(lambda: [f(q) for q in POINTS])
    assert outcome(lambda: fmap(p.traced(f), POINTS)) == expected
    assert isinstance(expected, tuple)


@pytest.mark.parametrize(
    "measure", [lambda q: q[0] ** 3 + q[1] ** 2, lambda q: sum([*q[:2], 0.3, q[0]])]
)
def test_points_exactly_on_a_boundary(measure):
    for point in POINTS[:40]:
        f = lambda q, edge=measure(point): (measure(q) <= edge, measure(q) < edge)  # noqa: B008, E731
        assert fmap(p.traced(f), POINTS[:400]) == [f(q) for q in POINTS[:400]]


@p.do
def ragged():
    kind = yield from p.choice(["near", "far", "dice"])
    if kind == "dice":
        return float((yield from p.random_int(1, 6)))
    centre = yield from p.such_that(p.uniform(0, 4), lambda u: u > 1)
    return (yield from p.normal(centre, 1)) if kind == "far" else centre


@pytest.mark.parametrize(
    "dist",
    [
        ragged,
        p.vector_of(2, ragged),
        p.mixture([(ragged, 1), (p.random_bounds.map(sum), 1)]),
        p.normal(0, 1).bind(lambda mean: p.normal(mean, 1)),
        p.shuffle([1, 2, 3]),
        PLAIN["random_bits"](3),
    ],
)
def test_blocks_of_any_width_are_followed(dist):
    gen = p.mk_std_gen(5)
    with warnings.catch_warnings(action="error"):
        found = p.run_rand(p.sample_from(2000, p.traced(dist)), gen)
    assert repr(found) == repr(p.run_rand(p.sample_from(2000, dist), gen))


@pytest.mark.parametrize(
    "dist",
    [
        p.fork(p.random_float),
        p.uniform(0, 0.5).bind(lambda x: p.such_that(p.uniform(0, 1), lambda u: u > x)),
        PLAIN["random_interval"]
        .bind(lambda c: p.Rand.from_value(c(0.5) and math.exp(1)))
        .bind(lambda x: p.lift_rand(lambda gen: (x, gen))),
    ],
)
def test_other_blocks_run_plainly(dist):
    with pytest.warns(UserWarning, match="cannot follow"):
        assert draw(p.sample_from(500, p.traced(dist))) == draw(p.sample_from(500, dist))


@p.do
def late_binding():
    drawn = []
    for low in (3, 0):
        fresh = p.such_that(p.random_int(0, 5), lambda v: v >= low and v not in drawn)  # noqa: B023
        drawn.append((yield from fresh))
    return tuple(drawn)


def test_a_predicate_is_asked_while_its_closure_holds():
    assert lab.true_error(p.traced(late_binding), p.traced(lambda q: q[0] < 3), p.never) == Some(
        0.0
    )
    with pytest.warns(UserWarning, match="such_that"):
        assert draw(p.sample_from(500, p.traced(late_binding))) == draw(
            p.sample_from(500, late_binding)
        )


def test_each_row_has_an_empty_list_of_its_own():
    assert len(set(map(id, list(fmap(p.traced(lambda _: []), REALS))))) == N


def test_a_drawn_closure_holds_no_stand_in():
    with pytest.warns(UserWarning, match="a result of type function"):
        found = draw(p.sample_from(500, p.traced(PLAIN["random_interval"])))
    assert [c(0.5) for c in found] == [c(0.5) for c in draw(p.sample_from(500, p.random_interval))]


ARTICLE = {
    "interval": (PLAIN["intervals"], p.interval_pac),
    "box": (PLAIN["boxes"], p.box_pac),
    "conjunction:16": (PLAIN["conjunctions"], lab.named_problem("conjunction-as-published").pac),
}


@pytest.mark.parametrize("name", ARTICLE)
def test_the_article_in_plain_python(name):
    plain, built_in = ARTICLE[name]
    with warnings.catch_warnings(action="error"):
        traced = p.traced(plain)
        for risk, jobs in (("sampled", 1), ("sampled", 2), ("exact", 1)):
            ours, theirs = (
                draw(lab.run_trials(pac, 300, 25, risk=risk, jobs=jobs))
                for pac in (traced, built_in)
            )
            assert list(ours.errors) == pytest.approx(list(theirs.errors), rel=1e-12, abs=0)
    assert draw(lab.sample_complexity(traced, 0.3, 0.5, trials=15)).risk == "exact"


def test_workers_warn_once():
    pac = p.traced(p.interval_pac._replace(learn_fn=lambda _: lambda x: math.sqrt(x) < 0.5))
    with pytest.warns(UserWarning, match="math.sqrt") as caught:
        draw(lab.measure_delta(pac, 1, 120, test_size=2000, jobs=2))
    assert len(caught) == 1


cuts = st.sampled_from([-1, 0, 0.5, 1, 2])
comparisons = st.builds(
    "(q[{}] {} {})".format,
    st.integers(0, 2),
    st.sampled_from(["<", "<=", "==", "!=", ">=", ">"]),
    cuts,
) | st.builds("({} < q[{}] <= {})".format, cuts, st.integers(0, 2), cuts)
trees = st.recursive(
    comparisons | st.just("q[3]"),
    lambda inner: (
        st.builds("({} if {} else not {})".format, inner, inner, inner)
        | st.builds("({} or {})".format, inner, inner)
    ),
    max_leaves=4,
).map("program = lambda q: {}".format)


@settings(max_examples=50)
@given(trees, trees)
def test_exact_error_of_trees_against_enumeration(one, other):
    one, other = compiled(one), compiled(other)
    grid = p.tuple_of(
        p.random_int(-10, 9),
        p.weighted([(0, 1), (0.5, 2), (2, 3)]),
        p.random_int(-4, 4),
        p.bernoulli(0.3),
    )
    wide = p.mixture(
        [(p.tuple_of(*grid._inner_value.node.parts, p.normal(0, 1)), 1)]
    )  # so nothing lists it
    expected = lab.true_error(grid, one, other).unwrap()
    assert lab.true_error(wide, p.traced(one), p.traced(other)).unwrap() == pytest.approx(
        expected, abs=1e-12
    )


@p.do
def twice():
    x = yield from p.random_float
    return x, x


@p.do
def dependent():
    x = yield from p.random_float
    return x, (yield from p.weighted([(x, 1), (0.0, 1)]))


@p.do
def named_parts():
    x = yield from p.uniform(0, 2)
    return Pair(x, (yield from p.bernoulli(0.25)))


@pytest.mark.parametrize(
    ("dist", "concept", "expected"),
    [
        (p.uniform(0, 10), lambda x: not 2 <= x <= 5, Some(0.7)),
        (named_parts, lambda q: q.right and q.left < 1, Some(0.125)),
        (p.random_point, p.box_interval(lambda x: x < 0.5, p.HalfLine(0.5)), Some(0.25)),
        (p.random_bool_vector(200), lambda bits: all(bits[:50]), Some(8.881784197001e-16)),
        (p.vector_of(2, p.random_int(1, 6)).map(sum), lambda n: n % 6 == 0, Some(0.1666666666667)),
        (p.random_point, lambda q: q[0] < q[1], Nothing),
        (p.random_float, lambda x: 2 * x < 1, Nothing),
        (p.random_bounds, lambda q: q[0] < 0.5, Nothing),
        (twice, lambda q: q[0] < 0.5 < q[1], Nothing),
        (dependent, lambda q: q[0] < 0.5 < q[1], Nothing),
    ],
)
def test_exact_error_is_right_or_nothing(dist, concept, expected):
    assert lab.true_error(p.traced(dist), p.traced(concept), p.never) == expected


def test_a_traced_function_is_still_the_function():
    rule = p.traced(Rule(0, 0.5))
    assert (rule, repr(rule), rule.cut, hash(rule)) == (
        Rule(0, 0.5),
        repr(Rule(0, 0.5)),
        0.5,
        hash(Rule(0, 0.5)),
    )
    assert pickle.loads(pickle.dumps(rule)) == rule
    assert (p.traced(rule) is rule, p.traced(p.never) is p.never) == (True, True)
    assert p.traced(lambda a, b=1: a + b)(1, b=2) == 3
    with pytest.raises(TypeError, match=r"its \.pac"):
        p.traced(lab.Problem(p.box_pac))
