"""The laboratory: exact error, kept trials, the true sample size, and figures."""

from pacfn.lab.catalogue import named_problem
from pacfn.lab.complexity import Complexity, sample_complexity
from pacfn.lab.estimate import Estimate
from pacfn.lab.figures import plot_complexity, plot_curve, plot_errors
from pacfn.lab.picture import plot_trial
from pacfn.lab.problem import Learnable, Problem
from pacfn.lab.risk import true_error
from pacfn.lab.trial import Risk, Trial, run_trial
from pacfn.lab.trials import Trials, measure_delta, run_trials

__all__ = [
    "Complexity",
    "Estimate",
    "Learnable",
    "Problem",
    "Risk",
    "Trial",
    "Trials",
    "measure_delta",
    "named_problem",
    "plot_complexity",
    "plot_curve",
    "plot_errors",
    "plot_trial",
    "run_trial",
    "run_trials",
    "sample_complexity",
    "true_error",
]
