"""Checks of arguments, shared by every public function."""

import inspect
import math
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from numbers import Integral, Real

import numpy as np
from typing_extensions import TypeIs

from pacfn._base.types import A, Int

MAX_VALUES = 200_000_000  # in one sample: points times coordinates
MAX_DIM = 10_000
MAX_ROWS = 100_000  # sample sizes in one run
MAX_TRIALS = 1_000_000_000  # in one run
MAX_KEPT = 100_000_000  # trials held in memory
MAX_JOBS = 1024
EXACT = 2**53  # floats hold every integer up to this

_SCALARS = (np.number, np.bool_, np.str_)


class Undrawn:
    """The base class of `Rand`. Lower layers use it to notice a distribution given as a value."""

    __slots__ = ()


def brief(value: object) -> str:
    """A value as an error message shows it."""
    if type(value) is int and abs(value) > 10**40:  # Python refuses to print the longest
        return f"about {'-' if value < 0 else ''}10^{math.log10(abs(value)):.2f}"
    text = repr(value)
    return text if len(text) <= 70 else f"{text[:67]}..."


def warn(message: str | Warning) -> None:
    """Give a warning that points at the user's line, and not at one of pacfn's."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("pacfn."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def warn_undrawn(use: str) -> None:
    warn(f"a Rand {use}; to use a value drawn from it, write `(yield from dist)` in a @do block")


def not_a_list() -> TypeError:
    return TypeError(
        "a Rand was used as a list, but nothing has been drawn from it yet. Draw first: write "
        "`xs = yield from dist` in a @do block, or call eval_rand(dist, gen)"
    )


def is_function(value: object) -> TypeIs[Callable[..., object]]:
    """`callable`, but not of a `Rand`, whose call only says that it is a mistake."""
    return callable(value) and not isinstance(value, Undrawn)


def takes(function: object, count: int) -> bool:
    """Whether it can be called with that many arguments, as far as its signature says."""
    try:
        inspect.signature(function).bind(*range(count))  # type: ignore[arg-type]  # or it raises
    except TypeError:
        return False
    except ValueError:  # it has no signature
        pass
    return True


def plain(value: A) -> A:
    """A NumPy number as Python's, so that it compares in double precision; anything else as is."""
    return value.item() if isinstance(value, _SCALARS) else value  # type: ignore[return-value]  # it stands for the same value


def listed(xs: Iterable[A]) -> list[A]:
    """The items, read once."""
    if isinstance(xs, Undrawn):
        raise not_a_list()
    if isinstance(xs, np.ndarray) and xs.ndim == 1 and xs.dtype.kind in "biuf":
        return list(xs.tolist())
    if hasattr(xs, "columns") and hasattr(xs, "shape"):
        raise TypeError(
            f"expected a list, got a {type(xs).__name__}, which lists its columns and not its "
            "rows; pass its rows as tuples, or see lab.from_data"
        )
    return list(xs)


def each_of(xs: Iterable[A]) -> Iterable[A]:
    """`listed`, except that an iterator is left unread, since it may have no end."""
    return xs if isinstance(xs, Iterator) else listed(xs)


def whole(name: str, value: float | Int, least: int, limit: int | None = None) -> int:
    """`value` as an int, if it is a whole number from `least` to `limit`."""
    number = value if type(value) is int else _integer(name, value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, got {brief(number)}")
    if limit is not None and number > limit:
        shown = f"{limit:,}" if limit < 10**30 else f"{limit:.0e}"
        raise ValueError(f"{name} must be within the limit of {shown}, got {brief(number)}")
    return number


def _integer(name: str, value: float | Int) -> int:
    counted = isinstance(value, float) and abs(value) <= EXACT and value.is_integer()
    if not (counted or isinstance(value, Integral)):
        raise ValueError(f"{name} must be a whole number, got {brief(value)}")
    return int(value)


def _real(value: object) -> float:
    """NaN, which is in no range, unless `value` is a number."""
    if isinstance(value, np.floating):
        return float(str(value))  # float32(0.7) means 0.7, and not 0.69999999
    try:
        return float(value) if isinstance(value, Decimal | Real) else math.nan
    except OverflowError:
        return math.nan


def fraction(name: str, value: float) -> float:
    """`value` as a float, if it lies strictly between 0 and 1."""
    if not 0 < (share := _real(value)) < 1:
        raise ValueError(f"{name} must be strictly between 0 and 1, got {brief(value)}")
    return share


def positive(name: str, value: float) -> float:
    """`value` as a float, if it is finite and above 0."""
    if not 0 < (number := _real(value)) < math.inf:
        raise ValueError(f"{name} must be a finite number above 0, got {brief(value)}")
    return number


def chance(name: str, value: float) -> float:
    """`value` as a float, if it is from 0 to 1."""
    if not 0 <= (share := _real(plain(value))) <= 1:
        raise ValueError(f"{name} must be from 0 to 1, got {brief(value)}")
    return share


def noise_rate(value: float) -> float:
    if not 0 <= (share := _real(plain(value))) < 0.5:
        raise ValueError(f"noise must be at least 0 and below 0.5, got {brief(value)}")
    return share


def dimension(value: Int) -> int:
    return whole("dim", value, 1, MAX_DIM)


def trial_count(value: Int, limit: int = MAX_TRIALS) -> int:
    return whole("trials", value, 1, limit)


def job_count(value: int) -> int:
    return -1 if value == -1 else whole("jobs", value, 1, MAX_JOBS)


def run_size(rows: int, n: Int, limit: int = MAX_TRIALS) -> int:
    """`n`, unless that many trials at each of `rows` sample sizes are past a limit."""
    if rows > MAX_ROWS:
        raise ValueError(f"{rows:,} sample sizes make too many rows; the limit is {MAX_ROWS:,}")
    if rows * (n := trial_count(n)) > limit:
        raise ValueError(f"trials = {n} makes {rows * n:,} in one run; the limit is {limit:,}")
    return n


def sizes_up_to(max_m: int, step: int, n: int) -> range:
    """Haskell's `[0, step .. max_m]`, for a run of `n` trials at each size."""
    if (max_m := whole("max_m", max_m, 0)) > MAX_VALUES:
        raise too_many_values("max_m", max_m, max_m)
    sizes = range(0, max_m + 1, whole("step", step, 1))
    run_size(len(sizes), n)
    return sizes


def too_many_values(name: str, m: int, values: int) -> ValueError:
    return ValueError(
        f"{name} = {m} makes {values:,} values in one sample; the limit is {MAX_VALUES:,}"
    )
