"""From a problem to its setting. No question asks which kind a problem is."""

from typing import get_args

from pacfn._base import checks
from pacfn._base.types import X, Y
from pacfn.lab.problem import Learnable, as_problem, labels_of
from pacfn.lab.report.terms import Risk
from pacfn.lab.settings.drawn import Drawn
from pacfn.lab.settings.growing import Growing
from pacfn.lab.settings.setting import TEST_SIZE, Setting
from pacfn.lab.tables.held_out import HeldOut, TableLabels


def setting_of(
    pac: Learnable[X, Y],
    risk: Risk | None = None,
    test_size: int | None = None,
    *,
    exact_if_possible: bool = False,
) -> Setting[X, Y]:
    """With no `risk` or `test_size`, error is exact if that is cheap, or else a test set grows.

    A `test_size` alone asks for sampled error. With `exact_if_possible` it is used only where error
    cannot be exact, and each sampled figure carries its uncertainty.
    """
    if risk not in (None, *get_args(Risk)):
        raise ValueError(f"risk must be 'sampled' or 'exact', got {risk!r}")
    problem = as_problem(pac)
    if test_size is not None:
        test_size = checks.whole("test_size", test_size, 1)
    elif risk == "sampled":
        test_size = TEST_SIZE
    if isinstance(labels := labels_of(problem), TableLabels):
        return HeldOut(problem, risk, test_size, labels)
    if risk != "exact" and (exact_if_possible or test_size is None):
        return Growing(problem, risk, test_size)
    return Drawn(problem, risk or "sampled", test_size)
