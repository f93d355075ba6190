"""A decision tree does not know that the target is a box. What does that cost it?"""

import sys

import matplotlib.pyplot as plt
from sklearn.tree import DecisionTreeClassifier

import pacfn as p
from pacfn import lab

trials = int(sys.argv[1]) if sys.argv[1:] else 500
sizes, side = [25, 50, 100, 200, 400, 800], p.is_in_interval(0.4, 0.6)
targets = {"a small box": p.Rand.from_value(p.box_interval(side, side)), "any box": p.random_box}
learners = {"learn_box": p.learn_box, "tree": p.from_estimator(DecisionTreeClassifier)}

_, axes = plt.subplots(1, 2, figsize=(9, 4), sharey=True, layout="constrained")
for ax, (title, target) in zip(axes, targets.items(), strict=True):
    for name, learn in learners.items():
        pac = p.PACTuple(p.random_point, target, learn, 0.01)
        runs = [p.eval_rand(lab.run_trials(pac, m, trials), p.mk_std_gen(1)) for m in sizes]
        reached = [run.epsilon(0.05) for run in runs]
        print(f"{title}, {name}:", *(f"{epsilon:.3f}" for epsilon in reached))
        ax.plot(sizes, reached, "o-", label=name)
    ax.set(title=title, xlabel="m, training examples", ylabel="ε reached at δ = 0.05")
    ax.legend()
plt.savefig("decision_tree.png")
