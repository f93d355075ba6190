"""What several test files and the benchmarks share."""

import json
from dataclasses import replace
from pathlib import Path

from hypothesis import strategies as st
from scipy.stats import binom

from pacfn import HalfLine, Hyperbox, Rand, eval_rand, is_in_interval, mk_std_gen
from pacfn.lab import named_problem
from pacfn.rand.tree import plan_of

ROOT = Path(__file__).parents[1]
GHC = json.loads((ROOT / "tests/data/ghc-results.json").read_text())
CLOSED_FORMS = json.loads((ROOT / "tests/data/closed-forms.json").read_text())

TAIL = 1e-6  # the chance that a correct program fails one side of one statistical assertion

gens = st.integers(-(2**63), 2**64 - 1).map(mk_std_gen)


def draw(dist, seed=0):
    return eval_rand(dist, mk_std_gen(seed))


def at_most(hits, n, p, tail=TAIL):
    """Whether `hits` in `n` is plausible at a rate of `p` or less."""
    return binom.sf(hits - 1, n, p) > tail


def agrees(hits, n, p):
    return at_most(hits, n, p) and binom.cdf(hits, n, p) > TAIL


def changed(problem, **fields):
    return replace(problem, pac=problem.pac._replace(**fields))


def with_target(problem, target):
    return changed(problem, generate_concept=Rand.from_value(target))


def closed_form_problem(row):
    match row["case"]:
        case "interval" | "box":
            problem = named_problem(row["case"])
        case "interval, fixed target":
            target = is_in_interval(0.2, 0.2 + row["mass"])
            problem = with_target(named_problem("interval"), target)
        case "box, fixed target":
            side = is_in_interval(0, row["mass"] ** (1 / row["dim"]))
            target = Hyperbox((side,) * row["dim"])
            problem = with_target(named_problem("box-cube", row["dim"]), target)
        case "conjunction":
            problem = named_problem("conjunction" + "-as-published" * row["as_published"], row["k"])
        case "half-line, tightest":
            problem = with_target(named_problem("half-line-tightest"), HalfLine(row["threshold"]))
        case "widest gap, empty target":
            problem = named_problem("interval-widest-gap")
    return changed(problem, epsilon=row["epsilon"])


def runs_on_arrays(dist):
    return plan_of(dist).layout is not None
