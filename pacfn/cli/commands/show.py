"""`pacfn show`: one trial, replayed alone."""

import math
from typing import Annotated

from pacfn import mk_std_gen
from pacfn.cli.failures import replayable
from pacfn.cli.reading import loading, options
from pacfn.cli.reading.options import option, whole
from pacfn.cli.writing import files, terminal
from pacfn.lab import plot_trial
from pacfn.lab.plots.picture import frame_of
from pacfn.lab.questions.one_trial import replay
from pacfn.lab.running.choosing import setting_of


def show(
    name: options.ProblemName,
    m: Annotated[int, option("--m", "M", whole("m"), "Training examples.")],
    index: Annotated[
        int, option("--trial", "I", whole("trial"), "Its number in the whole run, from 0.")
    ] = 0,
    seed: options.Seed = None,
    dim: options.Dim = None,
    epsilon: options.Epsilon = None,
    noise: options.Noise = None,
    risk: options.RiskKind = None,
    test_size: options.TestSize = None,
    plot: options.Plot = None,
    jobs: options.Jobs = 1,  # taken so that a curve's options can be reused; one trial needs one
    traced: options.Traced = False,
    max_m: Annotated[
        int, option("--max-m", "M", whole("max_m"), "The largest m of the run, for a time series.")
    ] = 0,
    score: options.Score = None,
) -> None:
    """Replay one trial: its target, hypothesis and error."""
    choice = loading.Choice(spec=name, epsilon=epsilon, noise=noise, traced=traced, score=score)
    loaded = loading.load(choice, [dim])
    problem = loaded.problem
    setting = setting_of(problem, risk, test_size)
    setting.check_size(m)
    setting = setting.up_to(setting.check_size(max_m, "max_m"))
    files.check_figure(plot, loading.is_users(name))
    if plot:
        frame_of(problem)
    seed = options.settle_seed(seed)
    with replayable(choice, seed, dim, test_size):
        trial, risk, cautions = replay(setting, m, index, mk_std_gen(seed))
        with setting.locating(m, lambda: index):
            train_error = trial.train_error
    terms = setting.terms
    verdict = "within ε" if trial.error <= problem.pac.epsilon else "above ε, so the trial fails"
    if math.isnan(trial.error):
        verdict = "no value, so the trial is left out"
    measured = risk if terms.is_plain else f"{risk} {terms.figure}"
    terminal.emit(
        f"{problem.name}: {terms.conditions(setting.epsilon)}, {terms.at(m)}, "
        f"seed {seed}, trial {index}\n"
        f"target:      {trial.target!r}\n"
        f"hypothesis:  {trial.hypothesis!r}\n"
        f"train error: {train_error!r}\n"
        f"error:       {trial.error!r} ({measured}; {verdict})\n"
    )
    for caution in cautions:
        terminal.tell(f"note: {caution}")
    if plot:
        files.save_figure(plot, lambda figure: plot_trial(figure.add_subplot(), problem, trial))
