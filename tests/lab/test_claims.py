"""A bound is compared only with what it bounds."""

import json
from pathlib import Path

from matplotlib.figure import Figure
from support import draw

import pacfn as p
from pacfn import bounds, lab

HOPELESS = p.PACTuple(
    p.uniform(0, 1), p.Rand.from_value(p.Interval(0.3, 0.9)), p.erm([p.never]), 0.1
)


def test_each_bound_says_what_it_is_about():
    about = {name: getattr(getattr(bounds, name), "about", "error") for name in bounds.__all__}
    gaps = {"hoeffding", "hoeffding_one_sided", "vc_deviation", "vc_sauer", "rademacher"}
    assert {name for name in about if about[name] == "gap"} == gaps
    assert [name for name in about if about[name] == "excess"] == ["agnostic_erm"]


def test_a_bound_on_the_gap_is_no_promise_of_error():
    problem = lab.Problem(HOPELESS, bounds=(bounds.hoeffding(1), bounds.agnostic_erm(1)))
    curve = draw(lab.measure_curve(problem, [2000], 30, risk="exact"))
    assert (curve[0].delta, curve.cautions) == (1, ())
    assert curve.columns["hoeffding"] == [bounds.hoeffding(1).delta(2000, 0.1)]
    ax = lab.plot_curve(Figure().add_subplot(), problem, curve)
    assert not [line for line in ax.lines if "hoeffding" in line.get_label()]


def test_the_commands_say_what_a_bound_is_about(pacfn):
    Path("own.py").write_text(
        "import pacfn as p\nfrom pacfn import bounds, lab\n"
        "gap = lab.Problem(p.stump_pac._replace(epsilon=0.1), bounds=[bounds.hoeffding(1)])"
    )
    assert (
        "hoeffding is about the gap" in pacfn("curve own.py:gap --sizes 99 --trials 2 --seed 1").out
    )
    assert "ε limits: the gap" in pacfn("bound own.py:gap --m 99 --delta 0.1").out


def test_the_lower_bound_at_dimension_one_needs_its_condition(pacfn):
    Path("own.py").write_text(
        "import pacfn as p\n"
        "two = p.PACTuple(p.uniform(0, 1), p.choice([p.never, p.always]), "
        "p.erm([p.never, p.always]), 0.01)"
    )
    for name, necessary, said in [
        ("own.py:two", None, "none were"),
        ("half-line", 230, "they were"),
    ]:
        line = f"vc {name} --seed 1 --budget 200"
        document = json.loads(pacfn(f"{line} --format json").out)
        assert (document["vc_dimension"], document["necessary"]) == (1, necessary)
        assert f"agree at one point and differ at another, and {said} found" in pacfn(line).out


def test_and_so_it_does_in_the_figure():
    two = p.PACTuple(
        p.uniform(0, 1), p.choice([p.never, p.always]), p.erm([p.never, p.always]), 0.1
    )
    for problem, shown in [
        (lab.Problem(two, vc_dimension=1), False),
        (lab.named_problem("circle"), True),
    ]:
        found = draw(lab.sample_complexity(problem, 0.3, 0.3, trials=30))
        ax = lab.plot_complexity(Figure().add_subplot(), {1: found}, lambda _, it=problem: it)
        assert any("vc_lower" in line.get_label() for line in ax.lines) == shown
        assert ("agree at one point" in ax.texts[0].get_label()) == shown
