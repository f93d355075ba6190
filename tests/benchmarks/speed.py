"""pacfn beside its rivals, on one core.

`--ghc` is the article's Haskell, which pacfn does not ship, compiled with `-O2`. Its `main` must
take `table PROBLEM SEED N STEP MAX`, set the generator to `mkStdGen SEED`, and call `outputData`.
PROBLEM is `interval`, `box` or `conjunction:16`. Without it, those rows are skipped.

A built-in trial cannot match a NumPy loop: GHC's numbers take about ten passes over an array, where
`default_rng` takes one, and the rest of its time goes on forks, blocks and small columns.
"""

import random
import sys
from contextlib import chdir
from functools import cache, partial
from itertools import product

import tiers
from support import ROOT
from timing import in_turns, one_core, pacfn, process, timed

import pacfn as p

PLAIN = ROOT / "docs/examples/plain_article.py"

# The Haskell program's name for a problem, pacfn's, then trials, step and the last m.
TABLES = [
    ("interval", "interval", 300, 25, 600),
    ("box", "box", 300, 25, 1000),
    ("conjunction:16", "conjunction-as-published --dim 16", 100, 50, 500),
]


def _rivals(ghc, seed, theirs, ours, n, step, max_m):
    sizes = f"--trials {n} --step {step} --max-m {max_m}"
    return (
        partial(process, ghc, "table", theirs, seed, n, step, max_m),
        partial(pacfn, f"curve {ours} {sizes} --seed {seed} --format article"),
    )


def haskell(options):
    """Whole processes against `ghc -O2`, which must print the same bytes."""
    for table in TABLES:
        theirs, ours = _rivals(options.ghc, tiers.SEED, *table)
        plain = partial(process, sys.executable, PLAIN, table[0].partition(":")[0], table[2])
        rivals = {"pacfn": ours, "plain Python, traced": plain}
        with one_core():
            ghc, *others = in_turns(options.rounds, theirs, *rivals.values())
        for name, ran in zip(rivals, others, strict=True):
            assert ran.out == ghc.out, f"{name} and GHC differ on {table[0]}"
            yield (
                f"{table[0]}, {name}: {ghc.seconds / ran.seconds:.2f} times GHC's speed "
                f"({ran.seconds:.2f} s against {ghc.seconds:.2f} s), {ran.megabytes:.0f} MB"
            )


_TIMED = """
import time, pacfn as p
from pacfn import lab
run, times = {}, []
for _ in range(5):
    start = time.perf_counter()
    p.eval_rand(run, p.mk_std_gen(1))
    times.append(time.perf_counter() - start)
print(min(times))
"""
_PIECES = {
    "intervals over random_int(0, 99)": "lab.measure_delta(p.PACTuple(p.random_int(0, 99), "
    "p.Rand.from_value(p.Interval(20, 60)), p.learn_interval, 0.01), 300, 10)",
    "a normal inside a bind": "p.sample_from(9999, p.normal(0, 1).bind(lambda m: p.normal(m, 1)))",
}


def other_version(options):
    """This checkout against the pacfn in the folder given as --against."""

    def within(folder, *words):
        with chdir(folder):
            return process(sys.executable, *words)

    def side_by_side(*words):
        with one_core():
            return in_turns(
                options.rounds, *(partial(within, f, *words) for f in (options.against, ROOT))
            )

    for name, ours, n, step, max_m in TABLES:
        line = f"curve {ours} --trials {n} --step {step} --max-m {max_m} --seed 42 --format article"
        old, new = side_by_side("-m", "pacfn", *line.split())
        assert old.out == new.out
        times = f"{new.seconds:.2f} s, {old.seconds:.2f} s"
        yield f"{name}: {new.seconds / old.seconds:.2f} of its time ({times})"
    for name in ("interval", "box"):
        # With -c, so that each folder's own package is the one imported.
        old, new = side_by_side(
            "-c", f"import runpy; runpy.run_path({str(PLAIN)!r}, None, '__main__')", name
        )
        assert old.out == new.out
        times = f"{new.seconds:.2f} s, {old.seconds:.2f} s"
        yield f"{name}, traced: {new.seconds / old.seconds:.2f} of its time ({times})"
    for name, run in _PIECES.items():
        old, new = (float(each.out) for each in side_by_side("-c", _TIMED.format(run)))
        yield f"{name}: {old / new:.1f} times its speed ({new:.4f} s, {old:.4f} s)"


def risk(options):
    """`outcomes` of a war in Risk, 12 armies against 5, beside a plain memoised function."""
    die, faces = p.random_int(1, 6), range(1, 7)

    def left(armies, attack, defence):
        wins = [a > d for a, d in zip(sorted(attack)[::-1], sorted(defence)[::-1], strict=False)]
        return armies[0] - wins.count(False), armies[1] - wins.count(True)

    def dice(armies):
        return min(3, armies[0] - 1), min(2, armies[1])

    def invade(armies):
        if 0 in dice(armies):
            return p.Rand.from_value(not armies[1])
        rolls = p.tuple_of(*(p.vector_of(n, die) for n in dice(armies)))
        return rolls.map(lambda both: left(armies, *both)).bind(invade)

    def plain():
        @cache
        def chance(armies):
            if 0 in dice(armies):
                return not armies[1]
            rolls = list(product(*(product(faces, repeat=n) for n in dice(armies))))
            return sum(chance(left(armies, *both)) for both in rolls) / len(rolls)

        return chance((12, 5))

    ways = (lambda: p.outcomes(invade((12, 5))).unwrap()[True], plain)
    (ours, found), (theirs, truth) = in_turns(options.rounds, *(partial(timed, w) for w in ways))
    yield f"{found:.6f} against {truth:.6f}, in {ours / theirs:.1f} times its time ({ours:.2f} s)"


def seeds(options):
    """Small tables on seeds that no test holds, against GHC."""
    picked = [random.randrange(-(2**63), 2**63) for _ in range(5)]
    for seed in picked:
        for theirs, ours, *_ in TABLES:
            ghc, ran = (rival() for rival in _rivals(options.ghc, seed, theirs, ours, 20, 60, 300))
            assert ran.out == ghc.out, f"pacfn and GHC differ on {theirs} at seed {seed}"
    yield f"the same bytes for {len(TABLES)} tables at each of the seeds {picked}"


def arrays(options):
    """The interval table, imports aside."""
    ways = (tiers.numpy_loop, tiers.ghc_loop, tiers.built_in, tiers.vectorized)
    with one_core():
        (loop, _), (bare, by_hand), (built, table), (vector, same) = in_turns(
            3 * options.rounds, *(partial(timed, way) for way in ways)
        )
    assert same == by_hand == table
    yield f"built-in: {loop / built:.2f} of a NumPy loop's speed ({built:.2f} s, {loop:.2f} s)"
    yield f"that loop on GHC's numbers: {loop / bare:.2f} of its own speed ({bare:.2f} s)"
    yield f"built-in: {bare / built:.2f} of the speed of the loop on GHC's numbers"
    yield f"vectorized: {built / vector:.2f} of the built-in speed ({vector:.2f} s)"


def commands(options):
    """How long a user waits."""
    for line in (
        "bound finite-class --size 3^1000 --epsilon 1e-9 --delta 1e-300",
        "bound box --dim 4 --epsilon 0.01 --delta 0.05",
        "complexity box-cube --dim 1,2,4,8,16 --epsilon 0.1 --delta 0.05 --seed 1",
    ):
        (ran,) = in_turns(options.rounds, partial(pacfn, line))
        yield f"{ran.seconds:.2f} s: pacfn {line}"
