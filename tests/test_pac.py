import gc
import inspect
import math
import pickle
import pydoc
import subprocess
import sys
import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from support import draw, gens

import pacfn as p
from pacfn.lab import measure_delta, run_trials


def test_labels_need_not_be_booleans():
    data = p.label_data(lambda x: "cat" if x < 2 else "dog", [1, 2, 3, 4])
    assert data == [(1, "cat"), (2, "dog"), (3, "dog"), (4, "dog")]
    assert p.error_of(lambda _: "dog", data) == 0.25


def test_no_positives_give_the_empty_concept():
    assert p.learn_interval([]) == p.learn_box([((0.0, 0.0), False)]) == p.never
    assert p.learn_hyperbox([((0.0,), False)]) == p.learn_literal_expression([]) == p.never
    assert p.learn_literal_expression_as_published([((True,), False)]) == p.never


def test_the_articles_tables():
    used, negated, unused = p.Literal
    pairs = [(literal, x) for literal in p.Literal for x in (True, False)]
    updates = [used, negated, unused, negated, unused, unused]
    assert [p.update_literal(*pair) for pair in pairs] == updates
    assert [p.eval_literal(*pair) for pair in pairs] == [True, False, False, True, True, True]
    assert p.update_literal_vector((False,), (used, used)) == (negated,)
    assert not p.satisfies_literal([unused])((True, True))


def test_lambdas_functions_and_do_blocks_give_the_same_results():
    @p.do
    def point():
        return (yield from p.random_float)

    def learn(data):
        assert all((type(x), type(y)) == (float, bool) for x, y in data)
        inside = [x for x, y in data if y]
        return lambda x: bool(inside) and min(inside) <= x <= max(inside)

    own = p.PACTuple(point, p.random_bounds.map(lambda b: lambda x: b[0] <= x <= b[1]), learn, 0.1)
    built_in = p.interval_pac._replace(epsilon=0.1)
    assert draw(p.output_data(own, 4, 15, 30)) == draw(p.output_data(built_in, 4, 15, 30))


@given(gens)
def test_a_trial_takes_six_words_whatever_m_is(gen):
    after = p.run_rand(p.sample_from(6, p.random_word64), gen)[1]
    assert {p.run_rand(p.pac_evaluate(p.box_pac, m), gen)[1] for m in (0, 77)} == {after}


def returning(convert):
    def wrap(concept):
        return lambda x: convert(concept(x))

    return p.interval_pac._replace(
        generate_concept=p.random_interval.map(wrap),
        learn_fn=lambda data: wrap(p.learn_interval(data)),
    )


@pytest.mark.parametrize("convert", [int, np.bool_, np.int8, float])
def test_zeros_ones_and_numpy_booleans_work(convert):
    for run in (p.estimate_delta, partial(run_trials, risk="sampled")):
        assert draw(run(returning(convert), 150, 5)) == draw(run(p.interval_pac, 150, 5))


@pytest.mark.parametrize("run", [p.estimate_delta, run_trials])
@pytest.mark.parametrize("value", [None, np.array([True]), np.array([True, False]), -1, 0.7, "no"])
def test_other_results_are_errors_and_not_mistakes(run, value):
    as_hypothesis = p.interval_pac._replace(learn_fn=lambda _: lambda _: value)
    as_target = p.interval_pac._replace(generate_concept=p.Rand.from_value(lambda _: value))
    for pac in (as_hypothesis, as_target):
        with pytest.raises(TypeError, match="must return one label"):
            draw(run(pac, 10, 1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: p.sample_from(-1, p.random_float), "m must be at least 0, got -1"),
        (lambda: p.pac_evaluate(p.interval_pac, 1.5), "m must be a whole number, got 1.5"),
        (lambda: p.estimate_delta(p.interval_pac, 5, 0), "trials must be at least 1, got 0"),
        (lambda: p.output_data(p.interval_pac, 5, 0, 9), "step must be at least 1, got 0"),
        (lambda: p.pac_evaluate(p.box_pac._replace(epsilon=math.nan), 1), "epsilon .* got nan"),
        (lambda: p.hyperbox_pac(0), "dim must be at least 1, got 0"),
        (lambda: p.conjunction_pac(10**9), "limit of 10,000"),
        (lambda: p.pac_evaluate(p.conjunction_pac(100), 10**7), "limit is 200,000,000"),
        (lambda: p.output_data(p.interval_pac, 1, 1, 10**6), "limit is 100,000"),
        (lambda: p.error_of(p.never, []), "at least one example"),
    ],
)
def test_bad_input_is_refused_at_the_call(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_counting_failures_keeps_no_trials(request):
    gc.disable()  # a collection empties Python's free lists, and refilling them looks like growth
    request.addfinalizer(gc.enable)

    def peak(n):
        tracemalloc.start()
        draw(measure_delta(p.interval_pac, 0, n, risk="exact"))
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(300)  # which fills caches
    few = peak(300)
    assert peak(5300) < few + 5000 * 8  # keeping one float for each would take this much


def test_importing_leaves_the_heavy_packages_alone():
    code = "import sys, pacfn.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"hypothesis", "scipy", "matplotlib", "joblib", "sklearn"} & set(loaded)


FUNCTIONS = [
    *("sample_from", "label_data", "is_incorrect", "error_of", "pac_evaluate", "estimate_delta"),
    *("output_data", "is_in_interval", "points_to_interval", "box_interval", "points_to_box"),
    *("eval_literal", "satisfies_literal", "float_to_literal", "random_literal_expression"),
    *("random_bool_vector", "update_literal", "update_literal_vector", "points_to_bool_vector"),
]
PIPELINES = ["get_positive_points", "learn_interval", "learn_box", "learn_literal_expression"]


@pytest.mark.parametrize("name", FUNCTIONS + PIPELINES)
def test_the_articles_functions_can_be_looked_up(name):
    function = getattr(p, name)
    assert f"def {name}(" in inspect.getsource(function)
    assert function.__doc__.splitlines()[0] in pydoc.render_doc(function)
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("name", PIPELINES)
def test_a_learner_is_an_ordinary_function(name):
    learn = getattr(p, name)
    assert inspect.isfunction(learn)
    assert (learn.__name__, list(inspect.signature(learn).parameters)) == (name, ["data_list"])
    assert name in repr(learn)
    assert learn.__doc__.startswith("The ")
    assert learn(data_list=[]) == learn([])


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("random_bounds", "two numbers from 0 to 1"),
        ("random_interval", "an interval whose ends"),
        ("random_box", "a box whose two sides"),
        ("random_point", "a point in the unit square"),
        ("random_float", "draws random_float"),
    ],
)
def test_help_says_what_a_distribution_draws(name, said):
    text = pydoc.render_doc(getattr(p, name))
    assert said in text
    assert "from_value" not in text


def test_a_blocks_source_can_be_read():
    assert "yield from random_bounds" in inspect.getsource(p.random_interval)
    assert "from_value" in pydoc.plain(pydoc.render_doc(p.Rand))


def test_a_trial_pickles_whatever_its_learner():
    trial = p.pac_evaluate(p.k_intervals_pac(2), 9)
    assert draw(pickle.loads(pickle.dumps(trial))) == draw(trial)
