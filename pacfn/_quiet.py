"""Ignoring warnings for a while, in a way that is safe across threads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident


@contextmanager
def quietly(module: str = "", category: type[Warning] = Warning) -> Iterator[None]:
    """Ignore this thread's warnings of a category, from modules whose names start so.

    `catch_warnings` will not do: another thread may save its filters, and restore them for good.
    This filter matches nothing in any other thread, and nothing once the block has ended.
    """
    threads = {get_ident()}

    class Here(type):
        def __subclasscheck__(cls, subclass: type) -> bool:
            return subclass is cls or (get_ident() in threads and issubclass(subclass, category))

    quiet = Here("Quiet", (Warning,), {})
    warnings.filterwarnings("ignore", category=quiet, module=module)  # type: ignore[arg-type]  # it is made a Warning just above
    try:
        yield
    finally:
        threads.clear()
        vars(warnings)["filters"][:] = [each for each in warnings.filters if each[2] is not quiet]
