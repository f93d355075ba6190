"""The perceptron on a random line through the square. The concept and learner are all ours."""

import sys

import matplotlib.pyplot as plt

import pacfn as p
from pacfn import lab


def half_plane(a: float, b: float, c: float) -> p.Concept[p.Point, bool]:
    return lambda q: a * q[0] + b * q[1] + c > 0


@p.do
def random_line() -> p.Do[p.Concept[p.Point, bool]]:
    (x, y), (u, v) = yield from p.tuple_of(square, square)
    return half_plane(v - y, x - u, u * y - x * v)


@p.randomised
@p.do
def perceptron(data: p.Dataset[p.Point, bool]) -> p.Do[p.Concept[p.Point, bool]]:
    signed = [(x, y, 1) if label else (-x, -y, -1) for (x, y), label in data]
    a = b = c = 0.0
    while wrong := [s for s in signed if a * s[0] + b * s[1] + c * s[2] <= 0]:
        x, y, sign = wrong[(yield from p.random_int(0, len(wrong) - 1))]
        a, b, c = a + x, b + y, c + sign
    return half_plane(a, b, c)


trials = int(sys.argv[1]) if sys.argv[1:] else 2000
square = p.tuple_of(p.uniform(-1, 1), p.uniform(-1, 1))
problem = lab.Problem(
    p.traced(p.PACTuple(square, random_line, perceptron, 0.05)), name="perceptron"
)
runs = p.eval_rand(
    p.sequence(lab.run_trials(problem, m, trials) for m in (10, 25, 50, 100)), p.mk_std_gen(1)
)
print(*(f"m = {run.m}: mean disagreement {run.mean_error:.4f}" for run in runs), sep="\n")
_, ax = plt.subplots(figsize=(8, 4.5), layout="constrained")
lab.plot_errors(ax, problem, runs)
plt.savefig("perceptron.png")
