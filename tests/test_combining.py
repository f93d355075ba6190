"""Samples, vectors and learners combine as one would expect."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import agrees, draw

import pacfn as p
from pacfn import lab
from pacfn.columns import pack

ITEMS = [st.integers(), st.floats(allow_nan=False), st.tuples(st.booleans(), st.text(max_size=1))]
lists = st.one_of(*(st.lists(each, max_size=3) for each in ITEMS))


@given(lists, lists)
def test_samples_add_as_lists_do(one, other):
    for total in (pack(one) + pack(other), pack(one) + other, one + pack(other)):
        assert (repr(total), isinstance(total, p.Sample)) == (repr(one + other), True)


def test_drawn_samples_add_and_a_frames_rows_stay_a_frame():
    few, many = (draw(p.sample_from(m, p.random_point)) for m in (2, 20))
    assert few + many == [*few, *many]
    with pytest.raises(TypeError):
        few + 1
    table = lab.from_data(pd.DataFrame({"a": range(9)}), [0, 1, 2] * 3, lambda _: len, 0.1)
    examples = draw(lab.run_trial(table, 3)).examples
    assert (examples + examples).fields[0].features.names == ["a"]


def test_a_vector_of_nothing():
    empty = p.vector_of(0, p.random_float)
    assert p.run_rand(empty, p.mk_std_gen(1)) == ((), p.mk_std_gen(1))
    assert draw(p.sample_from(20, empty)) == [()] * 20
    assert p.outcomes(empty).unwrap() == {(): 1}


def test_any_learner_runs_inside_another_with_coins_of_its_own():
    assert draw(p.run_learner(p.learn_interval, [(0.5, True)])) == p.Interval(0.5, 0.5)
    guess = p.randomised(lambda _: p.random_bool.map(p.Constant))
    pairs = draw(p.sample_from(400, p.vector_of(2, p.run_learner(guess, []))))
    assert agrees(sum(one == other for one, other in pairs), 400, 0.5)
    outer = p.stump_pac._replace(learn_fn=p.randomised(lambda data: p.run_learner(guess, data)))
    said = [draw(lab.run_trial(outer, 1, at, test_size=1)).hypothesis(0) for at in range(100)]
    assert agrees(sum(said), 100, 0.5)
    with pytest.raises(TypeError, match="run_learner needs a function"):
        p.run_learner(p.stump_pac, [])
