"""Do the intervals from one table hold the truth about the population that it came from?"""

import warnings

import numpy as np
import populations as pop
from joblib import Parallel, delayed
from populations import Kind
from support import draw

from pacfn import lab, testing

TABLES = 100
PLAIN = Kind(pop.bells, 1000)
IN_TIME = Kind(pop.series, 2000, options={"horizon": 500})
GROUPS = Kind(pop.patients, 300)
AMOUNTS = Kind(pop.plane, 1000, pop.squared, {"loss": pop.squared})
TESTED = Kind(pop.bells, 100, test=5000)
# The kind of table, the model, ε and δ.
GOALS = {
    "plain": (PLAIN, pop.nearer_mean, 0.15, 0.05),
    "300 rows": (Kind(pop.bells, 300), pop.nearer_mean, 0.125, 0.05),
    "rare class": (
        Kind(pop.rare, 2000, pop.missed, {"scoring": "recall"}),
        pop.nearer_mean,
        0.25,
        0.2,
    ),
    "groups": (GROUPS, pop.nearer_mean, 0.15, 0.1),
    "time order": (IN_TIME, pop.nearer_mean, 0.18, 0.1),
    "regression": (AMOUNTS, pop.ridge, 1.4, 0.1),
    "a large test set": (TESTED, pop.nearer_mean, 0.12, 0.2),
}


def true_size(kind, train, epsilon, delta):
    low, high = 4, 512
    while high - low > 1:
        m = (low + high) // 2
        met = np.mean(kind.true_losses(train, m, 1500) > epsilon) <= delta
        low, high = (low, m) if met else (m, high)
    return high


def _answers(name, truth, seed):
    warnings.simplefilter("ignore")
    kind, train, epsilon, delta = GOALS[name]
    table = kind.table(train, epsilon, seed)
    found = draw(lab.measure_delta(table, truth, 200), seed)
    try:
        trials = 1000 if name == "plain" else 200
        size = draw(lab.sample_complexity(table, epsilon, delta, trials=trials), seed)
    except lab.GoalNotMet as unmet:
        return found.ci_low, found.ci_high, unmet.m_low, np.inf
    return found.ci_low, found.ci_high, size.m_low, size.m_high


def table_intervals(options):
    """The 95% intervals for m, and for δ at the true m, on fresh tables."""
    for name, (kind, train, epsilon, delta) in GOALS.items():
        m = true_size(kind, train, epsilon, delta)
        truth = np.mean(kind.true_losses(train, m, 4000) > epsilon)
        runs = Parallel(-1)(delayed(_answers)(name, m, seed) for seed in range(TABLES))
        low, high, m_low, m_high = np.array(runs).T
        ratio = np.median(np.where(m_high < np.inf, m_high / m_low.clip(1, 1e9), np.inf))
        yield (
            f"{name}: m = {m} is held by {np.mean((m_low <= m) & (m <= m_high)):.0%} of {TABLES}"
            f", with a median high/low of {ratio:.1f}; δ = {truth:.3f} by "
            f"{np.mean((low <= truth) & (truth <= high)):.0%}, {np.median(high - low):.2f} wide"
        )


def _verdict(seed):
    table = Kind(pop.bells, 2000).table(pop.nearer_mean, 0.099, seed)
    return testing.check_delta(table, 300, 0.3, seed=seed).verdict


def impossible_claims(options):
    """`check_delta` on 1,000 tables of 2,000 rows, at ε = 0.099 where 0.10 is the least error."""
    verdicts = Parallel(-1)(map(delayed(_verdict), range(1000)))
    yield str({each: verdicts.count(each) for each in ("holds", "inconclusive", "violated")})


SMALL = Kind(pop.bells, 400)
F1 = Kind(pop.rare, 600, pop.one_less_f1, {"loss": pop.one_less_f1})
SHARES = (0.03, 0.2, 0.5, 0.8)
PAIRS = {
    "nearer mean, linear": (SMALL, pop.nearer_mean, pop.linear, SHARES),
    "nearer mean, nearest neighbour": (SMALL, pop.nearer_mean, pop.nearest_neighbour, SHARES),
    "linear, nearest neighbour, in groups": (
        *(Kind(pop.patients, 100), pop.linear, pop.nearest_neighbour),
        SHARES,
    ),
    "two ridges": (AMOUNTS._replace(size=400), pop.ridge, pop.strong_ridge, SHARES),
    "F1": (F1, pop.nearer_mean, pop.linear, SHARES),
    "a time series": (
        *(Kind(pop.series, 1000, options={"horizon": 50}), pop.nearer_mean, pop.nearest_neighbour),
        (0.03, 0.2, 0.45),
    ),
    "a test set": (Kind(pop.bells, 200, test=500), pop.nearer_mean, pop.linear, (0.1, 0.5, 1)),
}


def _differences(name, sizes, seed):
    warnings.simplefilter("ignore")
    kind, one, other, _ = PAIRS[name]
    found = draw(lab.compare(kind.table(one, 0.1, seed), kind.learner(other), sizes, 30), seed)
    return [(each.mean, each.ci_low, each.ci_high) for each in found]


def _true_difference(kind, one, other, m):
    if kind.draw is not pop.series:
        return np.mean(
            kind.true_losses(one, m, 1500, 3000) - kind.true_losses(other, m, 1500, 3000)
        )
    rng, found = np.random.default_rng(m), []
    for _ in range(10_000):  # on the rows that follow, which are like the last ones trained on
        x, y, _ = pop.series(rng, m + kind.options["horizon"])
        losses = [kind.loss(y[m:], train(x[:m], y[:m])(x[m:])) for train in (one, other)]
        found.append(losses[0] - losses[1])
    return np.mean(found)


def comparisons(options):
    """The 95% interval of `compare`: its coverage, and its width over the least that would do."""
    for name, (kind, one, other, shares) in PAIRS.items():
        sizes = [round(share * kind.size) for share in shares]
        truths = Parallel(-1)(delayed(_true_difference)(kind, one, other, m) for m in sizes)
        runs = Parallel(-1)(delayed(_differences)(name, sizes, seed) for seed in range(200))
        mean, low, high = np.transpose(runs, (2, 0, 1))
        held = ((low <= truths) & (truths <= high)).mean(axis=0)
        widths = np.median(high - low, axis=0) / 2 / np.quantile(abs(mean - truths), 0.95, axis=0)
        said = [f"m = {m}: {h:.0%}, {w:.2f}" for m, h, w in zip(sizes, held, widths, strict=True)]
        yield f"{name}, 200 tables. {'; '.join(said)}"
