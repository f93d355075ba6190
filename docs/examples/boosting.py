"""AdaBoost: a weighted vote of stumps learns an interval, which no single stump can."""

import math
import sys
from collections.abc import Iterator
from statistics import mean

import pacfn as p
from pacfn import lab

trials = int(sys.argv[1]) if sys.argv[1:] else 300
stumps = [p.Stump(cut / 10, above) for cut in range(11) for above in (True, False)]


def rounds_of(data: p.Dataset[float, bool]) -> Iterator[tuple[p.Stump, float]]:
    """Each of 30 rounds' stump, and its error on the examples as they are then weighted."""
    wrong = {stump: [stump(x) != y for x, y in data] for stump in stumps}
    weights = [1 / len(data) for _ in data]
    for _ in range(30):
        errors = {
            s: sum(w for w, bad in zip(weights, wrong[s], strict=True) if bad) for s in stumps
        }
        best = min(stumps, key=errors.__getitem__)
        yield best, (e := errors[best])
        if not e:  # this stump alone gets every example right
            return
        weights = [
            w / (2 * e if bad else 2 - 2 * e) for w, bad in zip(weights, wrong[best], strict=True)
        ]


def boost(data: p.Dataset[float, bool]) -> p.Concept[float, bool]:
    votes = dict.fromkeys(stumps, 0.0)
    for stump, e in rounds_of(data):
        votes[stump] += math.log((1 - e) / max(e, 1e-12)) / 2
    return p.traced(lambda x: sum(v if s(x) else -v for s, v in votes.items() if v) > 0)


pac = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(p.Interval(0.3, 0.7)), boost, 0.05)
gen = p.mk_std_gen(1)
one = p.eval_rand(lab.run_trials(pac._replace(learn_fn=p.erm(stumps)), 100, trials), gen)
runs = [p.eval_rand(lab.run_trial(pac, 100, at), gen) for at in range(trials)]
limits = [math.prod(2 * math.sqrt(e * (1 - e)) for _, e in rounds_of(r.examples)) for r in runs]
over = sum(run.train_error > limit for run, limit in zip(runs, limits, strict=True))
print(f"one stump: least error {min(one.errors):.3f}; theory: at least 0.3")
print(f"the vote: mean error {mean(run.error for run in runs):.3f}")
print(f"training error {mean(r.train_error for r in runs):.3f}; theory: at most {mean(limits):.3f}")
print(f"trials above their limit: {over}")
