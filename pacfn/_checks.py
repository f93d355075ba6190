"""Argument checks and limits, worded once for the library and the command."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import wraps
from numbers import Integral, Real
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

MAX_VALUES = 200_000_000  # in one sample: points times coordinates
MAX_DIM = 10_000
MAX_ROWS = 100_000  # sample sizes in one run
MAX_TRIALS = 1_000_000_000  # in one run
MAX_KEPT = 100_000_000  # trials held in memory
MAX_JOBS = 1024


class Limited(ABC):
    """A learner with a limit of its own, which a run can check before it draws a sample."""

    @abstractmethod
    def check_size(self, m: int) -> None: ...


def brief(value: object) -> str:
    """A value as an error message shows it."""
    text = repr(value)
    return text if len(text) <= 70 else f"{text[:67]}..."


def whole(name: str, value: int, least: int, limit: int | None = None) -> int:
    """`value`, if it is a whole number from `least` to `limit`."""
    if type(value) is not int and not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, got {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, got {value}")
    if limit is not None and value > limit:
        raise ValueError(f"{name} must be within the limit of {limit:,}, got {value}")
    return int(value)


def fraction(name: str, value: float) -> float:
    """`value`, if it lies strictly between 0 and 1."""
    if not (isinstance(value, Real) and 0 < value < 1):
        raise ValueError(f"{name} must be strictly between 0 and 1, got {value!r}")
    return float(value)


def pac_tuple(value: R) -> R:
    if not isinstance(value, tuple):
        raise TypeError(f"expected a PACTuple (a Problem's is its .pac), got {brief(value)}")
    return value


def noise_rate(value: float) -> float:
    if not 0 <= value < 0.5:
        raise ValueError(f"noise must be at least 0 and below 0.5, got {value!r}")
    return float(value)


def dimension(value: int) -> int:
    return whole("dim", value, 1, MAX_DIM)


def trial_count(value: int, limit: int = MAX_TRIALS) -> int:
    return whole("trials", value, 1, limit)


def job_count(value: int) -> int:
    return value if value == -1 else whole("jobs", value, 1, MAX_JOBS)


def sample_size(m: int, values_each: int = 1, name: str = "m") -> int:
    """`m`, if that many points of `values_each` coordinates fit in one sample."""
    m = whole(name, m, 0)
    if (values := m * max(1, values_each)) > MAX_VALUES:
        raise ValueError(
            f"{name} = {m} makes {values:,} values in one sample; the limit is {MAX_VALUES:,}"
        )
    return m


def learnable_size(m: int, learner: object) -> int:
    if isinstance(learner, Limited):
        learner.check_size(m)
    return m


def run_size(rows: int, n: int, limit: int = MAX_TRIALS) -> None:
    """Refuse a run of `n` trials at each of `rows` sample sizes, if it is past a limit."""
    if rows > MAX_ROWS:
        raise ValueError(f"{rows:,} sample sizes make too many rows; the limit is {MAX_ROWS:,}")
    if rows * trial_count(n) > limit:
        raise ValueError(f"trials = {n} makes {rows * n:,} in one run; the limit is {limit:,}")


def sizes_up_to(max_m: int, step: int, n: int) -> range:
    """Haskell's `[0, step .. max_m]`, for a run of `n` trials at each size."""
    sizes = range(0, sample_size(max_m, name="max_m") + 1, whole("step", step, 1))
    run_size(len(sizes), n)
    return sizes


def guarded(check: Callable[..., object]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Run `check` on a function's arguments at the call; a `@do` body would run only later."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @wraps(function)
        def checked(*args: P.args, **kwargs: P.kwargs) -> R:
            check(*args, **kwargs)
            return function(*args, **kwargs)

        return checked

    return decorate
