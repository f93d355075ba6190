"""`pacfn show`: one trial, replayed alone."""

from typing import Annotated

from pacfn.cli import files, loading, options, terminal
from pacfn.cli.failures import replayable
from pacfn.cli.options import option, whole
from pacfn.lab import plot_trial, run_trial
from pacfn.lab.captions import title
from pacfn.lab.picture import frame_of
from pacfn.pac import TEST_SIZE
from pacfn.rand.monad import eval_rand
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
) -> None:
    """Replay one trial: its target, hypothesis and error."""
    problem = loading.configure(name, loading.load(name), dim, epsilon, noise)
    replay = run_trial(problem, m, index, risk=risk, test_size=test_size)
    files.check_figure(plot)
    if plot:
        frame_of(problem)
    seed = options.settle_seed(seed)
    with replayable(name, seed, dim, noise, risk, test_size):
        trial = eval_rand(replay, mk_std_gen(seed))
    verdict = "within ε" if trial.error <= problem.pac.epsilon else "above ε, so the trial fails"
    terminal.emit(
        f"{title(problem)}, m = {m}, seed {seed}, trial {index}\n"
        f"target:      {trial.target!r}\n"
        f"hypothesis:  {trial.hypothesis!r}\n"
        f"train error: {trial.train_error!r}\n"
        f"error:       {trial.error!r} ({risk}; {verdict})\n"
    )
    if plot:
        files.save_figure(plot, lambda ax: plot_trial(ax, problem, trial))
