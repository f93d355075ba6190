import subprocess
import sys

import pytest
from returns.maybe import Nothing
from support import changed, draw

import pacfn as p
from pacfn import bounds, testing
from pacfn.lab import named_problem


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
