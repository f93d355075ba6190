"""The rectangle's bound knows nothing of the distribution, so it holds for a correlated one."""

import sys

import matplotlib.pyplot as plt

import pacfn as p
from pacfn import bounds, lab

trials = int(sys.argv[1]) if sys.argv[1:] else 2000
gen, spare = p.split(p.mk_std_gen(1))
plane = p.tuple_of(p.normal(0, 1), p.normal(0, 1))
points = p.traced(plane.map(lambda z: (z[0], 0.8 * z[0] + 0.6 * z[1])))
side = p.random_bounds.map(lambda ends: p.is_in_interval(6 * ends[0] - 3, 6 * ends[1] - 3))
boxes = p.tuple_of(side, side).map(lambda sides: p.box_interval(*sides))
many = p.eval_rand(p.sample_from(50_000, points), spare)
heavy = p.such_that(boxes, lambda box: p.error_of(p.never, p.label_data(box, many)) >= 0.2)
pac = p.PACTuple(points, heavy, p.learn_box, 0.1)

m = bounds.box_union(2).sample_size(0.1, 0.01)
run = p.eval_rand(lab.run_trials(pac, m, trials), gen)
print(run.delta(), f"99% of errors are at most {run.epsilon(0.01):.3f}", sep="\n")
_, ax = plt.subplots(figsize=(7.5, 5), layout="constrained")
lab.plot_trial(ax, lab.Problem(pac, name="rectangle"), p.eval_rand(lab.run_trial(pac, m), gen))
plt.savefig("gaussian_rectangle.png")
