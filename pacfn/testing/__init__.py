"""Logical and statistical checks for any learner. See docs/testing.md."""

try:
    import hypothesis as _hypothesis  # noqa: F401
except ModuleNotFoundError as _error:
    raise ModuleNotFoundError(
        "pacfn.testing needs Hypothesis. Install the extra pacfn[testing]: "
        'pip install ".[testing]" in a clone, or just pip install hypothesis',
        name="hypothesis",
    ) from _error

from pacfn.testing.assertions import (
    assert_agrees,
    assert_consistent,
    assert_erm,
    assert_monotone,
    assert_no_false_positives,
    assert_order_invariant,
    assert_pure,
)
from pacfn.testing.chances.delta import DeltaCheck, assert_pac, check_delta
from pacfn.testing.chances.hard_cases import HardCase, find_hard_case
from pacfn.testing.chances.sequential import ProbabilityCheck, Verdict, check_probability
from pacfn.testing.inputs.strategies import datasets, values
from pacfn.testing.inputs.synthetic import synthetic_data
from pacfn.testing.pytest_laws import parametrize_with_laws
from pacfn.testing.results import LawCheck, LearnerCheck
from pacfn.testing.verdict import check_learner

__all__ = [
    "DeltaCheck",
    "HardCase",
    "LawCheck",
    "LearnerCheck",
    "ProbabilityCheck",
    "Verdict",
    "assert_agrees",
    "assert_consistent",
    "assert_erm",
    "assert_monotone",
    "assert_no_false_positives",
    "assert_order_invariant",
    "assert_pac",
    "assert_pure",
    "check_delta",
    "check_learner",
    "check_probability",
    "datasets",
    "find_hard_case",
    "parametrize_with_laws",
    "synthetic_data",
    "values",
]
