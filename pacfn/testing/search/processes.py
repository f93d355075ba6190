"""Running users' code in a forked process, where it can be stopped and can leave nothing behind.

A signal's handler cannot interrupt compiled code, so a time limit ends the whole process. Where
the system cannot fork, the code runs in this process, with no limit.
"""

import os
import pickle
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, NoReturn, TypeAlias

import cloudpickle

from pacfn._base.quiet import quietly
from pacfn._base.types import A

CAN_FORK = hasattr(os, "fork")

Tell: TypeAlias = Callable[[Any], object]
"""Passes a message on to the first process, while the work goes on."""


class Ended(BaseException):
    """The process ended before its work did. Not an `Exception`, which would count as a crash."""

    @property
    def code(self) -> int:
        """Its exit status, or minus the signal that ended it."""
        return int(self.args[0])

    @property
    def by_the_clock(self) -> bool:
        return self.code == -signal.SIGALRM


def in_a_fork(work: Callable[[Tell], A], hear: Tell) -> A:
    """`work(tell)`, in a copy of this process. Its warnings and exception arrive here."""
    if not CAN_FORK:
        return work(hear)
    reader, writer = Pipe(duplex=False)
    _flush()
    with quietly(category=DeprecationWarning):  # of forking with threads, which `_alone` allows for
        child = os.fork()
    if not child:
        reader.close()
        _serve(work, writer)
    writer.close()
    try:
        kind, content = _last_word(reader, hear)
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    finally:
        reader.close()
        status = os.waitpid(child, 0)[1]
    if kind == "result":
        result: A = content
        return result
    raise content if kind == "error" else Ended(os.waitstatus_to_exitcode(status))


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """End this process, which must be a fork, if the block takes longer."""
    if seconds is None or not CAN_FORK:
        yield
        return
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def can_be_sent(value: object) -> bool:
    with suppress(Exception):
        pickle.loads(cloudpickle.dumps(value))
        return True
    return False


def _last_word(reader: Connection, hear: Tell) -> tuple[str, Any]:
    while True:
        try:
            kind, content = pickle.loads(reader.recv_bytes())
        except EOFError:
            return "nothing", None
        if kind == "message":
            hear(content)
        elif kind == "warning":
            warnings.showwarning(*content)  # it has passed the filters
        else:
            return kind, content


def _serve(work: Callable[[Tell], object], writer: Connection) -> NoReturn:
    shown: set[str] = set()

    def send(kind: str, content: object) -> None:
        writer.send_bytes(cloudpickle.dumps((kind, content)))

    def show(message: object, category: type[Warning], file: str, line: int, *_: object) -> None:
        if (text := str(message)) not in shown:
            shown.add(text)
            send("warning", (text, category, file, line))

    try:
        vars(warnings)["showwarning"] = show
        with _alone():
            result = work(lambda message: send("message", message))
        send("result", result)
    except BaseException as error:
        frames = "".join(traceback.format_exception(error))
        send("error", error if can_be_sent(error) else RuntimeError(frames))
    finally:
        _flush()
        os._exit(0)  # what the first process would run as it ends must not run twice


@contextmanager
def _alone() -> Iterator[None]:
    """A fork has none of its parent's threads or workers, and would wait for them for ever."""
    with ExitStack() as stack:
        if "joblib" in sys.modules:
            stack.enter_context(sys.modules["joblib"].parallel_config(backend="sequential"))
        if "threadpoolctl" in sys.modules and os.environ.get("OMP_NUM_THREADS") != "1":
            sys.modules["threadpoolctl"].threadpool_limits(1)
            os.environ["OMP_NUM_THREADS"] = "1"
        yield


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):  # it may be closed, or absent
            stream.flush()
