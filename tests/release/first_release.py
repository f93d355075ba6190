"""A program written against the first release, commit bf0b119. It uses nothing that came later.

Run as a script with that release importable, it records what `test_release.py` holds every later
one to. Record again only to add entries.
"""

import contextlib
import inspect
import io
import json
import pickle
from dataclasses import replace
from enum import EnumType
from pathlib import Path
from typing import get_origin

from scipy import stats

import pacfn as p
from pacfn import bounds, lab, testing
from pacfn.cli.app import run

DATA = Path(__file__).parents[1] / "data"
RECORD, PICKLES = DATA / "release-1.json", DATA / "release-1.pickle"
PROBLEMS = [
    *("interval", "interval-loosest", "interval-widest-gap", "box", "box-cube", "box-cross"),
    *("conjunction", "conjunction-as-published", "half-line", "half-line-tightest"),
    *("half-line-loosest", "circle", "stump", "k-intervals"),
]


def draw(dist):
    return p.eval_rand(dist, p.mk_std_gen(42))


def signature(value):
    """Each parameter's place and default, and each public attribute of a class."""
    if isinstance(value, EnumType):  # the rest of an Enum is Python's own
        return {member.name: member.value for member in value}
    if get_origin(value):  # a type alias
        return {}
    found = {}
    if inspect.isclass(value):
        names = {*dir(value), *getattr(value, "__dataclass_fields__", ())} - {"on_columns"}
        found = {f".{name}": True for name in sorted(names) if not name.startswith("_")}
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return found
    for at, each in enumerate(() if value is p.Rand else parameters):
        # A figure's risk comes from its results, unless it is given.
        default = each.default is not each.empty and (value is lab.plot_curve or repr(each.default))
        found[each.name] = ["keyword" if each.kind is each.KEYWORD_ONLY else at, default]
    return found


def signatures():
    return {
        f"{module.__name__}.{name}": signature(getattr(module, name))
        for module in (p, bounds, lab, testing)
        for name in module.__all__
    }


@p.do
def spiky():
    return (yield from p.normal(0, 1)) if (yield from p.random_bool) else (yield from DIE) / 2


DIE = p.random_int(1, 6)
DISTRIBUTIONS = {
    "uniform": p.uniform(-3, 5),
    "normal": p.normal(1, 2),
    "bernoulli": p.bernoulli(0.4),
    "weighted": p.weighted([(1, 2), (2, 0.5), (3, 1)]),
    "mixture": p.mixture([(p.uniform(0, 1), 1), (p.random_int(5, 9), 2)]),
    "such_that": p.such_that(p.random_double, lambda x: x > 0.7),
    "from_scipy": p.from_scipy(stats.expon(1, 2)),
    "dice": p.tuple_of(DIE, p.random_float, DIE).map(sum),
    "fork": p.fork(DIE),
    "block": spiky,
}


def draws():
    return {
        f"{name} {n}": draw(
            p.tuple_of(p.sample_from(n, dist), DIE).map(lambda r: [*r[0][-8:], r[1]])
        )
        for name, dist in DISTRIBUTIONS.items()
        for n in (3, 70)
    }


def trials():
    problems = {name: lab.named_problem(name) for name in PROBLEMS}
    problems["gaussian"] = lab.Problem(p.interval_pac._replace(distribution=p.normal(0.5, 0.4)))
    return {
        f"{name} {noise} {risk}": list(
            draw(lab.run_trials(replace(problem, noise=noise), 30, 3, risk=risk)).errors
        )
        for name, problem in problems.items()
        for noise in (0, 0.1)
        for risk in ("sampled", "exact")
    }


def searches():
    found = {
        f"{name} {risk}": draw(
            lab.sample_complexity(
                lab.named_problem(name), 0.2, 0.2, trials=80, risk=risk, test_size=200
            )
        )
        for name in ("interval", "stump")
        for risk in ("exact", "sampled")
    }
    check = testing.check_delta(p.interval_pac, 200, 0.1, risk="sampled")
    # The interval of a sampled search was too narrow, so only its m is held.
    return {
        name: [r.m, r.m_low, r.m_high] if r.risk == "exact" else r.m for name, r in found.items()
    } | {"check": [check.verdict, check.trials, check.failures, check.ci_low, check.ci_high]}


def printed(line):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert run(line.split()) == 0
    return out.getvalue()


def columns():
    def of_bounds(name):
        line = f"curve {name} --seed 1 --trials 1 --sizes 1 --format csv"
        return printed(line).partition("\n")[0].split(",")[6:]

    return {name: dict(enumerate(of_bounds(name))) for name in PROBLEMS}


def things_to_store():
    return {
        "trials": [draw(lab.run_trial(lab.named_problem(name), 9)) for name in PROBLEMS],
        "generator": p.mk_std_gen(7),
        "samples": [draw(p.sample_from(n, d)) for n in (2, 9) for d in (p.random_point, spiky)],
        "bounds": [bounds.box_union(2), bounds.half_line(), bounds.angluin_laird(9, 0.1)],
        "kept": draw(lab.run_trials(p.box_pac, 50, 9)),
        "estimate": draw(lab.measure_delta(p.box_pac, 50, 9)),
        "complexity": draw(lab.sample_complexity(p.interval_pac, 0.3, 0.3, trials=50)),
        "check": testing.check_delta(p.box_pac, 9, 0.1),
        "case": testing.find_hard_case(p.box_pac._replace(epsilon=0.1), 30, 0.9**30).unwrap(),
    }


def stored():
    things = pickle.loads(PICKLES.read_bytes())
    case = things["case"]
    return {
        "trials": [
            [repr(t.target), repr(t.hypothesis), repr(t.examples), t.error, t.train_error]
            for t in things["trials"]
        ],
        "generator": p.eval_rand(p.random_float, things["generator"]),
        "samples": repr(things["samples"]),
        "bounds": [[repr(bound), bound.sample_size(0.1, 0.1)] for bound in things["bounds"]],
        "results": [str(things[name]) for name in ("kept", "estimate", "complexity", "check")],
        "case": [str(case), draw(lab.measure_delta(case.pac, 30, 50, risk="exact")).failures],
    }


PARTS = (signatures, draws, trials, searches, columns, stored)


def record(file, parts):
    lines = (f"{json.dumps(part.__name__)}: {json.dumps(part())}" for part in parts)
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    PICKLES.write_bytes(pickle.dumps(things_to_store()))
    record(RECORD, PARTS)
