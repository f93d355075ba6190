"""The laboratory: exact error, curves, the true sample size, tables, VC dimension and figures."""

from pacfn.lab.catalogue import named_problem
from pacfn.lab.exact.error import true_error
from pacfn.lab.plots.comparison import plot_comparison
from pacfn.lab.plots.curves import plot_curve, plot_errors
from pacfn.lab.plots.forecast import plot_forecast
from pacfn.lab.plots.growth import plot_complexity
from pacfn.lab.plots.picture import plot_trial
from pacfn.lab.problem import Learnable, Problem
from pacfn.lab.questions.compare import Comparison, Difference, compare
from pacfn.lab.questions.complexity import Complexity, sample_complexity
from pacfn.lab.questions.curves import Curve, measure_curve
from pacfn.lab.questions.delta import Trials, measure_delta, run_trials
from pacfn.lab.questions.estimate import Estimate
from pacfn.lab.questions.forecast import Forecast, Range, forecast
from pacfn.lab.questions.one_trial import run_trial
from pacfn.lab.questions.online import online_mistakes
from pacfn.lab.questions.scanning import GoalNotMet
from pacfn.lab.questions.shattering import labellings, rademacher_complexity, shatters
from pacfn.lab.questions.vc import VCDimension, vc_dimension
from pacfn.lab.report.terms import Risk
from pacfn.lab.tables.problem import from_data
from pacfn.lab.trial import Trial

__all__ = [
    "Comparison",
    "Complexity",
    "Curve",
    "Difference",
    "Estimate",
    "Forecast",
    "GoalNotMet",
    "Learnable",
    "Problem",
    "Range",
    "Risk",
    "Trial",
    "Trials",
    "VCDimension",
    "compare",
    "forecast",
    "from_data",
    "labellings",
    "measure_curve",
    "measure_delta",
    "named_problem",
    "online_mistakes",
    "plot_comparison",
    "plot_complexity",
    "plot_curve",
    "plot_errors",
    "plot_forecast",
    "plot_trial",
    "rademacher_complexity",
    "run_trial",
    "run_trials",
    "sample_complexity",
    "shatters",
    "true_error",
    "vc_dimension",
]
