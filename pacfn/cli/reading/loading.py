"""From a PROBLEM argument to a problem: a built-in name, `file.py:name` or `module:name`."""

import importlib
import inspect
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from pacfn import Learner, PACTuple
from pacfn._base.checks import brief, is_function
from pacfn.cli.reading.users_file import WithItsCode, noting, run_file
from pacfn.estimators.learner import as_learner, is_model
from pacfn.lab import Problem
from pacfn.lab.catalogue import Entry, build, find
from pacfn.lab.problem import as_problem, at_epsilon, quantity_of
from pacfn.lab.running.choosing import setting_of
from pacfn.tracing.wrappers import is_traced, traced

_DIM = 2  # for a function of the dimension, when --dim is not given
_DATA = (".csv", ".tsv", ".txt", ".parquet", ".xlsx", ".xls", ".json", ".npy", ".npz", ".gz")


class Choice(NamedTuple):
    """A PROBLEM argument, and the options that change it."""

    spec: str
    epsilon: float | None = None
    noise: float | None = None
    traced: bool = False
    score: float | None = None


class Loaded(NamedTuple):
    entry: Entry
    problems: dict[int, Problem[object, object]]
    """By dimension."""

    @property
    def problem(self) -> Problem[object, object]:
        return next(iter(self.problems.values()))


def load(
    choice: Choice, dims: Sequence[int | None], files: dict[Path, ModuleType] | None = None
) -> Loaded:
    entry = _entry(choice.spec, {} if files is None else files)
    problems = {dim or entry.dim or 1: _configured(choice, entry, dim) for dim in dims}
    return Loaded(entry=entry, problems=problems)


def load_with_rival(
    choice: Choice, dim: int | None, spec: str
) -> tuple[Loaded, Learner[object, object]]:
    """A problem, and the learner that a RIVAL argument names."""
    loaded = load(choice, [dim], files := dict[Path, ModuleType]())
    rival: Learner[object, object] = as_learner(named("rival", spec, files), f"rival {spec!r}")
    if choice.traced:
        rival = traced(loaded.problem.pac._replace(learn_fn=rival)).learn_fn
    if files:
        loaded = loaded._replace(problems={0: WithItsCode(**vars(loaded.problem))})
    return loaded, rival


def named(what: str, spec: str, files: dict[Path, ModuleType]) -> Any:  # noqa: ANN401
    """The value that `file.py:name` or `module:name` names. `files` are those already run."""
    source, _, name = spec.rpartition(":") if ":" in spec else (spec, "", "")
    if not (source and name):
        raise ValueError(f"{what} must be file.py:name or module:name, got {spec!r}")
    module = (
        run_file(Path(os.path.expanduser(source)), files)
        if source.endswith(".py")
        else _from_module(what, source)
    )
    if not hasattr(module, name):
        wanted = is_model if what != "problem" else lambda x: isinstance(x, PACTuple | Problem)
        found = [key for key, value in vars(module).items() if wanted(value)]
        hint = f"; it has {', '.join(found)}" if found else ""
        raise ValueError(f"{what} {spec!r}: {source} defines no {name!r}{hint}")
    return getattr(module, name)


def is_users(spec: str) -> bool:
    return ":" in spec or spec.endswith(".py")


def hint(choice: Choice, problem: Problem[object, object]) -> str:
    """What to say if the run is slow."""
    could_help = (
        is_users(choice.spec)
        and not (choice.traced or is_traced(problem.pac))
        and setting_of(problem).has_targets
    )
    return "--traced runs pure Python on arrays, often 10 to 100 times faster" if could_help else ""


def _entry(spec: str, files: dict[Path, ModuleType]) -> Entry:
    if spec.partition(":")[0].lower().endswith(_DATA) or spec.lower().endswith(_DATA):
        raise ValueError(_how_to_read(spec))
    if not is_users(spec):
        return find(spec)
    value = named("problem", spec, files)
    if not _takes_dimension(value):
        problem = _checked(spec, value, "is")
        return Entry(summary=spec, build=lambda _: problem)
    return Entry(
        summary=spec,
        build=lambda dim: _checked(spec, noting(spec, partial(value, dim)), "returned"),
        dim=_DIM,
    )


def _how_to_read(file: str) -> str:
    return (
        "pacfn reads no data files. Put three lines in problem.py, after importing pandas, pacfn, "
        "its lab and your classifier, and give problem.py:table as the PROBLEM:\n"
        f"    frame = pandas.read_csv({file!r})\n"
        "    learner = pacfn.from_estimator(LogisticRegression())\n"
        '    table = lab.from_data(frame.drop(columns="label"), frame["label"], learner, 0.05)'
    )


def _configured(choice: Choice, entry: Entry, dim: int | None) -> Problem[object, object]:
    problem = build(choice.spec, entry, dim)
    problem = at_epsilon(problem, _epsilon(choice, problem))
    if choice.noise is not None:
        problem = replace(problem, noise=choice.noise)
    if not choice.traced:
        return problem
    pac, shifted = traced(problem.pac), problem.tested_on is not problem.pac.distribution
    return replace(
        problem, pac=pac, test_distribution=traced(problem.tested_on) if shifted else None
    )


def _epsilon(choice: Choice, problem: Problem[object, object]) -> float | None:
    if choice.score is None:
        return choice.epsilon
    if choice.epsilon is not None:
        raise ValueError("--score takes the place of --epsilon; give one or the other")
    return quantity_of(problem).epsilon_for(choice.score)


def _takes_dimension(value: object) -> bool:
    try:
        return is_function(value) and bool(inspect.signature(value).bind(_DIM))
    except (TypeError, ValueError):
        return False


def _checked(spec: str, value: object, verb: str) -> Problem[object, object]:
    if not isinstance(value, PACTuple | Problem):
        raise ValueError(
            f"problem {spec!r} must be a PACTuple, a Problem or a function from a dimension to "
            f"one, but {verb} {type(value).__name__} {brief(value)}"
        )
    problem = as_problem(value)
    return WithItsCode(**vars(problem)) if ".py:" in spec else problem


def _from_module(what: str, name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))  # as `python -m` does
    missing = ValueError(f"{what} module {name!r} was not found")
    if not all(part.isidentifier() for part in name.split(".")):
        raise missing
    try:
        return noting(name, partial(importlib.import_module, name))
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise missing from None
        raise
