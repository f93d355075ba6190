"""Three learners that predict each example before they see its label, and their mistake bounds."""

import math
import sys

import pacfn as p
from pacfn import lab

trials, n, r, gen = int(sys.argv[1]) if sys.argv[1:] else 100, 32, 2, p.mk_std_gen(1)
thresholds = [p.HalfLine(cut / 64) for cut in range(64)]


def halving(data: p.Dataset[float, bool]) -> p.Concept[float, bool]:
    left = [h for h in thresholds if not data or p.error_of(h, data) == 0]
    return lambda x: 2 * sum(h(x) for h in left) > len(left)


def winnow(data: p.Dataset[p.BoolVector, bool]) -> p.Concept[p.BoolVector, bool]:
    weights = [1.0] * n

    def predict(bits: p.BoolVector) -> bool:
        return sum(w for w, bit in zip(weights, bits, strict=True) if bit) >= n

    for bits, label in data:
        if predict(bits) != label:
            step = 2 if label else 0.5
            weights = [w * step**bit for w, bit in zip(weights, bits, strict=True)]
    return predict


line = p.PACTuple(p.uniform(0, 1), p.choice(thresholds), halving, 0.1)
either = p.Rand.from_value(lambda bits: any(bits[:r]))
sparse = p.PACTuple(p.vector_of(n, p.bernoulli(0.25)), either, winnow, 0.1)
cases = [("halving", line, math.log2(64)), ("winnow", sparse, 2 + 3 * r * (1 + math.log2(n)))]
for name, pac, bound in [*cases, ("conjunctions", p.conjunction_pac(4), 4 + 1)]:
    counts = p.eval_rand(p.sample_from(trials, lab.online_mistakes(pac, 100).map(len)), gen)
    print(f"{name}: mean {sum(counts) / trials:.2f}, most {max(counts)}; theory: at most {bound:g}")
