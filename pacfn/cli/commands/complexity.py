"""`pacfn complexity`: the measured least m, beside the bounds."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import typer

from pacfn import eval_rand, mk_std_gen
from pacfn._base import checks
from pacfn.cli.failures import replayable
from pacfn.cli.reading import loading, options
from pacfn.cli.reading.options import option, several, whole
from pacfn.cli.writing import files, formats, terminal
from pacfn.lab import Complexity, Problem, plot_complexity, sample_complexity
from pacfn.lab.problem import terms_of
from pacfn.lab.questions.bisecting import BY_RANKING
from pacfn.lab.questions.complexity import claims_across, complexity_row, expected_trials
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.settings.setting import TEST_SIZE

DELTA = 0.05
TRIALS = 1000
_MOST_BOUNDS = 5  # in the table; CSV and JSON have them all


def complexity(
    name: options.ProblemName,
    epsilon: options.Epsilon = None,
    delta: options.Delta = DELTA,
    dims: Annotated[
        Sequence[int] | None,
        option("--dim", "D,D,...", several(options.read_dim), "A row for each dimension."),
    ] = None,
    trials: options.TrialCount = TRIALS,
    confidence: options.Confidence = 0.95,
    max_m: Annotated[
        int | None, option("--max-m", "M", whole("max_m"), "Where the search gives up (100000).")
    ] = None,
    min_m: Annotated[int, option("--min-m", "M", whole("min_m"), "Where the search starts.")] = 0,
    noise: options.Noise = None,
    risk: options.RiskKind = None,
    test_size: options.TestSize = None,
    seed: options.Seed = None,
    form: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
    plot: options.Plot = None,
    jobs: options.Jobs = 1,
    traced: options.Traced = False,
    score: options.Score = None,
    per_dimension: Annotated[
        bool, typer.Option("--per-dimension", help="In the figure, divide each m by its dimension.")
    ] = False,
) -> None:
    """Measure the least m that meets ε and δ."""
    checks.run_size(len(dims or [1]), trials)
    choice = loading.Choice(spec=name, epsilon=epsilon, noise=noise, traced=traced, score=score)
    delta = delta or DELTA
    loaded = loading.load(choice, dims or [None])
    problems = loaded.problems
    searches = {
        dim: sample_complexity(
            problem,
            problem.pac.epsilon,
            delta,
            trials=trials,
            confidence=confidence,
            max_m=max_m,
            min_m=min_m,
            risk=risk,
            test_size=test_size,
            jobs=jobs,
            progress=lambda done: advance(done),
        )
        for dim, problem in problems.items()
    }
    files.check_figure(plot, loading.is_users(name))
    seed = options.settle_seed(seed)

    results: dict[int, Complexity] = {}
    total = sum(expected_trials(problem, trials) for problem in problems.values())
    first = loaded.problem
    of_table = not setting_of(first).has_targets and loaded.entry.dim is None

    def table() -> str:
        return _table(
            name, seed, problems, results, of_table, loaded.entry.dim is not None, _notes(results)
        )

    def last_row() -> str:
        *earlier, dim = results
        return formats.csv_row(complexity_row(problems, dim, results[dim]), first=not earlier)

    def document() -> str:
        settings = {
            "dim": list(problems),
            "epsilon": first.pac.epsilon,
            "delta": delta,
            "confidence": confidence,
            "trials": trials,
            "max_m": max_m,
            "noise": formats.noise(first.noise),
            "risk": risk,
            "test_size": test_size or TEST_SIZE,
            "min_m": min_m,
            **formats.other_terms(terms_of(first)),
        }
        rows = [complexity_row(problems, dim, r) | _details(r) for dim, r in results.items()]
        return formats.json_document(
            "complexity", problem=name, seed=seed, settings=settings, rows=rows
        )

    try:
        with terminal.progress(name, total, loading.hint(choice, first), pulse=of_table) as advance:
            terminal.shield_workers(jobs)
            for dim, search in searches.items():
                with replayable(choice, seed, loaded.entry.dim and dim, test_size):
                    results[dim] = eval_rand(search, mk_std_gen(seed))
                formats.write(form, csv=last_row)
    finally:  # the rows so far are kept, if a later one fails
        if results:
            formats.write(form, table=table, beside_data=_notes(results))
    formats.write(form, json=document)
    if plot:
        files.save_figure(
            plot,
            lambda figure: plot_complexity(
                figure.add_subplot(), results, problems.__getitem__, per_dimension=per_dimension
            ),
        )


def _notes(results: Mapping[int, Complexity]) -> list[str]:
    notes = [r.method for r in results.values()]
    notes += [how for r in results.values() if (how := r._terms.how(r.risk)) not in r.method]
    for dim, r in results.items():
        where = "Beware:" if len(results) == 1 else f"At dim {dim},"
        notes += [f"{where} {caution}." for caution in r.cautions]
    return list(dict.fromkeys(notes))


def _details(found: Complexity) -> dict[str, object]:
    facts = {name: getattr(found, name) for name in ("risk", "method", "cautions", "table_range")}
    in_format_1 = (
        "Order statistics of the first m at which each growing sample succeeds. "
        "Assumes that error never rises as examples are added."
    )
    return facts | {"method": found.method.replace(BY_RANKING, in_format_1)}


def _table(
    name: str,
    seed: int,
    problems: Mapping[int, Problem[object, object]],
    results: Mapping[int, Complexity],
    of_table: bool,
    has_dim: bool,
    notes: list[str],
) -> str:
    rows = [complexity_row(problems, dim, result) for dim, result in results.items()]
    first = next(iter(results.values()))
    every = claims_across(problems, first.epsilon)
    tightest = sorted(
        (claim for claim in every if claim.comparable and not claim.is_lower),
        key=lambda claim: max(r[claim.column] or 0 for r in rows) or math.inf,
    )
    shown = [claim for claim in every if claim in tightest[:_MOST_BOUNDS] or claim.is_lower]
    if others := ", ".join(claim.label for claim in every if claim not in shown):
        notes = [*notes, f"Other bounds, in CSV and JSON: {others}."]
    terms = first._terms
    columns = {"dim": [str(row["dim"]) for row in rows]} if has_dim else {}
    columns[f"{terms.unit} needed" if of_table else "m"] = [str(row["m"]) for row in rows]
    intervals = [result._ends() for result in results.values()]
    columns[f"{100 * first.confidence:g}% interval"] = intervals
    for claim in shown:
        sizes = [row[claim.column] for row in rows]
        columns[terminal.heading(claim.label)] = ["-" if m is None else str(m) for m in sizes]
    title = (
        f"{name}: {terms.tolerance(first.epsilon)}, δ = {first.delta:g}{terms.noise}, "
        f"{first.trials} trials, seed {seed}"
    )
    return terminal.page(title, list(columns), zip(*columns.values(), strict=True), notes)
