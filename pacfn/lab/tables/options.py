"""From the options of `from_data` to one split. Those that do not go together are refused."""

import numpy as np

from pacfn._base import checks
from pacfn.columns.beside import codes_of
from pacfn.columns.dates import Dates, dates_of
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Table
from pacfn.lab.report import cautions as say
from pacfn.lab.report.cautions import Cautions
from pacfn.lab.tables import splits
from pacfn.lab.tables.doubts import looks_continuous
from pacfn.lab.tables.splits import Split


def choose_split(
    table: Table,
    groups: Indices | None,
    horizon: int | None,
    stratify: bool,
    test: Table | None,
    test_groups: Indices | None,
) -> Split:
    if not isinstance(stratify, bool | np.bool_):
        raise TypeError(f"stratify must be True or False, got {checks.brief(stratify)}")
    dates = dates_of(table.features)
    if horizon is not None:
        others = {"groups": groups is not None, "stratify": stratify, "test": test is not None}
        for name in filter(others.get, others):
            raise ValueError(
                f"horizon and {name} do not go together: with a horizon, the order of the rows "
                "alone decides which are trained on and which are scored"
            )
        horizon = checks.whole("horizon", horizon, 1, len(table) - 1)
        return splits.in_time_order(len(table), horizon)._replace(cautions=_of_time_order(dates))

    units = np.arange(len(table)) if groups is None else groups
    if groups is not None and not groups.any():
        raise ValueError("every row is in a single group, so there are no groups to choose among")
    split = (
        splits.stratified(_classes(table, units))
        if stratify
        else splits.shuffled(int(units.max()) + 1)
    )
    split = split if groups is None else splits.grouped(groups, split)
    if test is not None:
        known, split = set(table.labels), splits.tested_on(test, test_groups, split)
        new = [] if looks_continuous(table) else [y for y in test.labels if y not in known]
        ungrouped = say.ungrouped_test() if groups is not None and test_groups is None else ()
        return split._replace(cautions=say.new_labels(new) + ungrouped)
    # A column of dates that is in no order, such as of births, is no sign of a time series.
    times = [each.column for each in dates if each.column is None or each.in_order]
    return split._replace(cautions=say.shuffled_dates(times[0])) if times else split


def _of_time_order(dates: list[Dates]) -> Cautions:
    """An index of dates is taken for the rows' times. A column of them may be something else."""
    index = [each for each in dates if each.column is None]
    if not dates or any(each.in_order for each in index or dates):
        return ()
    if index:
        raise ValueError(
            "with a horizon the rows must be in time order; call .sort_index(), with level= for "
            "an index of several levels"
        )
    return say.unsorted_dates(dates[0].column)


def _classes(table: Table, units: Indices) -> Indices:
    """The class of each row, or of each group."""
    if looks_continuous(table):
        raise ValueError("stratify needs classes, and these labels look like amounts")
    of_rows, of_units = codes_of(table.labels), np.empty(units.max() + 1, np.intp)
    of_units[units] = of_rows
    if (of_units[units] != of_rows).any():
        raise ValueError("stratify and groups go together only if each group's rows have one label")
    return of_units
