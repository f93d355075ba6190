import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.interfaces.container import ContainerN
from returns.io import IO
from returns.pointfree import bind, map_
from returns.primitives.exceptions import ImmutableStateError
from support import draw, gens

import pacfn as p
from pacfn import Rand, do, random_float, random_word64, run_rand

# Real draws, since laws checked on `from_value` alone cannot see a lost generator.
dists = st.sampled_from(
    [random_word64, p.random_int(1, 6), p.fork(random_word64), p.random_bool, Rand.from_value(3)]
)
functions = st.integers(1, 99).map(lambda k: lambda x: (x * k + 1) % 1009)
arrows = st.builds(lambda d, f: lambda x: d.map(lambda y: f(x) + y), dists, functions)

ARGUMENTS = {
    "left_identity_law": (st.integers(), dists, arrows),
    "right_identity_law": (dists,),
    "identity_law": (dists,),
    "interchange_law": (st.integers(), dists, functions),
    "homomorphism_law": (st.integers(), dists, functions),
    "composition_law": (dists, functions, functions),
    "associative_law": (dists, functions, functions),
}
LAWS = {
    f"{interface.__name__}.{law.name}": (
        law,
        (dists, arrows, arrows)
        if (interface, law.name) == (ContainerN, "associative_law")
        else ARGUMENTS[law.name],
    )
    for interface, laws in Rand.laws().items()
    for law in laws
}


def check_law(name):
    """One of the laws that `returns` states, with equality of value and final generator."""
    law, arguments = LAWS[name]

    @given(gens, st.tuples(*arguments))
    def check(gen, args):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Rand, "__eq__", lambda a, b: run_rand(a, gen) == run_rand(b, gen))
            law.definition(*args)

    check()


@pytest.mark.parametrize("name", LAWS)
def test_functor_applicative_and_monad_laws(name):
    assert len(LAWS) == 9
    check_law(name)


def test_a_bind_that_drops_the_generator_fails_the_laws(monkeypatch):
    def broken(self, f):
        return p.lift_rand(lambda gen: run_rand(f(p.eval_rand(self, gen)), gen))

    monkeypatch.setattr(Rand, "bind", broken)
    with pytest.raises(AssertionError):
        check_law("ContainerN.right_identity_law")


@given(gens, dists, functions)
def test_map_is_bind_then_return(gen, d, f):
    assert run_rand(d.map(f), gen) == run_rand(d.bind(lambda x: Rand.from_value(f(x))), gen)


@given(gens)
def test_apply_draws_the_function_first(gen):
    applied = random_word64.apply(random_float.map(lambda a: lambda b: (a, b)))
    assert run_rand(applied, gen) == run_rand(p.tuple_of(random_float, random_word64), gen)


@given(gens, dists)
def test_fork_runs_on_the_second_half_and_goes_on_with_the_first(gen, d):
    first, second = p.split(gen)
    assert run_rand(p.fork(d), gen) == (p.eval_rand(d, second), first)


@pytest.mark.parametrize(
    "grow",
    [
        lambda d: d.bind(lambda n: Rand.from_value(n + 1)),
        lambda d: d.map(lambda n: n + 1),
        lambda d: p.fork(d.map(lambda n: n + 1)),
    ],
)
def test_100_000_nested_on_the_left(grow):
    d = Rand.from_value(0)
    for _ in range(100_000):
        d = grow(d)
    assert draw(d) == 100_000
    assert (len(repr(d)) < 100, len({d, d})) == (True, 1)


def test_100_000_nested_on_the_right_and_in_do_blocks():
    def down(n):
        return p.random_bool.bind(lambda _: down(n - 1)) if n else Rand.from_value("end")

    @do
    def depth(n):
        return 1 + (yield from depth(n - 1)) if n else 0

    assert (draw(down(100_000)), draw(depth(100_000))) == ("end", 100_000)


def test_a_long_chain_of_maps_can_be_sampled():
    d = Rand.from_value(0)
    for _ in range(3000):
        d = d.map(lambda n: n + 1)
    assert draw(p.sample_from(10, d)) == [3000] * 10


def test_do_gives_a_function_if_the_block_has_a_parameter():
    @do
    def scaled(k=2):
        return k * (yield from random_float)

    @do
    def shifted(by):
        return by + (yield from random_float)

    assert (draw(scaled()), draw(scaled(4))) == (2 * draw(random_float), 4 * draw(random_float))
    assert draw(shifted(by=1)) == 1 + draw(random_float)


def test_misuse_names_the_cause():
    with pytest.raises(TypeError, match="yield from"):
        do(lambda: 1)
    with pytest.raises(TypeError, match="expected a Rand, got 1"):
        draw(random_float.bind(lambda _: 1))
    with pytest.raises(TypeError, match="mk_std_gen"):
        p.eval_rand(random_float, 42)
    with pytest.raises(ValueError, match="seed"):
        p.mk_std_gen(2**64)
    with pytest.raises(ImmutableStateError):
        random_float.anything = 1


def test_it_works_with_returns_pointfree():
    assert draw(bind(Rand.from_value)(map_(str)(random_float))) == str(draw(random_float))


@pytest.mark.parametrize(
    "pac", [p.interval_pac, p.box_pac, p.conjunction_pac(3), p.circle_pac, p.k_intervals_pac(2)]
)
def test_problems_and_trials_pickle(pac):
    trial = p.sample_from(20, p.pac_evaluate(pac, 60))
    assert draw(pickle.loads(pickle.dumps(trial))) == draw(trial)


def test_global_random_state_is_left_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    first, second = p.eval_rand_io(random_word64), p.eval_rand_io(random_word64)
    draw(p.estimate_delta(p.box_pac, 10, 3))
    assert isinstance(first, IO)
    assert first != second
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
