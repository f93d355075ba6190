"""The gap between an interval's error and its training error, beside two bounds on that gap."""

import sys

import matplotlib.pyplot as plt

import pacfn as p
from pacfn import bounds, lab

trials, gen = int(sys.argv[1]) if sys.argv[1:] else 1000, p.mk_std_gen(1)
pac = p.interval_pac._replace(learn_fn=p.learn_k_intervals(1), epsilon=0.1)
known = [bounds.rademacher(2), bounds.vc_sauer(2)]
problem = lab.Problem(pac, name="intervals", bounds=known, noise=0.2, noisy_test=True, gap=True)

sizes = [16, 64, 256, 1024, 4096]
runs = [p.eval_rand(lab.run_trials(problem, m, trials, risk="exact"), gen) for m in sizes]
for run in runs:
    theory = ", ".join(f"{b.name} {b.epsilon(run.m, 0.05, default=1.0):.3f}" for b in known)
    print(
        f"m = {run.m}: mean gap {run.mean_error:.3f}, 95% within {run.epsilon(0.05):.3f}; {theory}"
    )
print(f"Rademacher complexity on 16 points: {lab.rademacher_complexity(pac, range(16)):.3f}")

lab.plot_errors(plt.figure(figsize=(9, 4.8)).add_subplot(), problem, runs)
plt.savefig("generalisation_gap.png")
