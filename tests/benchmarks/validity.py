"""Whether the statistics keep their word, over more runs than a test has time for."""

from collections import Counter
from functools import partial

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
        ("box", 2, 30, bounds.box_binomial(2).delta(30, 0.1), False),
        ("conjunction", 2, 100, bounds.finite_class(10).delta(100, 0.1), False),
    ):
        search = partial(testing.find_hard_case, changed(lab.named_problem(name, dim), epsilon=0.1))
        runs = [timed(partial(search, m, claim, seed=seed)) for seed in range(10)]
        found = sum(case.value_or(None) is not None for _, case in runs)
        assert false or not found
        yield (
            f"{name} (dim {dim}), the {'false' if false else 'true'} claim δ ≤ {claim:.3g} at "
            f"m = {m}: broken on {found} of 10 seeds, in at most {max(s for s, _ in runs):.1f} s"
        )
