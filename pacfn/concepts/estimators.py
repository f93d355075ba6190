"""scikit-learn classifiers as learners. Nothing here imports scikit-learn."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, TypeVar, final

import numpy as np

from pacfn import _checks
from pacfn.columns import Array, Column, Flat, pack
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import labels_in
from pacfn.columns.lists import repeated, unzip
from pacfn.columns.records import held_apart
from pacfn.columns.tables import Features, TableRows
from pacfn.concepts.constants import Constant, never
from pacfn.pac import Concept, Dataset

Y = TypeVar("Y")

_AMPLE = 1000  # examples: a classifier that refuses this many is not refusing for want of more
_OF_EACH = 50  # and this many of each label


class Classifier(Protocol):
    """Anything with scikit-learn's `fit(X, y)` and `predict(X)`."""

    def fit(self, features: Array, labels: Array, /) -> object: ...
    def predict(self, features: Array, /) -> object: ...


class AnyLearner(Protocol):
    """A learner whose concepts give labels of the type that it was given."""

    def __call__(self, data_list: Dataset[object, Y], /) -> Concept[object, Y]: ...


def from_estimator(factory: Callable[[], Classifier] | Classifier) -> AnyLearner:
    """The learner that fits a copy of a classifier, or of `factory()`, to each sample.

    A sample with one label, or one too small for the classifier, gives its commonest label.
    Each `random_state` left at None is set to 0, in nested estimators and grids too, so the same
    examples always give the same concept.
    """
    if not (callable(factory) or hasattr(factory, "fit")):
        raise TypeError(
            "from_estimator needs a classifier with fit and predict, or a function that makes "
            f"one, got {_checks.brief(factory)}"
        )
    return Estimator(factory if callable(factory) else deepcopy(factory))


@final
@dataclass(frozen=True, eq=False)
class Estimator:
    factory: Any
    quiet: bool = False
    """Whether the caller counts refusals, so that none needs a warning of its own."""

    def __call__(self, data_list: Dataset[object, Y], /) -> Concept[object, Y]:
        points, given = unzip(data_list)
        labels = labels_in(given)
        if not labels or (labels.array == labels.array[:1]).all():
            return Constant(labels[0]) if labels else never  # type: ignore[return-value]  # no example, so no label to copy
        try:
            fitted = self.fit(points, labels)
        except ValueError as error:
            return Refused(commonest(labels), self.excuse(error, points, labels))
        return replace(fitted, origin=(self, points, labels))

    def fit(self, points: Column[object], labels: Column[object]) -> "Fitted":
        classes = _classes(labels)
        targets = labels.array.copy() if classes is None else _targets(classes, labels)
        like = points.table.features.take(points.rows[:0]) if type(points) is TableRows else None
        if like is None and all(isinstance(x, str) for x in points):
            try:
                return self._fitted(
                    Fitted(None, like=Features([]), classes=classes), points, targets
                )
            except Exception as error:  # an encoder takes strings as a column, and not as texts
                try:
                    return self._fitted(Fitted(None, classes=classes), points, targets)
                except Exception:
                    raise error from None
        return self._fitted(Fitted(None, like=like, classes=classes), points, targets)

    def _fitted(self, blank: "Fitted", points: Column[object], targets: Array) -> "Fitted":
        made = self.factory() if callable(self.factory) else self.factory
        estimator = deepcopy(made)  # the factory may share an estimator or a RandomState
        for part in _within(estimator):
            if part.get_params().get("random_state", 0) is None:
                part.set_params(random_state=0)
        estimator.fit(blank.features(points), targets)
        return replace(blank, estimator=estimator)

    def excuse(self, error: ValueError, points: Column[object], labels: Column[object]) -> str:
        """Why a sample was refused. Raises `error` unless a larger one would be taken."""
        if type(points) is TableRows:
            table = points.table
            if self not in table.accepted_by:
                rows = np.unique(np.linspace(0, len(table) - 1, _AMPLE).astype(np.intp))
                table.accepted_by[self] = self._takes(
                    TableRows(table, rows), table.labels.take(rows)
                )
            taken = table.accepted_by[self]
        else:
            rows = _enlarged(labels)
            taken = self._takes(points.take(rows), labels.take(rows), np.linalg.LinAlgError)
        if not taken:
            raise error
        if not self.quiet:
            _checks.warn("a classifier refused a small sample, so its commonest label is predicted")
        return f"{type(error).__name__}: {' '.join(str(error).split())}"

    def _takes(
        self, points: Column[object], labels: Column[object], *harmless: type[Exception]
    ) -> bool:
        try:
            self.fit(points, labels).predict(points.take(slice(1)))
        except Exception as error:  # repeats leave a covariance as singular as it was
            return isinstance(error, harmless)
        return True


@final
@dataclass(frozen=True)
class Refused:
    """The commonest label of a sample that the classifier would not fit."""

    label: Any
    refusal: str

    def __call__(self, point: object) -> Any:  # noqa: ANN401
        return self.label


@final
@dataclass(frozen=True, repr=False)
class Fitted:
    estimator: Any
    like: Features | None = field(default=None, compare=False)
    """A table of the kind that it was fitted to, if it was not given a matrix."""
    classes: Column[Any] | None = field(default=None, compare=False)
    """The labels, where an array would alter them."""
    origin: tuple[Estimator, Column[object], Column[Any]] | None = field(
        default=None, compare=False
    )

    def __call__(self, point: object) -> Any:  # noqa: ANN401
        return _on_columns(self, pack([point]))[0]

    def __repr__(self) -> str:
        return f"Fitted(estimator={self.estimator!r})"

    def __getstate__(self) -> dict[str, object]:
        # Without its sample and factory, unless it needs them to fall back.
        return vars(self) | {"origin": self.origin if self.refusal else None}

    def features(self, points: Column[object]) -> object:
        if type(points) is TableRows:
            return points.features.data
        return _matrix(points) if self.like is None else self.like.holding(points).data

    def predict(self, points: Column[object]) -> Column[Any]:
        predictions = np.array(self.estimator.predict(self.features(points))).reshape(len(points))
        if self.classes is None:
            return pack(predictions)
        return self.classes.take(_names(self.classes).searchsorted(predictions))

    @cached_property
    def refusal(self) -> str | None:
        """Some classifiers fit any sample, and refuse it only when asked to predict."""
        if self.origin is None:
            return None
        learner, points, labels = self.origin
        try:
            self.predict(points.take(slice(1)))
        except ValueError as error:
            return learner.excuse(error, points, labels)
        return None


@on_columns.of(Fitted.__call__)
def _on_columns(c: Fitted, points: Column[object]) -> Column[Any]:
    try:
        predictions = c.predict(points)
    except ValueError:
        if not (c.refusal and c.origin):
            raise
        return repeated(commonest(c.origin[2]), len(points))
    vars(c).setdefault("refusal", None)  # now known, without asking again
    return predictions


@on_columns.of(Refused.__call__)
def _refused(c: Refused, points: Column[object]) -> Column[Any]:
    return repeated(c.label, len(points))


def _fit(factory: Callable[[], Classifier], data_list: Dataset[object, Y]) -> Concept[object, Y]:
    """The learner in a `HardCase` of format version 1, whose pickle names this function."""
    return Estimator(factory)(data_list)


def refusal(hypothesis: object) -> str | None:
    """Why this is only the commonest label, if a classifier refused its sample."""
    return hypothesis.refusal if isinstance(hypothesis, (Fitted, Refused)) else None


def commonest(labels: Sequence[Y]) -> Y:
    """Ties go to the first."""
    return Counter(labels).most_common(1)[0][0]


def _matrix(points: Column[object]) -> Array:
    """A row for each point and a column for each coordinate. Only numbers are converted."""
    if (held := held_apart(points)) and not held[0].names:
        return np.hstack([_matrix(part) for part in held[1]])
    array = np.asarray(points if type(points) is Flat else list(points))
    return (array if array.dtype.kind in "biuf" else np.array(list(points), object)).reshape(
        len(points), -1
    )


def _classes(labels: Column[Y]) -> Column[Y] | None:
    array = labels.array
    if not (array.dtype.hasobject or (array.dtype.kind == "f" and (array % 1).any())):
        return None
    distinct = list(dict.fromkeys(labels))
    return pack(
        sorted(distinct, key=str) if all(isinstance(y, str) for y in distinct) else distinct
    )


def _names(classes: Column[object]) -> Array:
    """What the classifier is told, in rising order: strings as they are, or else numbers."""
    texts = all(type(y) is str for y in classes)
    return np.array(list(classes)) if texts else np.arange(len(classes))


def _targets(classes: Column[object], labels: Column[object]) -> Array:
    place = {y: at for at, y in enumerate(classes)}
    return _names(classes)[[place[y] for y in labels]]


def _enlarged(labels: Column[object]) -> Array:
    """Rows that repeat a sample until it is ample, with enough of each label."""
    rows: dict[object, list[int]] = {}
    for at, y in enumerate(labels):
        rows.setdefault(y, []).append(at)
    each = max(_OF_EACH, _AMPLE // len(rows))
    return np.concatenate([np.resize(own, max(each, len(own))) for own in rows.values()])


def _within(value: Any) -> Iterator[Any]:  # noqa: ANN401
    """An estimator, and each one among its parameters: in pipelines, and in grids too."""
    if hasattr(value, "get_params") and not isinstance(value, type):
        yield value
        value = {name: part for name, part in value.get_params().items() if "__" not in name}
    if isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _within(part)
