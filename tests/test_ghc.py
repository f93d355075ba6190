"""The figures in data/ghc-results.json come from the article's Haskell, compiled by GHC."""

import pytest
from support import GHC, draw

import pacfn as p
from pacfn.lab import run_trials

each_seed = pytest.mark.parametrize("record", GHC, ids=lambda record: str(record["seed"]))


def article_pac(name):
    if name.startswith("conjunction:"):
        pac = p.conjunction_pac(int(name.partition(":")[2]))
        return pac._replace(learn_fn=p.learn_literal_expression_as_published)
    return {"interval": p.interval_pac, "box": p.box_pac}[name]


@each_seed
@pytest.mark.parametrize("as_columns", [False, True])
@pytest.mark.parametrize(
    ("key", "dist"),
    [
        ("word64", p.random_word64),
        ("float", p.random_float),
        ("double", p.random_double),
        ("bool", p.random_bool),
        ("int_1_to_6", p.random_int(1, 6)),
        ("random_bounds", p.random_bounds.map(list)),
        ("random_point", p.random_point.map(list)),
        ("random_literal", p.random_literal.map(lambda literal: literal.value)),
        ("random_bool_vector_5", p.random_bool_vector(5).map(list)),
    ],
)
def test_draws(record, as_columns, key, dist):
    expected = record["draws"][key]
    many = p.sample_from(100, dist) if as_columns else p.sequence([dist] * 100)
    assert list(draw(many, record["seed"]))[: len(expected)] == expected


@each_seed
def test_split(record):
    halves = p.split(p.mk_std_gen(record["seed"]))
    words = [p.eval_rand(p.sample_from(4, p.random_word64), half) for half in halves]
    assert words == [record["draws"][f"word64_after_split_{half}"] for half in ("fst", "snd")]


@each_seed
def test_mistakes_in_each_trial(record):
    for row in record["mistakes"]:
        trials = draw(
            run_trials(article_pac(row["problem"]), row["m"], 12, risk="sampled"), record["seed"]
        )
        assert trials.errors == [count / 10_000 for count in row["counts"]]


@pytest.mark.parametrize(
    ("seed", "table"), [(record["seed"], table) for record in GHC for table in record["tables"]]
)
def test_tables_from_library_and_command(seed, table, pacfn):
    n, step, top = table["n"], table["step"], table["max"]
    printed = draw(p.output_data(article_pac(table["problem"]), n, step, top), seed) + "\n"
    assert printed == table["stdout"]
    name = table["problem"].replace(":", "-as-published --dim ")
    line = f"curve {name} --seed {seed} --trials {n} --step {step} --max-m {top} --format article"
    assert pacfn(line) == (0, table["stdout"], "")


def test_hyperboxes_in_the_plane_are_the_articles_boxes():
    table = GHC[1]["tables"][1]
    assert draw(p.output_data(p.hyperbox_pac(2), 20, 200, 800)) + "\n" == table["stdout"]
    assert draw(run_trials(p.hyperbox_pac(2), 40, 50)) == draw(run_trials(p.box_pac, 40, 50))
