"""Exceptions inside a `Rand` act as in any Python function, however the `Rand` is read."""

import warnings
from contextlib import contextmanager

import pytest
from hypothesis import find, given
from returns.pipeline import is_successful
from returns.result import Success
from support import agrees, draw, gens

import pacfn as p
from pacfn import lab, testing

die = p.random_int(0, 3)


def inverse(n):
    return 6 // n


@p.do
def in_a_block(dist):
    return inverse((yield from dist))


# Each raises one time in four, and else gives 6, 3 or 2.
RISKY = {
    "map": die.map(inverse),
    "bind": die.bind(lambda n: p.Rand.from_value(inverse(n))),
    "block": in_a_block(die),
    "fork": p.fork(die.map(inverse)),
    "mixture": p.mixture([(die.map(inverse), 1)]),
    "predicate": p.such_that(die, inverse).map(inverse),
    "fold": p.fold_m(lambda _, d: d.map(inverse), 0, [die]),
    "tuple": p.tuple_of(die.map(inverse), die).map(lambda pair: pair[0]),
}
LIFTED = p.lift_rand(lambda gen: p.run_rand(RISKY["map"], gen))


@p.do
def caught(dist):
    try:
        return (yield from dist)
    except ZeroDivisionError:
        return 0


@p.do
def retried(dist):
    for _ in range(200):
        try:
            return (yield from dist)
        except ZeroDivisionError:
            pass
    raise AssertionError("it met the same failure again and again")


@pytest.mark.parametrize("name", RISKY)
def test_an_exception_is_caught_in_every_reading(name):
    dist = caught(RISKY[name])
    assert dict(p.outcomes(dist).unwrap()) == pytest.approx(dict.fromkeys([0, 6, 3, 2], 0.25))
    sample = draw(p.sample_from(400, dist))
    assert agrees(sample.count(0), 400, 0.25)
    with pytest.warns(UserWarning, match="`try`"):
        assert draw(p.sample_from(400, p.traced(dist))) == sample
    assert find(testing.values(dist), lambda n: n == 0) == 0
    with pytest.raises(ZeroDivisionError):
        p.outcomes(RISKY[name])


@pytest.mark.parametrize("dist", [*RISKY.values(), LIFTED], ids=[*RISKY, "lift_rand"])
def test_a_retry_gets_fresh_draws(dist):
    assert agrees(draw(p.sample_from(600, retried(dist))).count(6), 600, 1 / 3)
    assert find(testing.values(retried(dist)), lambda n: n == 2) == 2


@given(gens)
def test_a_sample_on_arrays_fails_where_one_at_a_time_would(gen):
    def run(dist):
        with warnings.catch_warnings(action="ignore"):
            return p.run_rand(caught(p.sample_from(60, dist)), gen)

    wide = p.random_int(0, 63)
    assert run(wide.map(inverse)) == run(in_a_block(wide)) == run(p.traced(in_a_block(wide)))


def test_finally_and_with_end_at_once_and_innermost_first():
    log = []

    @contextmanager
    def opened():
        try:
            yield
        finally:
            log.append("with")

    @p.do
    def inner():
        with opened():
            yield from p.Rand.from_value(0).map(inverse)

    @p.do
    def outer():
        try:
            yield from inner
        finally:
            log.append((yield from p.Rand.from_value("finally")))

    for read in (draw, p.outcomes, lambda dist: find(testing.values(dist), bool)):
        log.clear()
        with pytest.raises(ZeroDivisionError):
            read(outer)
        assert log[-2:] == ["with", "finally"]


@pytest.mark.parametrize("name", RISKY)
def test_attempt(name):
    tried = p.attempt(RISKY[name])
    results = draw(p.sample_from(50, tried))
    assert [each.value_or(0) for each in results] == draw(p.sample_from(50, caught(RISKY[name])))
    with warnings.catch_warnings(action="ignore"):
        assert repr(draw(p.sample_from(50, p.traced(tried)))) == repr(results)
    law = p.outcomes(tried).unwrap()
    assert (len(law), law[Success(6)]) == (4, pytest.approx(0.25))
    assert type(find(testing.values(tried), lambda x: not is_successful(x)).failure()) is (
        ZeroDivisionError
    )


def test_a_such_that_that_gives_up_can_be_caught():
    twice = p.such_that(die, lambda n: n == 3, max_tries=2)
    assert p.outcomes(p.attempt(twice).map(is_successful)).unwrap()[False] == (3 / 4) ** 2
    assert dict(p.outcomes(twice).unwrap()) == {3: 1}


def test_an_interrupt_is_no_failure_of_the_draw():
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        draw(p.attempt(die.map(interrupt)))


def test_a_function_that_stops_an_iterator_does_not_end_the_draw_in_silence():
    with pytest.raises(StopIteration):
        draw(die.map(lambda _: next(iter(()))))


@pytest.mark.parametrize(
    "slip",
    [
        *(list, all, any, sum, max, p.sequence, p.shuffle, p.choice),
        lambda xs: [x for x in xs],  # noqa: C416
        lambda xs: all(x > 0 for x in xs),
        lambda xs: [2 * x for x in xs],
        lambda xs: [x for x, _ in xs],
        lambda xs: 3 in xs,
        lambda xs: p.label_data(p.never, xs),
        lambda xs: xs(),
    ],
)
def test_a_rand_is_no_list_and_no_function(slip):
    with pytest.raises(TypeError, match=r"yield from dist.*eval_rand"):
        slip(p.sample_from(5, die))


def test_other_slips_are_named_and_none_can_be_drawn():
    @p.do
    def nothing():
        return (yield from p.Rand.from_value(None)), (yield p.Rand.from_value(None))

    assert draw(nothing) == (None, None)
    with pytest.raises(TypeError, match="from_value"):
        p.Rand(1)
    with pytest.raises(TypeError, match="wrap a learner that tosses coins"):
        draw(lab.run_trial(p.interval_pac._replace(learn_fn=lambda _: p.random_interval), 1))
