"""`pacfn bound`: any two of m, ε and δ give the third."""

import inspect
import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple, cast

import typer

from pacfn import _checks, bounds
from pacfn._checks import brief
from pacfn.bounds import LowerBound, NoGuarantee
from pacfn.bounds.solvers import Quantity, Relation
from pacfn.cli.reading import loading, options
from pacfn.cli.reading.numbers import parse_whole
from pacfn.cli.reading.options import option, whole
from pacfn.cli.writing import formats, terminal
from pacfn.lab.catalogue import PROBLEMS, unknown
from pacfn.lab.report.terms import QUANTITIES

MAX_SIZE_DIGITS = 100_000

HOLDOUT_FORMULA = "error ≤ the largest p with P(Binomial(m, p) ≤ mistakes) ≥ δ/H"

NAMES: Mapping[str, type[Relation]] = {
    name.replace("_", "-"): kind
    for name in bounds.__all__
    if name.islower() and isinstance(kind := getattr(bounds, name), type)
}


class _Answer(NamedTuple):
    bound: Relation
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
    mistakes: Annotated[
        int | None,
        option("--mistakes", "K", whole("mistakes"), "For `holdout`: wrong among the m."),
    ] = None,
    form: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
) -> None:
    """Give any two of m, ε and δ, and get the third. A problem lists its bounds, tightest first."""
    if epsilon is not None:
        _checks.fraction("epsilon", epsilon)
    given = {"m": m, "epsilon": epsilon, "delta": delta}
    if name in ("holdout", "holdout-error"):
        _check_options(
            name,
            {**given, "dim": dim, "noise": noise, "mistakes": mistakes},
            ["m", "delta", "mistakes"],
        )
        return _holdout(mistakes or 0, m or 0, delta or 0.0, size or 1, form)
    chosen = _choose(name, dim, size, noise)
    _check_options(name, {"mistakes": mistakes}, [])
    unknowns = [key for key, value in given.items() if value is None]
    if len(unknowns) != 1:
        flags = ", ".join(f"--{key}" for key in given if key not in unknowns) or "none"
        raise ValueError(f"give exactly two of --m, --epsilon and --delta, got {flags}")
    answers = sorted(
        (_solve(each, m, epsilon, delta) for each in chosen),
        key=lambda answer: math.inf if answer.value is None else answer.value,
    )
    listed = [_fields(answer, given | {unknowns[0]: answer.value}) for answer in answers]
    return _emit(name, given, listed, form)


def _emit(
    name: str, given: Mapping[str, float | None], listed: Sequence[Mapping[str, object]], form: str
) -> None:
    if form == "json":
        tightest = listed[0] if listed else {"bound": None, **given}
        terminal.emit(formats.json_document("bound", name=name, **tightest, bounds=listed))
        return
    known = ", ".join(
        f"{_SIGNS[key]} = {value}" for key, value in given.items() if value is not None
    )
    blocks = [
        f"{each['call']}: {each['answer']}\n"
        f"  ε limits: {QUANTITIES[cast('Quantity', each['about'])]}\n"
        f"  formula:  {each['formula']}\n"
        f"  assumes:  {each['assumes']}\n"
        f"  source:   {each['source']}\n"
        for each in listed
    ]
    terminal.emit(
        "\n".join([f"For {known}:\n", *(blocks or [f"No bound is guaranteed for {name} here.\n"])])
    )


_SIGNS = {"m": "m", "epsilon": "ε", "delta": "δ"}


def parameters(kind: type[Relation]) -> list[str]:
    return list(inspect.signature(kind).parameters)


def _choose(
    name: str, dim: int | None, size: int | None, noise: float | None
) -> tuple[Relation, ...]:
    # `half-line` names both. The problem's list starts with that bound, so it serves for both.
    if name in PROBLEMS or loading.is_users(name):
        if size is not None:
            raise ValueError(f"--size does not apply to the problem {name}")
        return loading.load(loading.Choice(spec=name, noise=noise), [dim]).problem.valid_bounds
    if name not in NAMES:
        raise unknown("bound or problem", name, [*NAMES, "holdout", *PROBLEMS])
    offered, needed = {"dim": dim, "size": size, "noise": noise}, parameters(NAMES[name])
    _check_options(name, offered, needed)
    return (NAMES[name](**{key: offered[key] for key in needed}),)


def _check_options(name: str, offered: Mapping[str, object], needed: list[str]) -> None:
    for key, value in offered.items():
        if (value is None) == (key in needed):
            raise ValueError(f"{name} {'needs' if value is None else 'does not take'} --{key}")


def _holdout(mistakes: int, m: int, delta: float, size: int, form: str) -> None:
    error = bounds.holdout_error(mistakes, m, delta, size)
    fields = {
        "bound": "holdout",
        "m": m,
        "epsilon": error,
        "delta": delta,
        "answer": f"ε = {error:.6g}",
        "call": f"holdout_error(mistakes={mistakes}, m={m}, delta={delta}, size={brief(size)})",
        "formula": HOLDOUT_FORMULA,
        "assumes": "H hypotheses, all fixed before the m test points were drawn",
        "source": "Langford's test-set and Occam bounds",
        "about": "error",
    }
    _emit("holdout", {"m": m, "delta": delta}, [fields], form)


def _solve(bound: Relation, m: int | None, epsilon: float | None, delta: float | None) -> _Answer:
    lower = isinstance(bound, LowerBound)
    try:
        match m, epsilon, delta:
            case None, float(), float():
                value: float = bound.sample_size(epsilon, delta)
                text = f"m = {value}" + " is necessary: with fewer, every learner fails" * lower
            case int(), None, float():
                value = bound.epsilon(m, delta)
                text = f"ε = {value:.6g}" + " at best: no learner reaches less" * lower
            case int(), float(), None:
                value = bound.delta(m, epsilon)
                text = f"δ = {value:.6g}" if value else "δ is below 1e-300"
                text = f"δ = {value:.6g} at best: no learner fails less often" if lower else text
                text += " (no guarantee)" * (value == 1)
            case _:
                raise AssertionError("exactly one is unknown")
    except NoGuarantee as nothing:
        return _Answer(bound=bound, value=None, text=str(nothing))
    return _Answer(bound=bound, value=value, text=text)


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
        "about": bound.about,
    }
