"""What to say when a metric or a scorer of scikit-learn's is given in the wrong way."""

import inspect
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from pacfn._base.checks import brief, takes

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


def did_you_mean(name: str, names: Iterable[str]) -> str:
    def initials(each: str) -> str:
        return "".join(word[0] for word in each.removeprefix("neg_").split("_"))

    known = {initials(each): each for each in [*names][::-1]} | {each: each for each in names}
    near = get_close_matches(name.lower(), known, 1, 0.5)
    return f"did you mean {known[near[0]]!r}?" if near else "see sklearn.metrics.get_scorer_names()"


def check_scorer(scorer: Any, named: Mapping[str, Any]) -> None:  # noqa: ANN401
    """Refuse what is no scorer, or makes no loss. `named` are all of scikit-learn's own."""
    from sklearn import metrics as m

    if not takes(scorer, 3):
        raise TypeError(
            f"scoring must be a name, or a scorer that takes (model, X, y), got {brief(scorer)}; "
            "if it takes labels and probabilities, give scoring=make_scorer(it, "
            'response_method="predict_proba", greater_is_better=False), with True if higher is '
            "better. If it takes labels and predicted labels, give it as loss="
        )
    if not is_scorer(scorer):
        return
    for name in ("mutual_info_score", "positive_likelihood_ratio"):
        if scorer._score_func is named[name]._score_func:
            raise ValueError(
                f"the best {name} is not 1, so it makes no loss by itself; give loss= a function "
                "of labels and predictions for which lower is better"
            )
    losses = [each._score_func for each in named.values() if each._sign < 0]
    losses += [m.hamming_loss, m.hinge_loss, m.label_ranking_loss, m.zero_one_loss]
    losses += [m.coverage_error, m.mean_pinball_loss, m.mean_tweedie_deviance]
    if scorer._sign > 0 and scorer._score_func in losses:
        raise ValueError(
            f"a lower {scorer._score_func.__name__} is better, but this scorer takes a higher one "
            "to be; give make_scorer greater_is_better=False"
        )


def misplaced_metric(function: object) -> str | None:
    """Why it is no loss of predicted labels, and what to write; None if it may be one."""
    if is_scorer(function) or (takes(function, 3) and not takes(function, 2)):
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
