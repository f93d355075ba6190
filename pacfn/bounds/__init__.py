"""How many examples suffice, and how many are necessary. See docs/bounds.md."""

from pacfn.bounds.counting import (
    compression,
    hoeffding_one_sided,
    rademacher,
    support_binomial,
    vc_consistent,
    vc_sauer,
)
from pacfn.bounds.holdout import holdout_error, holdout_size
from pacfn.bounds.lower import LowerBound, box_lower, vc_lower
from pacfn.bounds.solvers import Bound, NoGuarantee
from pacfn.bounds.upper import (
    agnostic_erm,
    angluin_laird,
    box_binomial,
    box_union,
    conjunction_binomial,
    consistent_interval,
    finite_class,
    half_line,
    hoeffding,
    vc_anthony_bartlett,
    vc_blumer,
    vc_deviation,
)

__all__ = [
    "Bound",
    "LowerBound",
    "NoGuarantee",
    "agnostic_erm",
    "angluin_laird",
    "box_binomial",
    "box_lower",
    "box_union",
    "compression",
    "conjunction_binomial",
    "consistent_interval",
    "finite_class",
    "half_line",
    "hoeffding",
    "hoeffding_one_sided",
    "holdout_error",
    "holdout_size",
    "rademacher",
    "support_binomial",
    "vc_anthony_bartlett",
    "vc_blumer",
    "vc_consistent",
    "vc_deviation",
    "vc_lower",
    "vc_sauer",
]
