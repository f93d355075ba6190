"""`pacfn reproduce`: every experiment of the two texts, and the article's two questions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

from pacfn import eval_rand, mk_std_gen
from pacfn._base.quiet import quietly
from pacfn.cli.commands import complexity, curve
from pacfn.cli.commands.complexity import DELTA
from pacfn.cli.reading import options
from pacfn.cli.writing import files, formats, terminal
from pacfn.lab import named_problem, plot_complexity, plot_curve
from pacfn.lab.article_experiments import (
    CURVES,
    QUESTIONS,
    CurveToDraw,
    Question,
    misfits,
    put_to_the_test,
)
from pacfn.lab.questions.complexity import complexity_row
from pacfn.lab.questions.curves import row
from pacfn.lab.report.cautions import Caution
from pacfn.lab.running.workers import in_parallel


class _Run(NamedTuple):
    out: Path
    seed: int
    curve_trials: int
    search_trials: int
    bound_trials: int


def reproduce(
    out: Annotated[Path, options.option("--out", "DIR", options.path, "Where to write.")] = Path(
        "results"
    ),
    seed: options.Seed = None,
    jobs: options.Jobs = 1,
) -> None:
    """Rerun every experiment at full size, and write a CSV and a PNG for each."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise files.unwritable("--out", out, error.strerror) from None
    # Whole experiments go to the workers, figures and all, and the long ones first.
    tasks: list[CurveToDraw | Question] = [*QUESTIONS, *CURVES]
    for each in tasks:
        for suffix in ("csv", "png"):
            files.check_writable("--out", out / f"{each.stem}.{suffix}")
    seed = options.settle_seed(seed)
    run = _Run(
        out=out.absolute(),
        seed=seed,
        curve_trials=curve.TRIALS,
        search_trials=complexity.TRIALS,
        bound_trials=2 * complexity.TRIALS,
    )

    said = []
    with terminal.progress("reproduce", len(tasks)) as advance:
        terminal.shield_workers(jobs)
        perform = partial(_perform, run)
        for words in (
            (perform(each) for each in tasks) if jobs == 1 else in_parallel(perform, tasks, jobs)
        ):
            said.append(words)
            advance(1)
    published, corrected = eval_rand(misfits(curve.TRIALS), mk_std_gen(seed))

    terminal.emit(
        f"Each bound names an m at which δ should be at most {DELTA}, for ε = 0.01. That m was "
        f"tried {run.bound_trials} times, from seed {seed}.\nAn exact bound's measured δ falls on "
        f"either side of {DELTA}, by chance.\n\n"
    )
    header = ["experiment", "tightest bound", "its m", "δ there", "95% interval", "shown\nfalse"]
    terminal.emit(terminal.table_text(header, said[len(QUESTIONS) :], words=2))
    terminal.emit(
        f"\nWith 16 variables and m = 25, the published learner misfit its own examples in "
        f"{published} of {curve.TRIALS} trials, and the corrected one in {corrected}.\n"
    )
    terminal.emit("".join(f"{line}\n" for (line,) in said[: len(QUESTIONS)]))
    terminal.emit(f"\nWrote {len(tasks)} tables and {len(tasks)} figures to {out}\n")


def _perform(run: _Run, task: CurveToDraw | Question) -> list[str]:
    with quietly(category=Caution):  # each figure's caption gives them
        return _answer(run, task) if isinstance(task, Question) else _draw(run, task)


def _draw(run: _Run, task: CurveToDraw) -> list[str]:
    problem = named_problem(task.problem, task.dim)
    found = eval_rand(task.measure(run.curve_trials), mk_std_gen(run.seed))
    rows = [row(estimate, found._bounds, found.epsilon) for estimate in found]
    _write(run, task.stem, rows, lambda figure: plot_curve(figure.add_subplot(), problem, found))
    test = put_to_the_test(problem, DELTA, run.bound_trials)
    return [task.stem, *eval_rand(test, mk_std_gen(run.seed))]


def _answer(run: _Run, task: Question) -> list[str]:
    problems = {dim: named_problem(task.problem, dim) for dim in task.dims}
    results = {
        dim: eval_rand(task.measure(dim, DELTA, run.search_trials), mk_std_gen(run.seed))
        for dim in task.dims
    }
    rows = [complexity_row(problems, dim, result) for dim, result in results.items()]
    boxes = task.problem.startswith("box")  # the question is then d against d log d
    _write(
        run,
        task.stem,
        rows,
        lambda figure: plot_complexity(
            figure.add_subplot(), results, problems.__getitem__, per_dimension=boxes
        ),
    )
    return [
        f"{task.problem} in {', '.join(map(str, task.dims))} {task.unit} needs "
        f"m = {', '.join(str(r.m) for r in results.values())} at ε = {task.epsilon}."
    ]


def _write(run: _Run, stem: str, rows: Sequence[formats.Row], draw: files.Drawing) -> None:
    with files.whole_file("--out", run.out / f"{stem}.csv") as file:
        file.write("".join(formats.csv_row(row, at == 0) for at, row in enumerate(rows)).encode())
    files.save_figure(run.out / f"{stem}.png", draw, "--out")
