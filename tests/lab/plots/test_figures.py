from functools import partial
from pathlib import Path

import matplotlib.style
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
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
    m, delta = drawn["the article's bound for a finite class (finite_class)"].get_xydata()[-1]
    assert delta == bounds.finite_class(3**16 + 1).delta(int(m), 0.01) < 0.05
    assert m <= ax.get_xlim()[1]
    assert "test set of fixed size" in ax.texts[0].get_text()


def test_errors_show_the_median_and_the_bounds_epsilon(ax):
    problem = lab.named_problem("interval")
    runs = draw(p.sequence(lab.run_trials(problem, m, 21, risk="exact") for m in (50, 473)))
    drawn = lines(lab.plot_errors(ax, problem, runs))
    assert list(drawn["median"].get_ydata()) == [np.median(run.errors) for run in runs]
    assert drawn["the best possible bound for this learner (box_binomial)"].get_ydata()[
        -1
    ] == pytest.approx(0.01, rel=0.01)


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


@pytest.fixture(scope="module")
def drawings():
    problem, family = lab.named_problem("interval"), partial(lab.named_problem, "box-cube")
    runs = [draw(lab.run_trials(problem, m, 20, risk="exact")) for m in (50, 2000)]
    sizes = {d: draw(lab.sample_complexity(family(d), 0.3, 0.3, trials=20)) for d in (1, 2)}
    return [
        lambda ax: lab.plot_curve(ax, problem, runs),
        lambda ax: lab.plot_errors(ax, problem, runs),
        lambda ax: lab.plot_complexity(ax, sizes, family),
        lambda ax: lab.plot_trial(ax, p.box_pac, draw(lab.run_trial(p.box_pac, 30))),
    ]


@pytest.mark.parametrize("style", ["default", "dark_background", "seaborn-v0_8-talk"])
def test_nothing_is_cut_off_or_invisible(drawings, style):
    for drawing in drawings:
        with matplotlib.style.context(style):
            ax = drawing(Figure().add_subplot())
            ax.figure.draw_without_rendering()
        for part in (ax.get_legend(), ax.title, *ax.texts):
            box, page = part.get_window_extent(), ax.figure.bbox
            assert 0 <= box.x0 <= box.x1 <= page.x1
            assert 0 <= box.y0 <= box.y1 <= page.y1
        paper = sum(to_rgb(ax.get_facecolor()))
        assert all(
            abs(sum(to_rgb(each.get_color())) - paper) > 0.8 for each in (*ax.lines, *ax.texts)
        )
        assert all(
            line.get_mew() for line in ax.lines if line.get_marker() in "v+" and line.get_marker()
        )


def test_a_figure_takes_epsilon_and_risk_from_its_results(ax):
    run = draw(lab.run_trials(p.interval_pac, 30, 9, risk="exact"))
    lab.plot_curve(ax, p.interval_pac, [run.delta(0.1)])
    assert (ax.get_title(), ax.texts[0].get_text()) == ("problem: ε = 0.1", "Error is exact.")
    with pytest.raises(ValueError, match="one ε"):
        lab.plot_curve(ax, p.interval_pac, [run.delta(0.1), run.delta(0.2)])
    with pytest.raises(ValueError, match="need their own"):
        lab.plot_curve(ax, p.interval_pac, run)


def test_two_learners_share_a_figure_and_bounds_keep_their_colours(ax):
    alone = Figure().add_subplot()
    for axes, name in [(ax, "interval"), (ax, "interval-loosest"), (alone, "interval-loosest")]:
        problem = lab.named_problem(name)
        lab.plot_curve(axes, problem, draw(lab.measure_curve(problem, [50, 900], 9)), label=name)
    drawn, bound = (
        lines(ax),
        "a bound for any interval that fits (consistent_interval), for interval-loosest",
    )
    assert drawn["interval"].get_color() != drawn["interval-loosest"].get_color()
    assert drawn[bound].get_color() == lines(alone)[bound].get_color()
    assert (ax.get_title(), len(ax.texts)) == ("ε = 0.01", 1)


def test_panels_share_one_legend_and_a_square_stays_square():
    figure = Figure()
    for ax in figure.subplots(1, 3):
        lab.plot_trial(ax, p.box_pac, draw(lab.run_trial(p.box_pac, 9)))
    assert len(figure.legends) == 1
    assert [(ax.get_legend(), ax.get_aspect()) for ax in figure.axes] == [(None, 1)] * 3


def test_complexity_is_held_from_both_sides(drawings, ax):
    (lower,) = (line for label, line in lines(drawings[2](ax)).items() if "vc_lower" in label)
    assert list(lower.get_ydata()) == [bounds.vc_lower(d).sample_size(0.3, 0.3) for d in (2, 4)]


def test_the_wrong_kind_of_result_is_named(ax):
    with pytest.raises(TypeError, match=r"dict\(zip\(dims, results"):
        lab.plot_complexity(ax, [], lab.named_problem)
    with pytest.raises(TypeError, match="run_trials"):
        lab.plot_errors(ax, p.box_pac, [lab.Estimate(1, 2, 1)])
    with pytest.raises(TypeError, match="eval_rand"):
        lab.plot_curve(ax, p.box_pac, lab.measure_curve(p.box_pac, [1], 1))


def test_a_long_legend_and_a_caption_keep_apart(drawings):
    with matplotlib.style.context("seaborn-v0_8-talk"):
        figure = Figure(figsize=(13, 9))
        panels = [drawings[2](ax) for ax in figure.subplots(2, 2).flat]
        figure.draw_without_rendering()
    for ax in panels:
        assert not ax.get_legend().get_window_extent().overlaps(ax.texts[0].get_window_extent())


def test_an_unbounded_concept_has_no_edge_at_the_frame(ax):
    trial = lab.Trial(lambda q: q[0] < 0.5, [], p.never, 0.5)
    (outline,) = lab.plot_trial(ax, p.box_pac, trial).collections[2].get_paths()
    assert outline.vertices[:, 0] == pytest.approx(0.5, abs=0.01)


def test_a_table_names_its_axes_and_shows_every_caution(ax):
    frame = pd.DataFrame({"$a_$": range(40), "age": [n % 7 for n in range(40)]})
    table = lab.from_data(frame, [n == 0 for n in range(40)], p.learn_box, 0.1)
    lab.plot_trial(ax, table, draw(lab.run_trial(table, 9))).figure.draw_without_rendering()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("$a_$", "age")
    found = draw(lab.sample_complexity(table, 0.1, 0.3, trials=20, min_m=2))
    caption = lab.plot_complexity(Figure().add_subplot(), {1: found}, lambda _: table).texts[0]
    assert len(found.cautions) == 3
    assert all(caution in caption.get_label() for caution in found.cautions)
