"""Whether the article's definitions are still those that their faster forms were written for.

A faster form is used only while that is so. After an edit the definition itself runs, one point at
a time. To bring a form back, make it match the new text, and put `checksum(definition)` here.
"""

import inspect
from functools import cache
from typing import Any
from zlib import crc32

CHECKSUMS = {
    "sample_from": 0xF7E8F4C7,
    "label_data": 0x26E9FEC7,
    "is_incorrect": 0x73BC4378,
    "error_of": 0xE28F7F77,
    "pac_evaluate": 0xD2DC15D0,
    "estimate_delta": 0x10E0B5AE,
    "output_data": 0x22DB57AD,
    "Interval.__call__": 0xDC3873D0,
    "Box.__call__": 0xCA40E745,
    "random_point": 0x07ED05B3,
    "eval_literal": 0x5FDBD1A0,
    "Conjunction.__call__": 0xE09874F1,
    "random_literal": 0x53493E01,
    "update_literal": 0xD9C7E0EE,
    "update_literal_vector": 0xE075D942,
}


def checksum(definition: Any) -> int:  # noqa: ANN401
    return crc32(inspect.getsource(definition).encode())


@cache
def edited(*definitions: Any) -> list[str]:  # noqa: ANN401
    """The names of those that have changed."""
    names = {each: inspect.unwrap(each).__code__.co_qualname for each in definitions}
    try:
        return [name for each, name in names.items() if CHECKSUMS.get(name) != checksum(each)]
    except OSError:  # the package is installed without its source, which no one can have edited
        return []
