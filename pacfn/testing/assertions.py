"""One law at a time, on a problem's own points and targets. Each raises an `AssertionError`."""

from collections.abc import Iterable
from typing import Any

import hypothesis
from hypothesis.strategies import SearchStrategy

from pacfn import Dataset, Learner, eval_rand, mk_std_gen, sample_from
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.columns.labels import holds
from pacfn.lab import Learnable
from pacfn.lab.problem import as_problem
from pacfn.testing.inputs.cases import Cases, with_targets
from pacfn.testing.inputs.contents import copies
from pacfn.testing.inputs.source import Wanted
from pacfn.testing.laws.table import LAWS, ONLY_ASSERTED
from pacfn.testing.search.bench import TIMEOUT, TOLERANCE, Limits
from pacfn.testing.search.session import Session, Task, datasets_in
from pacfn.testing.search.stages import Outcome
from pacfn.testing.search.subjects import Subject


def assert_consistent(
    pac: Learnable[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
    tolerance: float = TOLERANCE,
    timeout: float | None = TIMEOUT,
) -> None:
    """Fail unless the hypothesis gets every training example right, on each dataset tried.

    The labels are the target's own, even if the problem has noise.

    Args:
        pac: A `PACTuple` or a `Problem`, which gives the learner, the points and the targets.
        settings: Hypothesis's settings, in place of its active profile.
        points: A Hypothesis strategy for points, in place of the problem's distribution.
        min_size: The fewest examples in a dataset.
        max_size: The most examples in a dataset; 400 by default.
        examples: Datasets to try first, such as one from an earlier report.
        tolerance: How far apart two predictions of a regressor may be and still count as equal, as
            a share of the largest prediction; 1e-6 by default.
        timeout: The seconds that one fit, or one batch of predictions, may take. With None there is
            no limit, and the check runs in this process.

    Raises:
        AssertionError: With the smallest dataset found that shows the failure.

    Examples:
        >>> import pacfn as p
        >>> assert_consistent(p.interval_pac, max_size=10)
    """
    __tracebackhide__ = True
    sizes, limits = (min_size, max_size), Limits.of(settings, tolerance, timeout, strict=False)
    _assert("consistent", pac, points, sizes, examples, limits)


def assert_no_false_positives(
    pac: Learnable[X, bool],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, bool]] = (),
    tolerance: float = TOLERANCE,
    timeout: float | None = TIMEOUT,
) -> None:
    """Fail if the hypothesis is found to be true at a point where the target is false.

    The labels are the target's own, even if the problem has noise.

    Args:
        pac: A `PACTuple` or a `Problem`, which gives the learner, the points and the targets.
        settings: Hypothesis's settings, in place of its active profile.
        points: A Hypothesis strategy for points, in place of the problem's distribution.
        min_size: The fewest examples in a dataset.
        max_size: The most examples in a dataset; 400 by default.
        examples: Datasets to try first, such as one from an earlier report.
        tolerance: How far apart two predictions of a regressor may be and still count as equal, as
            a share of the largest prediction; 1e-6 by default.
        timeout: The seconds that one fit, or one batch of predictions, may take. With None there is
            no limit, and the check runs in this process.

    Raises:
        AssertionError: With the smallest dataset found that shows the failure.
    """
    __tracebackhide__ = True
    if points is None:
        _check_two_classes(pac)
    sizes, limits = (min_size, max_size), Limits.of(settings, tolerance, timeout, strict=False)
    _assert("no false positives", pac, points, sizes, examples, limits)


def assert_monotone(
    pac: Learnable[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
    tolerance: float = TOLERANCE,
    timeout: float | None = TIMEOUT,
) -> None:
    """Fail if adding training examples is found to turn a right prediction into a wrong one.

    The labels are the target's own, even if the problem has noise.

    Args:
        pac: A `PACTuple` or a `Problem`, which gives the learner, the points and the targets.
        settings: Hypothesis's settings, in place of its active profile.
        points: A Hypothesis strategy for points, in place of the problem's distribution.
        min_size: The fewest examples in a dataset.
        max_size: The most examples in a dataset; 400 by default.
        examples: Datasets to try first, such as one from an earlier report.
        tolerance: How far apart two predictions of a regressor may be and still count as equal, as
            a share of the largest prediction; 1e-6 by default.
        timeout: The seconds that one fit, or one batch of predictions, may take. With None there is
            no limit, and the check runs in this process.

    Raises:
        AssertionError: With the smallest dataset found that shows the failure.
    """
    __tracebackhide__ = True
    sizes, limits = (min_size, max_size), Limits.of(settings, tolerance, timeout, strict=False)
    _assert("monotone", pac, points, sizes, examples, limits)


def assert_order_invariant(
    pac: Learnable[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
    tolerance: float = TOLERANCE,
    timeout: float | None = TIMEOUT,
) -> None:
    """Fail if shuffling the training examples is found to change a prediction, other than at a tie.

    If the problem has noise, some labels are flipped.

    Args:
        pac: A `PACTuple` or a `Problem`, which gives the learner, the points and the targets.
        settings: Hypothesis's settings, in place of its active profile.
        points: A Hypothesis strategy for points, in place of the problem's distribution.
        min_size: The fewest examples in a dataset.
        max_size: The most examples in a dataset; 400 by default.
        examples: Datasets to try first, such as one from an earlier report.
        tolerance: How far apart two predictions of a regressor may be and still count as equal, as
            a share of the largest prediction; 1e-6 by default.
        timeout: The seconds that one fit, or one batch of predictions, may take. With None there is
            no limit, and the check runs in this process.

    Raises:
        AssertionError: With the smallest dataset found that shows the failure.
    """
    __tracebackhide__ = True
    sizes, limits = (min_size, max_size), Limits.of(settings, tolerance, timeout, strict=False)
    _assert("order", pac, points, sizes, examples, limits)


def assert_agrees(
    pac: Learnable[X, Y],
    reference: Learner[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
    tolerance: float = TOLERANCE,
    timeout: float | None = TIMEOUT,
) -> None:
    """Fail if the problem's learner and `reference`, another learner, are found to predict apart.

    If the problem has noise, some labels are flipped.

    Args:
        pac: A `PACTuple` or a `Problem`, which gives the learner, the points and the targets.
        reference: Another learner, such as a slow and plain one.
        settings: Hypothesis's settings, in place of its active profile.
        points: A Hypothesis strategy for points, in place of the problem's distribution.
        min_size: The fewest examples in a dataset.
        max_size: The most examples in a dataset; 400 by default.
        examples: Datasets to try first, such as one from an earlier report.
        tolerance: How far apart two predictions of a regressor may be and still count as equal, as
            a share of the largest prediction; 1e-6 by default.
        timeout: The seconds that one fit, or one batch of predictions, may take. With None there is
            no limit, and the check runs in this process.

    Raises:
        AssertionError: With the smallest dataset found that shows the failure.
    """
    __tracebackhide__ = True
    sizes, limits = (min_size, max_size), Limits.of(settings, tolerance, timeout, strict=False)
    _assert("agrees", pac, points, sizes, examples, limits, _learner(reference))


def assert_erm(
    pac: Learnable[X, Y],
    reference: Learner[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
    tolerance: float = TOLERANCE,
    timeout: float | None = TIMEOUT,
) -> None:
    """Fail if the learner is found to get more of its examples wrong than `reference` does.

    The labels are any at all, and a point may come twice. ERM is empirical risk minimisation.

    Args:
        pac: A `PACTuple` or a `Problem`, which gives the learner, the points and the targets.
        reference: Another learner, such as a slow and plain one.
        settings: Hypothesis's settings, in place of its active profile.
        points: A Hypothesis strategy for points, in place of the problem's distribution.
        min_size: The fewest examples in a dataset.
        max_size: The most examples in a dataset; 400 by default.
        examples: Datasets to try first, such as one from an earlier report.
        tolerance: How far apart two predictions of a regressor may be and still count as equal, as
            a share of the largest prediction; 1e-6 by default.
        timeout: The seconds that one fit, or one batch of predictions, may take. With None there is
            no limit, and the check runs in this process.

    Raises:
        AssertionError: With the smallest dataset found that shows the failure.
    """
    __tracebackhide__ = True
    sizes, limits = (min_size, max_size), Limits.of(settings, tolerance, timeout, strict=False)
    _assert("erm", pac, points, sizes, examples, limits, _learner(reference))


def assert_pure(
    pac: Learnable[X, Y],
    *,
    settings: hypothesis.settings | None = None,
    points: SearchStrategy[X] | None = None,
    min_size: Int = 0,
    max_size: Int | None = None,
    examples: Iterable[Dataset[X, Y]] = (),
    tolerance: float = TOLERANCE,
    timeout: float | None = TIMEOUT,
) -> None:
    """Fail, and say why, unless the learner and its concepts are functions that change nothing.

    It fails if the learner gives two different concepts for one dataset, keeps something between
    calls, changes its examples, or returns a concept whose answer changes when it is asked again.
    If the problem has noise, some labels are flipped.

    Args:
        pac: A `PACTuple` or a `Problem`, which gives the learner, the points and the targets.
        settings: Hypothesis's settings, in place of its active profile.
        points: A Hypothesis strategy for points, in place of the problem's distribution.
        min_size: The fewest examples in a dataset.
        max_size: The most examples in a dataset; 400 by default.
        examples: Datasets to try first, such as one from an earlier report.
        tolerance: How far apart two predictions of a regressor may be and still count as equal, as
            a share of the largest prediction; 1e-6 by default.
        timeout: The seconds that one fit, or one batch of predictions, may take. With None there is
            no limit, and the check runs in this process.

    Raises:
        AssertionError: With the smallest dataset found that shows the failure.
    """
    __tracebackhide__ = True
    sizes, limits = (min_size, max_size), Limits.of(settings, tolerance, timeout, strict=False)
    _assert("pure", pac, points, sizes, examples, limits)


def _assert(
    name: str,
    pac: Learnable[Any, Any],
    points: SearchStrategy[object] | None,
    sizes: tuple[Int, Int | None],
    examples: Iterable[Dataset[object, object]],
    limits: Limits,
    reference: Learner[Any, Any] | None = None,
) -> None:
    __tracebackhide__ = True
    law, problem, found = (LAWS | ONLY_ASSERTED)[name], as_problem(pac), list[Outcome]()
    task = Task(law, Cases(problem, Wanted(law.labels), points, *sizes))
    subject = Subject(problem.pac.learn_fn, problem, reference and Subject(reference, problem))
    session = Session(subject, {name: task}, limits, datasets_in(examples))
    session.run(lambda _, outcome: found.append(outcome), lambda *_: True)
    if found[0].flaw:
        raise AssertionError(found[0].report)


def _learner(reference: Learner[X, Y]) -> Learner[X, Y]:
    if not checks.is_function(reference):
        raise TypeError(
            "reference must be a learner, which is a function from examples to a concept (a "
            f"PACTuple's is its .learn_fn), got {checks.brief(reference)}"
        )
    return reference


def _check_two_classes(problem: Learnable[X, bool]) -> None:
    """Other labels are a misuse of the check, and no fault of the learner's."""
    pac, gen = with_targets(problem), mk_std_gen(0)
    points = eval_rand(sample_from(300, pac.distribution), gen)
    holds(eval_rand(pac.generate_concept, gen), copies(points))
