"""From the options of `from_data` to one split. Those that do not go together are refused."""

from dataclasses import replace

import numpy as np

from pacfn._base import checks
from pacfn.columns.beside import codes_of
from pacfn.columns.dates import dates_of
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Table
from pacfn.lab.report import cautions as say
from pacfn.lab.tables import splits
from pacfn.lab.tables.doubts import looks_continuous, neighbours_are_alike, share_of_copies
from pacfn.lab.tables.splits import Split

_OR_INDEPENDENT = "If the rows are independent all the same, give independent=True"


def choose_split(
    table: Table,
    groups: Indices | None,
    horizon: int | None,
    stratify: bool,
    test: Table | None,
    test_groups: Indices | None,
    independent: bool,
) -> Split:
    for name, flag in (("stratify", stratify), ("independent", independent)):
        if not isinstance(flag, bool | np.bool_):
            raise TypeError(f"{name} must be True or False, got {checks.brief(flag)}")
    units = np.arange(len(table)) if groups is None else groups
    if horizon is not None:
        others = {"groups": groups is not None, "stratify": stratify, "test": test is not None}
        for name in filter(others.get, others):
            raise ValueError(
                f"horizon and {name} do not go together: with a horizon, the order of the rows "
                "alone decides which are trained on and which are scored"
            )
        split = splits.in_time_order(
            len(table), checks.whole("horizon", horizon, 1, len(table) - 1)
        )
        _check_time_order(table, independent)
    elif groups is not None and not groups.any():
        raise ValueError("every row is in a single group, so there are no groups to choose among")
    else:
        count = int(units.max()) + 1
        split = splits.stratified(_classes(table, units)) if stratify else splits.shuffled(count)
        split = split if groups is None else splits.grouped(groups, split)
    if not independent:
        _check_copies(table, test, units if split.blocks is None else split.blocks)
        if horizon is None and test is None:
            _check_shuffled_dates(table, units)
    if test is None:
        return split
    known, split = set(table.labels), splits.tested_on(test, test_groups, split)
    said = say.new_labels(
        [] if looks_continuous(table) else [y for y in test.labels if y not in known]
    )
    if groups is None or test_groups is not None or independent:
        return replace(split, cautions=said)
    return replace(split, unseen_groups=split.rows_each, cautions=said + say.ungrouped_test())


def _check_copies(table: Table, test: Table | None, blocks: Indices) -> None:
    if share := share_of_copies(table, test, blocks):
        found, mend = (
            ("of the test rows have an exact copy in the table", "Drop them from the test set")
            if test
            else (
                "of the rows have an exact copy elsewhere in the table",
                "Drop the repeated rows, or keep each row's copies together with groups=",
            )
        )
        raise ValueError(
            f"{share:.0%} {found}, which is more than chance explains. A model would be scored on "
            f"rows that it was trained on, and look better than it is. {mend}. {_OR_INDEPENDENT}"
        )


def _check_shuffled_dates(table: Table, blocks: Indices) -> None:
    for dates in dates_of(table.features):
        # A column of dates that is in no order, such as of births, is no sign of a time series.
        are_times = dates.column is None or dates.in_order
        if are_times and neighbours_are_alike(table, dates.ranks, blocks):
            where = "as their index" if dates.column is None else f"in column {dates.column!r}"
            raise ValueError(
                f"the rows have dates {where}, and rows that are next in time have like labels. "
                "Shuffled, a row's neighbours would give its answer away. Put the rows in time "
                "order and give horizon=, or keep long stretches of time together with groups=. "
                f"{_OR_INDEPENDENT}"
            )


def _check_time_order(table: Table, independent: bool) -> None:
    """An index of dates is taken for the rows' times. A column of them may be something else."""
    dates = dates_of(table.features)
    index, rows = [each for each in dates if each.column is None], np.arange(len(table))
    if any(each.in_order for each in index or dates):
        return
    if index:
        raise ValueError(
            "with a horizon the rows must be in time order; call .sort_index(), with level= for "
            "an index of several levels"
        )
    for each in () if independent or neighbours_are_alike(table, rows, rows) else dates:
        if neighbours_are_alike(table, each.ranks, rows):
            raise ValueError(
                f"with a horizon the rows must be in time order, but they seem to be a series in "
                f"the order of column {each.column!r}; sort by that column. {_OR_INDEPENDENT}"
            )


def _classes(table: Table, units: Indices) -> Indices:
    """The class of each row, or of each group."""
    if looks_continuous(table):
        raise ValueError("stratify needs classes, and these labels look like amounts")
    of_rows, of_units = codes_of(table.labels), np.empty(units.max() + 1, np.intp)
    of_units[units] = of_rows
    if (of_units[units] != of_rows).any():
        raise ValueError("stratify and groups go together only if each group's rows have one label")
    return of_units
