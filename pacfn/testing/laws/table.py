"""The laws. A new one is one more entry."""

from typing import TypeAlias

from pacfn.testing.inputs import space
from pacfn.testing.inputs.arrays import Recipe
from pacfn.testing.laws import fitting, learning, pairs, purity
from pacfn.testing.laws.scripts import same
from pacfn.testing.search.law import Law
from pacfn.testing.search.subjects import ModelSubject, Need, Subject

AnyLaw: TypeAlias = Law[Subject] | Law[ModelSubject]


def _fits(by: str, labelling: space.Labelling, need: Need) -> Law[Subject]:
    says = f"it gets its examples right if they are labelled by {by}"
    return Law(
        says, Subject, fitting.fits_its_examples, ("no problem", need), recipe=Recipe(labelling)
    )


OWED: dict[str, AnyLaw] = {
    "runs": Law(
        "on any labels it ends, and predicts a label",
        Subject,
        fitting.runs,
        recipe=Recipe(distinct=False, ordinary=True),
        labels="any",
        exceptions="fail unless refused",
    ),
    "no side effects": Law(
        "it changes neither its arguments, nor its answers, nor another copy",
        Subject,
        purity.has_no_side_effects,
    ),
    "refit": Law(
        "a second fit equals a fresh one",
        ModelSubject,
        same("An earlier fit of the same model changes a prediction.", pairs.refit),
    ),
    "batches": Law(
        "a row's answer does not depend on the rows beside it",
        ModelSubject,
        same(
            "A point's answer alone (predicted) differs from its answer in a batch (expected).",
            pairs.batches,
            points=4,
        ),
        needs_variety=True,
    ),
    "probabilities": Law(
        "they lie from 0 to 1, sum to 1, and agree with predict",
        ModelSubject,
        fitting.has_sound_probabilities,
        ("predict_proba",),
    ),
    "learns": Law(
        "it learns far-apart clusters, or as a regressor a line",
        Subject,
        learning.learns,
        ("no problem", "a fair score"),
        recipe=None,
        exceptions="fail",
    ),
    "as good": Law(
        "on no kind of data is its error clearly above the reference's",
        Subject,
        learning.is_as_good,
        ("a reference",),
        recipe=None,
    ),
    "consistent": Law(
        "it gets its examples right if they are labelled by a target",
        Subject,
        fitting.fits_its_examples,
        ("a problem",),
        labels="clean",
    ),
}

TRAITS: dict[str, AnyLaw] = {
    "one label": Law(
        "it also runs on one label, and on one row",
        Subject,
        fitting.runs,
        recipe=Recipe(space.OneLabel(), distinct=False, both=False),
        labels="one",
        exceptions="fail",
    ),
    "pure": Law(
        "it keeps nothing, changes nothing and is not random",
        Subject,
        purity.pure,
        screen=purity.may_be_impure,
    ),
    "order": Law(
        "the order of the examples does not matter",
        Subject,
        same("The same examples in another order change a prediction.", pairs.order),
        needs_variety=True,
    ),
    "duplicates": Law(
        "giving each example twice does not matter",
        Subject,
        same("Giving each example twice changes a prediction.", pairs.duplicates),
        needs_variety=True,
    ),
    "label swap": Law(
        "swapped labels give swapped predictions",
        Subject,
        same("Swapping two labels does not swap a prediction.", pairs.label_swap),
        ("classes",),
    ),
    "scale": Law(
        "the features' common scale does not matter",
        Subject,
        same(
            "Multiplying every feature by one factor, in the point too, changes a prediction.",
            pairs.scale,
        ),
        ("numbers",),
        needs_variety=True,
    ),
    "feature order": Law(
        "the order of the features does not matter",
        Subject,
        same(
            "The features in another order, in the point too, change a prediction.",
            pairs.feature_order,
        ),
        ("numbers", "features"),
        needs_variety=True,
    ),
    "integers": Law(
        "ints and floats give the same predictions",
        Subject,
        same(
            "The same whole numbers as floats, in the point too, change a prediction.",
            pairs.integers,
            ints=True,
        ),
        ("whole numbers",),
        recipe=Recipe(integers=True),
        needs_variety=True,
    ),
    "weights": Law(
        "whole weights act as repeated rows",
        ModelSubject,
        same("Weights give another prediction than repeated rows do.", pairs.weights),
        ("sample_weight",),
        needs_variety=True,
    ),
    "partial fit": Law(
        "batches given to partial_fit act as one fit",
        ModelSubject,
        same("Two calls of partial_fit give another prediction than one fit.", pairs.partial_fit),
        ("partial_fit",),
        needs_variety=True,
    ),
    "columns": Law(
        "a frame's columns in another order give the same answers, or an error",
        ModelSubject,
        same("A frame's columns in another order change a prediction.", pairs.columns),
        ("numbers", "features", "pandas"),
        needs_variety=True,
    ),
    "stumps": _fits("a threshold", space.Stumps(), "classes"),
    "boxes": _fits("a box", space.Boxes(), "classes"),
    "halfspaces": _fits("a half-space", space.HalfSpaces(), "classes"),
    "lines": _fits("a linear function", space.Lines(), "amounts"),
    "any labels": Law(
        "it gets distinct examples right, whatever their labels",
        Subject,
        fitting.fits_its_examples,
        labels="any",
        distinct=True,
    ),
    "agrees": Law(
        "it predicts as the reference does, ties aside",
        Subject,
        same("The learner and the reference predict differently.", pairs.agrees, nudge=1e-6),
        ("a reference",),
        needs_variety=True,
    ),
}

LAWS = OWED | TRAITS
"""Those of `check_learner`. Every sound model obeys the owed ones, and may lack any trait."""

# These need a problem's own targets, or a reference of a special kind, and are only asserted.
ONLY_ASSERTED: dict[str, AnyLaw] = {
    "no false positives": Law("", Subject, fitting.has_no_false_positive, labels="clean"),
    "monotone": Law("", Subject, fitting.makes_no_new_mistake, labels="clean"),
    "erm": Law("", Subject, fitting.fits_as_well, labels="any"),
}

_WHY_NOT: dict[Need, str] = {
    "classes": "the learner does not choose among a few known labels",
    "amounts": "the learner is taken for a classifier (for a regressor, give labels=float)",
    "numbers": "the points are not numbers",
    "features": "there is one feature",
    "whole numbers": "the points are not ints",
    "no problem": "the problem has its own targets",
    "a problem": "there is no problem to give targets",
    "a reference": "like= names no reference",
    "a fair score": "the model's tags say poor_score",
    "predict_proba": "the model has no predict_proba",
    "sample_weight": "the model's fit takes no sample_weight",
    "partial_fit": "the model has no partial_fit",
    "pandas": "pandas is not installed",
}


def why_not(law: AnyLaw, subject: Subject) -> str | None:
    """Why the law cannot judge the subject; None if it can."""
    if not isinstance(subject, law.of):
        return "the learner is no model with fit and predict"
    return next((_WHY_NOT[need] for need in law.needs if need not in subject.has), None)
