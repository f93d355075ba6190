"""AdaBoost: a weighted vote of stumps learns an interval, which no single stump can."""

import math
import sys

import pacfn as p
from pacfn import lab

trials = int(sys.argv[1]) if sys.argv[1:] else 300
stumps = [p.Stump(cut / 10, above) for cut in range(11) for above in (True, False)]
limits = []  # on the training error of each vote: the product of 2·√(e(1 − e)) over its rounds


def boost(data: p.Dataset[float, bool], rounds: int = 30) -> p.Concept[float, bool]:
    wrong = {stump: [stump(x) != y for x, y in data] for stump in stumps}
    weights, votes, limit = [1 / len(data)] * len(data), dict.fromkeys(stumps, 0.0), 1.0
    for _ in range(rounds):
        errors = {
            s: sum(w for w, bad in zip(weights, wrong[s], strict=True) if bad) for s in stumps
        }
        best = min(stumps, key=errors.__getitem__)
        e = errors[best]
        votes[best] += math.log((1 - e) / e) / 2
        weights = [
            w / (2 * e if bad else 2 - 2 * e) for w, bad in zip(weights, wrong[best], strict=True)
        ]
        limit *= 2 * math.sqrt(e * (1 - e))
    limits.append(limit)
    return p.traced(lambda x: sum(v if s(x) else -v for s, v in votes.items() if v) > 0)


pac = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(p.Interval(0.3, 0.7)), boost, 0.05)
one, vote = (
    p.eval_rand(lab.run_trials(each, 100, trials, risk="exact"), p.mk_std_gen(1))
    for each in (pac._replace(learn_fn=p.erm(stumps)), pac)
)
over = sum(error > limit for error, limit in zip(vote.train_errors, limits, strict=True))
print(f"one stump: least error {min(one.errors):.3f}; theory: at least 0.3")
print(f"the vote: mean error {vote.mean_error:.3f}")
print(f"training error {vote.mean_train_error:.3f}; theory: at most {sum(limits) / trials:.3f}")
print(f"trials above their limit: {over}")
