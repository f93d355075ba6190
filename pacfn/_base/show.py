"""Haskell's `show`, for numbers, booleans and text."""

import re

import numpy as np

_CONTROLS = (
    "NUL SOH STX ETX EOT ENQ ACK a b t n v f r SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB "
    "ESC FS GS RS US"
)
_ESCAPES = {chr(code): name for code, name in enumerate(_CONTROLS.split())}
_ESCAPES |= {"\x7f": "DEL", '"': '"', "\\": "\\"}


def show(value: float | str) -> str:
    r"""The text that GHC gives. A float is a `Float`, with the digits of single precision.

    >>> show(292 / 300), show(28 / 300), show(0.0), show(3), show(True), show("a\n")
    ('0.97333336', '9.3333334e-2', '0.0', '3', 'True', '"a\\n"')
    """
    if isinstance(value, str):
        return '"' + re.sub(r'([^ -~]|["\\])(?=(.?))', _escaped, value) + '"'
    if isinstance(value, int | np.integer | np.bool_):
        return str(value)
    with np.errstate(over="ignore"):
        single = np.float32(value)
    if not np.isfinite(single):
        return str(single).replace("inf", "Infinity").replace("nan", "NaN")
    if single == 0 or 0.1 <= abs(float(single)) < 1e7:
        return np.format_float_positional(single, trim="0")
    return np.format_float_scientific(single, trim="0", exp_digits=1).replace("+", "")


def _escaped(found: re.Match[str]) -> str:
    r"""`\&` ends an escape that the next letter would otherwise continue."""
    letter, after = found.groups()
    name = _ESCAPES.get(letter, str(ord(letter)))
    runs_on = (name.isdigit() and "0" <= after <= "9") or (name, after) == ("SO", "H")
    return "\\" + name + "\\&" * runs_on
