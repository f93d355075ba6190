"""`pacfn bound`: any two of m, ε and δ give the third."""

import inspect
import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Literal, NamedTuple

import typer

from pacfn import bounds
from pacfn._base import checks
from pacfn._base.checks import brief
from pacfn.bounds import LowerBound, NoGuarantee
from pacfn.bounds.holdout import most_mistakes
from pacfn.bounds.solvers import Quantity, Relation
from pacfn.cli.reading import loading, options
from pacfn.cli.reading.numbers import parse_fraction, parse_whole
from pacfn.cli.reading.options import option, whole
from pacfn.cli.writing import formats
from pacfn.lab.catalogue import PROBLEMS, unknown
from pacfn.lab.claims import with_lower_claims
from pacfn.lab.problem import loss_of
from pacfn.lab.report.terms import QUANTITIES

MAX_SIZE_DIGITS = 100_000

HOLDOUT_FORMULA = "error ≤ the largest p with P(Binomial(m, p) ≤ mistakes) ≥ δ/H"

_LANGFORD = "Langford's test-set and Occam bounds"
_NO_CLAIM = ": this bound claims nothing here"

NAMES: Mapping[str, type[Relation]] = {
    name.replace("_", "-"): kind
    for name in bounds.__all__
    if name.islower() and isinstance(kind := getattr(bounds, name), type)
}


_SIGNS = {"m": "m", "epsilon": "ε", "delta": "δ"}


class _Answer(NamedTuple):
    """With the names of its JSON object. What is asked for is None where nothing is guaranteed."""

    bound: str
    m: float | None
    epsilon: float | None
    delta: float | None
    answer: str
    call: str
    formula: str
    assumes: str
    source: str
    about: Quantity = "error"
    mistakes: int | None = None
    """On a test set."""

    def fields(self) -> dict[str, object]:
        return {
            key: value
            for key, value in self._asdict().items()
            if (key, value) != ("mistakes", None)
        }

    def __str__(self) -> str:
        return (
            f"{self.call}: {self.answer}\n"
            f"  ε limits: {QUANTITIES[self.about]}\n"
            f"  formula:  {self.formula}\n"
            f"  assumes:  {self.assumes}\n"
            f"  source:   {self.source}\n"
        )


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
    expected: Annotated[
        float | None,
        option(
            "--expected",
            "E",
            partial(parse_fraction, "expected"),
            "For `holdout`: the model's real error (0).",
        ),
    ] = None,
    power: Annotated[
        float | None,
        option(
            "--power", "P", options.fraction("power"), "For `holdout`: its chance to pass (0.8)."
        ),
    ] = None,
) -> None:
    """Give any two of m, ε and δ, and get the third. A problem lists its bounds, tightest first."""
    if epsilon is not None:
        checks.fraction("epsilon", epsilon)
    given = {"m": m, "epsilon": epsilon, "delta": delta}
    of_a_test = {"mistakes": mistakes, "expected": expected, "power": power}
    if name in ("holdout", "holdout-error", "holdout-size"):
        offered = {**given, **of_a_test, "dim": dim, "noise": noise, "size": size}
        if epsilon is None and expected is None and name != "holdout-size":
            _check_options("holdout", offered, ["m", "delta", "mistakes"], ["size"])
            answer = _holdout_error(mistakes or 0, m or 0, delta or 0.0, size or 1)
        else:
            _check_options(
                "the size of a holdout", offered, ["epsilon", "delta"], ["expected", "power"]
            )
            answer = _holdout_size(epsilon or 0.0, delta or 0.0, expected or 0.0, power or 0.8)
        return _emit("holdout", given, [answer], [], form)
    chosen = _choose(name, dim, size, noise, epsilon)
    _check_options(name, of_a_test, [])
    if list(given.values()).count(None) != 1:
        flags = ", ".join(f"--{key}" for key, value in given.items() if value is not None)
        raise ValueError(f"give exactly two of --m, --epsilon and --delta, got {flags or 'none'}")
    upper, lower = ([_solved(each, m, epsilon, delta) for each in some] for some in chosen)
    (asked,) = (key for key, value in given.items() if value is None)
    upper.sort(key=lambda answer: math.inf if (value := getattr(answer, asked)) is None else value)
    return _emit(name, given, upper, lower, form)


def _emit(
    name: str,
    given: Mapping[str, float | None],
    upper: list[_Answer],
    lower: list[_Answer],
    form: str,
) -> None:
    def document() -> str:
        listed, beside = ([answer.fields() for answer in some] for some in (upper, lower))
        tightest = listed[0] if listed else {"bound": None, **given}
        return formats.json_document(
            "bound", name=name, **tightest, bounds=listed, lower_bounds=beside
        )

    def text() -> str:
        known = [f"{_SIGNS[key]} = {value}" for key, value in given.items() if value is not None]
        blocks = [str(each) for each in upper] or [f"No bound is guaranteed for {name} here.\n"]
        return "\n".join([f"For {', '.join(known)}:\n", *blocks, *map(str, lower)])

    formats.write(form, table=text, json=document)


def parameters(kind: type[Relation]) -> list[str]:
    return list(inspect.signature(kind).parameters)


def _choose(
    name: str, dim: int | None, size: int | None, noise: float | None, epsilon: float | None
) -> tuple[Sequence[Relation], Sequence[Relation]]:
    """The bounds that were asked for, and a problem's lower bounds to show after them."""
    # `half-line` names both. The problem's list starts with that bound, so it serves for both.
    if name in PROBLEMS or loading.is_users(name):
        if size is not None:
            raise ValueError(f"--size does not apply to the problem {name}")
        problem = loading.load(loading.Choice(spec=name, noise=noise), [dim]).problem
        loss_of(problem).check_theory("bounds are about the error rate, and this measures {loss}")
        lower = [claim.bound for claim in with_lower_claims(problem, epsilon) if claim.is_lower]
        return problem.valid_bounds, lower
    if name not in NAMES:
        raise unknown("bound or problem", name, [*NAMES, "holdout", *PROBLEMS])
    offered, needed = {"dim": dim, "size": size, "noise": noise}, parameters(NAMES[name])
    _check_options(name, offered, needed)
    return [NAMES[name](**{key: offered[key] for key in needed})], []


def _check_options(
    name: str, offered: Mapping[str, object], needed: Sequence[str], optional: Sequence[str] = ()
) -> None:
    for key, value in offered.items():
        if key not in optional and (value is None) == (key in needed):
            raise ValueError(f"{name} {'needs' if value is None else 'does not take'} --{key}")


def _holdout_error(mistakes: int, m: int, delta: float, size: int) -> _Answer:
    error = bounds.holdout_error(mistakes, m, delta, size)
    call = f"holdout_error(mistakes={mistakes}, m={m}, delta={delta}, size={brief(size)})"
    assumes = "H hypotheses, all fixed before the m test points were drawn"
    answer = f"ε = {error:.6g}"
    return _Answer(
        "holdout",
        m,
        error,
        delta,
        answer,
        call,
        HOLDOUT_FORMULA,
        assumes,
        _LANGFORD,
        mistakes=mistakes,
    )


def _holdout_size(epsilon: float, delta: float, expected: float, power: float) -> _Answer:
    m = bounds.holdout_size(epsilon, delta, expected, power)
    mistakes = most_mistakes(m, epsilon, delta)
    answer = f"m = {m} test examples, with at most {mistakes} mistakes"
    call = f"holdout_size(epsilon={epsilon}, delta={delta}, expected={expected}, power={power})"
    assumes = (
        f"one model, fixed before the test points are drawn; if its error is really {expected:g}, "
        f"it passes with a chance of {power if expected else 1:g} or more"
    )
    formula = "a model passes if P(Binomial(m, ε) ≤ mistakes) ≤ δ"
    return _Answer(
        "holdout", m, epsilon, delta, answer, call, formula, assumes, _LANGFORD, mistakes=mistakes
    )


def _solved(bound: Relation, m: int | None, epsilon: float | None, delta: float | None) -> _Answer:
    lower = isinstance(bound, LowerBound)
    try:
        match m, epsilon, delta:
            case None, float(), float():
                m = bound.sample_size(epsilon, delta)
                necessary = " is necessary: with fewer, every learner fails" if m else _NO_CLAIM
                text = f"m = {m}{necessary}" if lower else f"m = {m}"
            case int(), None, float():
                epsilon = bound.epsilon(m, delta)
                text = f"ε = {epsilon:.6g}"
                if lower:
                    text += " at best: no learner reaches less"
            case int(), float(), None:
                delta = bound.delta(m, epsilon)
                text = f"δ = {delta:.6g}" if delta or lower else "δ is below 1e-300"
                if lower:
                    text += " at best: no learner fails less often" if delta else _NO_CLAIM
                elif delta == 1:
                    text += " (no guarantee)"
    except NoGuarantee as nothing:
        text = str(nothing)
    facts = repr(bound), bound.formula, bound.assumes, bound.source, bound.about
    return _Answer(bound.name.replace("_", "-"), m, epsilon, delta, text, *facts)
