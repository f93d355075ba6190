"""The article's interval table, written four ways. As a script, it prints one of them."""

import sys

import numpy as np

import pacfn as p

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


def lambdas():
    return with_concepts(lambda low, high: lambda x: low <= x <= high)


def vectorized():
    return with_concepts(lambda low, high: p.vectorized(lambda x: (low <= x) & (x <= high)))


def numpy_loop():
    """What a user would write without pacfn. Its generator differs, and so do its figures."""
    rng, deltas = np.random.default_rng(SEED), []
    for m in range(0, MAX_M + 1, STEP):
        failures = 0
        for _ in range(TRIALS):
            low, high = np.sort(rng.random(2))
            train, test = rng.random(m), rng.random(10_000)
            positives = train[(train >= low) & (train <= high)]
            left, right = (positives.min(), positives.max()) if len(positives) else (1, 0)
            truth, guess = (test >= low) & (test <= high), (test >= left) & (test <= right)
            failures += np.mean(truth != guess) > 0.01
        deltas.append(failures / TRIALS)
    return deltas


if __name__ == "__main__":
    print(globals()[sys.argv[1]]())
