"""Three intervals, 15% of labels flipped: too many intervals fit the noise. A holdout picks k."""

import sys

import matplotlib.pyplot as plt

import pacfn as p
from pacfn import lab

trials = int(sys.argv[1]) if sys.argv[1:] else 1000
target = p.Rand.from_value(p.IntervalUnion(((0.0, 0.2), (0.4, 0.6), (0.8, 1.0))))
ks = [1, 2, 3, 4, 6, 8, 12, 16]


def by_holdout(data: p.Dataset[float, bool]) -> p.Concept[float, bool]:
    return p.erm(p.learn_k_intervals(k)(data[:150]) for k in ks)(data[150:])


learners = [*map(p.learn_k_intervals, ks), by_holdout]
problems = [lab.Problem(p.PACTuple(p.random_float, target, f, 0.1), noise=0.15) for f in learners]
*runs, chosen = [
    p.eval_rand(lab.run_trials(q, 200, trials, risk="exact"), p.mk_std_gen(1)) for q in problems
]
for k, run in zip([*ks, "holdout"], [*runs, chosen], strict=True):
    print(f"k = {k}: training error {run.mean_train_error:.3f}, error {run.mean_error:.3f}")
plt.plot(ks, [run.mean_train_error for run in runs], "o-", label="training error, on noisy labels")
plt.plot(ks, [run.mean_error for run in runs], "s-", label="error against the target")
plt.axhline(chosen.mean_error, color="black", ls="--", label="error with k chosen by a holdout")
plt.gca().set(xlabel="k, intervals allowed", ylabel="mean error", title="m = 200, noise 0.15")
plt.legend()
plt.savefig("overfitting.png")
