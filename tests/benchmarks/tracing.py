"""Plain Python, traced and untraced."""

import math
import sys
import warnings
from functools import partial

from speed import PLAIN
from support import draw
from timing import in_turns, one_core, process, timed

import pacfn as p
from pacfn import lab

WEIGHTS = (0.3, -1.0, 2.0, 0.5, 0.1)


def fixed(points, concept):
    return p.PACTuple(points, p.Rand.from_value(concept), lambda _: concept, 0.01)


def half_space(point):
    return sum(w * x for w, x in zip(WEIGHTS, point, strict=True)) > 0


@p.do
def branching():
    heads = yield from p.bernoulli(0.3)
    return (yield from p.normal(0, 1)) if heads else (yield from p.uniform(2, 3))


@p.do
def ragged():
    if (yield from p.random_bool):
        return (yield from p.normal(0, 1))
    return (yield from p.normal((yield from p.uniform(2, 3)), 1))


SPACE, BITS = p.vector_of(5, p.normal(0, 1)), p.random_bool_vector(16)
PROBLEMS = {
    "a half-space in 5 dimensions, on Gaussian points": fixed(SPACE, half_space),
    "the same, on uniform points": fixed(p.vector_of(5, p.uniform(-1, 1)), half_space),
    "a block that branches": fixed(branching, p.HalfLine(1)),
    "a block whose branches use unequal words": fixed(ragged, p.HalfLine(1)),
    "math.hypot, which is not followed": fixed(SPACE, lambda q: math.hypot(*q) < 2),
    "paths that multiply": fixed(BITS, lambda bits: sum(1 if bit else 0 for bit in bits) > 8),
}


def traced(options):
    """Twenty trials at m = 300, from a fresh call of `traced`."""

    def trials(make, pac):
        return timed(lambda: draw(lab.run_trials(make(pac), 300, 20)))

    for name, pac in PROBLEMS.items():
        with one_core(), warnings.catch_warnings(action="ignore"):
            (slow, same), (fast, found) = in_turns(
                options.rounds, partial(trials, lambda x: x, pac), partial(trials, p.traced, pac)
            )
        assert found == same
        yield f"{name}: {slow / fast:.2f} times ({50 * fast:.1f} ms a trial, {50 * slow:.1f} ms)"


def traced_memory(options):
    """Peak memory of a process that runs two trials at m = 10^6."""
    for own, built_in in (("intervals", "interval_pac"), ("boxes", "box_pac")):
        theirs, ours = (
            process(
                sys.executable,
                "-c",
                f"import runpy, pacfn as p; plain = runpy.run_path({str(PLAIN)!r});"
                f"p.eval_rand(p.estimate_delta({pac}, 10**6, 2), p.mk_std_gen(1))",
            ).megabytes
            for pac in (f"p.{built_in}", f"p.traced(plain[{own!r}])")
        )
        yield f"{own}: {ours / theirs:.1f} times the built-in ({ours:.0f} MB, {theirs:.0f} MB)"
