"""Which parts of a table are dates, as its own library says, and whether they are in order."""

import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any, NamedTuple

from pacfn.columns.storage import Indices
from pacfn.columns.tables import Features

_IN_PANDAS = ("datetime64", "datetime", "date", "period")


class Dates(NamedTuple):
    column: str | None
    """None for the index, or a level of it."""
    in_order: bool
    ranks: Indices
    """Each row's place in time. Equal dates have the same."""


def dates_of(features: Features) -> list[Dates]:
    found = {"pandas": _in_pandas, "polars": _in_polars, "pyarrow": _in_arrow}
    for kind in type(features.data).__mro__:
        if (library := kind.__module__.partition(".")[0]) in found:
            return list(found[library](sys.modules[library], features.data))
    return []


def _in_pandas(pandas: Any, data: Any) -> Iterator[Dates]:  # noqa: ANN401
    levels = [(None, data.index.get_level_values(at)) for at in range(data.index.nlevels)]
    frame = data if hasattr(data, "columns") else data.to_frame()
    for name, values in [*levels, *((str(name), column) for name, column in frame.items())]:
        if pandas.api.types.infer_dtype(values) in _IN_PANDAS:
            yield Dates(
                name,
                bool(values.dropna().is_monotonic_increasing),
                pandas.factorize(values, sort=True)[0],
            )


def _in_polars(polars: Any, data: Any) -> Iterator[Dates]:  # noqa: ANN401
    for column in data.get_columns() if hasattr(data, "columns") else [data]:
        if column.dtype in (polars.Date, polars.Datetime):
            yield Dates(
                column.name,
                column.drop_nulls().is_sorted(),
                column.rank("dense").fill_null(0).to_numpy(),
            )


def _in_arrow(arrow: Any, data: Any) -> Iterator[Dates]:  # noqa: ANN401
    for name in getattr(data, "column_names", ()):
        if arrow.types.is_timestamp(data[name].type) or arrow.types.is_date(data[name].type):
            present = data[name].drop_null()
            ranks = import_module("pyarrow.compute").rank(data[name], tiebreaker="dense")
            yield Dates(name, present.equals(present.sort()), ranks.to_numpy())
