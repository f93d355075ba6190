"""`check_learner`: which laws of learning a model obeys."""

from collections.abc import Callable
from functools import partial
from typing import Never

import hypothesis
from hypothesis import Phase
from hypothesis.errors import Unsatisfiable

from pacfn._base.checks import brief
from pacfn._base.quiet import quietly
from pacfn._base.types import X, Y
from pacfn.estimators.encoding import Names
from pacfn.estimators.fitted import Model
from pacfn.lab import Learnable
from pacfn.testing.laws.fitting import runs
from pacfn.testing.laws.results import LawCheck, LearnerCheck
from pacfn.testing.laws.subjects import Subject, subject_of
from pacfn.testing.laws.table import LAWS, WHY_NOT
from pacfn.testing.search.bench import TIMEOUT, TOLERANCE, Bench, Judge
from pacfn.testing.search.reports import Flaw
from pacfn.testing.search.stages import Limits, Search

_HASTE = 10  # times shorter is the time limit, once a model is known not always to end


def check_learner(
    subject: Model | Callable[[], Model] | Callable[[Never], object] | Learnable[X, Y],
    *laws: str,
    features: int = 2,
    labels: Names | None = None,
    tolerance: float = TOLERANCE,
    timeout: float | None = TIMEOUT,
    settings: hypothesis.settings | None = None,
) -> LearnerCheck:
    """Try a learner on many small datasets, and say which laws it obeys. Print the result.

    `subject` is a model with `fit` and `predict` (an instance, a class or a function that makes
    one), a learner, or a problem, which brings its own points and targets. `laws` are names such
    as "pure" and "stumps"; by default, all that fit. No model need obey them all.

    features: how many numbers a point has.
    labels: the model's own names for False and True, such as `(-1, 1)`, or `float` for a regressor.
    tolerance: how far apart two amounts may be, as a share of the largest that is expected.
    timeout: the seconds that one fit, or one batch of predictions, may take.
    settings: Hypothesis's, in place of its active profile.
    """
    for name in laws:
        if not isinstance(name, str) or name not in LAWS:
            raise ValueError(
                f"there is no law {brief(name)}; the laws are {', '.join(map(repr, LAWS))}. "
                "Give each as an argument of its own"
            )
    limits, made = Limits.of(settings, tolerance, timeout), subject_of(subject, features, labels)
    if not {Phase.generate, Phase.reuse} & set(limits.settings.phases):
        raise ValueError("these settings have neither the phase generate nor reuse, so try nothing")
    unfit = {
        name: WHY_NOT[need]
        for name, law in LAWS.items()
        for need in law.needs[::-1]
        if need not in made.has
    }
    for name in set(laws) & set(unfit):
        raise ValueError(f"the law {name!r} does not fit, since {unfit[name]}")
    results: dict[str, LawCheck] = {}
    crashes = hangs = False
    with quietly():  # models warn of datasets as odd as these
        for name in LAWS:
            if name in (laws or LAWS) and name not in unfit:
                results[name], ended = _checked(name, made, limits, crashes, hangs)
                crashes |= name == "runs" and not results[name]
                hangs |= not ended
    left_out = (
        {} if laws else {name: why for name, why in unfit.items() if why != WHY_NOT["a problem"]}
    )
    return LearnerCheck(results, left_out)


def _checked(
    name: str, subject: Subject, limits: Limits, crashes: bool, hangs: bool
) -> tuple[LawCheck, bool]:
    """With whether it ended. What an earlier law has reported should not fill every other row."""
    law, forgiving = LAWS[name], crashes and name != "one label"
    judge = partial(_where_it_runs, law.judge) if forgiving else law.judge
    if hangs and limits.timeout:
        limits = limits._replace(timeout=limits.timeout / _HASTE)
    if forgiving:
        calm = {*limits.settings.suppress_health_check, hypothesis.HealthCheck.filter_too_much}
        limits = limits._replace(
            settings=hypothesis.settings(limits.settings, suppress_health_check=calm)
        )
    try:
        failure = Search(name, judge, subject.cases(law), limits).run(shrink_hangs=not hangs)
    except Unsatisfiable:
        why = "It ran on no dataset." if forgiving else "No dataset with two labels was found."
        return LawCheck(name, "unknown", why), True
    if failure is None:
        return LawCheck(name, "holds", "On the datasets where it runs." if forgiving else ""), True
    if failure.never_ends and hangs:
        return LawCheck(name, "unknown", "It was stopped, since it does not always end."), False
    return LawCheck(name, "fails", failure.report, failure.examples), not failure.never_ends


def _where_it_runs(judge: Judge[X, Y], bench: Bench[X, Y]) -> Flaw | None:
    flaw = bench.judged_by(judge)
    hypothesis.assume(not (flaw and bench.judged_by(runs)))
    return flaw
