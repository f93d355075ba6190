"""The laws of `check_learner`. A new law is one more entry."""

from typing import Any, Literal, NamedTuple, TypeAlias

from pacfn.testing.inputs.cases import Labels
from pacfn.testing.laws import fitting, purity, symmetries
from pacfn.testing.search.bench import Judge

Need: TypeAlias = Literal[
    "two labels", "amounts", "numbers", "features", "whole numbers", "a model", "a problem"
]


class Law(NamedTuple):
    says: str
    judge: Judge[Any, Any]
    needs: tuple[Need, ...] = ()
    labels: Labels | None = None
    """None for a problem's own, and for any labelling of distinct points where there is none."""
    targets: str | None = None
    """The name of a problem in `subjects.py`, if its points and targets are special."""
    distinct: bool = False


_FITS = "it gets its examples right if they are labelled by "
_CLASSIFIER: tuple[Need, ...] = ("a model", "two labels")

LAWS = {
    "runs": Law("on any labels it ends, and predicts a label", fitting.runs, labels="any"),
    "one label": Law("it also runs on one label, and on one row", fitting.runs, labels="one"),
    "pure": Law("it keeps nothing, changes nothing and is not random", purity.pure),
    "order": Law("the order of the examples does not matter", symmetries.order),
    "duplicates": Law("giving each example twice does not matter", symmetries.duplicates),
    "label swap": Law(
        "swapped labels give swapped predictions", symmetries.label_swap, ("two labels",)
    ),
    "scale": Law("the features' common scale does not matter", symmetries.scale, ("numbers",)),
    "feature order": Law(
        "the order of the features does not matter",
        symmetries.feature_order,
        ("numbers", "features"),
    ),
    "integers": Law(
        "ints and floats give the same predictions",
        symmetries.integers,
        ("whole numbers",),
        targets="integers",
    ),
    "stumps": Law(_FITS + "a threshold", fitting.fits_its_examples, _CLASSIFIER, "clean", "stumps"),
    "boxes": Law(_FITS + "a box", fitting.fits_its_examples, _CLASSIFIER, "clean", "boxes"),
    "halfspaces": Law(
        _FITS + "a half-space", fitting.fits_its_examples, _CLASSIFIER, "clean", "halfspaces"
    ),
    "lines": Law(
        _FITS + "a linear function",
        fitting.fits_its_examples,
        ("a model", "amounts"),
        "clean",
        "lines",
    ),
    "consistent": Law(_FITS + "a target", fitting.fits_its_examples, ("a problem",), "clean"),
    "any labels": Law(
        "it gets distinct examples right, whatever their labels",
        fitting.fits_its_examples,
        labels="any",
        distinct=True,
    ),
}

WHY_NOT: dict[Need, str] = {
    "two labels": "the learner does not choose between two labels",
    "amounts": "the learner is not known to be a regressor, which labels=float says",
    "numbers": "the points are not numbers",
    "features": "there is one feature",
    "whole numbers": "the points are not ints",
    "a model": "the problem has its own targets",
    "a problem": "there is no problem to give targets",
}
