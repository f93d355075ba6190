"""`pacfn vc`: the largest shattered set that is found, and the sample sizes that follow from it."""

from typing import Annotated, Literal, cast

import typer

from pacfn import eval_rand, mk_std_gen
from pacfn.bounds import vc_consistent
from pacfn.bounds.lower import AT_ONE
from pacfn.cli.commands.complexity import DELTA
from pacfn.cli.reading import loading, options
from pacfn.cli.reading.options import option, whole
from pacfn.cli.writing import files, formats
from pacfn.lab import Problem
from pacfn.lab.claims import sufficient
from pacfn.lab.plots.picture import frame_of
from pacfn.lab.plots.shattered import plot_shattered
from pacfn.lab.questions.vc import BUDGET, necessary_at, vc_dimension


def vc(
    name: options.ProblemName,
    dim: options.Dim = None,
    epsilon: options.Epsilon = None,
    delta: options.Delta = DELTA,
    budget: Annotated[
        int, option("--budget", "N", whole("budget", least=1), "Fits to spend.")
    ] = BUDGET,
    seed: options.Seed = None,
    form: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    plot: options.Plot = None,
    traced: options.Traced = False,
) -> None:
    """Search for the VC dimension, and give the examples that are necessary and sufficient."""
    loaded = loading.load(loading.Choice(spec=name, epsilon=epsilon, traced=traced), [dim])
    problem, delta = cast("Problem[object]", loaded.problem), delta or DELTA
    search, epsilon = vc_dimension(problem, budget=budget), problem.pac.epsilon
    files.check_figure(plot, loading.is_users(name))
    if plot:
        frame_of(problem)
    seed = options.settle_seed(seed)
    found = eval_rand(search, mk_std_gen(seed))
    lower = necessary_at(problem, found.dim)
    necessary = sufficient(lower, epsilon, delta) if lower else None
    enough = sufficient(vc_consistent(found.dim), epsilon, delta) if found.dim else None

    def document() -> str:
        return formats.json_document(
            "vc",
            problem=name,
            seed=seed,
            settings={
                "dim": dim or loaded.entry.dim,
                "epsilon": epsilon,
                "delta": delta,
                "budget": budget,
            },
            vc_dimension=found.dim,
            exact=found.exact,
            points=[formats.point(each) for each in found.points],
            necessary=necessary,
            sufficient=enough,
            sufficient_is_conditional=not found.exact,
            cautions=found.cautions,
        )

    def text() -> str:
        head = f"{problem.name}, seed {seed}\n\n{found}\n"
        if not found.dim:
            return head
        condition = f"; conditional on the dimension being no more than {found.dim}"
        return (
            f"{head}\nFor ε = {epsilon:g}, δ = {delta:g}:\n"
            f"necessary:  {_necessary(necessary, found.dim)}\n"
            f"sufficient: {enough} examples, for a consistent hypothesis in the class "
            f"(vc_consistent){'' if found.exact else condition}\n"
        )

    formats.write(form, table=text, json=document)
    if plot:
        files.save_figure(plot, lambda figure: plot_shattered(figure, problem, found.points))


def _necessary(size: int | None, dim: int) -> str:
    if size is None:
        return f"not known: at dimension 1, vc_lower needs {AT_ONE}, and none were found"
    condition = f"; at dimension 1 this needs {AT_ONE}, and they were found" if dim == 1 else ""
    return f"{size} examples, for any learner on the hardest distribution (vc_lower){condition}"
