"""Half-planes, learned by a linear programme. Do they label points as often as Cover counted?"""

import math
import sys

from scipy.optimize import linprog

import pacfn as p
from pacfn import bounds, lab


def half_plane(weights: tuple[float, ...]) -> p.Concept[p.Point, bool]:
    return lambda q: weights[0] * q[0] + weights[1] * q[1] + weights[2] > 0


def separate(data: p.Dataset[p.Point, bool]) -> p.Concept[p.Point, bool]:
    rows = [(-x, -y, -1) if label else (x, y, 1) for (x, y), label in data] or [(0, 0, 1)]
    found = linprog([0, 0, 0], rows, [-1] * len(rows), bounds=(None, None)).x
    return half_plane((0, 0, 0) if found is None else tuple(found.tolist()))  # None: nothing fits


trials, gen = int(sys.argv[1]) if sys.argv[1:] else 300, p.mk_std_gen(1)
plane = p.tuple_of(p.normal(0, 1), p.normal(0, 1))
pac = p.traced(p.PACTuple(plane, p.vector_of(3, p.normal(0, 1)).map(half_plane), separate, 0.1))
for m in (4, 6):
    counted = len(lab.labellings(pac, p.eval_rand(p.sample_from(m, plane), gen)))
    print(
        f"{m} points: {counted} labellings; Cover:", 2 * sum(math.comb(m - 1, i) for i in range(3))
    )
dim = p.eval_rand(lab.vc_dimension(pac, budget=100), gen).dim
print("VC dimension at least", dim)
print(p.eval_rand(lab.sample_complexity(pac, 0.1, 0.3, trials=trials), gen))
print("necessary at worst:", bounds.vc_lower(dim).sample_size(0.1, 0.3))
print("sufficient:", bounds.vc_consistent(3).sample_size(0.1, 0.3))
