"""The article's interval table, written four ways."""

import numpy as np

import pacfn as p
from pacfn._base.show import show
from pacfn.rand.arrays.lanes import Lanes
from pacfn.rand.tree import plan_of

TRIALS, STEP, MAX_M, SEED = 300, 25, 600, 42


def table(pac):
    return p.eval_rand(p.output_data(pac, TRIALS, STEP, MAX_M), p.mk_std_gen(SEED))


def with_concepts(interval):
    def learn(data):
        positives = p.get_positive_points(data)
        return interval(min(positives), max(positives)) if positives else interval(1, 0)

    targets = p.random_bounds.map(lambda ends: interval(*ends))
    return table(p.PACTuple(p.random_float, targets, learn, 0.01))


def built_in():
    return table(p.interval_pac)


def vectorized():
    return with_concepts(lambda low, high: p.vectorized(lambda x: (low <= x) & (x <= high)))


def _fails(low, high, train, test):
    positives = train[(train >= low) & (train <= high)]
    left, right = (positives.min(), positives.max()) if len(positives) else (1, 0)
    truth, guess = (test >= low) & (test <= high), (test >= left) & (test <= right)
    return np.mean(truth != guess) > 0.01


def numpy_loop():
    """What a user would write without pacfn. Its generator differs, and so do its figures."""
    rng, deltas = np.random.default_rng(SEED), []
    for m in range(0, MAX_M + 1, STEP):
        failures = 0
        for _ in range(TRIALS):
            low, high = np.sort(rng.random(2))
            train, test = rng.random(m), rng.random(10_000)
            failures += _fails(low, high, train, test)
        deltas.append(failures / TRIALS)
    return deltas


def ghc_loop():
    """The same loop on GHC's numbers: pacfn's draws, with no monad, concept or learner."""
    gen, rows, draw_one = p.mk_std_gen(SEED), [], plan_of(p.random_float).draw
    decode = plan_of(p.random_float).layout.decode
    for m in range(0, MAX_M + 1, STEP):
        failures = 0
        for _ in range(TRIALS):
            gen, for_target = p.split(gen)
            gen, for_training = p.split(gen)
            gen, for_testing = p.split(gen)
            first, for_target = draw_one(for_target)
            low, high = sorted([first, draw_one(for_target)[0]])
            train = decode(Lanes.along(for_training, m, 1)).array
            test = decode(Lanes.along(for_testing, 10_000, 1)).array
            failures += _fails(low, high, train, test)
        rows.append(f"{m} {show(int(failures) / TRIALS)}\n")
    return "".join(rows)
