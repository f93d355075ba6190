"""Haskell's `show` for a `Float`."""

import numpy as np


def show_float(value: float) -> str:
    """The shortest digits that name `value` in single precision, laid out as GHC does.

    >>> show_float(292 / 300), show_float(28 / 300), show_float(0)
    ('0.97333336', '9.3333334e-2', '0.0')
    """
    single = np.float32(value)
    if single == 0 or 0.1 <= abs(float(single)) < 1e7:
        return np.format_float_positional(single, trim="0")
    return np.format_float_scientific(single, trim="0", exp_digits=1).replace("+", "")


def format_row(m: int, delta: float) -> str:
    """A line of the article's tables."""
    return f"{m} {show_float(delta)}\n"
