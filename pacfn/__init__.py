"""PAC learning as pure functions: a port of the Haskell in "A Big-O for Learning".

`pacfn.bounds` has the formulas, `pacfn.lab` the measurements, and `pacfn.testing` the test kit.
"""

from pacfn._base import starting as _starting  # noqa: F401  # before the slow imports

# isort: split
from pacfn import _old_pickles
from pacfn._base.version import __version__
from pacfn.columns import Sample
from pacfn.columns.vectorized import vectorized
from pacfn.concepts.boxes import (
    Box,
    Point,
    box_interval,
    box_pac,
    learn_box,
    points_to_box,
    random_box,
    random_point,
)
from pacfn.concepts.circles import Circle, circle_pac, learn_circle
from pacfn.concepts.conjunctions import (
    BoolVector,
    Conjunction,
    Literal,
    LiteralVector,
    conjunction_pac,
    eval_literal,
    float_to_literal,
    learn_literal_expression,
    learn_literal_expression_as_published,
    points_to_bool_vector,
    random_bool_vector,
    random_literal,
    random_literal_expression,
    satisfies_literal,
    update_literal,
    update_literal_vector,
)
from pacfn.concepts.constants import Constant, always, never
from pacfn.concepts.finite_classes import erm
from pacfn.concepts.half_lines import (
    HalfLine,
    half_line_pac,
    learn_half_line,
    learn_half_line_loosest,
    learn_half_line_tightest,
)
from pacfn.concepts.half_spaces import HalfSpace, halfspace_pac, learn_halfspace
from pacfn.concepts.hyperboxes import Hyperbox, hyperbox_pac, learn_hyperbox
from pacfn.concepts.intervals import (
    Interval,
    get_positive_points,
    interval_pac,
    is_in_interval,
    learn_interval,
    points_to_interval,
    random_bounds,
    random_interval,
)
from pacfn.concepts.k_intervals import IntervalUnion, k_intervals_pac, learn_k_intervals
from pacfn.concepts.loose_intervals import (
    OpenInterval,
    learn_interval_loosest,
    learn_interval_widest_gap,
)
from pacfn.concepts.stumps import Stump, learn_stump, random_stump, stump_pac
from pacfn.estimators.fitted import estimator_of
from pacfn.estimators.learner import from_arrays, from_estimator
from pacfn.learners import randomised, run_learner
from pacfn.pac import (
    Concept,
    Dataset,
    Distribution,
    Learner,
    PACTuple,
    error_of,
    estimate_delta,
    is_incorrect,
    label_data,
    output_data,
    pac_evaluate,
    sample_from,
)
from pacfn.rand.control import attempt, filter_m, fold_m, lift_a2, zip_with_m
from pacfn.rand.distributions.combinators import mixture, such_that
from pacfn.rand.distributions.families import bernoulli, normal, uniform
from pacfn.rand.distributions.integers import random_int
from pacfn.rand.distributions.listed import choice, shuffle, weighted
from pacfn.rand.distributions.primitives import (
    random_bool,
    random_double,
    random_float,
    random_word64,
)
from pacfn.rand.distributions.scipy_laws import from_scipy
from pacfn.rand.monad import Do, Rand, do, fork, lift_rand
from pacfn.rand.outcomes import outcomes
from pacfn.rand.sampling import eval_rand, eval_rand_io, run_rand
from pacfn.rand.sequences import sequence, traverse, tuple_of, vector_of
from pacfn.rand.stdgen import StdGen, mk_std_gen, split
from pacfn.tracing import traced

_old_pickles.lead_to_new_homes()

__all__ = [
    "BoolVector",
    "Box",
    "Circle",
    "Concept",
    "Conjunction",
    "Constant",
    "Dataset",
    "Distribution",
    "Do",
    "HalfLine",
    "HalfSpace",
    "Hyperbox",
    "Interval",
    "IntervalUnion",
    "Learner",
    "Literal",
    "LiteralVector",
    "OpenInterval",
    "PACTuple",
    "Point",
    "Rand",
    "Sample",
    "StdGen",
    "Stump",
    "__version__",
    "always",
    "attempt",
    "bernoulli",
    "box_interval",
    "box_pac",
    "choice",
    "circle_pac",
    "conjunction_pac",
    "do",
    "erm",
    "error_of",
    "estimate_delta",
    "estimator_of",
    "eval_literal",
    "eval_rand",
    "eval_rand_io",
    "filter_m",
    "float_to_literal",
    "fold_m",
    "fork",
    "from_arrays",
    "from_estimator",
    "from_scipy",
    "get_positive_points",
    "half_line_pac",
    "halfspace_pac",
    "hyperbox_pac",
    "interval_pac",
    "is_in_interval",
    "is_incorrect",
    "k_intervals_pac",
    "label_data",
    "learn_box",
    "learn_circle",
    "learn_half_line",
    "learn_half_line_loosest",
    "learn_half_line_tightest",
    "learn_halfspace",
    "learn_hyperbox",
    "learn_interval",
    "learn_interval_loosest",
    "learn_interval_widest_gap",
    "learn_k_intervals",
    "learn_literal_expression",
    "learn_literal_expression_as_published",
    "learn_stump",
    "lift_a2",
    "lift_rand",
    "mixture",
    "mk_std_gen",
    "never",
    "normal",
    "outcomes",
    "output_data",
    "pac_evaluate",
    "points_to_bool_vector",
    "points_to_box",
    "points_to_interval",
    "random_bool",
    "random_bool_vector",
    "random_bounds",
    "random_box",
    "random_double",
    "random_float",
    "random_int",
    "random_interval",
    "random_literal",
    "random_literal_expression",
    "random_point",
    "random_stump",
    "random_word64",
    "randomised",
    "run_learner",
    "run_rand",
    "sample_from",
    "satisfies_literal",
    "sequence",
    "shuffle",
    "split",
    "stump_pac",
    "such_that",
    "traced",
    "traverse",
    "tuple_of",
    "uniform",
    "update_literal",
    "update_literal_vector",
    "vector_of",
    "vectorized",
    "weighted",
    "zip_with_m",
]
