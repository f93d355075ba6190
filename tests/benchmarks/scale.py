"""How time and memory grow, and what a second worker gives."""

import sys
import tempfile
from functools import partial

from support import draw
from timing import in_turns, one_core, pacfn, process, timed

import pacfn as p
from pacfn import lab


def _tenfold(rounds, name, work, small):
    with one_core():
        (less, _), (more, _) = in_turns(
            rounds, partial(timed, work(small)), partial(timed, work(10 * small))
        )
    return (
        f"{name} {small:,} to {10 * small:,}: {more / less:.1f} times ({less:.3f} s, {more:.3f} s)"
    )


def growth(options):
    """Ten times the work, from the article's sizes up."""

    def trials(pac, m, n, **settings):
        return partial(draw, lab.measure_delta(pac, m, n, **settings))

    tenfold = partial(_tenfold, options.rounds)
    yield tenfold("trials", lambda n: trials(p.box_pac, 1000, n), 300)
    yield tenfold("m", lambda m: trials(p.box_pac, m, 300), 1000)
    yield tenfold("m", lambda m: trials(p.box_pac, m, 5), 1_000_000)
    yield tenfold("box dimension", lambda d: trials(p.hyperbox_pac(d), 1000, 300), 2)
    yield tenfold("variables", lambda k: trials(p.conjunction_pac(k), 500, 300), 16)
    ran = pacfn("curve box --sizes 1e7 --trials 3 --seed 1")
    yield f"three box trials at m = 10^7: {ran.seconds:.1f} s, {ran.megabytes:.0f} MB"


def learners(options):
    """One fit, on labels that the class cannot match where the learner allows that."""
    from sklearn.tree import DecisionTreeClassifier

    def fit(pac, noise, m):
        problem = lab.Problem(pac._replace(learn_fn=lambda _: p.never), noise=noise)
        return partial(pac.learn_fn, list(draw(lab.run_trial(problem, m)).examples))

    thresholds = p.erm(p.Stump(i / 50 - 1) for i in range(100))
    tree = p.from_estimator(DecisionTreeClassifier)
    for name, pac, noise in (
        ("learn_circle", p.circle_pac, 0),
        ("learn_stump", p.stump_pac, 0.2),
        ("learn_k_intervals(10)", p.k_intervals_pac(10), 0.2),
        ("erm of 100", p.stump_pac._replace(learn_fn=thresholds), 0.2),
        ("from_estimator(tree)", p.circle_pac._replace(learn_fn=tree), 0),
    ):
        yield _tenfold(options.rounds, f"{name}, m", partial(fit, pac, noise), 100_000)


def memory(options):
    """Peak memory of a whole process, as the trials grow a hundredfold."""
    counts = (10_000, 1_000_000)
    for function in ("measure_delta", "run_trials"):
        few, many = (
            process(
                sys.executable,
                "-c",
                "import pacfn as p, pacfn.lab as lab;"
                f"run = lab.{function}(p.half_line_pac, 0, {n}, risk='exact');"
                "p.eval_rand(run, p.mk_std_gen(1))",
            ).megabytes
            for n in counts
        )
        each = 1e6 * (many - few) / (counts[1] - counts[0])
        yield f"{function}: {few:.1f} MB to {many:.1f} MB, or {each:.1f} bytes a trial"


def workers(options):
    """`pacfn reproduce` on one worker and on two, which must print the same."""
    with tempfile.TemporaryDirectory() as out:
        line = f"reproduce --seed 42 --out {out} --jobs"
        one, two = in_turns(
            options.rounds, partial(pacfn, f"{line} 1"), partial(pacfn, f"{line} 2")
        )
    assert one.out == two.out
    yield f"{one.seconds / two.seconds:.2f} times ({one.seconds:.1f} s, {two.seconds:.1f} s)"
