"""The laboratory: exact error, curves, the true sample size, tables, VC dimension and figures."""

from pacfn.lab.catalogue import named_problem
from pacfn.lab.exact.error import true_error
from pacfn.lab.plots.curves import plot_curve, plot_errors
from pacfn.lab.plots.growth import plot_complexity
from pacfn.lab.plots.picture import plot_trial
from pacfn.lab.problem import Learnable, Problem
from pacfn.lab.questions.complexity import Complexity, sample_complexity
from pacfn.lab.questions.curves import Curve, measure_curve
from pacfn.lab.questions.delta import Trials, measure_delta, run_trials
from pacfn.lab.questions.estimate import Estimate
from pacfn.lab.questions.one_trial import run_trial
from pacfn.lab.questions.shattering import labellings, shatters
from pacfn.lab.questions.vc import VCDimension, vc_dimension
from pacfn.lab.report.terms import Risk
from pacfn.lab.tables.problem import from_data
from pacfn.lab.trial import Trial

__all__ = [
    "Complexity",
    "Curve",
    "Estimate",
    "Learnable",
    "Problem",
    "Risk",
    "Trial",
    "Trials",
    "VCDimension",
    "from_data",
    "labellings",
    "measure_curve",
    "measure_delta",
    "named_problem",
    "plot_complexity",
    "plot_curve",
    "plot_errors",
    "plot_trial",
    "run_trial",
    "run_trials",
    "sample_complexity",
    "shatters",
    "true_error",
    "vc_dimension",
]
