"""`from_data`: a user's table, checked and made into a problem."""

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar, overload

import numpy as np

from pacfn import _checks
from pacfn._checks import brief
from pacfn.columns import Column, pack
from pacfn.columns.labels import labels_in
from pacfn.columns.tables import Features, Table, TableRows, as_values
from pacfn.lab.losses import FunctionLoss, Loss, LossFunction
from pacfn.lab.problem import Problem
from pacfn.lab.tables.held_out import TableLabels
from pacfn.pac import Learner, PACTuple
from pacfn.rand.distributions.listed import choice
from pacfn.rand.monad import Rand

X = TypeVar("X")
Y = TypeVar("Y")


class Tabular(Protocol):
    """An array, a frame or a sparse matrix."""

    @property
    def shape(self) -> object: ...


@overload
def from_data(
    features: Tabular,
    labels: Iterable[Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossFunction | None = None,
    scoring: str | None = None,
) -> Problem[X, Y]: ...
@overload
def from_data(
    features: Iterable[X],
    labels: Iterable[Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossFunction | None = None,
    scoring: str | None = None,
) -> Problem[X, Y]: ...
def from_data(
    features: Tabular | Iterable[X],
    labels: Iterable[Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossFunction | None = None,
    scoring: str | None = None,
) -> Problem[X, Y]:
    """The problem of learning a table's labels from m of its rows, with the others held out.

    `features` is an array, a pandas or Polars frame, a sparse matrix, or a list of tuples or texts.
    A learner from `from_estimator` gets rows of that same kind; any other gets ordinary examples.
    """
    if hasattr(learn_fn, "predict"):
        raise TypeError(f"learn_fn must be a learner; write from_estimator({brief(learn_fn)})")
    rows, column = Features.of(features), _labels(labels)
    if len(rows) != len(column):
        raise ValueError(f"there are {len(rows):,} rows of features, but {len(column):,} labels")
    if not column:
        raise ValueError("the table has no rows")
    _check_indexes(features, labels)
    column = _checked(column)
    table = Table(features=rows, labels=column)
    points = choice(TableRows[X](table, np.arange(len(table))))
    pac = PACTuple(
        points,
        Rand.from_value(TableLabels(table, None, _loss(loss, scoring, [column]))),
        learn_fn,
        epsilon,
    )
    return Problem(pac, name=f"table of {len(table):,} rows")


def _loss(loss: LossFunction | None, scoring: str | None, labels: list[Column[Y]]) -> Loss | None:
    if scoring is None:
        return None if loss is None else FunctionLoss(loss)
    if loss is not None:
        raise ValueError("give loss= or scoring=, and not both")
    from pacfn.lab.tables.scores import ScoreLoss  # it needs scikit-learn

    return ScoreLoss(scoring, labels)


def _labels(labels: Any) -> Column[Any]:  # noqa: ANN401
    shape = getattr(labels, "shape", (0,))
    if (
        isinstance(labels, str | dict | set)
        or len(shape) == 0
        or tuple(shape[1:]) not in ((), (1,))
    ):
        raise TypeError(
            f"labels must be one column, with a label for each row, got {brief(labels)}"
        )
    return pack(
        np.asarray(labels).ravel()
        if len(shape) == 2
        else as_values(labels)
        if hasattr(labels, "to_pylist")
        else labels
    )


def _check_indexes(features: Any, labels: Any) -> None:  # noqa: ANN401
    if hasattr(features, "iloc") and hasattr(labels, "iloc"):
        ours, theirs = features.index, labels.index
        if not ours.equals(theirs) and set(ours) == set(theirs):
            _checks.warn("features and labels have one index in two orders; rows pair by position")


def _checked(labels: Column[Y]) -> Column[Y]:
    for row, value in enumerate(labels):
        if isinstance(value, list | np.ndarray):
            raise TypeError(f"each row needs one label, and row {row} (from 0) has {brief(value)}")
        if _missing(_checks.plain(value)):
            raise ValueError(f"the label of row {row} (from 0) is missing: {brief(value)}")
    labels = labels_in(labels)
    classes = list(dict.fromkeys(labels))
    if len(classes) == 1:
        raise ValueError(
            f"every label is {brief(classes[0])}; a single class leaves nothing to learn"
        )
    spellings: dict[str, list[Y]] = {}
    for each in classes:
        spellings.setdefault("".join(str(each).split()).casefold(), []).append(each)
    for alike in spellings.values():
        if len(alike) > 1:
            _checks.warn(
                f"the labels {brief(alike)} differ only in case or spaces, but count as "
                "different classes"
            )
    return labels


def _missing(value: object) -> bool:
    unequal = value != value  # true of NaN; pandas's NA answers with itself
    blank = isinstance(value, str) and not value.strip()
    return value is None or blank or (unequal is value and value is not False) or bool(unequal)
