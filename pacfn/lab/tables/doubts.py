"""Ways in which a table can flatter a model, each found from the table's own rows."""

import numpy as np

from pacfn import eval_rand, mk_std_gen, sample_from
from pacfn.columns.labels import as_array, several
from pacfn.columns.tables import Table, fingerprints
from pacfn.lab.report import cautions as say
from pacfn.lab.report.cautions import Cautions
from pacfn.lab.report.terms import Terms
from pacfn.lab.tables.splits import Rows
from pacfn.rand.monad import Rand

_SPLITS = 10  # in which copies are counted


def looks_continuous(table: Table) -> bool:
    """Whether the labels are numbers with too many different values to be classes."""
    labels = as_array(table.labels) if several(table.labels) else table.labels.array
    if labels.dtype.kind not in "iuf":
        return False
    distinct, counts = np.unique(labels, return_counts=True)
    if (distinct % 1).any():
        return len(distinct) > 10
    # Whole amounts have values that come only once, where many classes need not.
    return len(distinct) > max(20, 2 * len(labels) ** 0.5) and counts.min() == 1


def copied_rows(table: Table, scored: Table, split: Rand[Rows], m: int, terms: Terms) -> Cautions:
    """Whether many of the rows that are scored have a copy among those that are trained on."""
    if scored is table:
        ours = theirs = table.features.fingerprints
        if len(np.unique(ours)) == len(ours):
            return ()
    else:
        ours, theirs = fingerprints(table.features, scored.features)
    splits = eval_rand(sample_from(_SPLITS, split), mk_std_gen(0))
    share = np.mean([np.isin(theirs[test], ours[train]).mean() for train, test in splits])
    return say.copied_rows(float(share), m, terms)
