"""`check_learner`: whether a model is sound, and which laws of learning it obeys."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Never, TypeAlias

import hypothesis
from hypothesis import Phase

from pacfn._base.checks import brief
from pacfn._base.types import X, Y
from pacfn.estimators.fitted import Model
from pacfn.lab import Learnable
from pacfn.testing.inputs.arrays import Arrays, Recipe
from pacfn.testing.inputs.cases import Cases
from pacfn.testing.inputs.source import Examples, Source, Wanted
from pacfn.testing.inputs.space import Space
from pacfn.testing.laws.table import LAWS, OWED, AnyLaw, why_not
from pacfn.testing.results import NOT_TRIED, LawCheck, LearnerCheck
from pacfn.testing.search.bench import TIMEOUT, TOLERANCE, Limits
from pacfn.testing.search.session import Session, Stopped, Task, datasets_in
from pacfn.testing.search.stages import ENOUGH_VARIED, Outcome
from pacfn.testing.search.subjects import Labels, Subject, subject_of

Checkable: TypeAlias = Model | Callable[[], Model] | Callable[[Never], object]
"""A model, a function that makes one, or a learner."""

_MOST = 60  # examples in a dataset from a problem


def check_learner(
    subject: Checkable | Learnable[X, Y],
    *laws: str,
    features: int = 2,
    labels: Labels = None,
    like: Checkable | None = None,
    examples: Iterable[Sequence[tuple[object, object]]] = (),
    tolerance: float = TOLERANCE,
    timeout: float | None = TIMEOUT,
    settings: hypothesis.settings | None = None,
) -> LearnerCheck:
    """Try a model on many datasets, and say whether it is sound. Print the result, or assert it.

    A law is a statement that should hold on every dataset, such as "a second fit equals a fresh
    one". Some laws are owed by every model, and decide the verdict. The others are traits, which a
    sound model may lack.

    Args:
        subject: A model with `fit` and `predict`, its class, or a function that makes one; a
            learner; or a problem, which brings its own points and targets.
        *laws: Names of laws, such as "refit" or "order", which must then all hold. By default every
            law that fits is checked, and only the owed ones decide.
        features: How many numbers a point has.
        labels: Every label that the model takes, such as `(-1, 1)`, or `float` for a regressor. By
            default 0, 1 and 2 if scikit-learn's tags allow three classes, and otherwise 0 and 1.
        like: A model or learner that the subject is meant to resemble. It is called the reference.
        examples: Datasets to try first, such as one from an earlier report.
        tolerance: How far apart two predictions of a regressor may be and still count as equal, as
            a share of the largest prediction; 1e-6 by default.
        timeout: The seconds that one fit, or one batch of predictions, may take. With None there
            is no limit, and the check runs in this process.
        settings: Hypothesis's settings, in place of its active profile. `max_examples` is the
            number of datasets for each law.

    Returns:
        The result of each law. It is true if the model passes.

    Raises:
        ValueError: If a named law does not exist, or does not fit the subject.
        TypeError: If the subject is no model, learner or problem.

    Examples:
        >>> import pacfn as p
        >>> check_learner(p.interval_pac, "consistent")
        <The model passes: it breaks none of the laws that were named.>
    """
    made = subject_of(subject, features, labels, like)
    limits = Limits.of(settings, tolerance, timeout, strict=True)
    return checked(made, laws, limits, datasets_in(examples))


def known_laws(names: Iterable[object]) -> None:
    for name in names:
        if not isinstance(name, str) or name not in LAWS:
            raise ValueError(
                f"there is no law {brief(name)}; the laws are {', '.join(map(repr, LAWS))}. "
                "Give each as an argument of its own"
            )


def checked(
    subject: Subject,
    named: Sequence[str],
    limits: Limits,
    examples: Sequence[Examples] = (),
    on_row: Callable[[LawCheck], object] = id,
) -> LearnerCheck:
    """`on_row` is told the result of each law as it ends."""
    known_laws(named)
    if not (examples or {Phase.generate, Phase.reuse} & set(limits.settings.phases)):
        raise ValueError("these settings have neither the phase generate nor reuse, so try nothing")
    unfit = {name: why for name, law in LAWS.items() if (why := why_not(law, subject))}
    for name in set(named) & set(unfit):
        raise ValueError(f"the law {name!r} does not fit, since {unfit[name]}")
    names = [name for name in LAWS if name in (named or LAWS) and name not in unfit]
    results: dict[str, LawCheck] = {}

    def record(found: LawCheck) -> None:
        found = replace(found, owed=bool(named) or found.name in OWED)
        if subject.reference and found.verdict == "fails" and not found.owed:
            found = replace(found, reference_holds=_holds(subject.reference, found.name, limits))
        results[found.name] = found
        on_row(found)

    _run(subject, names, limits, examples, record)
    for name in names[len(results) :]:
        results[name] = LawCheck(name, "unknown", NOT_TRIED, owed=bool(named) or name in OWED)
    asked_for = {"a problem", "a reference"}  # no one misses these
    left_out = {name: why for name, why in unfit.items() if not asked_for & {*LAWS[name].needs}}
    return LearnerCheck(results, {} if named else left_out, bool(named))


def _run(
    subject: Subject,
    names: Sequence[str],
    limits: Limits,
    examples: Sequence[Examples],
    record: Callable[[LawCheck], object],
) -> None:
    arrays, ended = cache(Arrays), list[bool]()

    def source(law: AnyLaw) -> Source:
        if isinstance(subject.home, Space):
            return arrays(subject.home, law.recipe or Recipe())
        wanted = Wanted(law.labels, both=law.labels != "one", distinct=law.distinct)
        return Cases(subject.home, wanted, None, 1 + wanted.both, _MOST)

    def on_outcome(name: str, outcome: Outcome) -> None:
        ended.append(_is_last(name, outcome))
        record(_result(name, outcome))

    # A law that starts processes needs to start from one in which the learner has never run.
    for _, together in groupby(names, lambda name: LAWS[name].screen is None):
        if not any(ended):
            tasks = {name: Task(LAWS[name], source(LAWS[name])) for name in together}
            Session(subject, tasks, limits, examples).run(on_outcome, _is_last)


def _is_last(name: str, outcome: Outcome) -> bool:
    """Whether it shows that the model hangs, or runs on no dataset."""
    if isinstance(outcome, Stopped):
        return True
    return name == "runs" and bool(outcome.flaw or outcome.skipped) and not outcome.passed


def _result(name: str, outcome: Outcome) -> LawCheck:
    flaw, skipped, law = outcome.flaw, outcome.skipped, LAWS[name]
    if flaw and flaw.by_chance:
        why = "Its answers differ from fit to fit, and no seed fixes them, so none can be compared."
        return LawCheck(name, "unknown", why)
    if flaw:
        return LawCheck(name, "fails", outcome.report, outcome.dataset)
    if not outcome.passed:
        why = skipped[0].heading if skipped else "No dataset was found that the law applies to."
        return LawCheck(name, "unknown", f"It ran on no dataset. {why}" if skipped else why)
    if law.needs_variety and outcome.varied < min(ENOUGH_VARIED, outcome.passed):
        why = "It nearly always gave one answer for all points, so the law was not put to the test."
        return LawCheck(name, "unknown", why)
    remark = f"It refused or raised on {len(skipped)} of {len(skipped) + outcome.passed} datasets."
    return LawCheck(name, "holds", remark if skipped else "")


def _holds(reference: Subject, name: str, limits: Limits) -> bool:
    if why_not(LAWS[name], reference):
        return False
    quick = hypothesis.settings(limits.settings, phases=[Phase.generate], database=None)
    return bool(checked(reference, [name], limits._replace(settings=quick))[name])
