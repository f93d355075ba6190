import gc
import math
import os
import shlex
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings
from support import ROOT

from pacfn.cli.app import run
from pacfn.cli.writing import terminal
from pacfn.testing.search import processes

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Reading NumPy's types afresh is slow, so users' files share the cache of `make lint`.
os.environ["MYPY_CACHE_DIR"] = str(ROOT / ".mypy_cache")


def pytest_collection_finish():
    # The tests' imports are large, and the collector would walk them again and again.
    gc.freeze()
    gc.set_threshold(20_000)


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def pacfn(capsys, tmp_path, monkeypatch):
    """The command, run in this process in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(terminal, "PULSE", math.inf)  # or the output would depend on the clock
    monkeypatch.setattr(sys, "path", list(sys.path))

    def call(line):
        status = run(shlex.split(line))
        return Ran(status, *capsys.readouterr())

    return call


@pytest.fixture(autouse=True)
def forks_despite_pytests_threads(request, monkeypatch):
    """The kit would start a fresh interpreter for each check, which takes most of a second."""
    if "fresh_interpreter" not in request.keywords and processes._threads():
        monkeypatch.setattr(processes, "_threads", lambda: 1)
