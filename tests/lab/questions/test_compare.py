"""`compare`: two learners on the same trials."""

import csv
import io
import json
import math
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import populations as pop
import pytest
from matplotlib.figure import Figure
from populations import Kind
from sklearn.naive_bayes import GaussianNB
from support import at_most, draw, with_target

import pacfn as p
from pacfn import lab

TIGHTEST = with_target(lab.named_problem("half-line-tightest"), p.HalfLine(0.5))
SMALL = Kind(pop.bells, 300)
KINDS = {
    "plain": SMALL,
    "groups": Kind(pop.patients, 60),
    "time order": Kind(pop.series, 400, options={"horizon": 20}),
    "a test set": Kind(pop.bells, 100, test=200),
    "a score": Kind(pop.rare, 300, options={"scoring": "f1", "stratify": True}),
    "a loss": Kind(pop.bells, 300, options={"loss": pop.squared}),
}


def test_the_tightest_half_line_errs_by_a_hundredth_more():
    (found,) = draw(lab.compare(TIGHTEST, p.learn_half_line, [49], 3000, confidence=1 - 1e-6))
    assert found.ci_low < 0.01 < found.ci_high < 0.012
    assert (found.verdict, found.mean) == (
        "worse",
        pytest.approx(found.mean_error - found.rival_mean_error),
    )


@pytest.mark.parametrize("name", [*KINDS, "exact", "sampled"])
def test_a_learner_against_itself(name):
    problem = KINDS[name].table(pop.nearer_mean, 0.1, 0) if name in KINDS else TIGHTEST
    risk = None if name in KINDS else name
    (found,) = draw(lab.compare(problem, problem.pac.learn_fn, [30], 4, risk=risk))
    assert (found.mean, found.ci_low, found.ci_high, found.verdict) == (0, 0, 0, "inconclusive")


def test_both_get_the_trials_of_run_trials_on_any_number_of_workers():
    table, rival = SMALL.table(pop.nearer_mean, 0.1, 0), GaussianNB()
    found = draw(lab.compare(table, rival, [20, 60], 25))
    other = table.pac._replace(learn_fn=p.from_estimator(rival))
    means = [draw(lab.run_trials(each, 60, 25)).mean_error for each in (table, other)]
    assert [found[1].mean_error, found[1].rival_mean_error] == pytest.approx(means)
    assert found == draw(lab.compare(table, rival, [20, 60], 25, jobs=2))
    assert pickle.loads(pickle.dumps(found)) == found


def test_the_interval_holds_where_a_paired_t_test_does_not():
    def rule(column):
        return lambda *_: lambda x: (x[:, column] > 0).astype(int)  # each is as good as the other

    tables = (SMALL.table(rule(0), 0.1, seed) for seed in range(40))
    found = [draw(lab.compare(each, p.from_arrays(rule(1)), [30], 8))[0] for each in tables]
    assert at_most(sum(each.verdict != "inconclusive" for each in found), 40, 0.05)
    spread = np.std([each.mean for each in found])
    assert np.median([each.ci_high - each.mean for each in found]) < 2 * 1.96 * spread


def by_size(errors):
    """A learner with a set error at each size, and a little noise."""
    wobble = p.uniform(-0.01, 0.01)
    return p.randomised(lambda data: wobble.map(lambda w: p.HalfLine(0.5 + errors[len(data)] + w)))


def test_the_sentence_says_where_the_lead_changes_hands():
    ours = replace(TIGHTEST, pac=TIGHTEST.pac._replace(learn_fn=by_size([0.1, 0.1, 0.2, 0.3])))
    found = draw(lab.compare(ours, lambda _: p.HalfLine(0.7), [3, 0, 1, 2], 30, confidence=0.9999))
    assert repr(found).splitlines()[0] == (
        "By mean error, allowing for the 4 sizes tried, the learner is ahead at m = 0 to 1; the "
        "rival is ahead at m = 3; the lead changes hands between 1 and 3; the data cannot tell "
        "which is ahead at m = 2."
    )
    assert found.columns["verdict"] == ["worse", "better", "better", "inconclusive"]
    assert found._repr_html_().count("<tr>") == 5


def test_the_sentence_allows_for_the_number_of_sizes():
    noisy = p.randomised(lambda data: p.sample_from(len(data), p.uniform(0.6, 0.8)).map(last))
    pac = TIGHTEST.pac._replace(learn_fn=noisy)
    runs = [
        draw(lab.compare(pac, lambda _: p.HalfLine(0.7), range(1, 21), 10, confidence=0.8), seed)
        for seed in range(30)
    ]
    assert at_most(sum(" is ahead at m" in repr(each).split("cannot")[0] for each in runs), 30, 0.2)
    assert sum(any(row.verdict != "inconclusive" for row in each) for each in runs) > 24


def last(cuts):
    return p.HalfLine(cuts[-1])


def test_a_score_is_told_as_a_score():
    table = KINDS["a score"].table(pop.nearer_mean, 0.1, 0)
    found = draw(lab.compare(table, lambda _: p.Constant(1), [100], 4))
    assert repr(found).startswith("By mean f1, the learner is ahead at m = 100.")
    figure = lab.plot_comparison(Figure(), table, found)
    top, bottom = figure.axes
    assert top.lines[0].get_ydata()[0] == 1 - found[0].mean_error
    assert bottom.lines[0].get_ydata()[0] == -found[0].mean > 0


def test_a_trial_with_no_value_for_either_is_left_out_for_both():
    def loss(labels, guesses):
        return math.nan if guesses.all() else np.mean(labels != guesses)

    rival = p.randomised(lambda _: p.choice([p.always, p.never]))
    found = draw(lab.compare(lab.Problem(TIGHTEST.pac, loss=loss), rival, [9], 40, test_size=99))
    assert 0 < found[0].left_out == 40 - found[0].trials
    assert f"no value in {found[0].left_out} of 40 trials" in repr(found)


def test_an_infinite_loss_is_not_left_out():
    def loss(labels, guesses):
        return math.inf if guesses.all() else float(guesses.any())

    rival = p.randomised(lambda _: p.choice([p.always, p.never]))
    (found,) = draw(
        lab.compare(lab.Problem(TIGHTEST.pac, loss=loss), rival, [30], 20, test_size=99)
    )
    assert (found.mean, found.verdict) == (-math.inf, "inconclusive")


def test_a_rival_that_raises_is_named():
    def rival(data):
        return p.Constant(1 / sum(y for _, y in data) > 0)

    with pytest.raises(ZeroDivisionError) as caught:
        draw(lab.compare(TIGHTEST, rival, [2], 50))
    trials = (draw(lab.run_trial(TIGHTEST, 2, at)) for at in range(50))
    first = next(at for at, each in enumerate(trials) if not any(y for _, y in each.examples))
    assert caught.value.__notes__ == [f"Raised by the rival in trial {first}, at m = 2."]


@pytest.mark.parametrize(
    ("rival", "sizes", "n", "words"),
    [
        (p.half_line_pac, [5], 9, "the rival must be a learner"),
        (p.learn_half_line, [], 9, "at least one sample size"),
        (p.learn_half_line, [5], 1, "trials must be at least 2"),
    ],
)
def test_bad_arguments(rival, sizes, n, words):
    with pytest.raises((TypeError, ValueError), match=words):
        lab.compare(TIGHTEST, rival, sizes, n)


def test_the_command(pacfn):
    Path("own.py").write_text(
        "import numpy as np, pacfn as p\nfrom pacfn import lab\n"
        "x = np.random.default_rng(0).uniform(0, 1, 200)\n"
        "table = lab.from_data(x, x > 0.5, lambda data: p.learn_stump(data), 0.1)\n"
        "def broken(data): return data[99]"
    )
    Path("other.py").write_text(
        "import pacfn as p\nCUT = 0.8\ndef rival(data): return p.HalfLine(CUT)"
    )
    line = "compare own.py:table other.py:rival --sizes 10,40 --trials 12 --seed 1"
    status, out, err = pacfn(f"{line} --plot both.png")
    assert (status, err, Path("both.png").exists()) == (0, "", True)
    assert "the learner is ahead at m = 10 to 40" in out
    rows = list(csv.DictReader(io.StringIO(pacfn(f"{line} --format csv --jobs 2").out)))
    document = json.loads(pacfn(f"{line} --format json").out)
    assert [float(row["mean"]) for row in rows] == [row["mean"] for row in document["rows"]]
    status, _, err = pacfn(line.replace("other.py:rival", "own.py:broken"))
    assert (status, "Raised by the rival in trial 0, at m = 10" in err) == (1, True)
    assert "pacfn show" not in err
    assert pacfn("compare half-line pacfn:learn_stump --sizes 5 --trials 3 --seed 1").status == 0
    assert "rival must be file.py:name" in pacfn("compare half-line stump").err
