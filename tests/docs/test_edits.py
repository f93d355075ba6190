"""What a reader reads is what runs: an edit to any body on the article's page takes effect."""

import functools
import json
import math
import pydoc
import re
import shutil
import subprocess
import sys
from enum import Enum

import pytest
from snippets import blocks
from support import GHC, ROOT, draw

import pacfn as p
from pacfn import pointfree, prelude
from pacfn._base import as_written

FILES = ["pac.py", *(f"concepts/{name}.py" for name in ("intervals", "boxes", "conjunctions"))]

# Each shown definition, with a piece of its body and what that is changed to.
EDITS = {
    "sample_from": ("replicate(m, dist)", "replicate(m // 2, dist)"),
    "label_data": ("(x, concept(x))", "(x, not concept(x))"),
    "is_incorrect": ("concept(x) != y", "concept(x) == y"),
    "error_of": ("mean(eval_list)", "1 - mean(eval_list)"),
    "pac_evaluate": ("measured_error <= epsilon", "measured_error > epsilon"),
    "estimate_delta": ("map(not_, val)", "map(bool, val)"),
    "output_data": ('f"{m} {show', 'f"{m}, {show'),
    "is_in_interval": ("return Interval(lower, upper)", "return Interval(0, upper)"),
    "Interval": ("return self.lower <=", "return not self.lower <="),
    "random_bounds": ("if val_one < val_two", "if val_one > val_two"),
    "random_interval": ("is_in_interval(lower, upper)\n\n\ndef get", "never\n\n\ndef get"),
    "get_positive_points": ("filter(snd, data_list)", "data_list"),
    "points_to_interval": ("minimum(points), maximum", "maximum(points), maximum"),
    "learn_interval": ("data_list, get_positive_points, points_to_i", "[], points_to_i"),
    "box_interval": ("Box(x_interval, y_interval)", "Box(x_interval, x_interval)"),
    "Box": ("(x) and self", "(x) or self"),
    "random_box": ("y_interval = yield from random_interval", "y_interval = bool"),
    "random_point": ("return val_one, val_two", "return val_one, val_one"),
    "points_to_box": ("points_to_interval(map(snd, points))", "bool"),
    "learn_box": ("data_list, get_positive_points, points_to_box", "[], points_to_box"),
    "eval_literal": ("UNUSED:  return True", "UNUSED:  return False"),
    "satisfies_literal": ("Conjunction(tuple(literals))", "never"),
    "Conjunction": ("return len(bools) ==", "return len(bools) !="),
    "float_to_literal": ("val <= 0.2:", "val <= 0.9:"),
    "random_literal": ("float_to_literal(val)", "float_to_literal(val / 5)"),
    "random_literal_expression": ("(n, random_literal)", "(n + 1, random_literal)"),
    "random_bool_vector": ("vector_of(n, random_bool)", "vector_of(n, random_float.map(bool))"),
    "update_literal": ("False:    return Literal.NEGATED", "False:    return Literal.USED"),
    "update_literal_vector": (
        "update_literal, literals, bools",
        "update_literal, literals, bools[::-1]",
    ),
    "points_to_bool_vector": ("satisfies_literal(new_assign)", "never"),
    "learn_literal_expression": (
        "data_list, get_positive_points, points_to_bool",
        "[], points_to_bool",
    ),
}
# The laboratory has a trial of its own, and warns of these.
ONLY_IN_THE_PORT = {"pac_evaluate", "estimate_delta", "output_data"}

# One process imports its libraries once, and then the edited copy of pacfn for each edit.
RUNNER = """
import json, sys, warnings
from pathlib import Path
def results():
    import pacfn as p
    from pacfn import lab
    gen, found = p.mk_std_gen(3), {"port": [], "exact": []}
    for pac in (p.interval_pac, p.box_pac, p.conjunction_pac(4)):
        for m in (10, 200):  # where the target matters, and where only a broken learner fails
            table = p.output_data(pac._replace(epsilon=0.05), 4, m, m)
            found["port"].append(p.eval_rand(table, gen))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            found["exact"].append(list(p.eval_rand(lab.run_trials(pac, 6, 6), gen).errors))
    return found | {"warned": any("edited" in str(each.message) for each in caught)}
for files, old, new in json.loads(sys.argv[1]):
    texts = {file: Path(file).read_text() for file in files}
    for file, text in texts.items():
        Path(file).write_text(text.replace(old, new))
        for stale in Path(file).parent.glob(f"__pycache__/{Path(file).stem}.*"):
            stale.unlink()
    for name in [name for name in sys.modules if name.startswith("pacfn")]:
        del sys.modules[name]
    print(json.dumps(results()))
    for file, text in texts.items():
        Path(file).write_text(text)
"""


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(ROOT / "pacfn", tmp_path / "pacfn")
    return tmp_path


def output_in(folder, *words):
    command = [sys.executable, "-B", *words]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_each_shown_body_has_an_edit_here():
    shown = "".join(each.text for each in blocks(ROOT / "docs/article.md") if each.kind == "py")
    names = set(re.findall(r"^(?:def|class) (\w+)", shown, re.MULTILINE))
    assert names - {"PACTuple", "Literal"} == set(EDITS)


def test_an_edit_to_any_shown_body_changes_a_result(copy):
    files = [f"pacfn/{name}" for name in FILES]
    whole = "".join((copy / name).read_text() for name in files)
    assert [name for name, (old, _) in EDITS.items() if whole.count(old) != 1] == []
    edits = [[files, *each] for each in [("", ""), *EDITS.values()]]
    before, *after = map(json.loads, output_in(copy, "-c", RUNNER, json.dumps(edits)).splitlines())
    after = dict(zip(EDITS, after, strict=True))
    assert [name for name in EDITS if after[name]["port"] == before["port"]] == []
    assert {name for name in EDITS if after[name]["exact"] == before["exact"]} == ONLY_IN_THE_PORT
    assert all(after[name]["warned"] for name in ONLY_IN_THE_PORT)


def test_with_no_faster_form_the_bodies_give_ghcs_table(copy):
    checksums = copy / "pacfn/_base/as_written.py"
    checksums.write_text(checksums.read_text().replace("CHECKSUMS.get(name)", "None"))
    record = GHC[1]
    tables = [each for each in record["tables"] if each["n"] <= 20]
    code = f"""
import pacfn as p
from pacfn.columns.forms import on_columns
assert not any(map(on_columns.find, (p.Interval(0, 1), p.Conjunction(()))))
for name, n, step in {[(each["problem"], each["n"], each["step"]) for each in tables]}:
    name, _, k = name.partition(":")
    published = {{"learn_fn": p.learn_literal_expression_as_published}}
    pac = p.conjunction_pac(int(k))._replace(**published) if k else getattr(p, name + "_pac")
    print(p.eval_rand(p.output_data(pac, n, step, step), p.mk_std_gen({record["seed"]})), end="")
"""
    first_rows = [line for each in tables for line in each["stdout"].splitlines()[:2]]
    assert output_in(copy, "-c", code).splitlines() == first_rows != []


def test_every_faster_form_is_in_use():
    definitions = [functools.reduce(getattr, name.split("."), p) for name in as_written.CHECKSUMS]
    assert as_written.edited(*definitions) == []


def test_pasted_definitions_work_under_any_name():
    @prelude.checked
    def mine(m, dist):
        return p.sequence(prelude.replicate(m, dist))

    assert draw(mine(3, p.random_bool)) == draw(p.sample_from(3, p.random_bool))
    with pytest.raises(ValueError, match="m must be at least 0"):
        mine(-1, p.random_bool)
    assert prelude.checked(lambda anything: 2 * anything)(2) == 4
    pasted = Enum("Literal", {"USED": "Used"})
    assert p.satisfies_literal([pasted.USED]) == p.Conjunction((p.Literal.USED,))


def test_a_block_with_a_default_is_a_function():
    @p.do
    def roll(n=6):
        return (yield from p.random_int(n, n))

    assert (draw(roll()), draw(roll(20))) == (6, 20)


def test_show_gives_what_ghc_does():
    values = [3, -4, True, math.inf, -math.inf, math.nan, 3.0, "a", 'λ1 "\x0eH\n']
    shown = ["3", "-4", "True", "Infinity", "-Infinity", "NaN", "3.0", '"a"']
    assert [*map(prelude.show, values)] == [*shown, r'"\955\&1 \"\SO\&H\n"']


def test_map_goes_by_its_own_name():
    assert "fmap" not in pydoc.render_doc(prelude.map)
    with pytest.raises(TypeError, match=r"^map\(\) missing"):
        prelude.map(abs)


def test_to_build_a_pipeline_draws_nothing():
    calls = []
    points = p.random_float.map(lambda x: calls.append(x) or x)
    pac = p.interval_pac._replace(distribution=points)
    built = p.sample_from(30_000, points), p.estimate_delta(pac, 30_000, 1)
    assert (p.output_data(pac, 1, 30_000, 30_000), calls)[1] == []
    assert len(draw(built[0])) == 30_000


def test_each_point_free_step_is_its_function():
    pac, target = p.interval_pac, p.Interval(0.2, 0.7)
    points = draw(pointfree.sample_from(9)(p.random_float))
    assert points == draw(p.sample_from(9, p.random_float))
    examples = pointfree.label_data(target)(points)
    assert examples == p.label_data(target, points)
    assert pointfree.error_of(p.never)(examples) == p.error_of(p.never, examples)
    assert draw(pointfree.pac_evaluate(900)(pac)) == draw(p.pac_evaluate(pac, 900))
    assert draw(pointfree.estimate_delta(99, 20)(pac)) == draw(p.estimate_delta(pac, 99, 20))


def test_a_flag_is_shown_without_a_value(pacfn):
    assert re.search(r"--traced +Run your own", pacfn("curve --help").out)
