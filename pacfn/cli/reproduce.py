"""`pacfn reproduce`: every experiment of the two texts, and the article's two questions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from pacfn.cli import complexity, curve, files, formats, options, terminal
from pacfn.cli.complexity import DELTA
from pacfn.lab import (
    Risk,
    named_problem,
    plot_complexity,
    plot_curve,
    run_trials,
    sample_complexity,
)
from pacfn.lab.complexity import expected_trials
from pacfn.lab.estimate import clopper_pearson
from pacfn.lab.problem import bound_label, shown_bounds
from pacfn.lab.trial import Experiment
from pacfn.lab.workers import Progress
from pacfn.rand.monad import eval_rand
from pacfn.rand.stdgen import mk_std_gen


class _Curve(NamedTuple):
    problem: str
    dim: int | None
    step: int
    max_m: int
    risk: Risk = "sampled"

    @property
    def stem(self) -> str:
        return f"{self.problem}-k{self.dim}" if self.dim else self.problem

    @property
    def sizes(self) -> range:
        return range(0, self.max_m + 1, self.step)


class _Question(NamedTuple):
    stem: str
    problem: str
    dims: tuple[int, ...]
    epsilon: float
    unit: str


CURVES = (
    _Curve("interval", None, 25, 600),
    _Curve("box", None, 25, 1000),
    # The article gives no sizes for these. Fewer variables are learned sooner, so take finer steps.
    *(
        _Curve(name, k, step, max_m)
        for name in ("conjunction", "conjunction-as-published")
        for k, step, max_m in ((2, 2, 24), (4, 5, 60), (8, 15, 180), (16, 25, 500))
    ),
    # Exact error here, since these bounds are tight enough for a test set's bias to show.
    *(_Curve(f"half-line{kind}", None, 50, 600, "exact") for kind in ("", "-tightest", "-loosest")),
    _Curve("interval-loosest", None, 50, 1000, "exact"),
    _Curve("interval-widest-gap", None, 100, 1200, "exact"),
)
QUESTIONS = (
    _Question("complexity-dimension", "box-cube", (1, 2, 4, 8, 16), 0.1, "dimensions"),
    _Question("complexity-literals", "conjunction", (2, 4, 8, 16), 0.01, "variables"),
)


class _Run(NamedTuple):
    out: Path
    seed: int
    jobs: int
    advance: Progress


def reproduce(
    out: Annotated[Path, options.option("--out", "DIR", Path, "Where to write.")] = Path("results"),
    seed: options.Seed = None,
    jobs: options.Jobs = 1,
) -> None:
    """Rerun every experiment at full size, and write a CSV and a PNG for each."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise files.unwritable("--out", out, error.strerror) from None
    stems = [each.stem for each in CURVES] + [each.stem for each in QUESTIONS]
    for stem in stems:
        for suffix in ("csv", "png"):
            files.check_writable("--out", out / f"{stem}.{suffix}")
    seed = options.settle_seed(seed)

    total = curve.TRIALS * sum(len(each.sizes) for each in CURVES) + sum(
        expected_trials(named_problem(each.problem), complexity.TRIALS) * len(each.dims)
        for each in QUESTIONS
    )
    with terminal.progress("reproduce", total) as advance:
        terminal.shield_workers(jobs)
        run = _Run(out, seed, jobs, advance)
        summary = [_run_curve(run, each) for each in CURVES]
        findings = [_misfits(run), *(_answer(run, each) for each in QUESTIONS)]
    terminal.emit(f"Examples needed for ε = 0.01 and δ = {DELTA}, seed {seed}\n\n")
    header = ["experiment", "tightest bound", "its m", "first m\nmeasured", "bound\nrespected"]
    terminal.print_table(header, summary, words=2)
    terminal.emit("\n" + "".join(f"{line}\n" for line in findings))
    terminal.emit(f"\nWrote {len(stems)} tables and {len(stems)} figures to {out}\n")


def _run_curve(run: _Run, each: _Curve) -> list[str]:
    problem = named_problem(each.problem, each.dim)
    experiment = Experiment(problem, each.risk)
    rows = curve.measure(experiment, each.sizes, curve.TRIALS, run.seed, run.jobs, run.advance)
    estimates = [estimate for estimate, _ in rows]
    _write(
        run,
        each.stem,
        [curve.row(problem, estimate) for estimate in estimates],
        lambda ax: plot_curve(ax, problem, estimates, risk=each.risk),
    )

    epsilon = problem.pac.epsilon
    name, bound = min(shown_bounds(problem).items(), key=lambda b: b[1].sample_size(epsilon, DELTA))
    met = next((str(e.m) for e in estimates if e.delta <= DELTA), f"> {each.max_m}")
    # Strict enough that chance alone rarely says "no" in any of the few hundred rows.
    broken = any(
        clopper_pearson(e.failures, e.trials, 0.9999)[0] > bound.delta(e.m, epsilon)
        for e in estimates
    )
    return [
        each.stem,
        bound_label(name),
        str(bound.sample_size(epsilon, DELTA)),
        met,
        "no" if broken else "yes",
    ]


def _misfits(run: _Run) -> str:
    published, corrected = (
        sum(error > 0 for error in eval_rand(trials, mk_std_gen(run.seed)).train_errors)
        for name in ("conjunction-as-published", "conjunction")
        for trials in [run_trials(named_problem(name, 16), 25, curve.TRIALS, jobs=run.jobs)]
    )
    return (
        f"With 16 variables and m = 25, the published learner misfit its own examples in "
        f"{published} of {curve.TRIALS} trials, and the corrected one in {corrected}."
    )


def _answer(run: _Run, each: _Question) -> str:
    problems = {dim: named_problem(each.problem, dim) for dim in each.dims}
    results = {
        dim: eval_rand(
            sample_complexity(
                problem,
                each.epsilon,
                DELTA,
                trials=complexity.TRIALS,
                jobs=run.jobs,
                progress=run.advance,
            ),
            mk_std_gen(run.seed),
        )
        for dim, problem in problems.items()
    }
    rows = [complexity.row(problems, dim, result) for dim, result in results.items()]
    _write(run, each.stem, rows, lambda ax: plot_complexity(ax, results, problems.__getitem__))
    return (
        f"{each.problem} in {', '.join(map(str, each.dims))} {each.unit} needs "
        f"m = {', '.join(str(r.m) for r in results.values())} at ε = {each.epsilon}."
    )


def _write(run: _Run, stem: str, rows: Sequence[formats.Row], draw: files.Drawing) -> None:
    with files.whole_file("--out", run.out / f"{stem}.csv") as file:
        file.write("".join(formats.csv_row(row, at == 0) for at, row in enumerate(rows)).encode())
    files.save_figure(run.out / f"{stem}.png", draw, "--out")
