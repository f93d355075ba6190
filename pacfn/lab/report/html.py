"""Results as small HTML tables, for notebooks. Users' text stays text."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

_MOST_ROWS = 30


def shortened(text: str, most: int = 200) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def facts_table(facts: Mapping[str, object], notes: Iterable[str] = ()) -> str:
    """A row for each name and its value."""
    rows = (
        f'<tr><th>{_cell(name)}</th><td style="text-align: left">{_cell(value)}</td></tr>'
        for name, value in facts.items()
    )
    return f"<table>{''.join(rows)}</table>{_notes(notes)}"


def columns_table(columns: Mapping[str, Sequence[object]], notes: Iterable[str] = ()) -> str:
    """A column for each name. The middle of a long table is left out."""
    rows = [
        f"<tr><td>{'</td><td>'.join(map(_cell, row))}</td></tr>"
        for row in zip(*columns.values(), strict=True)
    ]
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS // 2 : -_MOST_ROWS // 2] = [f"<tr>{'<td>…</td>' * len(columns)}</tr>"]
    head = "".join(f"<th>{_cell(name)}</th>" for name in columns)
    body = f"<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody>"
    return f"<table>{body}</table>{_notes(notes)}"


def reports_table(rows: Iterable[Sequence[str]], notes: Iterable[str], title: str) -> str:
    """A row for each list of texts. Its last keeps its lines, and stands under the one before."""
    left, lines = '<td style="text-align: left; vertical-align: top">', []
    for *cells, report in rows:
        under = f'<pre style="white-space: pre-wrap">{_cell(report)}</pre>' if report else ""
        lines.append(f"<tr>{left}{f'</td>{left}'.join(map(_cell, cells))}{under}</td></tr>")
    return f"<p>{_cell(title)}</p><table>{''.join(lines)}</table>{_notes(notes)}"


def _cell(value: object) -> str:
    # Jupyter would read text between dollar signs as mathematics, unless an element parts them.
    text = f"{value:.3g}" if isinstance(value, float) else str(value)
    return escape(text).replace("$", "<span>$</span>")


def _notes(notes: Iterable[str]) -> str:
    return "".join(f"<p><small>{_cell(note)}</small></p>" for note in notes if note)
