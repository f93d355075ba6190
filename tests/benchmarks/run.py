"""Run the benchmarks. docs/performance.md has their latest figures."""

import argparse
import compileall
import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[1]))  # for the tests' support.py

import scale
import speed
import validity

import pacfn

NEED_GHC = [speed.haskell, speed.seeds]
OTHERS = [
    *(speed.arrays, speed.commands),
    *(scale.workers, scale.growth, scale.learners, scale.memory),
    *(validity.closed_forms, validity.coverage, validity.verdicts, validity.hard_cases),
]


def main():
    known = {each.__name__: each for each in NEED_GHC + OTHERS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of: {' '.join(known)}")
    parser.add_argument("--ghc", type=Path, help="the article's Haskell, compiled")
    parser.add_argument("--rounds", type=int, default=3, help="the quickest of these is kept")
    options = parser.parse_args()
    if unknown := set(options.only) - set(known):
        parser.error(f"no such benchmark: {' '.join(sorted(unknown))}")
    if options.ghc and not options.ghc.is_file():
        parser.error(f"--ghc: {options.ghc} is not a file")
    compileall.compile_dir(pacfn.__path__[0], quiet=1)  # as an installed copy is
    for name in options.only or known:
        print(f"{name}: {known[name].__doc__}")
        skipped = known[name] in NEED_GHC and not options.ghc
        for line in ["skipped: it needs --ghc"] if skipped else known[name](options):
            print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
