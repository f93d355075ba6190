"""A program written against the second release, commit ecff7c2. It uses nothing that came later.

Run as a script with that release importable, it records what `test_release.py` holds every later
one to. Record again only to add entries.
"""

import csv
import json
import pickle
import warnings
from dataclasses import replace

import numpy as np
from first_release import DATA, PROBLEMS, draw, printed, record, signatures, spiky
from stand_in_models import Nearest

import pacfn as p
from pacfn import bounds, lab, testing

RECORD, PICKLES = DATA / "release-2.json", DATA / "release-2.pickle"

ROWS = np.array(draw(p.sample_from(60, p.vector_of(2, p.uniform(0, 1)))))
LABELS = ["low" if x + y < 0.8 else "high" if x > y else "wide" for x, y in ROWS]
TABLE = lab.from_data(ROWS, LABELS, p.from_estimator(Nearest()), 0.25)
LINE = lab.from_data(ROWS[:, 0], ROWS[:, 0] > 0.4, p.learn_stump, 0.1)


def above_half(x):
    return x > 0.5


def guess(examples):
    return p.uniform(0, 1).map(p.HalfLine)


OWN = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(above_half), p.learn_half_line, 0.2)


def draws():
    dists = {
        "choice": p.choice("abc"),
        "shuffle": p.shuffle(range(5)).map(list),
        "traverse": p.traverse(p.bernoulli, [0.2, 0.7]).map(list),
        "traced": p.traced(spiky),
    }
    return {name: list(draw(p.sample_from(60, dist))[-6:]) for name, dist in dists.items()}


def trials():
    problems = {
        "traced": p.traced(OWN),
        "randomised": OWN._replace(learn_fn=p.randomised(guess)),
        "agnostic": lab.Problem(OWN, noise=lambda x, y: x / 3, best_in_class=lambda c: c),
        "forking": lab.Problem(OWN._replace(distribution=p.fork(p.uniform(0, 1))), noise=0.2),
        "table": TABLE,
        "a table's tuple": TABLE.pac,
        "a traced table": lab.Problem(p.traced(TABLE.pac)),
        "a noisy table": replace(LINE, noise=0.2),
        "another learner": LINE.pac._replace(learn_fn=p.learn_half_line),
    }
    return {
        f"{name} {m}": [list(found.errors), list(found.train_errors)]
        for name, problem in problems.items()
        for m in (0, 2, 20)
        for found in [draw(lab.run_trials(problem, m, 3, test_size=200))]
    }


def searches():
    size = draw(lab.sample_complexity(TABLE, 0.25, 0.3, trials=25))
    check = testing.check_delta(LINE, 20, 0.5)
    return {
        "size": [size.m, size.m_low, size.m_high, size.risk],
        "check": [check.verdict],
        "vc": list(draw(lab.vc_dimension(p.interval_pac, budget=300)).points),
        "labellings": sorted(lab.labellings(p.interval_pac, [0.1, 0.4, 0.6])),
        "holdout": bounds.holdout_error(3, 90, 0.1),
    }


def columns():
    def header(line):
        return dict(enumerate(next(csv.reader(printed(f"{line} --seed 1 --format csv").split()))))

    sizes = "complexity box-cube --dim 2,1 --epsilon 0.3 --delta 0.3 --trials 20"
    gap = lab.Problem(OWN, bounds=[bounds.compression(2), bounds.hoeffding(9)])
    return {name: header(f"curve {name} --trials 1 --sizes 1") for name in PROBLEMS} | {
        "complexity": header(sizes),
        "own": dict(enumerate(draw(lab.measure_curve(gap, [1], 1, test_size=200)).columns)),
    }


def documents():
    lines = [
        "curve stump --trials 5 --sizes 3 --seed 1",
        "complexity circle --epsilon 0.3 --delta 0.3 --trials 20 --seed 1",
        "vc half-line --budget 99 --seed 1",
        "bound holdout --m 50 --mistakes 2 --delta 0.1",
        "bound box --dim 2 --epsilon 1% --delta 5%",
    ]
    free = ("pacfn_version", "method", "cautions", "answer", "formula", "assumes", "source")

    def unworded(found):
        return {key: value for key, value in found.items() if key not in free}

    return {
        line: json.loads(printed(f"{line} --format json"), object_hook=unworded) for line in lines
    }


def things_to_store():
    def hard(learn):
        pac = p.half_line_pac._replace(learn_fn=learn, epsilon=0.1)
        return testing.find_hard_case(pac, 3, 0.01).unwrap()

    texts = lab.from_data(
        [str(n) for n in range(9)], list("aab") * 3, p.from_estimator(Nearest), 0.5
    )
    learners = [p.learn_interval, p.learn_k_intervals(2), p.erm([p.never]), p.randomised(guess)]
    return {
        "trials": [
            *(draw(lab.run_trial(TABLE, m)) for m in (0, 1, 2, 20)),
            draw(lab.run_trial(texts, 1)),
            draw(lab.run_trial(LINE, 9)),
            draw(lab.run_trial(p.traced(OWN), 9)),
            draw(lab.run_trial(p.stump_pac._replace(learn_fn=p.from_estimator(Nearest)), 9)),
        ],
        "samples": [draw(p.sample_from(60, d)) for d in (p.traced(spiky), p.random_point)],
        "bounds": [bounds.vc_lower(4), bounds.compression(2), bounds.box_binomial(2)],
        "curves": [draw(lab.measure_curve(each, [2, 20], 4)) for each in (TABLE, p.box_pac)]
        + [draw(lab.measure_curve(lab.named_problem("conjunction-as-published", 2), [5], 4))],
        "kept": draw(lab.run_trials(TABLE, 2, 4)),
        "complexity": draw(lab.sample_complexity(TABLE, 0.25, 0.3, trials=25)),
        "vc": draw(lab.vc_dimension(p.interval_pac, budget=99)),
        "checks": [
            testing.check_delta(LINE, 20, 0.5),
            testing.check_probability(p.random_bool, 0.9),
        ],
        "cases": [
            *map(hard, [*learners, p.from_estimator(Nearest())]),
            *(hard(p.traced(OWN._replace(learn_fn=f)).learn_fn) for f in learners[::3]),
        ],
    }


def stored():
    things = pickle.loads(PICKLES.read_bytes())
    shown = [
        *things["curves"],
        things["kept"],
        things["complexity"],
        things["vc"],
        *things["checks"],
    ]
    assert all(str(each) and each._repr_html_() for each in [*shown, *things["trials"]])
    return {
        "trials": [
            [list(t.examples), [t.hypothesis(x) for x, _ in t.examples], t.error, t.train_error]
            for t in things["trials"]
        ],
        "samples": [list(sample[:3]) for sample in things["samples"]],
        "bounds": [[repr(bound), bound.sample_size(0.1, 0.1)] for bound in things["bounds"]],
        "curves": [[curve.columns, list(curve.cautions)] for curve in things["curves"]],
        "kept": [list(things["kept"].errors), things["kept"].delta().cautions],
        "complexity": [things["complexity"].m_high, things["complexity"].method],
        "vc": list(things["vc"].points),
        "checks": [[check.verdict, check.trials] for check in things["checks"]],
        "cases": [
            [case.support, draw(lab.measure_delta(case.pac, 3, 20, risk="exact")).failures]
            for case in things["cases"]
        ],
    }


PARTS = (signatures, draws, trials, searches, columns, documents, stored)

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    import second_release  # so that the pickles name its functions by this name

    PICKLES.write_bytes(pickle.dumps(second_release.things_to_store()))
    record(RECORD, PARTS)
