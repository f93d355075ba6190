"""What pacfn asks of scikit-learn, which need not be installed."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from itertools import count

from pacfn._types import A
from pacfn.columns.tables import TableRows


def unfitted_copy(model: A) -> A:
    """A copy that has learned nothing. Its unset seeds are 0, 1, 2 and so on."""
    try:
        from sklearn.base import clone

        copy: A = clone(model)
    except (ImportError, TypeError, RuntimeError):  # or the model is not of the kind that it clones
        copy = deepcopy(model)
    _seed(copy, count())
    return copy


def _seed(value: object, seeds: Iterator[int]) -> None:
    """A model, and whatever is among its parameters: in pipelines, and in grids too."""
    if hasattr(value, "get_params") and not isinstance(value, type):
        own = {name: part for name, part in value.get_params().items() if "__" not in name}
        if own.get("random_state", 0) is None and hasattr(value, "set_params"):
            value.set_params(random_state=next(seeds))
        value = own
    elif hasattr(value, "get_n_splits") and getattr(value, "random_state", 0) is None:
        vars(value)["random_state"] = next(seeds)  # a cross-validator has no set_params
    if isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            _seed(part, seeds)


def is_regressor(model: object) -> bool:
    return getattr(_tags(model), "estimator_type", None) == "regressor"


def needs_kernel(model: object) -> bool:
    """Whether its features are each row's likeness to every training row."""
    return bool(getattr(getattr(_tags(model), "input_tags", None), "pairwise", False))


def _tags(model: object) -> object:
    try:
        return model.__sklearn_tags__()  # type: ignore[attr-defined]  # a model need not have it
    except AttributeError:
        return None


def rows_of(points: TableRows[object]) -> object:
    """Those rows of the user's table, picked as scikit-learn's cross-validation picks them."""
    if not sys.modules.get("sklearn"):
        return points.features.data
    from sklearn.utils import _safe_indexing  # public, in spite of its name

    return _safe_indexing(points.table.features.data, points.rows)


def configuration() -> dict[str, object]:
    """What the caller gave to `sklearn.set_config`."""
    return dict(sys.modules["sklearn"].get_config()) if sys.modules.get("sklearn") else {}


def configured(settings: dict[str, object]) -> AbstractContextManager[None]:
    if not settings:
        return nullcontext()
    from sklearn import config_context

    context: AbstractContextManager[None] = config_context(**settings)
    return context
