from dataclasses import replace

import pytest
from support import changed, draw, with_target

import pacfn as p
from pacfn.lab import measure_delta, named_problem, sample_complexity

cube = named_problem("box-cube", 1)


@pytest.mark.parametrize(
    ("problem", "epsilon", "truth"),
    [
        (named_problem("interval"), 0.01, 471),
        (named_problem("box"), 0.01, 726),
        *(
            (named_problem("conjunction", k), 0.01, m)
            for k, m in [(2, 10), (4, 21), (8, 63), (16, 262)]
        ),
        *(
            (named_problem("conjunction-as-published", k), 0.01, m)
            for k, m in [(2, 13), (4, 28), (8, 85), (16, 349)]
        ),
        *(
            (named_problem("box-cube", d), 0.1, m)
            for d, m in [(1, 46), (2, 75), (4, 126), (8, 220), (16, 398)]
        ),
        (with_target(named_problem("half-line"), p.HalfLine(0.5)), 0.01, 149),
    ],
)
def test_it_brackets_the_true_size(problem, epsilon, truth):
    found = draw(sample_complexity(problem, epsilon, 0.05, confidence=0.999))
    assert found.m_low <= truth <= found.m_high < 3 * truth
    assert found.m_low <= found.m <= found.m_high
    assert (found.risk, found.cautions) == ("exact", ())
    assert ("ranking those sizes" in found.method) == problem.monotone


def test_the_search_finds_what_running_every_size_would():
    found = draw(sample_complexity(cube, 0.3, 0.1, trials=150))
    rows = [
        draw(measure_delta(changed(cube, epsilon=0.3), m, 150, risk="exact")) for m in range(25)
    ]
    assert found.m_low == next(row.m for row in rows if row.ci_low <= 0.1)
    assert found.m == next(row.m for row in rows if row.delta <= 0.1)
    assert found.m_high == next(row.m for row in rows if row.ci_high <= 0.1)


def test_a_bare_tuple_and_noise_assume_no_falling_error():
    noisy = replace(named_problem("stump"), noise=0.1, monotone=True)
    for problem in (cube.pac, noisy):
        assert (
            "at all of them at once"
            in draw(sample_complexity(problem, 0.2, 0.2, trials=100)).method
        )


def test_it_samples_where_it_must_and_says_so():
    wrapped = changed(cube, learn_fn=lambda data: p.learn_hyperbox(data).__call__)
    assert draw(sample_complexity(wrapped, 0.3, 0.2, trials=30, test_size=300)).risk == "sampled"


def test_light_targets_are_reported():
    found = draw(sample_complexity(named_problem("box", 12), 0.01, 0.05, trials=100))
    assert found.m == 0
    assert "lighter than epsilon" in str(found)


def test_a_delta_that_rises_again_is_reported():
    noisy = replace(named_problem("box", 8), noise=0.1)
    assert "does rise with m" in str(draw(sample_complexity(noisy, 0.05, 0.1, trials=200)))


def test_too_few_trials():
    assert draw(sample_complexity(cube, 0.3, 0.05, trials=72)).trials == 72
    with pytest.raises(ValueError, match="use at least 72"):
        sample_complexity(cube, 0.3, 0.05, trials=71)


@pytest.mark.parametrize("monotone", [False, True])
def test_a_learner_that_never_gets_there(monotone):
    idle = replace(changed(cube, learn_fn=lambda _: p.never), monotone=monotone)
    with pytest.raises(ValueError, match=r"max_m = 100000 .* may never get there"):
        draw(sample_complexity(idle, 0.1, 0.05))
