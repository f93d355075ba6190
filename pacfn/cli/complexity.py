"""`pacfn complexity`: the measured least m, beside the bounds."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import typer

from pacfn import _checks
from pacfn.cli import files, formats, loading, options, terminal
from pacfn.cli.failures import replayable
from pacfn.cli.options import fraction, option, several, whole
from pacfn.lab import Complexity, Problem, Risk, plot_complexity, sample_complexity
from pacfn.lab.captions import noise_suffix, risk_note
from pacfn.lab.complexity import expected_trials
from pacfn.lab.problem import shown_bounds, sufficient
from pacfn.pac import TEST_SIZE
from pacfn.rand.monad import eval_rand
from pacfn.rand.stdgen import mk_std_gen

DELTA = 0.05
TRIALS = 1000


def complexity(
    name: options.ProblemName,
    epsilon: options.Epsilon = None,
    delta: options.Delta = DELTA,
    dims: Annotated[
        Sequence[int] | None,
        option("--dim", "D,D,...", several(options.read_dim), "A row for each dimension."),
    ] = None,
    trials: options.TrialCount = TRIALS,
    confidence: Annotated[
        float, option("--confidence", "C", fraction("confidence"), "Of the interval for m.")
    ] = 0.95,
    max_m: Annotated[
        int | None, option("--max-m", "M", whole("max_m"), "Where the search gives up (100000).")
    ] = None,
    noise: options.Noise = None,
    risk: Annotated[Risk | None, typer.Option(help="By default, exact where it can be.")] = None,
    test_size: options.TestSize = TEST_SIZE,
    seed: options.Seed = None,
    form: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
    plot: options.Plot = None,
    jobs: options.Jobs = 1,
) -> None:
    """Measure the least m that meets ε and δ."""
    entry, delta = loading.load(name), delta or DELTA
    _checks.run_size(len(dims or [1]), trials)
    problems = {
        dim: loading.configure(name, entry, dim, epsilon, noise) for dim in dims or [entry.dim or 1]
    }
    searches = {
        dim: sample_complexity(
            problem,
            problem.pac.epsilon,
            delta,
            trials=trials,
            confidence=confidence,
            max_m=max_m,
            risk=risk,
            test_size=test_size,
            jobs=jobs,
            progress=lambda done: advance(done),
        )
        for dim, problem in problems.items()
    }
    files.check_figure(plot)
    seed = options.settle_seed(seed)

    results: dict[int, Complexity] = {}
    total = sum(expected_trials(problem, trials) for problem in problems.values())
    try:
        with terminal.progress(name, total) as advance:
            terminal.shield_workers(jobs)
            for dim, search in searches.items():
                with replayable(name, seed, entry.dim and dim, noise, risk, test_size):
                    results[dim] = eval_rand(search, mk_std_gen(seed))
                if form == "csv":
                    terminal.emit(
                        formats.csv_row(row(problems, dim, results[dim]), len(results) == 1)
                    )
    finally:  # the rows so far are kept, if a later one fails
        if results and form == "table":
            _print_table(name, seed, problems, results)
        elif form == "csv":
            for note in _notes(results):
                terminal.tell(note)

    if form == "json":
        first = next(iter(problems.values()))
        settings = {
            "dim": list(problems),
            "epsilon": first.pac.epsilon,
            "delta": delta,
            "confidence": confidence,
            "trials": trials,
            "max_m": max_m,
            "noise": first.noise,
            "risk": risk,
            "test_size": test_size,
        }
        rows = [
            {**row(problems, dim, r), "risk": r.risk, "method": r.method, "cautions": r.cautions}
            for dim, r in results.items()
        ]
        terminal.emit(
            formats.json_document(
                "complexity", problem=name, seed=seed, settings=settings, rows=rows
            )
        )
    if plot:
        files.save_figure(plot, lambda ax: plot_complexity(ax, results, problems.__getitem__))


def row(problems: Mapping[int, Problem[object]], dim: int, result: Complexity) -> formats.Row:
    """A column for each bound of any dimension; empty where it does not hold in this one."""
    names = dict.fromkeys(name for each in problems.values() for name in shown_bounds(each))
    own = shown_bounds(problems[dim]).items()
    needed = {name: sufficient(bound, result.epsilon, result.delta) for name, bound in own}
    return {
        "dim": dim,
        "m": result.m,
        "m_low": result.m_low,
        "m_high": result.m_high,
        **names,
        **needed,
    }


def _notes(results: Mapping[int, Complexity]) -> list[str]:
    notes = [r.method for r in results.values()]
    notes += [risk_note(r.risk) for r in results.values()]
    notes += [f"At dim {dim}, {c}." for dim, r in results.items() for c in r.cautions]
    return list(dict.fromkeys(notes))


def _print_table(
    name: str, seed: int, problems: Mapping[int, Problem[object]], results: Mapping[int, Complexity]
) -> None:
    rows = [row(problems, dim, result) for dim, result in results.items()]
    dim, first = next(iter(results.items()))
    bounds = list(rows[0])[4:]
    terminal.emit(
        f"{name}: ε = {first.epsilon:g}, δ = {first.delta:g}{noise_suffix(problems[dim])}, "
        f"{first.trials} trials, seed {seed}\n\n"
    )
    terminal.print_table(
        ["dim", "m", f"{100 * first.confidence:g}% interval", *map(terminal.heading, bounds)],
        (
            [str(r["dim"]), str(r["m"]), f"{r['m_low']} to {r['m_high']}"]
            + ["-" if r[bound] is None else str(r[bound]) for bound in bounds]
            for r in rows
        ),
    )
    terminal.emit("\n" + "".join(f"{note}\n" for note in _notes(results)))
