"""Structural risk minimisation: choose k intervals by training error plus a bound on the gap."""

import sys
from functools import cache

import pacfn as p
from pacfn import bounds, lab

trials, noise, ks = int(sys.argv[1]) if sys.argv[1:] else 200, 0.1, range(1, 7)
target = p.IntervalUnion([p.Interval(0.0, 0.2), p.Interval(0.4, 0.6), p.Interval(0.8, 1.0)])


@cache
def penalty(k: int, m: int) -> float:
    """With δ = 0.05 shared among all the k. Where the bound promises nothing, the gap may be 1."""
    return bounds.rademacher(2 * k).epsilon(m, 0.05 / len(ks), default=1.0)


def by_bound(data: p.Dataset[float, bool]) -> p.Concept[float, bool]:
    if not data:
        return p.never
    fitted = {k: p.learn_k_intervals(k)(data) for k in ks}
    return fitted[min(ks, key=lambda k: p.error_of(fitted[k], data) + penalty(k, len(data)))]


def by_holdout(data: p.Dataset[float, bool]) -> p.Concept[float, bool]:
    cut = 3 * len(data) // 4
    return p.erm(p.learn_k_intervals(k)(data[:cut]) for k in ks)(data[cut:])


for m in (10, 100, 1000):
    pacs = [
        p.PACTuple(p.uniform(0, 1), p.Rand.from_value(target), f, 0.1)
        for f in (by_bound, by_holdout)
    ]
    runs = [
        lab.run_trials(lab.Problem(pac, noise=noise, noisy_test=True), m, trials, risk="exact")
        for pac in pacs
    ]
    srm, holdout = (p.eval_rand(run, p.mk_std_gen(1)).mean_error for run in runs)
    print(f"m = {m}: by the bound {srm:.3f}, by a holdout {holdout:.3f}", end="; ")
    print(f"theory: from {noise} to {min(1, noise + 2 * penalty(3, m)):.3f}")
