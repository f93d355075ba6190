"""While the command is still importing, Ctrl-C ends it quietly. A library's user is not touched.

Python imports the package before any of the command's code, so this cannot live in `cli`.
"""

import os
import signal
import sys


def _leave(*_: object) -> None:
    os._exit(130)  # an exception could come out of an import as any other


def _is_the_command() -> bool:
    """Whether Python was given `-m pacfn`, or the script of that name."""
    program = sys.orig_argv[-len(sys.argv) :][:1] if sys.argv else []
    return [os.path.basename(each) for each in program] == ["pacfn"]


def started() -> None:
    """From here on, Ctrl-C is a `KeyboardInterrupt` again."""
    if signal.getsignal(signal.SIGINT) is _leave:
        signal.signal(signal.SIGINT, signal.default_int_handler)


if _is_the_command() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, _leave)
