"""`pacfn curve`: δ against m."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from pacfn import _checks
from pacfn._show import format_row
from pacfn.cli import files, formats, loading, options, terminal
from pacfn.cli.failures import replayable
from pacfn.cli.options import option, several, whole
from pacfn.lab import Estimate, Trials, plot_curve, plot_errors
from pacfn.lab.captions import risk_note, title
from pacfn.lab.cautions import warn_of_resolution
from pacfn.lab.curves import Watcher, checked_sizes, default_sizes, row, run_curve
from pacfn.lab.experiment import Experiment
from pacfn.lab.measures import TEST_SIZE
from pacfn.lab.problem import bound_label, shown_bounds
from pacfn.lab.workers import Batch
from pacfn.rand.stdgen import mk_std_gen

TRIALS = 300


def curve(
    name: options.ProblemName,
    dim: options.Dim = None,
    epsilon: options.Epsilon = None,
    trials: options.TrialCount = TRIALS,
    step: Annotated[
        int | None, option("--step", "S", whole("step", least=1), "From one m to the next (25).")
    ] = None,
    max_m: Annotated[
        int | None, option("--max-m", "M", whole("max_m"), "The last m; `pacfn list` has defaults.")
    ] = None,
    listed: Annotated[
        Sequence[int] | None,
        option("--sizes", "M,M,...", several(whole("m")), "These m, in place of even steps."),
    ] = None,
    noise: options.Noise = None,
    risk: options.RiskKind = "sampled",
    test_size: options.TestSize = TEST_SIZE,
    seed: options.Seed = None,
    form: Annotated[
        Literal["table", "csv", "json", "article"],
        typer.Option("--format", help="`article` is what the Haskell prints."),
    ] = "table",
    plot: options.Plot = None,
    view: Annotated[
        Literal["delta", "error"], typer.Option(help="What the figure shows against m.")
    ] = "delta",
    save: Annotated[
        Path | None, option("--save-trials", "FILE", options.path, "Write every trial as CSV.")
    ] = None,
    jobs: options.Jobs = 1,
    traced: options.Traced = False,
) -> None:
    """Measure δ, the chance of an error above ε, as the sample grows."""
    choice = loading.Choice(spec=name, epsilon=epsilon, noise=noise, traced=traced)
    loaded = loading.load(choice, [dim])
    problem, bounds = loaded.problem, shown_bounds(loaded.problem)
    experiment = Experiment(problem, risk=risk, test_size=test_size)
    if listed and (step, max_m) != (None, None):
        raise ValueError("--sizes takes the place of --step and --max-m; give one or the other")
    sizes = listed or default_sizes(experiment, step, max_m, loaded.entry.max_m, trials)
    checked_sizes(
        experiment, sizes, trials, _checks.MAX_KEPT if view == "error" else _checks.MAX_TRIALS
    )
    _check_files(plot, view, save, loaded.inputs)
    seed = options.settle_seed(seed)
    warn_of_resolution(experiment)

    estimates: list[Estimate] = []
    kept: list[Trials] = []

    def on_batch(batch: Batch) -> None:
        advance(len(batch.errors))
        if log:
            lines = zip(repeat(batch.m), batch.indices, batch.train_errors, batch.errors)
            log.write(formats.csv_lines(lines).encode())

    def on_row(estimate: Estimate) -> None:
        estimates.append(estimate)
        if form == "csv":
            terminal.emit(
                formats.csv_row(row(estimate, bounds, experiment.epsilon), len(estimates) == 1)
            )
        elif form == "article":
            terminal.emit(format_row(estimate.m, estimate.delta))

    with ExitStack() as stack:
        stack.enter_context(replayable(choice, seed, dim, test_size))
        if form == "table":  # also after Ctrl-C, with the rows so far
            stack.callback(_print_table, experiment, seed, estimates)
        if log := stack.enter_context(files.whole_file("--save-trials", save)) if save else None:
            log.write(b"m,trial,train_error,error\n")
        advance = stack.enter_context(
            terminal.progress(problem.name, len(sizes) * trials, loading.hint(choice, problem))
        )
        terminal.shield_workers(jobs)
        watcher = Watcher(
            on_batch=on_batch,
            on_row=on_row,
            on_trials=kept.append if view == "error" else None,
            train=bool(save),
        )
        found = run_curve(experiment, sizes, trials, jobs, watcher, mk_std_gen(seed))

    if form == "article":
        terminal.emit("\n")
    elif form == "json":
        settings = {
            "dim": dim or loaded.entry.dim,
            "epsilon": experiment.epsilon,
            "noise": formats.noise(problem.noise),
            "risk": experiment.risk,
            "test_size": test_size,
            "trials": trials,
            "sizes": list(sizes),
        }
        rows = [row(estimate, bounds, experiment.epsilon) for estimate in found]
        terminal.emit(
            formats.json_document(
                "curve",
                problem=name,
                seed=seed,
                settings=settings,
                rows=rows,
                cautions=found.cautions,
            )
        )
    if experiment.risk == "held-out" and form != "table":
        terminal.tell(risk_note(experiment.risk))
    for caution in found.cautions:
        terminal.tell(f"note: {caution}")
    if plot and view == "error":
        files.save_figure(plot, lambda figure: plot_errors(figure.add_subplot(), problem, kept))
    elif plot:
        files.save_figure(plot, lambda figure: plot_curve(figure.add_subplot(), problem, found))


def _check_files(plot: Path | None, view: str, save: Path | None, inputs: set[str]) -> None:
    files.check_figure(plot, inputs)
    if view == "error" and plot is None:
        raise ValueError("--view error chooses a figure, so it needs --plot FILE")
    if save:
        files.check_writable("--save-trials", save, inputs)
        if plot and plot.resolve() == save.resolve():
            raise files.unwritable("--save-trials", save, "--plot names the same file")


def _print_table(experiment: Experiment[Any, Any], seed: int, estimates: list[Estimate]) -> None:
    if not estimates:
        return
    problem, bounds = experiment.problem, shown_bounds(experiment.problem)
    rows = [row(e, bounds, experiment.epsilon) for e in estimates]
    idle = [name for name in bounds if all(r[name] == 1 for r in rows)]
    active = [name for name in bounds if name not in idle]
    terminal.emit(f"{title(problem)}, {estimates[0].trials} trials at each m, seed {seed}\n\n")
    terminal.print_table(
        ["m", "failures", "δ", "95% interval", *map(terminal.heading, active)],
        (
            [str(e.m), str(e.failures), f"{e.delta:.4f}", f"{e.ci_low:.4f} to {e.ci_high:.4f}"]
            + [f"{r[name]:.3g}" for name in active]
            for e, r in zip(estimates, rows, strict=True)
        ),
    )
    notes = [risk_note(experiment.risk)]
    if idle:
        notes.append(f"Bounds at 1 throughout: {', '.join(map(bound_label, idle))}.")
    if not problem.valid_bounds and experiment.table is None:
        notes.append("No bound is guaranteed here.")
    terminal.emit("\n" + "".join(f"{note}\n" for note in notes))
