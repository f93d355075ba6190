"""Running users' code in another process, where it can be stopped and can leave nothing behind.

A fork is quickest, but it has none of its parent's threads, and code that has used them would wait
for them for ever. So a process forks only if it has no other thread. Otherwise the work is pickled
and sent to a fresh interpreter.
"""

import os
import pickle
import signal
import subprocess
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

import cloudpickle

from pacfn._base import checks, sending
from pacfn._base.quiet import active_filters, quietly
from pacfn._base.types import A

_POSIX = os.name == "posix"
_PAUSE = 0.001  # seconds between looks for messages: to be woken by each would slow the sender
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer)\n"
    f"import {__name__} as processes; processes.serve_afresh()"
)

Hear: TypeAlias = Callable[[Any], object]


@dataclass(frozen=True)
class Link:
    """What the work has of the process that started it."""

    tell: Hear
    """Passes a message on, while the work goes on."""
    set_limit: Callable[[float | None], object] = id
    nested: bool = False
    """Whether the work is in a process of pacfn's, which ends with all that it has started."""

    @contextmanager
    def limited(self, seconds: float | None) -> Iterator[None]:
        """The process is ended if the block takes longer."""
        self.set_limit(seconds)
        try:
            yield
        finally:
            self.set_limit(None)


class Ended(BaseException):
    """The process ended before its work did. Not an `Exception`, which would count as a crash."""

    @property
    def code(self) -> int | None:
        """Its exit status, or minus the signal that ended it; None if it ran out of time."""
        code: int | None = self.args[0]
        return code


class _Unsent(Exception):
    """The work cannot be pickled, or cannot be unpickled in a fresh interpreter."""


def isolated(work: Callable[[Link], A], link: Link) -> A:
    """`work(link)` in another process. Its messages, warnings and exception arrive here."""
    reader, writer = Pipe(duplex=False)
    _flush()
    try:
        with reader, writer:
            child = _forked(work, writer, link.nested) or _spawned(work, writer, link.nested)
            try:
                result: A = _outcome(reader, child, link.tell)
            finally:
                _end(child, link.nested)
            return result
    except _Unsent as error:
        checks.warn(
            "this check runs in your own process, with no time limit and no fresh start for the "
            f"learner, since its code cannot be sent to another: {error}"
        )
    return work(link)


def forks() -> bool:
    """Whether another process is quick to start."""
    return _threads() == 1


def _threads() -> int | None:
    """None except on Linux, where alone a fork is known to be safe."""
    try:
        names = [(each / "comm").read_text() for each in Path("/proc/self/task").iterdir()]
    except OSError:
        return None
    # Importing pandas starts a thread of this memory allocator, which allows for forks.
    return sum(not name.startswith("jemalloc") for name in names)


@dataclass
class _Fork:
    """The part of `subprocess.Popen` that is needed, for a fork."""

    pid: int
    returncode: int | None = None

    def poll(self, options: int | None = None) -> int | None:
        if self.returncode is None:
            try:
                found, status = os.waitpid(self.pid, os.WNOHANG if options is None else options)
                self.returncode = os.waitstatus_to_exitcode(status) if found else None
            except ChildProcessError:  # SIGCHLD is ignored, so its status was not kept
                self.returncode = 0
        return self.returncode

    def wait(self) -> int | None:
        return self.poll(0)

    def kill(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)


_Child: TypeAlias = "_Fork | subprocess.Popen[bytes]"


def _forked(work: Callable[[Link], object], writer: Connection, nested: bool) -> _Fork | None:
    if _threads() is None:
        return None
    wait, go = Pipe(duplex=False)
    with wait, go:
        with quietly(category=DeprecationWarning):  # of forking with threads, which is checked next
            child = _Fork(os.fork())
        if not child.pid:
            go.close()
            _serve(lambda link: wait.recv() and work(link), writer)
        # They are counted only now, since NumPy's own threads stop for a fork.
        if not forks():
            _end(child, True)
            return None
        if not nested:
            os.setpgid(child.pid, child.pid)
        go.send(True)
    return child


def _spawned(work: Callable[[Link], object], writer: Connection, nested: bool) -> _Child:
    try:
        filters = [each for each in active_filters() if can_be_sent(each)]
        job = sending.dumps((work, filters))
    except Exception as error:
        raise _Unsent(error) from None
    child = subprocess.Popen(
        [sys.executable, "-c", _START],
        stdin=subprocess.PIPE,
        # On tiny datasets, threads only cost time. The limit binds a library that asks for more.
        env={"OMP_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1"} | os.environ,
        pass_fds=[writer.fileno()] if _POSIX else [],
        process_group=0 if _POSIX and not nested else None,
    )
    way_back = writer.fileno() if _POSIX else bytes(ForkingPickler.dumps(writer))
    with suppress(BrokenPipeError), child.stdin as pipe:  # type: ignore[union-attr]  # it is a pipe
        pipe.write(pickle.dumps(sys.path) + pickle.dumps((way_back, job)))
    return child


def serve_afresh() -> NoReturn:
    """The main function of a fresh interpreter."""
    way_back, job = pickle.load(sys.stdin.buffer)

    def work(link: Link) -> object:
        try:
            loaded, active_filters()[:] = sending.loads(job)
        except Exception as error:
            raise _Unsent(repr(error)) from None
        return loaded(link)

    _serve(work, Connection(way_back, readable=False) if _POSIX else pickle.loads(way_back))


def _outcome(reader: Connection, child: _Child, hear: Hear) -> Any:  # noqa: ANN401
    """The process is watched, and not the pipe, which a model's own workers may keep open."""
    deadline = None
    while True:
        gone = child.poll() is not None
        if not reader.poll():
            if gone or (deadline and time.monotonic() > deadline):
                raise Ended(child.returncode)
            time.sleep(_PAUSE)
            continue
        kind, content = pickle.loads(reader.recv_bytes())
        if kind == "limit":
            deadline = content and time.monotonic() + content
        elif kind == "message":
            hear(content)
        elif kind == "warning":
            warnings.showwarning(*content)  # it has passed the filters
        elif kind == "error":
            raise content
        else:
            return content


def _end(child: _Child, nested: bool) -> None:
    if _POSIX and not nested:
        with suppress(ProcessLookupError, PermissionError):  # the group has already gone
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()


def _serve(work: Callable[[Link], object], writer: Connection) -> NoReturn:
    shown: set[str] = set()

    def send(kind: str, content: object) -> None:
        writer.send_bytes(cloudpickle.dumps((kind, content)))

    def set_limit(seconds: float | None) -> None:
        writer.send_bytes(pickle.dumps(("limit", seconds)))
        if _POSIX:  # in case the parent has been killed, and cannot end it
            signal.alarm(0 if seconds is None else 2 * int(seconds) + 5)

    def show(message: object, category: type[Warning], file: str, line: int, *_: object) -> None:
        if (text := str(message)) not in shown:
            shown.add(text)
            send("warning", (text, category, file, line))

    try:
        vars(warnings)["showwarning"] = show
        if _POSIX:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
        result = work(Link(lambda message: send("message", message), set_limit, nested=True))
        _flush()
        send("result", result)
    except BaseException as error:
        frames = "".join(traceback.format_exception(error))
        _flush()
        send("error", error if can_be_sent(error) else RuntimeError(frames))
    finally:
        os._exit(0)  # what the first process would run as it ends must not run twice


def can_be_sent(value: object) -> bool:
    with suppress(Exception):
        pickle.loads(cloudpickle.dumps(value))
        return True
    return False


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):  # it may be closed, or absent
            stream.flush()
