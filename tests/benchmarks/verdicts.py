"""One-token slips in textbook models: how many does the verdict of `check_learner` find?"""

import ast
import copy
import inspect
import warnings

import numpy as np
import textbook_models
from hypothesis import settings
from laws import FRESH, faults
from sklearn import datasets
from sklearn.base import is_classifier
from sklearn.model_selection import KFold, cross_val_score
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import check_is_fitted, validate_data
from textbook_models import LIKE

SWAPS = [
    *((ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.Mult, ast.Add), (ast.Pow, ast.Mult)),
    *((ast.Lt, ast.Gt), (ast.LtE, ast.Gt), (ast.Eq, ast.NotEq), (ast.And, ast.Or)),
]
NAMES = [("argmin", "argmax"), ("mean", "sum"), ("var", "std"), ("max", "min"), ("log", "exp")]
TABLES = {
    True: [datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer],
    False: [datasets.load_diabetes],
}


def changes(node):
    """Each way to change one token of a node, as the field and its new value."""
    for one, other in [*SWAPS, *(pair[::-1] for pair in SWAPS[:2]), (ast.Gt, ast.Lt)]:
        if isinstance(getattr(node, "op", None), one):
            yield "op", other()
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], one):
            yield "ops", [other()]
    for one, other in [*NAMES, *(pair[::-1] for pair in NAMES)]:
        if getattr(node, "attr", None) == one:
            yield "attr", other
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (("value", new) for new in {node.value + 1, node.value - 1, 0} - {node.value})


def slipped(model):
    tree = ast.parse(inspect.getsource(model))
    for at, node in enumerate(ast.walk(tree)):
        for field, value in changes(node):
            setattr(list(ast.walk(twin := copy.deepcopy(tree)))[at], field, value)
            exec(source := ast.unparse(twin), names := dict(vars(textbook_models)))
            yield names[model.__name__], source


def scores(model):
    """On each real table, as it is and scaled; None if anything raises."""
    loaded = [load(return_X_y=True) for load in TABLES[is_classifier(model)]]
    folds = KFold(3, shuffle=True, random_state=0)
    try:
        found = [
            cross_val_score(model, rows, y, cv=folds, error_score="raise").mean()
            for x, y in loaded
            for rows in (x, scale(x))
        ]
    except Exception:
        return None
    return np.array(found)


def failed_checks(kind):
    class Validating(kind):
        """Without this, the checks of accuracy would stop at a sound model's missing checks."""

        def fit(self, x, y):
            return super().fit(*validate_data(self, x, y))

        def predict(self, x):
            check_is_fitted(self)
            return super().predict(validate_data(self, x, reset=False))

    found = check_estimator(Validating(), on_fail=None, on_skip=None)
    failed = {each["check_name"] for each in found if each["status"] == "failed"}
    return failed - {"check_estimators_pickle"}  # no such class pickles


def model_slips(options):
    """Slips that raise nothing, but lose 0.05 of accuracy or R² on a real table."""
    warnings.simplefilter("ignore")
    unshrunk, counts = settings(FRESH, phases=["generate"]), np.zeros(4, int)
    for model, like in LIKE.items():
        sound, usual, found = scores(model()), failed_checks(model), []
        for kind, source in slipped(model):
            if (own := scores(kind())) is None or (sound - own).max() < 0.05:
                continue
            broken = {each.name for each in faults(kind(), like, settings=unshrunk)}
            more = failed_checks(kind) - usual
            found.append((True, bool(broken - {"as good"}), bool(broken), bool(more)))
            if not broken:
                lines = set(source.splitlines()) - set(
                    ast.unparse(ast.parse(inspect.getsource(model))).splitlines()
                )
                yield f"missed: {lines.pop().strip()}"
        blamed = sum(bool(faults(model(), like, settings=unshrunk)) for _ in range(20))
        counts += (own_counts := np.sum(found, axis=0))
        yield f"{model.__name__}: {own_counts}; the sound one is blamed on {blamed} of 20 seeds"
    total, *shares = counts[0], *(f"{count} ({count / counts[0]:.0%})" for count in counts[1:])
    yield (
        f"of {total} slips, the verdict finds {shares[0]}, and with like= {shares[1]}. "
        f"check_estimator fails {shares[2]} in a check that the sound model passes"
    )
