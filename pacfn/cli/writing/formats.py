"""The one writer of a command's output, and CSV and JSON as docs/reference.md describes them."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from pacfn import __version__
from pacfn._base.checks import plain
from pacfn.cli.writing import terminal
from pacfn.lab.report.terms import Terms

Row: TypeAlias = Mapping[str, float | str | None]

FORMAT_VERSION = 1
WHOLE_ROWS = ("csv", "json")  # the formats that have every column


def write(
    form: str,
    *,
    beside_data: Iterable[str] = (),
    cautions: Iterable[str] = (),
    **texts: Callable[[], str],
) -> None:
    """Write a piece of output. `texts` make it, for each format that has such a piece.

    `beside_data` is what a table says itself, and other formats say on stderr.
    """
    if form in texts:
        terminal.emit(texts[form]())
    for remark in () if form == "table" else beside_data:
        terminal.tell(remark)
    for caution in cautions:
        terminal.tell(f"note: {caution}")


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def csv_row(row: Row, first: bool) -> str:
    """One row, after the header if it is the first."""
    return csv_lines([row, row.values()] if first else [row.values()])


def noise(rate: object) -> object:
    return "by example" if callable(rate) else rate


def other_terms(terms: Terms) -> dict[str, str]:
    """What the error is and what m counts, unless they are the error rate and single examples."""
    usual = terms.is_rate and terms.unit != "groups"
    return {} if usual else {"loss": terms.figure, "unit": terms.unit}


def point(value: object) -> object:
    """A point as JSON can hold it: numbers and text as they are, and anything else as it prints."""
    value = plain(value.tolist() if isinstance(value, np.ndarray) else value)
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [point(part) for part in value]
    return (
        value
        if isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value))
        else repr(value)
    )


def json_document(command: str, **fields: object) -> str:
    head = {"format_version": FORMAT_VERSION, "pacfn_version": __version__, "command": command}
    return json.dumps(_finite(head | fields), indent=2, allow_nan=False) + "\n"


def _finite(value: object) -> object:
    """With null for each number that JSON cannot hold, such as the mean of no trials."""
    if isinstance(value, Mapping):
        return {key: _finite(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
