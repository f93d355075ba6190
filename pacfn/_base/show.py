"""Haskell's `show` for a `Float`."""

import numpy as np


def show(value: float) -> str:
    """The shortest digits that name `value` in single precision, laid out as GHC does.

    >>> show(292 / 300), show(28 / 300), show(0)
    ('0.97333336', '9.3333334e-2', '0.0')
    """
    single = np.float32(value)
    if single == 0 or 0.1 <= abs(float(single)) < 1e7:
        return np.format_float_positional(single, trim="0")
    return np.format_float_scientific(single, trim="0", exp_digits=1).replace("+", "")
