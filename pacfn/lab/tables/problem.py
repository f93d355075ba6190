"""`from_data`: a user's table, checked and made into a problem."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from inspect import unwrap
from typing import Any, Generic, Protocol, TypeAlias, TypedDict, Unpack, overload

import numpy as np
from typing_extensions import TypeVar

from pacfn import Learner, PACTuple, Rand, choice
from pacfn._base import checks
from pacfn._base.checks import brief
from pacfn._base.types import A, A_co, Y
from pacfn.columns import Column
from pacfn.columns.beside import codes_of, column_of
from pacfn.columns.labels import labels_in, several
from pacfn.columns.storage import Indices
from pacfn.columns.tables import Features, Table, TableRows
from pacfn.estimators.learner import Estimator
from pacfn.lab.losses import FunctionLoss, Loss, LossFunction, LossOf
from pacfn.lab.problem import Problem
from pacfn.lab.tables.held_out import TableLabels
from pacfn.lab.tables.options import choose_split

X = TypeVar("X", default=object)  # so that a learner of any points leaves none unknown
_Kind = TypeVar("_Kind", bound=np.generic, covariant=True)


class Tabular(Protocol):
    """An array, a frame or a sparse matrix."""

    @property
    def shape(self) -> object: ...


TestSet: TypeAlias = tuple[A, Iterable[Y]] | tuple[A, Iterable[Y], Iterable[object]]


Scorer: TypeAlias = Callable[[Any, Any, Any], object]
"""A function of a model, features and labels, as scikit-learn's `make_scorer` gives."""


class _Labels(Protocol[_Kind, A_co]):
    """A NumPy array of labels."""

    @property
    def dtype(self) -> np.dtype[_Kind]: ...
    def __iter__(self) -> Iterator[A_co]: ...


class _Options(TypedDict, Generic[A, Y], total=False):
    scoring: str | Scorer | None
    groups: Iterable[object] | None
    horizon: int | None
    stratify: bool
    test: TestSet[A, Y] | None
    params: Mapping[str, object] | None
    independent: bool


_Number: TypeAlias = np.int64 | np.float64
_Stored = TypeVar("_Stored", bound=np.generic)
_Amount = TypeVar("_Amount", bound=float)


# The overloads say what the arrays of a loss hold, and that an array does not tell its points.
@overload
def from_data(
    features: Tabular,
    labels: _Labels[_Stored, Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossOf[_Stored],
    **options: Unpack[_Options[Tabular, Y]],
) -> Problem[X, Y]: ...
@overload
def from_data(
    features: Tabular,
    labels: Iterable[Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossFunction | None = None,
    **options: Unpack[_Options[Tabular, Y]],
) -> Problem[X, Y]: ...
@overload
def from_data(
    features: Tabular | Iterable[X],
    labels: Sequence[bool],
    learn_fn: Learner[X, bool],
    epsilon: float,
    *,
    loss: LossOf[np.bool_],
    **options: Unpack[_Options[Tabular | Iterable[X], bool]],
) -> Problem[X, bool]: ...
@overload
def from_data(
    features: Tabular | Iterable[X],
    labels: Sequence[_Amount],
    learn_fn: Learner[X, _Amount],
    epsilon: float,
    *,
    loss: LossOf[_Number],
    **options: Unpack[_Options[Tabular | Iterable[X], _Amount]],
) -> Problem[X, _Amount]: ...
@overload
def from_data(
    features: Tabular | Iterable[X],
    labels: Iterable[Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossFunction | None = None,
    **options: Unpack[_Options[Tabular | Iterable[X], Y]],
) -> Problem[X, Y]: ...
def from_data(
    features: Tabular | Iterable[X],
    labels: Iterable[Y],
    learn_fn: Learner[X, Y],
    epsilon: float,
    *,
    loss: LossFunction | None = None,
    scoring: str | Scorer | None = None,
    groups: Iterable[object] | None = None,
    horizon: int | None = None,
    stratify: bool = False,
    test: TestSet[Tabular | Iterable[X], Y] | None = None,
    params: Mapping[str, object] | None = None,
    independent: bool = False,
) -> Problem[X, Y]:
    """Make the problem of learning a table's labels from some of its rows, with the rest held out.

    Args:
        features: An array, a frame, a sparse matrix, or a list of tuples or texts. A learner from
            `from_estimator` gets rows of that same kind; any other gets ordinary examples.
        labels: One for each row. For several labels to a row, give a matrix, a frame or tuples.
        learn_fn: A learner, such as `from_estimator(model)` gives.
        epsilon: The error, or the loss, that is tolerated.
        loss: A function `loss(labels, predictions)` of NumPy arrays, in place of the error rate.
            Lower is better.
        scoring: One of scikit-learn's names, or any `scorer(model, X, y)`, in place of the error
            rate. With "recall", ε = 0.2 asks for a recall of 0.8.
        groups: Each row's group, such as its patient. Groups stay whole, and m counts them.
        horizon: For rows in time order: a trial is scored on this many after its own.
        stratify: Whether each sample has the table's shares of the classes.
        test: `(features, labels)` of a fixed test set, or `(features, labels, groups)`.
        params: Arguments for the model's `fit`, as in `cross_val_score`. Any that has an entry for
            each row, such as `sample_weight`, is cut to the sample.
        independent: Your word that the rows are independent, although they are copies of each
            other, or follow each other in time.

    Returns:
        The problem. Give it to `sample_complexity`, `measure_curve`, `compare` or `forecast`.

    Raises:
        ValueError: If lengths differ, a label is missing, or options do not go together; or if the
            rows are copies or a time series, and nothing keeps them from flattering a model.

    Examples:
        >>> import pacfn as p
        >>> from_data([0.1, 0.4, 0.6, 0.9], [False, False, True, True], p.learn_stump, 0.1).name
        'table of 4 rows'
    """
    if hasattr(learn_fn, "predict"):
        raise TypeError(f"learn_fn must be a learner; write from_estimator({brief(learn_fn)})")
    table = _table(features, labels)
    if len(classes := set(table.labels)) == 1:
        raise ValueError(
            f"every label is {brief(*classes)}; a single class leaves nothing to learn"
        )
    codes = None if groups is None else codes_of(column_of("group", groups, features, len(table)))
    held, held_codes = (None, None) if test is None else _test_set(table, test)
    measure = _loss(loss, scoring, [table.labels, (held or table).labels])
    if params is not None:
        cut = _params(params, len(table), learn_fn)
        table = replace(table, params=cut, scorer=getattr(measure, "_scorer", None))
        lacking = {name: NotImplemented for name in cut if isinstance(cut[name], Features)}
        held = held and replace(held, params=cut | lacking, scorer=table.scorer)
    split = choose_split(table, codes, horizon, stratify, held, held_codes, independent)
    given = TableLabels(table, split, measure)
    points = choice(TableRows[X](table, np.arange(len(table))))
    pac = PACTuple(points, Rand.from_value(given), learn_fn, epsilon)
    return Problem(pac, name=f"table of {len(table):,} rows")


def _params(params: object, rows: int, learn_fn: Learner[X, Y]) -> dict[str, object]:
    if not (isinstance(params, Mapping) and all(isinstance(name, str) for name in params)):
        raise TypeError(f"params must be a dict of arguments for fit, got {brief(params)}")
    if params and not isinstance(unwrap(learn_fn), Estimator):
        checks.warn("params reach only a learner from from_estimator, which this one must call")

    def by_row(value: object) -> bool:
        if isinstance(value, str | bytes | Mapping | set):
            return False
        shape = getattr(value, "shape", None) or [len(value) if isinstance(value, Sized) else None]
        return bool(shape[0] == rows)

    return {name: Features.of(value) if by_row(value) else value for name, value in params.items()}


def _loss(
    loss: LossFunction | None, scoring: str | Scorer | None, labels: list[Column[Y]]
) -> Loss | None:
    if scoring is None:
        return None if loss is None else FunctionLoss(loss)
    if loss is not None:
        raise ValueError("give loss= or scoring=, and not both")
    from pacfn.lab.tables.scores import ScoreLoss  # it needs scikit-learn

    return ScoreLoss(scoring, labels)


def _test_set(table: Table, test: object) -> tuple[Table, Indices | None]:
    if not (isinstance(test, tuple | list) and len(test) in (2, 3)):
        raise TypeError(
            f"test must be a pair (features, labels), or (features, labels, groups), got "
            f"{brief(test)}"
        )
    features, labels, *groups = test
    try:
        held = _table(features, labels)
        codes = codes_of(column_of("group", groups[0], features, len(held))) if groups else None
    except ValueError as error:
        raise ValueError(f"in the test set, {error}") from None
    ours, theirs = table.features.columns, held.features.columns
    if ours != theirs:
        raise ValueError(
            f"the test set must have the table's columns, in its order: {brief(ours)}, but it "
            f"has {brief(theirs)}"
        )
    kinds = {(isinstance(t.labels[0], str), len(several(t.labels))) for t in (table, held)}
    if len(kinds) > 1:
        raise ValueError(
            f"the test set's labels, such as {brief(held.labels[0])}, are of another kind than "
            f"the table's, such as {brief(table.labels[0])}"
        )
    return held, codes


def _table(features: object, labels: Iterable[object]) -> Table:
    rows = Features.of(features)
    column = labels_in(column_of("label", labels, features, len(rows)))
    if not column:
        raise ValueError("the table has no rows")
    return Table(features=rows, labels=column)
