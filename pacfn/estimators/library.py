"""What pacfn asks of scikit-learn, which need not be installed."""

import sys
from collections.abc import Iterator, Mapping
from copy import deepcopy
from importlib.util import find_spec
from itertools import count
from typing import Any

from pacfn._base.types import A
from pacfn.columns.tables import TableRows

_OF_LABEL_ONE = ("f1", "jaccard", "precision", "recall", "average_precision")


def unfitted_copy(model: A) -> A:
    """A copy that has learned nothing. Its unset seeds are 0, 1, 2 and so on."""
    try:
        from sklearn.base import clone

        copy: A = clone(model)
    except (ImportError, TypeError, RuntimeError):  # or the model is not of the kind that it clones
        copy = deepcopy(model)
    seeds = count()
    for part, params in _parts(copy):
        if params.get("random_state", 0) is None and hasattr(part, "set_params"):
            part.set_params(random_state=next(seeds))
        elif hasattr(part, "get_n_splits") and getattr(part, "random_state", 0) is None:
            vars(part)["random_state"] = next(seeds)  # a cross-validator has no set_params
    return copy


def _parts(value: object) -> Iterator[tuple[object, dict[str, object]]]:
    """A model and all that is in it, through pipelines and grids, each with its parameters."""
    is_model = hasattr(value, "get_params") and not isinstance(value, type)
    # A frozen model's inside is the user's own, and no copy.
    frozen = getattr(sys.modules.get("sklearn.frozen"), "FrozenEstimator", ())
    every = value.get_params() if is_model and not isinstance(value, frozen) else {}  # type: ignore[attr-defined]  # just asked
    yield value, (own := {name: part for name, part in every.items() if "__" not in name})
    inner = own or value
    if isinstance(inner, list | tuple | Mapping):
        for part in inner.values() if isinstance(inner, Mapping) else inner:
            yield from () if isinstance(part, str | int | float | None) else _parts(part)


def may_be_renumbered(model: object) -> bool:
    """Whether it may take only the labels 0, 1, 2 and so on, and would mean the same by them.

    scikit-learn's own models take any labels. A parameter that names one would name another.
    """
    parts = list(_parts(model))
    return any(
        hasattr(part, "fit") and not type(part).__module__.startswith("sklearn.")
        for part, _ in parts
    ) and not any(
        isinstance(params.get("class_weight"), Mapping)
        or params.get("pos_label", params.get("constant")) is not None
        or str(params.get("scoring")).startswith((*_OF_LABEL_ONE, "make_scorer"))
        for _, params in parts
    )


def is_regressor(model: object) -> bool:
    return getattr(_tags(model), "estimator_type", None) == "regressor"


def needs_kernel(model: object) -> bool:
    """Whether its features are each row's likeness to every training row."""
    return bool(getattr(getattr(_tags(model), "input_tags", None), "pairwise", False))


def says(model: object, tag: str, of: str | None = None) -> bool:
    """Whether its tags say that of the model itself, or `of` its "input" or its "target"."""
    kinds = [of] if of else ["classifier", "regressor"]
    return any(getattr(getattr(_tags(model), f"{kind}_tags", None), tag, False) for kind in kinds)


def has_pandas() -> bool:
    return find_spec("pandas") is not None


def _tags(model: object) -> object:
    try:
        return model.__sklearn_tags__()  # type: ignore[attr-defined]  # a model need not have it
    except AttributeError:
        sklearn = sys.modules.get("sklearn")
        if sklearn and hasattr(model, "_get_tags") and not hasattr(sklearn.utils, "get_tags"):
            raise ValueError(
                f"scikit-learn {sklearn.__version__} is too old: pacfn needs 1.6 or later, whose "
                "models say whether they are classifiers or regressors"
            ) from None
        return None


def routed(points: object, model: object = None) -> dict[str, Any]:
    """These rows' `params` for the model's `fit`, or with none, the scorer's."""
    if type(points) is not TableRows or not (params := points.params):
        return {}
    sklearn, scorer = sys.modules.get("sklearn"), points.table.scorer
    if not (sklearn and sklearn.get_config()["enable_metadata_routing"]):
        return {} if model is None else params
    from sklearn.utils import metadata_routing as routing

    if scorer is None and routing.get_routing_for_object(model).consumes("score", params):
        raise ValueError("the model's score asks for params, so give scoring= a scorer that does")
    router = routing.MetadataRouter(owner="from_data")
    for name, each in {"fit": model, "score": scorer}.items():
        mapping = routing.MethodMapping().add(caller="fit", callee=name)
        router.add(method_mapping=mapping, **{name: each})
    if model is None:
        return dict(router.route_params(caller="fit", params=params).score.score)
    return dict(routing.process_routing(router, "fit", **params).fit.fit)
