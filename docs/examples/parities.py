"""Parities of k bits, learned by elimination over GF(2)."""

import sys

import pacfn as p
from pacfn import bounds, lab

K = 6


def parity(mask: int) -> p.Concept[p.BoolVector, bool]:
    return lambda bits: sum(bit for at, bit in enumerate(bits) if mask >> at & 1) % 2 == 1


def eliminate(data: p.Dataset[p.BoolVector, bool]) -> p.Concept[p.BoolVector, bool]:
    rows: list[int] = []  # each is an equation: its variables, above one bit for its label
    for bits, label in data:
        new = sum(bit << at + 1 for at, bit in enumerate(bits)) + label
        for row in rows:
            new = min(new, new ^ row)
        if new > 1:  # 0 says nothing new, and 1 that nothing fits
            rows = [min(row, row ^ new) for row in rows] + [new]
    return parity(sum(1 << row.bit_length() - 2 for row in rows if row & 1))


trials, gen = int(sys.argv[1]) if sys.argv[1:] else 1000, p.mk_std_gen(1)
targets = p.random_int(0, 2**K - 1).map(parity)
pac = p.traced(p.PACTuple(p.random_bool_vector(K), targets, eliminate, 0.1))
dim = p.eval_rand(lab.vc_dimension(pac, budget=2000), gen).dim
print("VC dimension at least", dim)
print(p.eval_rand(lab.sample_complexity(pac, 0.1, 0.05, trials=trials), gen))
print("necessary at worst:", bounds.vc_lower(dim).sample_size(0.1, 0.05))
print("sufficient:", bounds.support_binomial(K).sample_size(0.1, 0.05))
