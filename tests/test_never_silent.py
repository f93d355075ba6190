"""Users' code and data get the right number, or an error or a warning that says why not."""

import math
import os
import warnings
from decimal import Decimal
from fractions import Fraction
from functools import partial, wraps

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from hypothesis.database import InMemoryExampleDatabase
from returns.maybe import Nothing, Some
from scipy import stats
from support import agrees, changed, draw

import pacfn as p
from pacfn import bounds, lab, testing


def stop(*_):
    return next(iter(()))


def raised_stop(call):
    with pytest.raises((StopIteration, RuntimeError)) as caught:
        call()
    return isinstance(caught.value.__cause__ or caught.value, StopIteration)


@pytest.mark.parametrize(
    "part",
    [
        {"learn_fn": stop},
        {"learn_fn": lambda _: stop},
        {"generate_concept": p.Rand.from_value(stop)},
        {"distribution": p.random_float.map(stop)},
        {"distribution": p.such_that(p.random_int(0, 9), stop)},
    ],
)
@pytest.mark.parametrize(
    "run",
    [
        lambda pac: draw(p.estimate_delta(pac, 20, 3)),
        lambda pac: draw(lab.run_trials(pac, 20, 3)),
        lambda pac: draw(lab.measure_curve(p.traced(pac), [20], 3)),
        lambda pac: draw(lab.sample_complexity(pac, 0.1, 0.1, min_m=5)),
        lambda pac: testing.check_delta(pac, 20, 0.1),
    ],
)
def test_a_stop_iteration_is_not_the_end_of_the_work(part, run):
    assert raised_stop(lambda: run(p.half_line_pac._replace(**part)))


def test_nor_is_it_on_workers():
    assert raised_stop(
        lambda: draw(lab.run_trials(p.box_pac._replace(learn_fn=stop), 9, 3, jobs=2))
    )


def test_nor_is_it_in_exact_error():
    dice = p.vector_of(2, p.random_int(1, 6))
    assert raised_stop(lambda: lab.true_error(dice, p.box_interval(p.always, stop), p.never))
    odd = p.tuple_of(p.such_that(p.random_int(1, 6), stop), p.random_bool)
    assert raised_stop(lambda: lab.true_error(odd, any, p.never))


def test_a_failure_on_a_worker_alone_is_reported():
    home = os.getpid()
    pac = p.interval_pac._replace(learn_fn=lambda _: p.never if os.getpid() == home else 1 / 0)
    with pytest.raises(RuntimeError, match=r"(?s)on a worker.*ZeroDivisionError"):
        draw(lab.measure_delta(pac, 1, 5, jobs=2))


@pytest.mark.filterwarnings("ignore:epsilon = 0.1 is too small")
def test_a_sampled_interval_allows_for_the_test_set():
    cross, truth = lab.named_problem("box-cross", 2), bounds.box_binomial(2).sample_size(0.1, 0.2)
    found = draw(
        lab.sample_complexity(
            cross, 0.1, 0.2, risk="sampled", test_size=100, trials=400, confidence=0.999
        )
    )
    assert found.m_low <= truth <= found.m_high
    assert found.cautions == ()


def test_a_test_set_too_small_to_allow_for_is_named():
    search = partial(
        lab.sample_complexity, lab.named_problem("interval"), 0.05, 0.2, trials=60, risk="sampled"
    )
    with pytest.warns(UserWarning, match="too small"):
        found = draw(search(test_size=40))
    assert (found.m_high, "A larger test size" in str(found)) == (math.inf, True)
    assert draw(search(test_size=2000)).cautions == ()


class Outside(p.Interval):
    def __call__(self, x):
        return not super().__call__(x)


class Renamed(p.Interval):
    pass


class NotBox(p.Box):
    def __call__(self, point):
        return not super().__call__(point)


def test_a_subclass_is_trusted_only_for_what_it_inherits():
    inside = p.Interval(2, 4)
    assert lab.true_error(p.uniform(0, 10), inside, Outside(2, 4)) == Nothing
    assert lab.true_error(p.random_int(0, 9), inside, Outside(2, 4)) == Some(1.0)
    assert lab.true_error(p.uniform(0, 10), inside, Renamed(2, 5)) == Some(0.1)
    assert lab.true_error(p.random_point, p.Box(inside, inside), NotBox(inside, inside)) == Nothing
    pac = p.PACTuple(p.uniform(0, 10), p.Rand.from_value(inside), lambda _: Outside(2, 4), 0.1)
    assert testing.check_delta(pac, 5, 0.1).verdict == "violated"


def test_a_wrapper_does_not_inherit_an_array_form():
    negated = wraps(p.is_incorrect)(lambda c, example: not p.is_incorrect(c, example))
    examples = [(0.5, False)] * 9
    assert p.label_data(partial(negated, p.never), examples)[0][1] is True


LEARNERS = [
    *(p.learn_half_line, p.learn_half_line_loosest, p.learn_half_line_tightest, p.learn_stump),
    *(p.learn_interval, p.learn_interval_loosest, p.learn_interval_widest_gap),
    p.learn_k_intervals(2),
]


@pytest.mark.parametrize("learn", [*LEARNERS, p.erm([p.never, p.HalfLine(0.5)])])
@pytest.mark.parametrize("labels", [[False, True, False], [False, False, False]])
def test_an_iterator_of_examples_is_read_once(learn, labels):
    examples = partial(zip, [0.25, 0.75, 0.9], labels, strict=True)
    assert learn(examples()) == learn(list(examples()))


def test_other_iterators_are_read_once():
    assert p.IntervalUnion(zip([0], [1], strict=True)) == p.IntervalUnion(((0, 1),))
    assert p.Hyperbox(iter([p.always])) == p.Hyperbox((p.always,))
    assert p.Conjunction(iter(p.Literal)) == p.satisfies_literal(p.Literal)
    assert p.error_of(p.never, iter([(1, True), (2, False)])) == 0.5
    assert p.points_to_interval(iter([2, 1])) == p.Interval(1, 2)


@pytest.mark.parametrize("epsilon", [Fraction(1, 10), Decimal("0.1"), np.float32(0.1)])
def test_epsilon_is_normalised(epsilon):
    pac = p.PACTuple(
        p.random_int(1, 10), p.Rand.from_value(p.HalfLine(10)), lambda _: p.never, epsilon
    )
    assert testing.check_delta(pac, 0, 0.1).verdict == "holds"
    assert draw(p.estimate_delta(pac, 0, 9)) == draw(
        p.estimate_delta(pac._replace(epsilon=0.1), 0, 9)
    )


@pytest.mark.parametrize(
    "make",
    [
        p.HalfLine,
        p.Stump,
        partial(p.Interval, 0),
        partial(p.OpenInterval, 0),
        lambda t: p.IntervalUnion([(0, t)]),
    ],
)
def test_a_single_precision_parameter_is_widened(make):
    single, under = np.float32(0.1), p.uniform(0, 3)
    assert lab.true_error(under, make(single), p.never) == lab.true_error(
        under, make(float(single)), p.never
    )
    assert make(single)(0.1) is make(float(single))(0.1)


@pytest.mark.parametrize(
    ("vector", "named"), [((-1, 1), "-1"), ("01", "'0'"), ((0.5, 1), "0.5"), ((None, 1), "None")]
)
@pytest.mark.parametrize("n", [1, 20])
def test_a_bit_is_true_or_false(vector, named, n):
    used = p.satisfies_literal([p.Literal.USED] * 2)
    for call in (
        lambda: p.learn_literal_expression([(vector, True)] * n),
        lambda: p.label_data(used, [vector] * n),
    ):
        with pytest.raises(ValueError, match=f"a bit must be .* got {named}"):
            call()


def test_bits_of_0_and_1_work():
    learned = p.learn_literal_expression([((0, 1, 1), True), ((0, 0, 1), True)])
    assert learned.literals == (p.Literal.NEGATED, p.Literal.UNUSED, p.Literal.USED)
    assert (learned(np.array([0, 1, 1])), learned((1.0, 1, 1))) == (True, False)


@pytest.mark.parametrize(
    "call",
    [
        *(partial(learn, [(0.2, True), (math.nan, True), (1, True)]) for learn in LEARNERS),
        partial(p.learn_box, [((0.2, 0.2), True), ((0.5, math.nan), True)]),
        partial(p.learn_circle, [((math.nan, 0.2), True)]),
        partial(p.Stump, math.nan),
    ],
)
def test_nan_is_named(call):
    with pytest.raises(ValueError, match="got nan"):
        call()


def test_a_frame_is_not_a_list_of_its_column_names():
    with pytest.raises(TypeError, match="DataFrame, which lists its columns"):
        p.label_data(p.always, pd.DataFrame({"a": [1], "b": [2]}))


def test_a_bound_that_gives_nan_is_an_error():
    class broken(bounds.Bound):
        def log_delta(self, m, epsilon):
            return math.nan

    with pytest.raises(ValueError, match="gave nan"):
        broken().delta(10, 0.1)


@pytest.mark.parametrize(
    ("dist", "one", "other", "mass"),
    [
        (p.from_scipy(stats.vonmises(1)), p.Interval(4, 7), p.never, 0),
        (p.from_scipy(stats.vonmises(1)), p.HalfLine(0), p.never, 0.5),
        *((p.normal(0, 1), p.HalfLine(t), p.never, stats.norm.sf(t)) for t in (4, 7, 9)),
        (p.normal(0, 1), p.HalfLine(-9), p.always, stats.norm.sf(9)),
        (p.normal(0, 1), p.HalfLine(-9), p.HalfLine(-8), stats.norm.sf(8) - stats.norm.sf(9)),
        (p.from_scipy(stats.expon()), p.HalfLine(50), p.never, math.exp(-50)),
        (p.from_scipy(stats.geom(0.5)), p.HalfLine(80), p.never, 2.0**-79),
        (p.vector_of(2, p.normal(0, 1)), p.Circle(9), p.always, math.exp(-40.5)),
        (p.random_int(1, 10**12), p.OpenInterval(5 * 10**11, 5 * 10**11 + 11), p.never, 1e-11),
        (p.random_int(1, 10**18), p.HalfLine(10**18 - 1), p.never, 2e-18),
        (
            p.vector_of(2, p.normal(0, 1)),
            p.Box(p.HalfLine(-9), p.always),
            p.always,
            stats.norm.sf(9),
        ),
    ],
)
def test_exact_error_keeps_its_digits_in_the_tails(dist, one, other, mass):
    assert lab.true_error(dist, one, other).unwrap() == pytest.approx(mass, rel=1e-12, abs=0)


@pytest.mark.parametrize("slip", [bool, lambda die: die == 6])
def test_a_forgotten_yield_from_warns(slip):
    with pytest.warns(UserWarning, match="yield from") as caught:
        slip(p.random_int(1, 6))
    assert [each.filename for each in caught] == [__file__]


def test_pacfn_itself_forgets_none():
    with warnings.catch_warnings(action="error"):
        draw(lab.run_trials(lab.Problem(p.traced(p.box_pac), noise=0.1), 20, 2))
        testing.find_hard_case(p.box_pac, 5, 0.5, budget=100)


@p.do
def forks_inside():
    yield from p.Rand.from_value(0)
    return (yield from p.fork(p.uniform(0, 1)))


@pytest.mark.parametrize(
    "points",
    [
        p.fork(p.uniform(0, 1)),
        forks_inside,
        p.lift_rand(partial(p.run_rand, p.fork(p.uniform(0, 1)))),
    ],
)
def test_flips_are_independent_of_points_that_fork(points):
    problem = lab.Problem(
        p.PACTuple(points, p.Rand.from_value(p.never), lambda _: p.never, 0.1), noise=0.3
    )
    firsts = [draw(lab.run_trial(problem, 1, i, test_size=1)).examples[0] for i in range(300)]
    low = [flipped for x, flipped in firsts if x < 0.3]
    assert agrees(sum(low), len(low), 0.3)


def test_a_passing_check_keeps_anothers_saved_failure():
    def wrong_at(size):
        return p.interval_pac._replace(
            learn_fn=lambda d: p.never if len(d) == size else p.learn_interval(d)
        )

    shared = partial(settings, database=InMemoryExampleDatabase(), derandomize=False)
    with pytest.raises(AssertionError):
        testing.assert_consistent(wrong_at(3), settings=shared(max_examples=5000))
    replay = shared(phases=["reuse"])
    once = shared(max_examples=1)
    testing.assert_no_false_positives(wrong_at(3), settings=once)
    testing.assert_consistent(wrong_at(-1), settings=once)
    testing.assert_consistent(p.interval_pac, settings=once)
    with pytest.raises(AssertionError, match="not consistent"):
        testing.assert_consistent(wrong_at(3), settings=replay)


def test_a_claim_that_the_measurement_refutes_is_named():
    sloppy = lab.Problem(
        p.half_line_pac._replace(learn_fn=lambda d: p.learn_half_line(d[::8])),
        bounds=[bounds.half_line()],
    )
    sloppy = changed(sloppy, epsilon=0.1)
    curve = draw(lab.measure_curve(sloppy, [60], 100, risk="exact"))
    size = draw(lab.sample_complexity(sloppy, 0.1, 0.1, trials=200))
    for (caution,) in (curve.cautions, size.cautions):
        assert "wholly above" in caution
        assert bounds.half_line.assumes in caution
    assert (
        draw(
            lab.measure_curve(lab.named_problem("box-cross"), range(0, 900, 100), 50, risk="exact")
        ).cautions
        == ()
    )


def test_a_large_distribution_is_listed_only_when_asked_and_then_once():
    calls = []
    points = p.such_that(p.random_int(0, 100_001), lambda n: calls.append(n) or n)
    pac = p.PACTuple(points, p.Rand.from_value(p.always), lambda _: bool, 0.5)
    search = partial(lab.sample_complexity, pac, 0.5, 0.9, trials=3, max_m=0)
    assert draw(search()).risk == "sampled"
    calls.clear()
    assert draw(search(risk="exact")).risk == "exact"
    assert calls.count(100_001) <= 2  # for the search, and perhaps to look for light targets
