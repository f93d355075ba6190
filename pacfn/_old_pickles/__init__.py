"""The migration of pickles that earlier releases wrote.

A pickle names each class and function by its module. This leads from a module of a release to
where its names now are. It is for pickles alone, and each row has a stored one in the tests.
"""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each module of a release, and the modules that now hold what it held.
MOVED = {
    "_vectorized": "columns.vectorized",
    "concepts._encoding": "estimators.encoding",
    "concepts.estimators": "estimators.learner estimators.fitted estimators.refusals "
    "_old_pickles.retired",
    "lab.blur": "lab.uncertainty",
    "lab.complexity": "lab.questions.complexity",
    "lab.curves": "lab.questions.curves",
    "lab.estimate": "lab.questions.estimate",
    "lab.tables": "lab.tables.held_out",
    "lab.trials": "lab.questions.delta",
    "lab.vc": "lab.questions.vc",
    "rand.coins": "learners",
    "rand.combinators": "rand.distributions.combinators _old_pickles.retired",
    "rand.distributions": "rand.distributions.listed rand.distributions.families "
    "rand.distributions.primitives",
    "rand.distributions.combinators": "_old_pickles.retired",
    "rand.families": "rand.distributions.families",
    "rand.integers": "rand.distributions.integers",
    "rand.layouts": "rand.arrays.layouts",
    "rand.monad": "_old_pickles.retired rand.arrays.layouts",
    "rand.primitives": "rand.distributions.primitives",
    "rand.scipy_laws": "rand.distributions.scipy_laws",
    "rand.sequences": "rand.distributions.listed",
    "testing.hard_cases": "testing.chances.hard_cases",
    "testing.laws.results": "testing.results",
    "testing.sequential": "testing.chances.sequential",
    "testing.statistical": "testing.chances.delta",
}
RENAMED = {"Blur": "Uncertainty"}


def moved_from(module: str) -> Callable[[str], object]:
    """The `__getattr__` of an old module, which looks for a name in the module's new homes."""
    return partial(_find, module)


def _find(module: str, name: str) -> object:
    homes = MOVED[module.removeprefix("pacfn.")].split()
    for home in [] if name.startswith("__") else homes:
        if (now := RENAMED.get(name, name)) in (names := vars(import_module(f"pacfn.{home}"))):
            return names[now]
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _OldModules:
    """Makes a module that no longer has a file. Python asks it last, so real files come first."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        known = name.startswith("pacfn.") and name.removeprefix("pacfn.") in MOVED
        return ModuleSpec(name, self) if known else None  # type: ignore[arg-type]  # importlib.abc is slow to import

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = moved_from(module.__name__)


def lead_to_new_homes() -> None:
    """Serve the modules that have gone, and give those that are left their old names."""
    sys.meta_path.append(_OldModules())
    for old in MOVED:
        if module := sys.modules.get(f"pacfn.{old}"):
            vars(module)["__getattr__"] = moved_from(module.__name__)
