"""CSV and JSON, as docs/reference.md describes them."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from pacfn import __version__

Row: TypeAlias = Mapping[str, float | None]

FORMAT_VERSION = 1


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def csv_row(row: Row, first: bool) -> str:
    """One row, after the header if it is the first."""
    return csv_lines([row, row.values()] if first else [row.values()])


def json_document(command: str, **fields: object) -> str:
    head = {"format_version": FORMAT_VERSION, "pacfn_version": __version__, "command": command}
    return json.dumps(head | fields, indent=2, allow_nan=False) + "\n"
