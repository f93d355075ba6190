"""Ignoring warnings for a while, in a way that is safe across threads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident
from typing import Any, Literal, cast


def active_filters() -> list[Any]:
    """The list itself. With Python's context-aware warnings, that is not `warnings.filters`."""
    return cast("list[Any]", getattr(warnings, "_get_filters", lambda: warnings.filters)())


@contextmanager
def quietly(
    module: str = "",
    category: type[Warning] = Warning,
    action: Literal["ignore", "error"] = "ignore",
) -> Iterator[None]:
    """Ignore, or raise, this thread's warnings of a category, from modules whose names start so.

    `catch_warnings` will not do: another thread may save its filters, and restore them for good.
    This filter matches nothing in any other thread, and nothing once the block has ended.
    """
    threads = {get_ident()}

    class Here(type):
        def __subclasscheck__(cls, subclass: type) -> bool:
            return subclass is cls or (get_ident() in threads and issubclass(subclass, category))

    quiet = Here("Quiet", (Warning,), {})
    warnings.filterwarnings(action, category=quiet, module=module)  # type: ignore[arg-type]  # it is made a Warning just above
    try:
        yield
    finally:
        threads.clear()
        active_filters()[:] = [each for each in active_filters() if each[2] is not quiet]
