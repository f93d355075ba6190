"""`pacfn curve`: δ against m."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import repeat
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

import typer

from pacfn import _checks
from pacfn.cli import files, formats, loading, options, terminal
from pacfn.cli.failures import replayable
from pacfn.cli.options import option, several, whole
from pacfn.lab import Estimate, Problem, Trials, plot_curve, plot_errors
from pacfn.lab.captions import risk_note, title
from pacfn.lab.cautions import light_targets, warn_of_resolution
from pacfn.lab.problem import bound_label, shown_bounds
from pacfn.lab.trial import Experiment
from pacfn.lab.trials import keep, sweep, tally
from pacfn.lab.workers import Batch, Progress
from pacfn.pac import TEST_SIZE, format_row
from pacfn.rand.stdgen import mk_std_gen

STEP = 25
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
        Path | None, option("--save-trials", "FILE", Path, "Write every trial as CSV.")
    ] = None,
    jobs: options.Jobs = 1,
) -> None:
    """Measure δ, the chance of an error above ε, as the sample grows."""
    entry = loading.load(name)
    problem = loading.configure(name, entry, dim, epsilon, noise)
    experiment = Experiment(problem, risk, test_size)
    if listed and (step, max_m) != (None, None):
        raise ValueError("--sizes takes the place of --step and --max-m; give one or the other")
    sizes = listed or _checks.sizes_up_to(
        entry.max_m if max_m is None else max_m, step or STEP, trials
    )
    experiment.check_size(max(sizes), "m" if listed else "max_m")
    _checks.run_size(
        len(sizes), trials, _checks.MAX_KEPT if view == "error" else _checks.MAX_TRIALS
    )
    _check_files(plot, view, save)
    seed = options.settle_seed(seed)
    warn_of_resolution(experiment)

    estimates: list[Estimate] = []
    kept: list[Trials] = []
    with ExitStack() as stack:
        stack.enter_context(replayable(name, seed, dim, noise, risk, test_size))
        if form == "table":  # also after Ctrl-C, with the rows so far
            stack.callback(_print_table, experiment, seed, estimates)
        log = stack.enter_context(files.whole_file("--save-trials", save)) if save else None
        advance = stack.enter_context(terminal.progress(problem.name, len(sizes) * trials))
        terminal.shield_workers(jobs)
        rows = measure(experiment, sizes, trials, seed, jobs, advance, log, view == "error")
        for estimate, record in stack.enter_context(closing(rows)):
            estimates.append(estimate)
            kept += [record] if record else []
            if form == "csv":
                terminal.emit(formats.csv_row(row(problem, estimate), len(estimates) == 1))
            elif form == "article":
                terminal.emit(format_row(estimate.m, estimate.delta))
        cautions = light_targets(experiment, mk_std_gen(seed), len(sizes) * trials)

    if form == "article":
        terminal.emit("\n")
    elif form == "json":
        settings = {
            "dim": dim or entry.dim,
            "epsilon": problem.pac.epsilon,
            "noise": problem.noise,
            "risk": risk,
            "test_size": test_size,
            "trials": trials,
            "sizes": list(sizes),
        }
        table = [row(problem, estimate) for estimate in estimates]
        terminal.emit(
            formats.json_document("curve", problem=name, seed=seed, settings=settings, rows=table)
        )
    for caution in cautions:
        terminal.tell(f"note: {caution}")
    if plot and view == "error":
        files.save_figure(plot, lambda ax: plot_errors(ax, problem, kept))
    elif plot:
        files.save_figure(plot, lambda ax: plot_curve(ax, problem, estimates, risk=risk))


def measure(
    experiment: Experiment[object],
    sizes: Sequence[int],
    n: int,
    seed: int,
    jobs: int,
    advance: Progress,
    log: BinaryIO | None = None,
    keeping: bool = False,
) -> Generator[tuple[Estimate, Trials | None], None, None]:
    """Each row as it finishes, with its trials if `keeping`. They also go to any `log`."""

    def one_row() -> Iterator[Batch]:
        for batch in done:
            advance(len(batch.errors))
            if log:
                lines = zip(repeat(batch.m), batch.indices, batch.train_errors, batch.errors)
                log.write(formats.csv_lines(lines).encode())
            yield batch
            if (batch.indices[-1] + 1) % n == 0:
                return

    if log:
        log.write(b"m,trial,train_error,error\n")
    done = sweep(experiment, sizes, n, mk_std_gen(seed), jobs, train=keeping or log is not None)
    with closing(done):
        for _ in sizes:
            kept = keep(experiment, n, one_row()) if keeping else None
            yield kept.delta() if kept else tally(experiment, one_row()), kept


def row(problem: Problem[object], estimate: Estimate) -> formats.Row:
    measured = ("m", "trials", "failures", "delta", "ci_low", "ci_high")
    bounds = shown_bounds(problem).items()
    return {name: getattr(estimate, name) for name in measured} | {
        name: bound.delta(estimate.m, problem.pac.epsilon) for name, bound in bounds
    }


def _check_files(plot: Path | None, view: str, save: Path | None) -> None:
    files.check_figure(plot)
    if view == "error" and plot is None:
        raise ValueError("--view error chooses a figure, so it needs --plot FILE")
    if save:
        files.check_writable("--save-trials", save)
        if plot and plot.resolve() == save.resolve():
            raise files.unwritable("--save-trials", save, "--plot names the same file")


def _print_table(experiment: Experiment[object], seed: int, estimates: list[Estimate]) -> None:
    if not estimates:
        return
    problem, rows = experiment.problem, [row(experiment.problem, e) for e in estimates]
    idle = [name for name in shown_bounds(problem) if all(r[name] == 1 for r in rows)]
    active = [name for name in shown_bounds(problem) if name not in idle]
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
    if not problem.valid_bounds:
        notes.append("No bound is guaranteed here.")
    terminal.emit("\n" + "".join(f"{note}\n" for note in notes))
