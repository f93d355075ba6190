"""`pacfn compare`: a problem's learner against a rival."""

from typing import Annotated, Literal

import typer

from pacfn import mk_std_gen
from pacfn.cli.commands.curve import chosen_sizes
from pacfn.cli.failures import replayable
from pacfn.cli.reading import loading, options
from pacfn.cli.writing import files, formats, terminal
from pacfn.lab import Comparison, Difference, plot_comparison
from pacfn.lab.questions.compare import prepared, row, run_both, shown, summary
from pacfn.lab.running.choosing import setting_of

TRIALS = 100


def compare(
    name: options.ProblemName,
    rival: Annotated[
        str,
        typer.Argument(
            metavar="RIVAL", help="`file.py:name` or `module:name`, of a learner or a model."
        ),
    ],
    dim: options.Dim = None,
    trials: options.TrialCount = TRIALS,
    step: options.Step = None,
    max_m: options.LastSize = None,
    listed: options.Sizes = None,
    confidence: options.Confidence = 0.95,
    noise: options.Noise = None,
    risk: options.RiskKind = None,
    test_size: options.TestSize = None,
    seed: options.Seed = None,
    form: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
    plot: options.Plot = None,
    jobs: options.Jobs = 1,
    traced: options.Traced = False,
) -> None:
    """Find which of two learners is better, at each sample size."""
    choice = loading.Choice(spec=name, noise=noise, traced=traced)
    loaded, learner = loading.load_with_rival(choice, dim, rival)
    problem = loaded.problem
    sizes = chosen_sizes(setting_of(problem), listed, step, max_m, loaded.entry.max_m, trials)
    # With no examples there is nothing to compare.
    sizes = listed or [m for m in sizes if m]
    settings, sizes, trials = prepared(problem, learner, sizes, trials, risk, test_size)
    files.check_figure(plot, True)
    seed, terms, rows = options.settle_seed(seed), settings[0].terms, list[Difference]()

    def add(found: Difference) -> None:
        formats.write(form, csv=lambda: formats.csv_row(row(found), first=not rows))
        rows.append(found)

    def table() -> str:
        columns = shown(Comparison(tuple(rows), confidence, "exact", (), terms))
        said = summary(Comparison(tuple(rows), confidence, "exact", (), terms))
        title = f"{name} against {rival}{terms.noise}: {trials} trials at each m, seed {seed}"
        return terminal.page(title, list(columns), zip(*columns.values(), strict=True), [said])

    try:
        with (
            replayable(choice, seed, dim, test_size),
            terminal.progress(name, 2 * len(sizes) * trials, loading.hint(choice, problem)) as told,
        ):
            terminal.shield_workers(jobs)
            found = run_both(settings, sizes, trials, confidence, mk_std_gen(seed), jobs, told, add)
    finally:  # also after Ctrl-C
        if rows:
            formats.write(form, table=table)
    used = {"dim": dim or loaded.entry.dim, "noise": formats.noise(problem.noise)}
    used |= {"risk": found.risk, "test_size": settings[0].test_size, "confidence": confidence}
    used |= {"trials": trials, "sizes": sizes, **formats.other_terms(terms)}
    formats.write(
        form,
        json=lambda: formats.json_document(
            "compare",
            problem=name,
            rival=rival,
            seed=seed,
            settings=used,
            answer=summary(found),
            rows=[row(each) for each in found],
            cautions=found.cautions,
        ),
        beside_data=[summary(found)],
        cautions=found.cautions,
    )
    if plot:
        files.save_figure(
            plot, lambda page: plot_comparison(page, problem, found, labels=(name, rival))
        )
