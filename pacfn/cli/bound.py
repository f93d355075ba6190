"""`pacfn bound`: any two of m, ε and δ give the third."""

import inspect
import math
from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

import typer

from pacfn import bounds
from pacfn.bounds import Bound, NoGuarantee
from pacfn.cli import formats, loading, options, terminal
from pacfn.cli.numbers import parse_whole
from pacfn.cli.options import option, whole
from pacfn.lab.catalogue import PROBLEMS, unknown

MAX_SIZE_DIGITS = 100_000

BOUNDS: Mapping[str, type[Bound]] = {
    name.replace("_", "-"): getattr(bounds, name) for name in bounds.__all__ if name.islower()
}


class _Answer(NamedTuple):
    bound: Bound
    value: float | None  # None where nothing is guaranteed
    text: str


def _size(text: str) -> int:
    size = parse_whole("size", text, MAX_SIZE_DIGITS)
    if size < 1:
        raise ValueError(f"size must be at least 1, got {text}")
    return size


def bound(
    name: Annotated[str, typer.Argument(help="A bound, or a problem, from `pacfn list`.")],
    m: Annotated[int | None, option("--m", "M", whole("m"), "Training examples.")] = None,
    epsilon: options.Epsilon = None,
    delta: options.Delta = None,
    dim: Annotated[
        int | None,
        option("--dim", "D", whole("dim", least=1), "Dimensions, variables or VC dimension."),
    ] = None,
    size: Annotated[
        int | None, option("--size", "H", _size, "Hypotheses in the class: 59049, 3^16+1 or 1e9.")
    ] = None,
    noise: options.Noise = None,
    form: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
) -> None:
    """Give any two of m, ε and δ, and get the third. A problem lists its bounds, tightest first."""
    given = {"m": m, "epsilon": epsilon, "delta": delta}
    chosen = _choose(name, dim, size, noise)
    unknowns = [key for key, value in given.items() if value is None]
    if len(unknowns) != 1:
        flags = ", ".join(f"--{key}" for key in given if key not in unknowns) or "none"
        raise ValueError(f"give exactly two of --m, --epsilon and --delta, got {flags}")
    answers = sorted(
        (_solve(each, m, epsilon, delta) for each in chosen),
        key=lambda answer: math.inf if answer.value is None else answer.value,
    )
    if form == "json":
        listed = [_fields(answer, given | {unknowns[0]: answer.value}) for answer in answers]
        tightest = listed[0] if listed else {"bound": None, **given}
        terminal.emit(formats.json_document("bound", name=name, **tightest, bounds=listed))
        return
    known = ", ".join(
        f"{_SIGNS[key]} = {value}" for key, value in given.items() if value is not None
    )
    blocks = [
        f"{answer.bound!r}: {answer.text}\n"
        f"  formula: {answer.bound.formula}\n"
        f"  assumes: {answer.bound.assumes}\n"
        f"  source:  {answer.bound.source}\n"
        for answer in answers
    ]
    terminal.emit(
        "\n".join([f"For {known}:\n", *(blocks or [f"No bound is guaranteed for {name} here.\n"])])
    )


_SIGNS = {"m": "m", "epsilon": "ε", "delta": "δ"}


def parameters(kind: type[Bound]) -> list[str]:
    return list(inspect.signature(kind).parameters)


def _choose(name: str, dim: int | None, size: int | None, noise: float | None) -> tuple[Bound, ...]:
    # `half-line` names both. The problem's list starts with that bound, so it serves for both.
    if name in PROBLEMS or ":" in name or name.endswith(".py"):
        if size is not None:
            raise ValueError(f"--size does not apply to the problem {name}")
        return loading.configure(name, loading.load(name), dim, None, noise).valid_bounds
    if name not in BOUNDS:
        raise unknown("bound or problem", name, [*BOUNDS, *PROBLEMS])
    offered, needed = {"dim": dim, "size": size, "noise": noise}, parameters(BOUNDS[name])
    for key, value in offered.items():
        if (value is None) == (key in needed):
            raise ValueError(f"{name} {'needs' if value is None else 'does not take'} --{key}")
    return (BOUNDS[name](**{key: offered[key] for key in needed}),)


def _solve(bound: Bound, m: int | None, epsilon: float | None, delta: float | None) -> _Answer:
    try:
        match m, epsilon, delta:
            case None, float(), float():
                size = bound.sample_size(epsilon, delta)
                return _Answer(bound, size, f"m = {size}")
            case int(), None, float():
                error = bound.epsilon(m, delta)
                return _Answer(bound, error, f"ε = {error:.6g}")
            case int(), float(), None:
                chance = bound.delta(m, epsilon)
                text = f"δ = {chance:.6g}" if chance else "δ is below 1e-300"
                return _Answer(bound, chance, text + (" (no guarantee)" if chance == 1 else ""))
    except NoGuarantee as nothing:
        return _Answer(bound, None, str(nothing))
    raise AssertionError("exactly one is unknown")


def _fields(answer: _Answer, values: Mapping[str, float | None]) -> dict[str, object]:
    bound = answer.bound
    return {
        "bound": bound.name.replace("_", "-"),
        **values,
        "answer": answer.text,
        "call": repr(bound),
        "formula": bound.formula,
        "assumes": bound.assumes,
        "source": bound.source,
    }
