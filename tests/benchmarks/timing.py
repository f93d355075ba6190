"""Clocks for the benchmarks. Rivals take turns, so that a noisy machine slows them alike."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

PACFN = [sys.executable, "-m", "pacfn"]

# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


class Process(NamedTuple):
    seconds: float
    megabytes: float
    out: str


def process(*command):
    """Run a whole process: its time, its peak resident memory and its output."""
    ran = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCH, *map(str, command)], capture_output=True, text=True
    )
    if ran.returncode:
        raise RuntimeError(f"{command} failed:\n{ran.stderr}")
    seconds, peak = map(float, ran.stderr.split()[-2:])
    return Process(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, ran.stdout)


def pacfn(line):
    return process(*PACFN, *line.split())


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def in_turns(rounds, *rivals):
    """Each rival's quickest result. A rival returns a tuple that starts with its seconds."""
    results = [[rival() for rival in rivals] for _ in range(rounds)]
    return [min(own, key=lambda result: result[0]) for own in zip(*results, strict=True)]


@contextmanager
def one_core():
    """Pin this process and its children, where the system can."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
