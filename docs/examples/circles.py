"""How many points does the tightest circle need for ε = 0.02 and δ = 0.05?"""

import sys

import matplotlib.pyplot as plt

import pacfn as p
from pacfn import bounds, lab


class one_ring(bounds.Bound):
    """A trial fails only if every example misses the target's outer ring of mass ε."""

    def log_delta(self, m: int, epsilon: float) -> float:
        return -epsilon * m


trials = int(sys.argv[1]) if sys.argv[1:] else 20_000
pac = p.circle_pac._replace(generate_concept=p.Rand.from_value(p.Circle(0.7)), epsilon=0.02)
problem = lab.Problem(pac, name="circle", bounds=(one_ring(),), monotone=True)
gen = p.mk_std_gen(1)

print("the formula gives", one_ring().sample_size(0.02, 0.05))
print(p.eval_rand(lab.sample_complexity(problem, 0.02, 0.05, trials=trials), gen))
curve = p.eval_rand(lab.measure_curve(problem, range(0, 201, 25), trials, risk="exact"), gen)
print(curve[4])
_, ax = plt.subplots(figsize=(9, 4.5), layout="constrained")
lab.plot_curve(ax, problem, curve)
plt.savefig("circles.png")
