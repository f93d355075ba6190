"""Distributions and models that a stored learner or trial may hold, as a release pickled them.

Run with a release's pacfn on the path, and its commit as the argument, this writes that file.
"""

import pickle
import sys
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats
from stand_in_models import Nearest

import pacfn as p
from pacfn import lab

DATA = Path(__file__).parents[1] / "data"
EXAMPLES = [(0.1, False), (0.2, False), (0.7, True), (0.8, True)]


def parts(first_release):
    if first_release:  # its own distributions were never opened by a later one
        return {"learner": p.from_estimator(Nearest)}
    unit, pairs = p.uniform(0, 1), [(n % 2, 1) for n in range(9)]
    table = lab.from_data(np.arange(9.0), pairs, p.from_estimator(Nearest), 0.1)
    return {
        "families": p.tuple_of(unit, p.normal(0, 1), p.bernoulli(0.3)),
        "integers": p.tuple_of(p.random_int(1, 6), p.random_int(3, 3), p.random_float),
        "combinators": p.mixture([(unit, 1), (p.such_that(p.random_bool, bool), 1)]),
        "scipy": p.from_scipy(stats.uniform(2, 3)),
        "shuffle": p.shuffle("abc"),
        "map": unit.map(p.vectorized(partial(np.multiply, 2))),
        "tuples as classes": p.eval_rand(lab.run_trial(table, 6), p.mk_std_gen(1)),
    }


def used(part):
    if isinstance(part, p.Rand):
        return repr(p.eval_rand(p.tuple_of(part, p.sample_from(50, part)), p.mk_std_gen(1)))
    concept = part.hypothesis if isinstance(part, lab.Trial) else part(EXAMPLES)
    return repr([concept(x) for x in (0.0, 0.75, 3.0)])


if __name__ == "__main__":
    stored = {name: (each, used(each)) for name, each in parts(sys.argv[1] == "bf0b119").items()}
    (DATA / f"parts-{sys.argv[1]}.pickle").write_bytes(pickle.dumps(stored))
