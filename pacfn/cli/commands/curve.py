"""`pacfn curve`: δ against m."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

import typer

from pacfn import mk_std_gen
from pacfn._base import checks
from pacfn._base.show import show
from pacfn.cli.failures import replayable
from pacfn.cli.reading import loading, options
from pacfn.cli.reading.options import option
from pacfn.cli.writing import files, formats, terminal
from pacfn.lab import Curve, Estimate, Trials, plot_curve, plot_errors
from pacfn.lab.claims import claims_of, no_bound_note
from pacfn.lab.questions.curves import Watcher, bounds_by_column, checked_sizes, row, run_curve
from pacfn.lab.report.terms import digits, overall
from pacfn.lab.running.batches import Batch
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Progress, Run, warn_of_arguments
from pacfn.lab.settings.setting import TEST_SIZE, Setting

TRIALS = 300
_STEP = 25  # as in the article
_TRIALS_HEADER = b"m,trial,train_error,error\n"


def curve(
    name: options.ProblemName,
    dim: options.Dim = None,
    epsilon: options.Epsilon = None,
    trials: options.TrialCount = TRIALS,
    step: options.Step = None,
    max_m: options.LastSize = None,
    listed: options.Sizes = None,
    noise: options.Noise = None,
    risk: options.RiskKind = None,
    test_size: options.TestSize = None,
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
    score: options.Score = None,
) -> None:
    """Measure δ, the chance of an error above ε, as the sample grows."""
    choice = loading.Choice(spec=name, epsilon=epsilon, noise=noise, traced=traced, score=score)
    loaded = loading.load(choice, [dim])
    risk = risk or ("sampled" if form == "article" else None)  # as the Haskell measures it
    problem, setting = loaded.problem, setting_of(loaded.problem, risk, test_size)
    sizes = chosen_sizes(setting, listed, step, max_m, loaded.entry.max_m, trials)
    keep = view == "error"  # that figure needs every trial's error
    checked_sizes(setting, sizes, trials, checks.MAX_KEPT if keep else checks.MAX_TRIALS)
    _check_files(plot, view, save, loading.is_users(name))
    seed = options.settle_seed(seed)
    warn_of_arguments(setting)

    run = Run(setting.up_to(max(sizes)), mk_std_gen(seed), jobs)
    with (
        replayable(choice, seed, dim, test_size),
        _rows_so_far(form, setting, seed) as rows,
        _log_of_trials(save) as log,
        terminal.progress(problem.name, len(sizes) * trials, loading.hint(choice, problem)) as told,
    ):
        terminal.shield_workers(jobs)
        watcher = Watcher(
            on_batch=lambda batch: _record(batch, told, log),
            on_row=rows.add,
            on_trials=rows.kept.append if keep else None,
            train=keep or log is not None or form in formats.WHOLE_ROWS,
        )
        found = run_curve(run, sizes, trials, watcher)

    settings = _settings(setting, dim or loaded.entry.dim, found)
    formats.write(
        form,
        article=lambda: "\n",
        json=lambda: formats.json_document(
            "curve",
            problem=name,
            seed=seed,
            settings=settings,
            rows=[rows.as_row(estimate) for estimate in found],
            cautions=found.cautions,
        ),
        beside_data=setting.terms.caveats(found.risk),
        cautions=found.cautions,
    )
    if plot and keep:
        files.save_figure(plot, lambda page: plot_errors(page.add_subplot(), problem, rows.kept))
    elif plot:
        files.save_figure(plot, lambda page: plot_curve(page.add_subplot(), problem, found))


def chosen_sizes(
    setting: Setting[object, object],
    listed: Sequence[int] | None,
    step: int | None,
    max_m: int | None,
    usual: int,
    n: int,
) -> Sequence[int]:
    if listed and (step, max_m) != (None, None):
        raise ValueError("--sizes takes the place of --step and --max-m; give one or the other")
    if listed:
        return listed
    if max_m is not None:
        setting.check_size(max_m, "max_m")
    top, uneven = setting.curve_sizes(max_m, usual)
    return uneven if uneven and not step else checks.sizes_up_to(top, step or _STEP, n)


def _is_saved_trials(file: BinaryIO) -> bool:
    return file.readline(100).splitlines() == _TRIALS_HEADER.splitlines()


def _check_files(plot: Path | None, view: str, save: Path | None, may_be_read: bool) -> None:
    files.check_figure(plot, may_be_read)
    if view == "error" and plot is None:
        raise ValueError("--view error chooses a figure, so it needs --plot FILE")
    if save:
        files.check_writable("--save-trials", save, _is_saved_trials)
        if plot and plot.resolve() == save.resolve():
            raise files.unwritable("--save-trials", save, "--plot names the same file")


@dataclass
class _Rows:
    """The rows that are finished. Formats that can be written a row at a time are."""

    form: str
    setting: Setting[object, object]
    estimates: list[Estimate] = field(default_factory=list)
    kept: list[Trials] = field(default_factory=list)

    def as_row(self, estimate: Estimate) -> formats.Row:
        return row(estimate, bounds_by_column(self.setting), self.setting.epsilon)

    def add(self, estimate: Estimate) -> None:
        formats.write(
            self.form,
            csv=lambda: formats.csv_row(self.as_row(estimate), first=not self.estimates),
            article=lambda: f"{estimate.m} {show(estimate.delta)}\n",
        )
        self.estimates.append(estimate)


@contextmanager
def _rows_so_far(form: str, setting: Setting[object, object], seed: int) -> Iterator[_Rows]:
    rows = _Rows(form, setting)
    try:
        yield rows
    finally:  # also after Ctrl-C
        if rows.estimates:
            formats.write(form, table=lambda: _table(setting, seed, rows.estimates))


@contextmanager
def _log_of_trials(path: Path | None) -> Iterator[BinaryIO | None]:
    if path is None:
        yield None
        return
    with files.whole_file("--save-trials", path) as log:
        log.write(_TRIALS_HEADER)
        yield log


def _record(batch: Batch, progress: Progress, log: BinaryIO | None) -> None:
    progress(len(batch.errors))
    if log:
        lines = zip(repeat(batch.m), batch.indices, batch.train_errors, batch.errors)
        log.write(formats.csv_lines(lines).encode())


def _settings(setting: Setting[object, object], dim: int | None, found: Curve) -> dict[str, object]:
    return {
        "dim": dim,
        "epsilon": setting.epsilon,
        "noise": formats.noise(setting.problem.noise),
        "risk": found.risk,
        "test_size": setting.test_size or TEST_SIZE,
        "trials": found[0].trials + found[0].left_out,
        "sizes": [estimate.m for estimate in found],
        **formats.other_terms(setting.terms),
    }


def _table(setting: Setting[object, object], seed: int, estimates: list[Estimate]) -> str:
    problem, terms, epsilon = setting.problem, setting.terms, setting.epsilon
    columns = {
        "m": [str(e.m) for e in estimates],
        "failures": [str(e.failures) for e in estimates],
        "δ": [f"{e.delta:.4f}" for e in estimates],
        "95% interval": [f"{e.ci_low:.4f} to {e.ci_high:.4f}" for e in estimates],
    }
    if any(e.left_out for e in estimates):
        columns["no value"] = [str(e.left_out) for e in estimates]
    idle = []
    for claim in claims_of(problem):
        deltas = [claim.bound.delta(e.m, epsilon) for e in estimates]
        if min(deltas) < 1:
            columns[terminal.heading(claim.label)] = [f"{delta:.3g}" for delta in deltas]
        else:
            idle.append(claim.label)
    means = [digits(terms.show(e.mean_error)) for e in estimates]
    columns[terminal.heading(terms.mean(terms.shown))] = means

    notes = [terms.how(overall(e.risk or "exact" for e in estimates))]
    if idle:
        notes.append(f"These bounds promise nothing here, and are left out: {', '.join(idle)}.")
    notes.append(no_bound_note(problem))
    trials = f"{estimates[0].trials + estimates[0].left_out} trials at each m"
    heading = f"{problem.name}: {terms.conditions(epsilon)}, {trials}, seed {seed}"
    return terminal.page(heading, list(columns), zip(*columns.values(), strict=True), notes)
