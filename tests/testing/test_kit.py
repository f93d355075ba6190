import subprocess
import sys

import numpy as np
import pytest
from hypothesis import find, given, settings
from returns.maybe import Nothing
from support import changed, draw

import pacfn as p
from pacfn import bounds, testing
from pacfn.lab import named_problem


def failure(check, pac):
    """The facts in the failure's message, by name."""
    with pytest.raises(AssertionError) as caught:
        check(pac)
    return dict(line.split(" = ", 1) for line in str(caught.value).splitlines()[1:])


@pytest.mark.parametrize("k", [1, 2, 16])
def test_the_published_learner_fails_on_two_examples(k):
    facts = failure(testing.assert_consistent, named_problem("conjunction-as-published", k))
    dataset, point = eval(facts["dataset"]), eval(facts["point"])
    assert len(dataset) == 2
    assert (point, True) in dataset
    hypothesis = p.learn_literal_expression_as_published(dataset)
    assert (repr(hypothesis), hypothesis(point)) == (facts["hypothesis"], False)
    assert p.label_data(eval(facts["target"], vars(p).copy()), [x for x, _ in dataset]) == dataset


def test_arrays_are_shown_with_every_digit():
    seen = []
    pac = p.PACTuple(
        p.random_point.map(np.array),
        p.Rand.from_value(p.always),
        lambda data: seen.append(data) or p.never,
        0.1,
    )
    ((point, _),) = eval(failure(testing.assert_consistent, pac)["dataset"], {"array": np.array})
    assert point.tolist() == seen[-1][0][0].tolist()


def around(make):
    def learn(data):
        positives = sorted(x for x, y in data if y)
        return make(positives) if positives else p.never

    return learn


SLIPS = {
    "off by one": (lambda d: p.learn_interval(d[1:]), testing.assert_consistent, 1),
    "open end": (around(lambda xs: lambda x: xs[0] <= x < xs[-1]), testing.assert_consistent, 1),
    "only the first 20": (lambda d: p.learn_interval(d[:20]), testing.assert_consistent, 21),
    "drops repeats": (
        lambda d: p.learn_interval([e for e in d if list(d).count(e) == 1]),
        testing.assert_consistent,
        2,
    ),
    "true when empty": (
        lambda d: p.learn_interval(d) if d else p.always,
        testing.assert_no_false_positives,
        0,
    ),
    "raises when empty": (lambda d: d[0] and p.learn_interval(d), testing.assert_consistent, 0),
    "padded": (
        around(lambda xs: p.is_in_interval(xs[0] - 0.05, xs[-1])),
        testing.assert_no_false_positives,
        1,
    ),
    "only the first": (lambda d: p.learn_interval(d[:1]), testing.assert_order_invariant, 2),
    "only the last 3": (lambda d: p.learn_interval(d[-3:]), testing.assert_monotone, 4),
}


@pytest.mark.parametrize("name", SLIPS)
def test_slips_are_caught_and_shrunk(name):
    learn, check, size = SLIPS[name]
    assert len(eval(failure(check, p.interval_pac._replace(learn_fn=learn))["dataset"])) == size


def test_the_active_profile_is_followed():
    calls = []
    pac = p.interval_pac._replace(learn_fn=lambda d: calls.append(d) or p.learn_interval(d))
    settings.register_profile("seven", settings(), max_examples=7)
    settings.load_profile("seven")
    try:
        testing.assert_consistent(pac)
    finally:
        settings.load_profile("seeded")
    assert len(calls) == 7


@given(testing.values(p.random_bounds))
def test_values_come_from_the_distribution(pair):
    assert 0 <= pair[0] <= pair[1] <= 1


def test_datasets_run_from_empty_to_hundreds_and_repeat():
    seen = []
    given(testing.datasets(p.interval_pac))(lambda data: seen.append(data))()
    assert min(map(len, seen)) == 0
    assert max(map(len, seen)) >= 300
    assert len(find(testing.datasets(p.interval_pac), lambda d: len(set(d)) < len(d))) == 2


def test_without_hypothesis_the_kit_says_what_to_install():
    code = "import sys; sys.modules['hypothesis'] = None; import pacfn.testing"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pacfn[testing]" in ran.stderr.splitlines()[-1]


@pytest.mark.parametrize("risk", [None, "sampled"])
@pytest.mark.parametrize(("m", "verdict"), [(738, "holds"), (300, "violated")])
def test_check_delta(risk, m, verdict):
    check = testing.check_delta(p.interval_pac, m, 0.05, risk=risk)
    assert (check.verdict, check.risk) == (verdict, risk or "exact")
    assert check.ci_low <= 0.99**2 * bounds.box_binomial(1).delta(m, 0.01) <= check.ci_high
    assert check.ci_high <= 0.05 if verdict == "holds" else check.ci_low >= 0.05


@pytest.mark.parametrize(
    ("points", "risk", "used"),
    [
        (p.random_int(1, 100_000), None, "exact"),
        (p.random_int(0, 100_000), None, "sampled"),
        (p.random_int(0, 100_000), "exact", "exact"),
        (p.random_bool_vector(16), None, "exact"),
        (p.random_bool_vector(17), None, "sampled"),
        (p.mixture([(p.random_bool_vector(17), 1)]), None, "sampled"),
    ],
)
def test_check_delta_lists_no_large_distribution_unasked(points, risk, used):
    pac = p.PACTuple(points, p.Rand.from_value(p.always), lambda _: lambda x: True, 0.1)
    assert testing.check_delta(pac, 10, 0.05, budget=1, risk=risk).risk == used


def test_check_delta_uses_a_formula_at_any_size():
    assert testing.check_delta(p.conjunction_pac(40), 10, 0.05, budget=5).risk == "exact"


def test_a_test_sets_noise_is_no_violation():
    # The true error is always just within epsilon, but half the test sets read above it.
    close = p.stump_pac._replace(learn_fn=lambda _: p.Stump(0.0199))
    check = testing.check_delta(close, 0, 0.05, risk="sampled", budget=1000)
    assert (check.verdict, check.trials) == ("inconclusive", 1000)
    assert check.delta > 0.3
    assert testing.check_delta(close, 0, 0.05).verdict == "holds"


def test_a_test_sets_noise_is_no_proof_either():
    over = p.stump_pac._replace(learn_fn=lambda _: p.Stump(0.0201))
    assert testing.check_delta(over, 0, 0.8, risk="sampled", budget=1000).verdict == "inconclusive"


def test_a_check_is_true_only_if_it_holds():
    checks = [testing.check_delta(p.interval_pac, m, 0.05, budget=1000) for m in (738, 471, 10)]
    assert list(map(bool, checks)) == [True, False, False]


def test_assert_pac_passes_only_on_holds():
    testing.assert_pac(p.interval_pac, 738, 0.05)
    with pytest.raises(AssertionError, match="violated"):
        testing.assert_pac(p.interval_pac, 300, 0.05)
    with pytest.raises(AssertionError, match="inconclusive"):
        testing.assert_pac(p.interval_pac, 738, 0.05, budget=30)


def test_check_probability():
    six = p.random_int(1, 6).map(lambda n: n == 6)
    assert testing.check_probability(six, 0.25)
    broken = testing.check_probability(six, 0.1)
    assert (bool(broken), broken.verdict) == (False, "violated")
    assert broken.ci_low <= 1 / 6 <= broken.ci_high
    assert testing.check_probability(six, 1 / 6, budget=120).trials == 120
    with pytest.raises(TypeError, match="True or False"):
        testing.check_probability(p.random_int(2, 6), 0.1)


def test_close_pairs_catch_a_rounded_threshold():
    def learn(data):
        exact = p.learn_half_line(data)
        return p.HalfLine(round(exact.threshold, 4)) if exact != p.never else exact

    facts = failure(testing.assert_consistent, p.half_line_pac._replace(learn_fn=learn))
    (one, _), (other, _) = eval(facts["dataset"])
    assert abs(one - other) < 1e-4
    assert {one, other} == set(map(float, np.float32([one, other])))  # the distribution's own


def test_a_heavy_target_on_many_points_is_found():
    pac = p.hyperbox_pac(3)._replace(epsilon=0.2)
    case = testing.find_hard_case(pac, 40, 0.05, budget=20_000).unwrap()
    assert testing.check_delta(case.pac, 40, 0.05, seed=1).verdict == "violated"
    assert len(str(case)) < 5000


def coarse(name, dim):
    return changed(named_problem(name, dim), epsilon=0.1).pac


@pytest.mark.parametrize(
    ("pac", "m", "claim"),
    [
        (coarse("conjunction-as-published", 1), 100, bounds.finite_class(4).delta(100, 0.1)),
        (coarse("conjunction-as-published", 2), 100, bounds.finite_class(10).delta(100, 0.1)),
        (coarse("box", 2), 30, 0.9**30),
    ],
)
def test_hard_cases_are_found(pac, m, claim):
    case = testing.find_hard_case(pac, m, claim).unwrap()
    assert len(dict(case.support)) == len(case.support) <= 6
    assert case.delta > case.check.ci_low >= claim
    assert testing.check_delta(case.pac, m, claim, seed=1, budget=100_000).verdict == "violated"
    assert draw(case.pac.generate_concept) == case.target


@pytest.mark.parametrize(
    ("pac", "m", "claim"),
    [
        (coarse("conjunction", 2), 100, bounds.finite_class(10).delta(100, 0.1)),
        (coarse("box", 2), 30, bounds.box_binomial(2).delta(30, 0.1)),
    ],
)
def test_true_claims_survive_within_the_budget(pac, m, claim):
    calls = []
    counting = pac._replace(learn_fn=lambda d: calls.append(0) or pac.learn_fn(d))
    assert testing.find_hard_case(counting, m, claim, budget=10_000) == Nothing
    assert len(calls) == 10_000
