"""From a problem to its setting. No question asks which kind a problem is."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import get_args

from pacfn import _checks
from pacfn._types import A, X, Y
from pacfn.lab.problem import Learnable, as_problem, labels_of
from pacfn.lab.report.terms import Risk
from pacfn.lab.settings.drawn import Drawn
from pacfn.lab.settings.setting import TEST_SIZE, NoExactError, Setting
from pacfn.lab.tables.held_out import HeldOut, TableLabels


def setting_of(
    pac: Learnable[X, Y],
    risk: Risk | None = "sampled",
    test_size: int = TEST_SIZE,
    most_listed: float = math.inf,
) -> Setting[X, Y]:
    """With no `risk`, error is exact, unless the problem plainly has no exact error."""
    if risk not in (None, *get_args(Risk)):
        raise ValueError(f"risk must be 'sampled' or 'exact', got {risk!r}")
    problem, test_size = as_problem(pac), _checks.whole("test_size", test_size, 1)
    if isinstance(labels := labels_of(problem), TableLabels):
        return HeldOut(problem, risk or "held-out", test_size, labels)
    if risk is None:
        with suppress(NoExactError):
            return Drawn(problem, "exact", test_size, most_listed, chosen=True)
    return Drawn(problem, risk or "sampled", test_size)


def or_sampled(
    measure: Callable[[Setting[X, Y]], A], setting: Setting[X, Y], risk: Risk | None
) -> A:
    """Run `measure`, and again with sampled error if pacfn chose exact and a trial has none."""
    try:
        return measure(setting)
    except NoExactError:
        if risk is not None:
            raise
    return measure(setting_of(setting.problem, "sampled", setting.test_size))
