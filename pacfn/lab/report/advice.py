"""What to say when one of scikit-learn's metrics or scorers is given as `loss=`."""

import inspect

_PROBABILITIES, _MARGINS = "predict_proba", "decision_function"
# scikit-learn names a metric's second parameter for what it must be given.
_RESPONSES: dict[str, object] = {
    **dict.fromkeys(("y_prob", "y_proba", "probas_pred"), _PROBABILITIES),
    "pred_decision": _MARGINS,
    "y_score": (_MARGINS, _PROBABILITIES),
}


def is_scorer(value: object) -> bool:
    """Whether it came from `make_scorer` or `get_scorer`."""
    return _of_sklearn(type(value)) and hasattr(value, "_score_func")


def misplaced_metric(function: object) -> str | None:
    """Why it is no loss of predicted labels, and what to write; None if it may be one."""
    if is_scorer(function):
        return "this is a scorer, and no function of labels and predictions; give it as scoring="
    metric = getattr(function, "func", function)  # of a `partial`
    if not (inspect.isfunction(metric) and _of_sklearn(metric)):
        return None
    name, second = metric.__name__, [*inspect.signature(metric).parameters, "", ""][1]
    higher = name.endswith(("_score", "_corrcoef")) and name != "brier_score_loss"
    if response := _PROBABILITIES if "log_loss" in name else _RESPONSES.get(second):
        sign = "" if higher else ", greater_is_better=False"
        own = f"make_scorer({name}, response_method={response!r}{sign})"
        return (
            f"{name} needs probabilities or margins, and a loss gets only the predicted labels; "
            f"give from_data scoring={_named(name) or own}"
        )
    if higher:
        return (
            f"a lower loss is better, but a higher {name} is; write "
            f"loss=lambda y, p: 1 - {name}(y, p)"
        )
    return None


def _named(metric: str) -> str | None:
    from sklearn.metrics import get_scorer_names

    names = (metric, metric.removesuffix("_score"), f"neg_{metric}", f"neg_{metric[:-5]}")
    return next((repr(name) for name in names if name in get_scorer_names()), None)


def _of_sklearn(value: object) -> bool:
    return str(getattr(value, "__module__", "")).startswith("sklearn.")
