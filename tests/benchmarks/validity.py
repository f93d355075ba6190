"""Whether the statistics keep their word, over more runs than a test has time for."""

from collections import Counter
from functools import partial

from hypothesis import settings
from joblib import Parallel, delayed
from support import CLOSED_FORMS, agrees, at_most, changed, closed_form_problem, draw, with_target
from timing import timed

import pacfn as p
from pacfn import bounds, lab, testing


def closed_forms(options):
    """Measured δ against every derived value."""
    n, outside = 10_000, 0
    for seed, row in enumerate(CLOSED_FORMS):
        run = lab.measure_delta(closed_form_problem(row), row["m"], n, risk="exact", jobs=-1)
        estimate = draw(run, seed)
        assert agrees(estimate.failures, n, row["delta"]), (row, estimate)
        outside += not estimate.ci_low <= row["delta"] <= estimate.ci_high
    yield (
        f"all {len(CLOSED_FORMS)} values agree at {n:,} trials each; "
        f"{outside} lie outside their 95% intervals"
    )


def _covers(problem, truth, seed):
    found = draw(lab.sample_complexity(problem, 0.01, 0.05), seed)
    return found.m_low <= truth <= found.m_high


def coverage(options):
    """How often the default interval of `sample_complexity` holds the true m."""
    midpoint = with_target(lab.named_problem("half-line"), p.HalfLine(0.5))
    for problem, truth, runs in ((lab.named_problem("interval"), 471, 1500), (midpoint, 149, 200)):
        hits = sum(Parallel(-1)(delayed(_covers)(problem, truth, seed) for seed in range(runs)))
        assert at_most(runs - hits, runs, 0.05)
        yield f"{problem.name}: {truth} is covered in {hits} of {runs} runs ({hits / runs:.1%})"


def verdicts(options):
    """`check_delta` at a loose error rate, with the true δ at the claim."""
    problem = changed(
        with_target(lab.named_problem("half-line-tightest"), p.HalfLine(0.5)), epsilon=0.1
    )
    m, rate, runs = 15, 0.2, 400
    for risk in ("exact", "sampled"):
        check = partial(testing.check_delta, problem, m, 0.9**m, error_rate=rate, budget=2000)
        done = Parallel(-1)(delayed(check)(seed=s, risk=risk, test_size=500) for s in range(runs))
        counts = Counter(each.verdict for each in done)
        # "holds" would be wrong for a claim any lower, so count it against the test too.
        decided = runs - counts["inconclusive"]
        assert at_most(decided, runs, rate)
        yield (
            f"{risk} error: {counts['violated']} violated and {counts['holds']} holds in {runs} "
            f"runs ({decided / runs:.1%}, where {rate:.0%} is allowed)"
        )


def hard_cases(options):
    """`find_hard_case` at its default budget, on ten seeds."""
    for name, dim, m, claim, false in (
        ("conjunction-as-published", 1, 100, bounds.finite_class(4).delta(100, 0.1), True),
        ("conjunction-as-published", 2, 100, bounds.finite_class(10).delta(100, 0.1), True),
        ("box", 2, 30, 0.9**30, True),
        ("box", 3, 40, 0.05, True),
        ("box", 2, 30, bounds.box_binomial(2).delta(30, 0.1), False),
        ("conjunction", 2, 100, bounds.finite_class(10).delta(100, 0.1), False),
    ):
        problem = lab.named_problem(name, dim, epsilon=0.2 if dim == 3 else 0.1)
        search = partial(testing.find_hard_case, problem, m, claim)
        runs = Parallel(-1)(delayed(timed)(partial(search, seed=seed)) for seed in range(10))
        found = sum(case.value_or(None) is not None for _, case in runs)
        assert false or not found
        yield (
            f"{name} (dim {dim}), the {'false' if false else 'true'} claim δ ≤ {claim:.3g} at "
            f"m = {m}: broken on {found} of 10 seeds, in at most {max(s for s, _ in runs):.1f} s"
        )


def sampled_coverage(options):
    """The same with a test set, on the problem whose true m is `box_binomial`'s."""
    runs = 24
    for dim, epsilon in ((4, 0.002), (16, 0.01)):
        truth = bounds.box_binomial(dim).sample_size(epsilon, 0.05)
        search = lab.sample_complexity(
            lab.named_problem("box-cross", dim), epsilon, 0.05, trials=100, risk="sampled"
        )
        found = Parallel(-1)(delayed(draw)(search, seed) for seed in range(runs))
        hits = sum(each.m_low <= truth <= each.m_high for each in found)
        assert at_most(runs - hits, runs, 0.05)
        ends = max(each.m_low for each in found), min(each.m_high for each in found)
        yield f"d = {dim}, ε = {epsilon}: {truth} is in {hits} of {runs} intervals; all hold {ends}"


def dimensions(options):
    """`vc_dimension` at its default budget, on ten seeds."""
    for name, dim in (
        *((name, None) for name in ("half-line", "circle", "stump", "interval")),
        *(("box", 2), ("box", 3), ("k-intervals", 3), ("conjunction", 5)),
    ):
        problem = lab.named_problem(name, dim)
        search = lab.vc_dimension(problem)
        runs = Parallel(-1)(delayed(timed)(partial(draw, search, seed)) for seed in range(10))
        dims = [found.dim for _, found in runs]
        assert max(dims) <= problem.vc_dimension
        yield (
            f"{problem.name}: {problem.vc_dimension} on {dims.count(problem.vc_dimension)} of 10 "
            f"seeds, in at most {max(seconds for seconds, _ in runs):.1f} s"
        )


def close_pairs(options):
    """`assert_consistent` on a midpoint learner that rounds to four digits, in ten fresh runs."""

    def learn(data):
        exact = p.learn_half_line(data)
        return exact if exact == p.never else p.HalfLine(round(exact.threshold, 4))

    caught, fresh = 0, settings(database=None, derandomize=False, phases=["generate"])
    for _ in range(10):
        try:
            testing.assert_consistent(p.half_line_pac._replace(learn_fn=learn), settings=fresh)
        except AssertionError:
            caught += 1
    yield f"caught in {caught} of 10 runs"
