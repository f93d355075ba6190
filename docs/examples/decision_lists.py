"""Decision lists over k bits, with one literal to a rule, learned greedily."""

import sys
from collections.abc import Sequence
from itertools import product

import pacfn as p
from pacfn import bounds, lab

K = 4


def decision_list(rules: Sequence[tuple[int, bool, bool]]) -> p.Concept[p.BoolVector, bool]:
    return lambda bits: next((label for at, value, label in rules if bits[at] == value), False)


def learn(data: p.Dataset[p.BoolVector, bool]) -> p.Concept[p.BoolVector, bool]:
    rules, left = [], set(data)
    for _, at, value in product(range(2 * K), range(K), (False, True)):
        if len(labels := {label for bits, label in left if bits[at] == value}) == 1:
            rules.append((at, value, *labels))
            left = {(bits, label) for bits, label in left if bits[at] != value}
    return decision_list(rules)


trials, gen = int(sys.argv[1]) if sys.argv[1:] else 1000, p.mk_std_gen(1)
rule = p.tuple_of(p.random_int(0, K - 1), p.random_bool, p.random_bool)
pac = p.traced(
    p.PACTuple(p.random_bool_vector(K), p.vector_of(K, rule).map(decision_list), learn, 0.1)
)
dim = p.eval_rand(lab.vc_dimension(pac, budget=2000), gen).dim
print("VC dimension at least", dim)
print(p.eval_rand(lab.sample_complexity(pac, 0.1, 0.05, trials=trials), gen))
print("necessary at worst:", bounds.vc_lower(dim).sample_size(0.1, 0.05))
print("sufficient:", bounds.vc_consistent(K + 1).sample_size(0.1, 0.05))
