"""A stump on 20 points with a fifth of the labels flipped: training error is too hopeful."""

import sys

import matplotlib.pyplot as plt

import pacfn as p
from pacfn import lab

trials = int(sys.argv[1]) if sys.argv[1:] else 20_000
problem = lab.Problem(p.stump_pac, noise=0.2, noisy_test=True)
run = p.eval_rand(lab.run_trials(problem, 20, trials, risk="exact"), p.mk_std_gen(1))

print(f"mean training error {run.mean_train_error:.3f}")
print(f"mean error on noisy labels {run.mean_error:.3f}")
edges = [i / 20 - 0.025 for i in range(16)]
plt.hist([run.train_errors, run.errors], edges, label=["training error", "error on noisy labels"])
plt.gca().set(xlabel="error", ylabel="trials", title="stump: m = 20, noise 0.2")
plt.legend()
plt.savefig("noisy_stump.png")
