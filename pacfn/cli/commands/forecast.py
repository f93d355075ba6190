"""`pacfn forecast`: what more rows would buy."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from pacfn import eval_rand, lab, mk_std_gen
from pacfn._base import checks
from pacfn.cli.failures import replayable
from pacfn.cli.reading import loading, options
from pacfn.cli.reading.options import option, several, whole
from pacfn.cli.writing import files, formats, terminal
from pacfn.lab.questions.forecast import FITS, MAX_M, shown, verdict
from pacfn.lab.report.terms import digits

_NOTE = (
    "This is a forecast, and no guarantee. Each range should hold the truth four times in five. "
    "It allows for which rows were collected, for the shuffling and for the extrapolation."
)


def forecast(
    name: options.ProblemName,
    at: Annotated[
        Sequence[int] | None,
        option(
            "--at",
            "M,M,...",
            several(whole("m", lambda m: checks.whole("m", m, 1, MAX_M))),
            "The sizes to show; by default 2, 4 and 8 times the table.",
        ),
    ] = None,
    epsilon: options.Epsilon = None,
    fits: Annotated[int, option("--fits", "N", whole("fits"), "How many fits to spend.")] = FITS,
    seed: options.Seed = None,
    form: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
    plot: options.Plot = None,
    jobs: options.Jobs = 1,
    score: options.Score = None,
) -> None:
    """Forecast a table's mean error with more rows, and how many rows would reach ε."""
    choice = loading.Choice(spec=name, epsilon=epsilon, score=score)
    loaded = loading.load(choice, [None])
    problem = loaded.problem
    measure = lab.forecast(problem, fits=fits, jobs=jobs, progress=lambda done: advance(done))
    files.check_figure(plot, loading.is_users(name))
    seed = options.settle_seed(seed)
    with (
        replayable(choice, seed, None, None),
        terminal.progress(name, fits, pulse=True) as advance,
    ):
        terminal.shield_workers(jobs)
        found = eval_rand(measure, mk_std_gen(seed))

    errors, size = (
        {m: found.error(m) for m in at or map(int, found.columns["m"])},
        found.sample_size(),
    )
    rows = [
        {"m": m, "mean_error": e.value, "low": e.low, "high": e.high} for m, e in errors.items()
    ]
    far = [
        f"at m = {m:,}, {caution}"
        for m, e in [*errors.items(), (size.value, size)]
        for caution in e.cautions
    ]
    cautions, terms = [*found.cautions, *far], found._terms

    def document() -> str:
        measured = zip(found.sizes, found.mean_errors, strict=True)
        return formats.json_document(
            "forecast",
            problem=name,
            seed=seed,
            settings={
                "epsilon": found.epsilon,
                "fits": fits,
                "loss": terms.figure,
                "unit": terms.unit,
            },
            answer=verdict(found),
            sample_size=asdict(size),
            rows=rows,
            measured=[{"m": m, "mean_error": error} for m, error in measured],
            cautions=cautions,
        )

    def table() -> str:
        header = [terms.unit, terminal.heading(terms.mean(terms.shown)), "80% range"]
        ranges = {m: shown(error, terms) for m, error in errors.items()}
        lines = ([f"{m:,}", digits(each.value), each._ends()] for m, each in ranges.items())
        return terminal.page(verdict(found), header, lines, [f"{_NOTE} {terms.split}".rstrip()])

    formats.write(
        form,
        table=table,
        csv=lambda: formats.csv_lines([rows[0], *(row.values() for row in rows)]),
        json=document,
        beside_data=[verdict(found)],
        cautions=cautions,
    )
    if plot:
        files.save_figure(
            plot,
            lambda figure: lab.plot_forecast(
                figure.add_subplot(), problem, found, up_to=max(errors)
            ),
        )
