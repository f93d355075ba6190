"""Where names have moved to, so that old imports and stored pickles still find them."""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each module of a release, and the modules that now hold what it held.
MOVED = {
    "_labels": "columns.labels",
    "cli.bound": "cli.commands.bound",
    "cli.complexity": "cli.commands.complexity",
    "cli.curve": "cli.commands.curve",
    "concepts._encoding": "estimators.encoding",
    "concepts.estimators": "estimators.learner estimators.fitted estimators.refusals _retired",
    "lab.cautions": "lab.report.cautions",
    "lab.complexity": "lab.questions.complexity",
    "lab.curves": "lab.questions.curves",
    "lab.estimate": "lab.questions.estimate",
    "lab.experiment": "lab",
    "lab.figures": "lab",
    "lab.measures": "lab.settings.setting",
    "lab.picture": "lab",
    "lab.problem": "lab",
    "lab.risk": "lab.exact.error",
    "lab.shattering": "lab.questions.shattering",
    "lab.tables": "lab.tables.problem lab.tables.held_out",
    "lab.trials": "lab.questions.delta",
    "lab.vc": "lab.questions.vc",
    "lab.workers": "lab.running.workers",
    "rand.coins": "learners",
    "rand.combinators": "rand.distributions.combinators",
    "rand.distributions": "rand.distributions.listed rand.distributions.families "
    "rand.distributions.primitives",
    "rand.families": "rand.distributions.families",
    "rand.integers": "rand.distributions.integers",
    "rand.lanes": "rand.arrays.lanes",
    "rand.layouts": "rand.arrays.layouts",
    "rand.monad": "rand.sampling _retired",
    "rand.primitives": "rand.distributions.primitives rand.distributions.integers",
    "rand.scipy_laws": "rand.distributions.scipy_laws",
    "rand.sequences": "rand.distributions.listed",
    "testing.hard_cases": "testing.chances.hard_cases",
    "testing.sequential": "testing.chances.sequential",
    "testing.statistical": "testing.chances.delta",
}


def moved_from(module: str) -> Callable[[str], object]:
    """The `__getattr__` of an old module, which looks for a name in the module's new homes."""
    return partial(_find, module)


def _find(module: str, name: str) -> object:
    homes = MOVED[module.removeprefix("pacfn.")].split()
    if name == "__all__":  # `from module import *` gave every name that it had
        every = (*(import_module(f"pacfn.{home}") for home in homes), sys.modules[module])
        return sorted({each for home in every for each in vars(home) if not each.startswith("_")})
    for home in [] if name.startswith("__") else homes:
        if name in (names := vars(import_module(f"pacfn.{home}"))):
            return names[name]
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


sys.meta_path.append(_OldModules())
