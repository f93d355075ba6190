"""`pacfn show`: one trial, replayed alone."""

from typing import Annotated

from pacfn.cli import files, loading, options, terminal
from pacfn.cli.failures import replayable
from pacfn.cli.options import option, whole
from pacfn.concepts.estimators import refusal
from pacfn.lab import plot_trial
from pacfn.lab.captions import title
from pacfn.lab.experiment import Experiment
from pacfn.lab.measures import TEST_SIZE
from pacfn.lab.plots.picture import frame_of
from pacfn.rand.stdgen import mk_std_gen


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
    risk: options.RiskKind = "sampled",
    test_size: options.TestSize = TEST_SIZE,
    plot: options.Plot = None,
    jobs: options.Jobs = 1,  # taken so that a curve's options can be reused; one trial needs one
    traced: options.Traced = False,
) -> None:
    """Replay one trial: its target, hypothesis and error."""
    choice = loading.Choice(spec=name, epsilon=epsilon, noise=noise, traced=traced)
    loaded = loading.load(choice, [dim])
    problem = loaded.problem
    experiment = Experiment(problem, risk=risk, test_size=test_size)
    experiment.check_size(m)
    files.check_figure(plot, loaded.inputs)
    if plot:
        frame_of(problem)
    seed = options.settle_seed(seed)
    with replayable(choice, seed, dim, test_size):
        trial = experiment.run(m, mk_std_gen(seed), index)
        with experiment.locating(m, lambda: index):
            train_error, why = trial.train_error, refusal(trial.hypothesis)
    verdict = "within ε" if trial.error <= problem.pac.epsilon else "above ε, so the trial fails"
    terminal.emit(
        f"{title(problem)}, m = {m}, seed {seed}, trial {index}\n"
        f"target:      {trial.target!r}\n"
        f"hypothesis:  {trial.hypothesis!r}\n"
        f"train error: {train_error!r}\n"
        f"error:       {trial.error!r} ({experiment.risk}; {verdict})\n"
    )
    if why:
        terminal.tell(
            f"note: the classifier refused this sample, so its commonest label is predicted ({why})"
        )
    if plot:
        files.save_figure(plot, lambda figure: plot_trial(figure.add_subplot(), problem, trial))
