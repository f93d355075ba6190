"""`pacfn curve`: δ against m."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path
from typing import Annotated, Literal

import typer

from pacfn import _checks, mk_std_gen
from pacfn._show import show
from pacfn.cli.failures import replayable
from pacfn.cli.reading import loading, options
from pacfn.cli.reading.options import option, several, whole
from pacfn.cli.writing import files, formats, terminal
from pacfn.lab import Estimate, Trials, plot_curve, plot_errors
from pacfn.lab.claims import claims_of, no_bound_note
from pacfn.lab.questions.curves import Watcher, bounds_by_column, checked_sizes, row, run_curve
from pacfn.lab.report.terms import digits
from pacfn.lab.running.batches import Batch
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Run, warn_of_arguments
from pacfn.lab.settings.setting import TEST_SIZE, Setting

TRIALS = 300
_STEP = 25  # as in the article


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
    problem, setting = loaded.problem, setting_of(loaded.problem, risk, test_size)
    if listed and (step, max_m) != (None, None):
        raise ValueError("--sizes takes the place of --step and --max-m; give one or the other")
    sizes = listed or _default_sizes(setting, step, max_m, loaded.entry.max_m, trials)
    checked_sizes(
        setting, sizes, trials, _checks.MAX_KEPT if view == "error" else _checks.MAX_TRIALS
    )
    _check_files(plot, view, save, loaded.inputs)
    seed = options.settle_seed(seed)
    warn_of_arguments(setting)

    bounds, estimates = bounds_by_column(setting), list[Estimate]()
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
                formats.csv_row(row(estimate, bounds, setting.epsilon), len(estimates) == 1)
            )
        elif form == "article":
            terminal.emit(f"{estimate.m} {show(estimate.delta)}\n")

    with ExitStack() as stack:
        stack.enter_context(replayable(choice, seed, dim, test_size))
        if form == "table":  # also after Ctrl-C, with the rows so far
            stack.callback(_print_table, setting, seed, estimates)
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
            train=bool(save) or view == "error" or form in ("csv", "json"),
        )
        found = run_curve(
            Run(setting.up_to(max(sizes)), mk_std_gen(seed), jobs), sizes, trials, watcher
        )

    if form == "article":
        terminal.emit("\n")
    elif form == "json":
        settings = {
            "dim": dim or loaded.entry.dim,
            "epsilon": setting.epsilon,
            "noise": formats.noise(problem.noise),
            "risk": setting.risk,
            "test_size": test_size,
            "trials": trials,
            "sizes": list(sizes),
            **formats.other_terms(setting.terms),
        }
        rows = [row(estimate, bounds, setting.epsilon) for estimate in found]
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
    for caveat in setting.terms.caveats(setting.risk) * (form != "table"):
        terminal.tell(caveat)
    for caution in found.cautions:
        terminal.tell(f"note: {caution}")
    if plot and view == "error":
        files.save_figure(plot, lambda figure: plot_errors(figure.add_subplot(), problem, kept))
    elif plot:
        files.save_figure(plot, lambda figure: plot_curve(figure.add_subplot(), problem, found))


def _default_sizes(
    setting: Setting[object, object], step: int | None, max_m: int | None, usual: int, n: int
) -> Sequence[int]:
    if max_m is not None:
        setting.check_size(max_m, "max_m")
    top, uneven = setting.curve_sizes(max_m, usual)
    return uneven if uneven and not step else _checks.sizes_up_to(top, step or _STEP, n)


def _check_files(plot: Path | None, view: str, save: Path | None, inputs: set[str]) -> None:
    files.check_figure(plot, inputs)
    if view == "error" and plot is None:
        raise ValueError("--view error chooses a figure, so it needs --plot FILE")
    if save:
        files.check_writable("--save-trials", save, inputs)
        if plot and plot.resolve() == save.resolve():
            raise files.unwritable("--save-trials", save, "--plot names the same file")


def _print_table(setting: Setting[object, object], seed: int, estimates: list[Estimate]) -> None:
    if not estimates:
        return
    problem, terms, epsilon = setting.problem, setting.terms, setting.epsilon
    deltas = {c.label: [c.bound.delta(e.m, epsilon) for e in estimates] for c in claims_of(problem)}
    columns = {
        "m": [str(e.m) for e in estimates],
        "failures": [str(e.failures) for e in estimates],
        "δ": [f"{e.delta:.4f}" for e in estimates],
        "95% interval": [f"{e.ci_low:.4f} to {e.ci_high:.4f}" for e in estimates],
        **{
            terminal.heading(label): [f"{delta:.3g}" for delta in own]
            for label, own in deltas.items()
            if min(own) < 1
        },
        terminal.heading(f"mean {terms.shown}"): [
            digits(terms.show(e.mean_error)) for e in estimates
        ],
    }
    trials = f"{estimates[0].trials} trials at each m"
    terminal.emit(f"{problem.name}: {terms.conditions(epsilon)}, {trials}, seed {seed}\n\n")
    terminal.print_table(list(columns), zip(*columns.values(), strict=True))
    idle = ", ".join(label for label, own in deltas.items() if min(own) == 1)
    notes = [
        terms.how(setting.risk),
        idle and f"These bounds promise nothing here, and are left out: {idle}.",
        no_bound_note(problem),
    ]
    terminal.emit("\n" + "".join(f"{note}\n" for note in notes if note))
