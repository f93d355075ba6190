"""The strips of the article's two proofs, drawn over one trial each."""

import matplotlib.pyplot as plt

import pacfn as p
from pacfn import lab

low, high, epsilon, gen = 0.2, 0.8, 0.2, p.mk_std_gen(1)
side = p.Interval(low, high)
line = p.PACTuple(p.uniform(0, 1), p.Rand.from_value(side), p.learn_interval, epsilon)
plane = p.PACTuple(p.random_point, p.Rand.from_value(p.Box(side, side)), p.learn_box, epsilon)
look = {"hatch": "///", "facecolor": "none", "edgecolor": "grey", "lw": 0.5, "label": "strip"}

left, right = plt.figure(figsize=(10, 4.8), layout="constrained").subplots(1, 2)
width = epsilon / 2  # on uniform points, a strip's chance is its area
for start in (low, high - width):
    left.axvspan(start, start + width, **look)
width = epsilon / 4 / (high - low)
for start in (low, high - width):
    right.fill_between([start, start + width], low, high, **look)
    right.fill_between([low, high], start, start + width, **look)
for ax, name, pac, m in ((left, "an interval", line, 30), (right, "a box", plane, 120)):
    lab.plot_trial(ax, lab.Problem(pac, name=name), p.eval_rand(lab.run_trial(pac, m), gen))
plt.savefig("strips.png")
