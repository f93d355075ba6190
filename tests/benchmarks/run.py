"""Run the benchmarks. docs/performance.md has their latest figures."""

import argparse
import compileall
import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[1]))  # for the tests' support.py

import forecasts
import intervals
import laws
import scale
import slips
import speed
import tables
import tracing
import validity
import verdicts

import pacfn

NEEDS = {speed.haskell: "ghc", speed.seeds: "ghc", speed.other_version: "against"}
OTHERS = [
    *(speed.arrays, speed.commands, speed.risk, tracing.traced, tracing.traced_memory),
    *(tables.learning_curve, tables.known_tables, tables.known_losses, tables.table_memory),
    *(forecasts.forecasts, forecasts.other_forecasts, forecasts.series_forecasts),
    *(
        forecasts.hard_forecasts,
        forecasts.impossible_goals,
        forecasts.digits,
        forecasts.other_tables,
    ),
    *(intervals.table_intervals, intervals.impossible_claims, intervals.comparisons),
    *(scale.workers, scale.growth, scale.learners, scale.memory),
    *(validity.closed_forms, validity.coverage, validity.verdicts, validity.hard_cases),
    *(validity.sampled_coverage, validity.dimensions, validity.close_pairs, slips.slips),
    *(laws.flaws, laws.models, laws.boosters, laws.report_times, verdicts.model_slips),
]


def main():
    known = {each.__name__: each for each in [*NEEDS, *OTHERS]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of: {' '.join(known)}")
    parser.add_argument("--ghc", type=Path, help="the article's Haskell, compiled")
    parser.add_argument("--against", type=Path, help="a folder that holds another pacfn package")
    parser.add_argument("--rounds", type=int, default=3, help="the quickest of these is kept")
    options = parser.parse_args()
    if unknown := set(options.only) - set(known):
        parser.error(f"no such benchmark: {' '.join(sorted(unknown))}")
    if options.ghc and not options.ghc.is_file():
        parser.error(f"--ghc: {options.ghc} is not a file")
    if options.against and not (options.against / "pacfn").is_dir():
        parser.error(f"--against: {options.against} has no pacfn in it")
    compileall.compile_dir(pacfn.__path__[0], quiet=1)  # as an installed copy is
    for name in options.only or known:
        print(f"{name}: {known[name].__doc__}")
        need = NEEDS.get(known[name])
        skipped = need and not getattr(options, need)
        for line in [f"skipped: it needs --{need}"] if skipped else known[name](options):
            print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
