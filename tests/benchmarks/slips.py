"""One-token slips in sound learners: how many does `assert_consistent` catch, and how soon?"""

import ast
import copy
import inspect
import json
import os
import random
import statistics
import subprocess
import sys
import time
import warnings
from functools import partial

import plain_learners
from hypothesis import HealthCheck, given, settings
from plain_learners import TASKS

from pacfn import testing

SEARCHED = 20_000  # datasets, to decide whether a slip is real
SWAPS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Div: [ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
PAIRS = [("min", "max"), ("all", "any"), ("low", "high"), ("below", "above"), ("start", "stop")]
PAIRS += [("left", "bottom"), ("right", "top")]
NAMES = dict(PAIRS) | {second: first for first, second in PAIRS}


def others(node):
    """What a slip could have made of this node."""
    yield from (kind() for kind in SWAPS.get(type(node), ()))
    match node:
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int()):
            yield from (ast.Constant(node.value + step) for step in (1, -1))
        case ast.Constant(value=None):
            yield ast.Constant(0)
        case ast.Name(ctx=ast.Load()) if node.id in NAMES:
            yield ast.Name(NAMES[node.id], ast.Load())
        case ast.UnaryOp():
            yield node.operand
        case ast.Compare(ops=[ast.Is()]):
            yield ast.UnaryOp(ast.Not(), node.left)
        case ast.Compare(ops=[ast.IsNot()]):
            yield ast.Call(ast.Name("bool", ast.Load()), [node.left], [])


def slipped(learn):
    """The source of each learner that is one slip away from this one."""
    tree, found = ast.parse(inspect.getsource(learn)), []
    for at, parent in enumerate(ast.walk(tree)):
        for name, field in ast.iter_fields(parent):
            for place, node in enumerate(field if isinstance(field, list) else [field]):
                for other in others(node):
                    changed = list(ast.walk(twin := copy.deepcopy(tree)))[at]
                    if isinstance(field, list):
                        getattr(changed, name)[place] = other
                    else:
                        setattr(changed, name, other)
                    found.append(ast.unparse(twin))
    return list(dict.fromkeys(found))


def compiled(task, source):
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # of `x is 0`
        exec(source, names := dict(vars(plain_learners)))
    return task._replace(learn=names[task.learn.__name__])


def misfits(learn, data):
    try:
        hypothesis = learn(data)
        return any(hypothesis(x) != y for x, y in data)
    except Exception:
        return True


def is_real(task):
    """By a search that shares nothing with the kit: small datasets over a few telling numbers."""
    rng = random.Random(0)

    def number(low, high, anchor):
        if type(low) is bool:
            return rng.random() < anchor
        step = 1 if type(low) is int else rng.choice([1, 1 / 8, 1 / 1024])
        around = rng.choice([low, high, 0, *[low + round(anchor * (high - low) / step) * step] * 2])
        return type(low)(max(low, min(high, around + step * rng.randint(-2, 2))))

    for _ in range(SEARCHED):
        anchor = rng.random()
        target = task.target(*(number(*each, anchor) for each in task.parameters))
        points = [
            task.point([number(*each, anchor) for each in task.numbers])
            for _ in range(rng.randint(0, 6))
        ]
        if misfits(task.learn, [(x, target(x)) for x in points]):
            return True
    return False


def by_kit(task, chosen):
    """The size of the counterexample; None if none is found."""
    try:
        testing.assert_consistent(task.pac, settings=chosen)
    except AssertionError as failure:
        return len(eval(str(failure).splitlines()[1].removeprefix("dataset = ")))
    return None


def by_hand(task, chosen):
    failing = []

    @chosen
    @given(task.by_hand)
    def consistent(data):
        if misfits(task.learn, data):
            failing.append(data)
            raise AssertionError

    try:
        consistent()
    except AssertionError:
        return len(failing[-1])
    return None


def every_slip():
    return [(source, compiled(task, source)) for task in TASKS for source in slipped(task.learn)]


def tried(way):
    """Each slip's counterexample size, then each sound learner's, and the seconds for them all."""
    chosen = settings(
        max_examples=100,
        database=None,
        deadline=None,
        phases=["generate", "shrink"],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    start = time.perf_counter()
    sizes = [way(task, chosen) for task in [*(task for _, task in every_slip()), *TASKS]]
    return sizes, time.perf_counter() - start


def in_other_version(folder):
    paths = os.pathsep.join([str(folder), os.path.dirname(__file__)])
    code = "import json, slips; print(json.dumps(slips.tried(slips.by_kit)))"
    ran = subprocess.run(
        [sys.executable, "-P", "-c", code],
        env=os.environ | {"PYTHONPATH": paths},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(ran.stdout)


def slips(options):
    """`assert_consistent` at 100 examples, on fresh seeds, beside strategies written by hand."""
    made = every_slip()
    real = [is_real(task) for _, task in made] + [is_real(task) for task in TASKS]
    assert not any(real[len(made) :])
    yield f"{len(made)} slips in {len(TASKS)} learners, of which {sum(real)} are real"
    ways = {"the kit": partial(tried, by_kit), "plain Hypothesis": partial(tried, by_hand)}
    if options.against:
        ways["the other version"] = partial(in_other_version, options.against)
    missed = {}
    for name, way in ways.items():
        sizes, seconds = way()
        caught = [size for size, bad in zip(sizes, real, strict=True) if bad and size is not None]
        alarms = [at for at, bad in enumerate(real) if not bad and sizes[at] is not None]
        yield (
            f"{name}: {len(caught)} caught ({len(caught) / sum(real):.1%}), {len(alarms)} alarms "
            f"at others, in {seconds:.0f} s; median {statistics.median(caught):g} examples, and "
            f"at most {max(caught)}"
        )
        missed[name] = {at for at, bad in enumerate(real) if bad and sizes[at] is None}
    for name in list(ways)[1:]:
        yield f"caught by {name} and not by the kit: {len(missed['the kit'] - missed[name])}"
