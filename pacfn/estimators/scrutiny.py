"""How the test kit watches a model. It does so through any learner that wraps the model."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Scrutiny:
    strict: bool = False
    """Whether every exception of the model's is raised, even for a sample that is too small."""
    changed: str | None = None
    """The first of its arguments that the model has changed, such as "X in fit"."""


SCRUTINY: ContextVar[Scrutiny | None] = ContextVar("scrutiny", default=None)


def call(model: object, method: str, **arguments: object) -> Any:  # noqa: ANN401
    """Call a model's method. `X` and `y` are passed by position, and the others by name."""
    function: Callable[..., object] = getattr(model, method)
    scrutiny, named = SCRUTINY.get(), dict(arguments)
    given = [named.pop(name) for name in ("X", "y") if name in named]
    if scrutiny is None:
        return function(*given, **named)
    before = [*map(_contents, arguments.values())]
    result = function(*given, **named)
    for (name, value), contents in zip(arguments.items(), before, strict=True):
        if _contents(value) != contents:
            scrutiny.changed = scrutiny.changed or f"{name} in {method}"
    return result


def _contents(value: object) -> object:
    if not isinstance(value, np.ndarray):
        return repr(value) if isinstance(value, list) else None
    return value.shape, value.tobytes()
