"""A table must not flatter, and every way in gives the same cautions."""

import warnings

import numpy as np
import pytest
from sklearn import datasets
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support import draw

import pacfn as p
from pacfn import lab, testing

DIABETES = datasets.load_diabetes(return_X_y=True)
NEAREST = p.from_estimator(KNeighborsClassifier(1))


def test_a_regressor_is_refused_under_the_error_rate():
    learn = p.from_estimator(DecisionTreeRegressor())
    for each in (learn, lambda data: learn(data)):
        with pytest.raises(TypeError, match=r"a regressor predicts amounts.*loss="):
            draw(lab.run_trials(lab.from_data(*DIABETES, each, 0.1), 50, 2))


@pytest.mark.parametrize(("scale", "learn"), [(1, NEAREST), (0.37, lambda d: p.Constant(d[0][1]))])
def test_labels_that_look_continuous(scale, learn):
    problem = lab.from_data(DIABETES[0], scale * DIABETES[1], learn, 0.1)
    with warnings.catch_warnings(action="ignore"):
        assert "look like amounts" in draw(lab.run_trials(problem, 50, 2)).cautions[0]


def test_one_repeated_row_is_not_worth_a_caution():
    iris = lab.from_data(*datasets.load_iris(return_X_y=True), NEAREST, 0.1)
    assert draw(lab.measure_curve(iris, [10, 120], 2)).cautions == ()


RARE = lab.from_data(np.arange(9000), np.arange(9000) < 270, lambda _: p.never, 0.05)


@pytest.mark.parametrize(
    "way",
    [
        lambda: draw(lab.measure_curve(RARE, [50], 5)).cautions,
        lambda: draw(lab.run_trials(RARE, 50, 5)).cautions,
        lambda: draw(lab.measure_delta(RARE, 50, 5)).cautions,
        lambda: draw(lab.sample_complexity(RARE, 0.05, 0.5, trials=12)).cautions,
        lambda: testing.check_delta(RARE, 50, 0.8).cautions,
        lambda: testing.assert_pac(RARE, 50, 0.8),
        lambda: draw(lab.run_trial(RARE, 50)) and None,
    ],
)
def test_every_way_in_gives_the_same_cautions(way):
    said = (
        "always answering False is wrong on only 0.03 of the rows, which is within epsilon = 0.05, "
        "so nothing need be learned"
    )
    with pytest.warns(UserWarning, match="always answering") as caught:
        assert way() in ((said,), None)
    assert [str(each.message) for each in caught] == [said]


def test_light_targets_are_told_every_way_too():
    boxes = lab.named_problem("box", 9)
    results = [draw(lab.run_trials(boxes, 5, 20)), draw(lab.measure_curve(boxes, [5], 20))]
    assert results[0].cautions == results[1].cautions != ()
    assert "lighter than" in testing.check_delta(boxes, 5, 0.5).cautions[0]


def test_a_tables_distribution_cannot_be_replaced():
    tree = p.from_estimator(DecisionTreeClassifier())
    one, other = (lab.from_data(range(n), [0, 1] * (n // 2), tree, 0.1).pac for n in (20, 40))
    for points in (p.uniform(0, 1), other.distribution, p.choice(range(20))):
        with pytest.raises(ValueError, match="distribution cannot be replaced"):
            lab.run_trials(one._replace(distribution=points), 5, 1)
