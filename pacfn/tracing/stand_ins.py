"""What a traced function is given in place of a number, and the path that it is on."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from pacfn._base.libraries import is_library
from pacfn.rand.replay import Replay
from pacfn.tracing.reasons import Reason, at_users_line, math_calls

_TEXT = "formatting a number as text"
_ROUND = "round with digits (`round(100 * x) / 100` would trace)"
_ARRAY = "(single numbers would trace, as in `sum(w * x for w, x in zip(weights, point))`)"
_HASH = "hashing, as in a dictionary, a set or a cache (a tuple would trace: `x in (1, 3, 5)`)"


class Stop(BaseException):
    """Ends a path. Not an `Exception`, so that most handlers in users' code let it by."""


class Path(Replay):
    """A flag as well as an exception ends a path, since a bare `except` swallows the exception."""

    def __init__(self) -> None:
        super().__init__()
        self.running = self.stopped = False
        self.reason: Reason | None = None
        self.barred: str | None = None
        """Why no stand-in may be used just now."""
        self.met: dict[int, object] = {}
        """The classes and objects among the points, whose methods are code like any other."""

    def meet(self, item: object) -> None:
        if type(item) is not str and not (isinstance(item, type) and is_library(item.__module__)):
            self.met[id(item)] = item

    def stop(self, what: str | None) -> NoReturn:
        """`what` could not be followed; None if the path is merely not worth following."""
        if not self.running:
            raise TypeError("a traced function kept its argument, so it is not pure")
        if not self.stopped and what and not self.reason:
            self.reason = at_users_line(what, sys._getframe())
        self.stopped, self.barred = True, what or "an abandoned path"
        raise Stop(self)

    def run(self, function: Callable[[], object]) -> bool:
        """Follow the present path, and say whether it came to its end."""
        self.running, self.stopped, self.barred = True, False, None
        try:
            function()
        except Stop as stop:
            if stop.args[0] is not self:
                raise
        except Exception as error:  # the plain function will raise it too, if it is real
            if not (self.stopped or self.reason):
                self.reason = at_users_line(f"what raised {type(error).__name__}", error)
            self.stopped = True
        finally:
            self.running, self.barred = False, "a value kept from an earlier call"
        return not self.stopped


class StandIn:
    """Every operator goes to `operate`, and `settle` gives a real value where Python needs one."""

    __slots__ = ("path",)
    path: Any  # each kind of stand-in has its own kind of path

    def operate(self, op: Callable[..., Any], *operands: Any) -> Any:
        raise NotImplementedError

    def settle(self, what: str) -> Any:
        raise NotImplementedError

    def kind(self) -> type:
        raise NotImplementedError

    @property  # type: ignore[misc]  # read-only, which is all that `isinstance` needs
    def __class__(self) -> type:
        return self.kind()

    def __bool__(self) -> bool:
        return bool(self.operate(operator.ne, self, 0))

    def __int__(self) -> int:
        return int(self.operate(math.trunc, self).__index__())

    def __index__(self) -> int:
        return operator.index(self.settle("a float as an index"))

    def __float__(self) -> float:
        what = math_calls(sys._getframe(1).f_code) or "float() (`1.0 * x` would trace)"
        return float(self.settle(what))

    def __round__(self, digits: int | None = None) -> object:
        return self.operate(round, self) if digits is None else round(self.settle(_ROUND), digits)

    def __divmod__(self, other: object) -> tuple[object, object]:
        return self.operate(operator.floordiv, self, other), self.operate(operator.mod, self, other)

    def __rdivmod__(self, other: object) -> tuple[object, object]:
        return self.operate(operator.floordiv, other, self), self.operate(operator.mod, other, self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **more: object) -> object:
        if method != "__call__" or more or ufunc.nout != 1 or ufunc.signature:
            self.path.stop(f"numpy.{ufunc.__name__}, used in this way {_ARRAY}")
        return self.operate(ufunc, *[x[()] if type(x) is np.ndarray else x for x in inputs])

    def __array_function__(self, function: Any, _: object, args: Any, kwargs: object) -> object:
        if function is np.clip and len(args) == 3 and not kwargs:
            return np.minimum(np.maximum(args[0], args[1]), args[2])
        return self.path.stop(f"numpy.{function.__name__} {_ARRAY}")

    def __repr__(self) -> str:
        return self.path.stop(_TEXT) if self.path.running else "<a traced value>"

    def __deepcopy__(self, memo: object) -> StandIn:
        return self

    def __getattr__(self, name: str) -> object:
        if name.startswith("__") or not hasattr(self.kind(), name):
            raise AttributeError(name)
        return getattr(self.settle(f".{name}"), name)


def _method(op: Callable[..., object], reflected: bool = False) -> Callable[..., object]:
    if reflected:
        return lambda self, other: self.operate(op, other, self)
    return lambda self, *other: (
        self.path.stop("pow with a modulus") if other[1:] else self.operate(op, self, *other)
    )


def _refusal(what: str) -> Callable[..., object]:
    return lambda self, *_, **__: self.path.stop(what)


COMPARISONS = frozenset(getattr(operator, name) for name in ("lt", "le", "eq", "ne", "ge", "gt"))

for _name in "add sub mul truediv floordiv mod pow and or xor lshift rshift".split():  # noqa: SIM905
    setattr(StandIn, f"__{_name}__", _method(getattr(operator, f"__{_name}__")))
    setattr(StandIn, f"__r{_name}__", _method(getattr(operator, f"__{_name}__"), reflected=True))
for _op in (*COMPARISONS, operator.neg, operator.pos, operator.abs, operator.invert):
    setattr(StandIn, f"__{_op.__name__}__", _method(_op))
for _op in (math.floor, math.ceil, math.trunc):
    setattr(StandIn, f"__{_op.__name__}__", _method(_op))
for _names, _what in (
    ("hash", _HASH),  # a cache would keep the stand-in
    ("format", _TEXT),
    ("array", f"making a NumPy array {_ARRAY}"),
    ("complex reduce_ex", "a conversion"),
):
    for _name in _names.split():
        setattr(StandIn, f"__{_name}__", _refusal(_what))
