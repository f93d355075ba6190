from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from support import draw

import pacfn as p
from pacfn import bounds, lab


@pytest.fixture
def ax():
    return Figure().add_subplot()


def lines(ax):
    return {line.get_label(): line for line in ax.lines}


def test_a_curve_reaches_to_where_its_bound_falls(ax):
    problem = lab.named_problem("conjunction")
    assert (
        lab.plot_curve(ax, problem, [lab.Estimate(25, 300, 200), lab.Estimate(500, 300, 0)]) is ax
    )
    drawn = lines(ax)
    assert drawn["measured (300 trials, 95% interval)"].get_xydata().tolist() == [[25, 2 / 3]]
    m, delta = drawn["finite_class"].get_xydata()[-1]
    assert delta == bounds.finite_class(3**16 + 1).delta(int(m), 0.01) < 0.05
    assert m <= ax.get_xlim()[1]
    assert "a little high" in ax.texts[0].get_text()


def test_errors_show_the_median_and_the_bounds_epsilon(ax):
    problem = lab.named_problem("interval")
    runs = draw(p.sequence(lab.run_trials(problem, m, 21, risk="exact") for m in (50, 473)))
    drawn = lines(lab.plot_errors(ax, problem, runs))
    assert list(drawn["median"].get_ydata()) == [np.median(run.errors) for run in runs]
    assert drawn["box_binomial"].get_ydata()[-1] == pytest.approx(0.01, rel=0.01)


def test_the_regions_of_any_callables_have_the_right_areas(ax):
    trial = lab.Trial(lambda q: q[0] < 0.5, [], lambda q: q[1] < 0.2, 0.5)
    meshes = lab.plot_trial(ax, p.box_pac, trial).collections[:2]
    shares = [mesh.get_array().count() / mesh.get_array().size for mesh in meshes]
    assert shares == pytest.approx([0.1, 0.4], abs=0.02)


@pytest.mark.parametrize(
    "line",
    [
        "show interval --m 0",
        "show box --dim 1 --m 9",
        "show circle --m 30 --noise 0.1",
        "show conjunction --dim 2 --m 4",
        "curve interval --sizes 0 --trials 1",
        "curve stump --sizes 1,10,1000 --trials 9 --noise 0.2 --view error",
        "complexity box --dim 1,9 --epsilon 0.3 --trials 72",
    ],
)
def test_awkward_figures_draw(pacfn, line):
    assert pacfn(f"{line} --seed 1 --plot f.png").status == 0
    assert Path("f.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("kind", ["svg", "pdf", "jpg"])
def test_a_seed_fixes_a_figures_bytes(pacfn, kind):
    for name in "ab":
        pacfn(f"show interval --m 9 --seed 1 --plot {name}.{kind}")
    assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()
