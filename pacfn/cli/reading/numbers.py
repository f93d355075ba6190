"""Numbers as people type them. They are parsed, never evaluated."""

import math
import re
from decimal import Decimal

from pacfn._base.checks import brief

_POWER = re.compile(r"(\d+)(?:\^|\*\*)(\d+)([+-]\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+")
_GROUP = re.compile(r",\s*0\d\d\s*(,|$)")


def parse_list(text: str) -> list[str]:
    """
    >>> parse_list("10,100")
    ['10', '100']
    """
    if _GROUP.search(text):
        raise ValueError(
            f"commas part the numbers of a list, and {text!r} seems to have one inside a number; "
            "write a thousand as 1000 or 1e3"
        )
    return text.split(",")


def parse_fraction(name: str, text: str) -> float:
    """
    >>> [parse_fraction("delta", text) for text in ("0.05", "5%", "1/20", "5e-2")]
    [0.05, 0.05, 0.05, 0.05]
    """
    top, slash, bottom = (text[:-1], "/", "100") if text.endswith("%") else text.partition("/")
    try:
        return float(Decimal(top) / Decimal(bottom) if slash else top)
    except (ArithmeticError, ValueError):
        raise ValueError(
            f"{name} must be a number such as 0.05, 5% or 1/20, got {text!r}"
        ) from None


def parse_whole(name: str, text: str, max_digits: int = 200) -> int:
    """
    >>> [parse_whole("size", text) for text in ("59049", "3^10", "2**8+1", "1e9")]
    [59049, 59049, 257, 1000000000]
    """
    too_large = ValueError(f"{name} is past the limit of {max_digits:,} digits, got {brief(text)}")
    if power := _POWER.fullmatch(text.replace(" ", "")):
        base, exponent, offset = (
            parse_whole(name, part or "0", max_digits) for part in power.groups()
        )
        if base > 1 and exponent > max_digits / math.log10(base):
            raise too_large
        return int(base**exponent + offset)
    if _THOUSANDS.fullmatch(text.strip()):
        raise ValueError(
            f"{name} must be a whole number, and the point in {text!r} could mark thousands or "
            "decimals; write it without one"
        )
    try:
        number = Decimal(text)
    except ArithmeticError:
        number = Decimal("NaN")
    if not number.is_finite() or number != number.to_integral_value():
        raise ValueError(f"{name} must be a whole number such as 500, 1e6 or 3^10, got {text!r}")
    if number and number.adjusted() >= max_digits:
        raise too_large
    return int(number)
