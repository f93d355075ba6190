"""Data to stdout; remarks and progress to stderr. Users' text is never read as markup."""

import signal
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from textwrap import wrap

from pacfn.lab.running.run import Progress
from pacfn.lab.running.workers import start_workers

_PATIENCE, _SLOW_TRIAL = 2.0, 0.001  # seconds
PULSE = 5.0  # seconds, at least, between signs of life


def emit(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def tell(text: str) -> None:
    print(f"pacfn: {text}", file=sys.stderr)


def heading(label: str) -> str:
    """A column's name, on several lines to keep the column narrow."""
    return "\n".join(wrap(label, 10, break_long_words=False)).replace("_", "_\n")


def page(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], notes: Iterable[str]
) -> str:
    """A table between its title and its notes."""
    below = "".join(f"{note}\n" for note in notes if note)
    return f"{title}\n\n{table_text(header, rows)}\n{below}"


def table_text(header: Sequence[str], rows: Iterable[Sequence[str]], words: int = 0) -> str:
    """The first `words` columns are aligned left, and the rest as numbers."""
    from rich import box  # slow to import
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, name in enumerate(header):
        table.add_column(Text(name), justify="left" if at < words else "right")
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console(width=10_000)  # a narrow terminal may wrap a line, but never cut a number
    with console.capture() as captured:
        console.print(table)
    return "".join(line.rstrip() + "\n" for line in captured.get().splitlines())


@contextmanager
def progress(name: str, total: int, hint: str = "", pulse: bool = False) -> Iterator[Progress]:
    """A bar with the time left, on a terminal. `hint` is said once if trials are slow.

    In a pipe there is no bar, but with `pulse` there is a line now and then.
    """
    if not sys.stderr.isatty():
        yield _pulse(name) if pulse else lambda _: None
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # rows go above the bar, but never out of a pipe
    ) as bar:
        task = bar.add_task(name, total=total)
        start, finished = time.monotonic(), 0

        def advance(done: int) -> None:
            nonlocal finished, hint
            bar.advance(task, done)
            finished, elapsed = finished + done, time.monotonic() - start
            if hint and elapsed > max(_PATIENCE, _SLOW_TRIAL * finished):
                bar.console.print(f"pacfn: {hint}", markup=False, highlight=False)
                hint = ""

        yield advance


def _pulse(name: str) -> Progress:
    start, finished, due = time.monotonic(), 0, PULSE

    def advance(done: int) -> None:
        nonlocal finished, due
        finished, elapsed = finished + done, time.monotonic() - start
        if elapsed >= due:
            tell(f"{name}: still running, with {finished:,} trials done in {elapsed:.0f} s")
            due = elapsed + max(PULSE, elapsed / 4)

    return advance


def shield_workers(jobs: int) -> None:
    """Start the workers deaf to Ctrl-C. This process stops them, so none prints a traceback."""
    if jobs == 1 or not hasattr(signal, "pthread_sigmask"):
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it later would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        start_workers(jobs)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
