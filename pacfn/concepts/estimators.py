"""scikit-learn classifiers as learners. Nothing here imports scikit-learn."""

from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar, final

import numpy as np

from pacfn import _checks
from pacfn.columns import Array, Column, Flat, pack
from pacfn.columns.forms import on_columns
from pacfn.columns.labels import labels_in, truths
from pacfn.columns.lists import repeated, unzip
from pacfn.columns.tables import Features, TableRows
from pacfn.concepts._encoding import Classes, matrix
from pacfn.concepts.constants import Constant, untaught
from pacfn.pac import Concept, Dataset

Y = TypeVar("Y")

_ENOUGH, _AMPLE = 50, 1000  # examples of each label, and in all, to try a refusing classifier on
_REFUSALS = (ValueError, LookupError, ArithmeticError)
_LOST_TYPES = (
    "a classifier was fitted to a list of examples, and so took a frame's categories for plain "
    "values; give it the examples themselves or a slice of them, and do the rest in a pipeline"
)


class Classifier(Protocol):
    """Anything with scikit-learn's `fit(X, y)` and `predict(X)`."""

    def fit(self, features: Array, labels: Array, /) -> object: ...
    def predict(self, features: Array, /) -> object: ...


def from_estimator(
    factory: Callable[[], Classifier] | Classifier,
) -> Callable[[Dataset[object, Y]], Concept[object, Y]]:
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

    def __call__(self, data_list: Dataset[object, Any]) -> Concept[object, Any]:
        points, given = unzip(data_list)
        labels = labels_in(given)
        if not labels or (labels.array == labels.array[:1]).all():
            return Constant(labels[0]) if labels else untaught
        sample = _Sample(learner=self, points=points, labels=labels)
        try:
            return replace(self.fit(points, labels), sample=sample)
        except _REFUSALS as error:
            return sample.refused(error, points.take(slice(1)))

    def fit(self, points: Column[object], labels: Column[object]) -> "Fitted":
        blank = Fitted(None, classes=Classes.of(labels))
        like = None
        if type(points) is TableRows and not isinstance(_checks.plain(points[0]), int | float):
            like = points.table.features.take(points.rows[:0])
        if not (isinstance(points[0], str) and all(isinstance(x, str) for x in points)):
            return self._fitted(replace(blank, like=like), points, labels)
        try:
            texts = Features([]) if like is None else like
            return self._fitted(replace(blank, like=texts), points, labels)
        except Exception as error:  # an encoder takes strings as a column, and not as texts
            try:
                return self._fitted(blank, points, labels)
            except Exception:
                raise error from None

    def _fitted(self, blank: Any, points: Column[object], labels: Column[object]) -> "Fitted":  # noqa: ANN401
        made = self.factory() if callable(self.factory) else self.factory
        estimator = deepcopy(made)  # the factory may share an estimator or a RandomState
        _seed(estimator)
        estimator.fit(blank.features(points), blank.classes.encode(labels))
        fitted: Fitted = replace(blank, estimator=estimator)
        return fitted


def _seed(value: Any) -> None:  # noqa: ANN401
    """An estimator, and whatever is among its parameters: in pipelines, and in grids too."""
    if hasattr(value, "get_params") and not isinstance(value, type):
        own = {name: part for name, part in value.get_params().items() if "__" not in name}
        if own.get("random_state", 0) is None:
            value.set_params(random_state=0)
        value = own
    elif hasattr(value, "get_n_splits") and getattr(value, "random_state", 0) is None:
        value.random_state = 0  # a cross-validator has no set_params
    if isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            _seed(part)


@final
@dataclass(frozen=True)
class Refused:
    """The commonest label of a sample that the classifier refused."""

    label: Any
    why: str

    def __call__(self, point: object) -> Any:  # noqa: ANN401
        return self.label


@dataclass(eq=False, kw_only=True)
class _Sample:
    """What a classifier was given. Some fit any sample, and refuse only when asked to predict."""

    learner: Estimator
    points: Column[object]
    labels: Column[object]
    fallback: Refused | None = None

    def refused(self, error: Exception, asked: Column[object]) -> Refused:
        """Raises `error`, unless more examples would cure it."""
        if not self._more_would_do(asked):
            raise error
        if not self.learner.quiet:
            _checks.warn("a classifier refused a small sample, so its commonest label is predicted")
        why = f"{type(error).__name__}: {' '.join(str(error).split())}"
        return Refused(label=Counter(self.labels).most_common(1)[0][0], why=why)

    def _more_would_do(self, asked: Column[object]) -> bool:
        points, labels = self.points, self.labels
        groups: dict[object, list[int]] = {}
        for at, y in enumerate(labels):
            groups.setdefault(y, []).append(at)
        for each in (_ENOUGH, _AMPLE // len(groups)):  # the same examples, repeated
            rows = np.concatenate([np.resize(own, max(each, len(own))) for own in groups.values()])
            if (error := self._error(points.take(rows), labels.take(rows), asked)) is None:
                return True
            if type(points) is TableRows:  # it has more to offer than repeats
                table = points.table
                rows = np.union1d(points.rows, np.linspace(0, len(table) - 1, _AMPLE).astype(int))
                if type(asked) is TableRows and asked.table is table:  # such as a rare category
                    rows = np.union1d(rows, asked.rows)
                return not self._error(TableRows(table, rows), table.labels.take(rows), asked)
        # Repeats leave the covariance of too few examples as singular as it was.
        few = min(map(len, groups.values())) <= matrix(points.take(slice(1))).shape[1]
        return few and isinstance(error, np.linalg.LinAlgError)

    def _error(
        self, points: Column[object], labels: Column[object], asked: Column[object]
    ) -> Exception | None:
        try:
            self.learner.fit(points, labels).predict(asked)
        except Exception as error:
            return error
        return None


@final
@dataclass(frozen=True)
class Fitted:
    estimator: Any
    like: Features | None = field(default=None, repr=False, compare=False)
    """A table of the kind that it was fitted to, if it was not given a matrix."""
    classes: Classes | None = field(default=None, repr=False, compare=False)
    """None in format version 1, whose labels are True and False."""
    sample: _Sample | None = field(default=None, repr=False, compare=False)

    def __call__(self, point: object) -> Any:  # noqa: ANN401
        return _on_columns(self, pack([point]))[0]

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        if fallback := self.sample and self.sample.fallback:
            return Refused, (fallback.label, fallback.why)
        return Fitted, (self.estimator, self.like, self.classes)  # without a factory or a table

    def features(self, points: Column[object]) -> object:
        if self.like is None:
            if type(points) is TableRows and points.table.features.has_categories:
                _checks.warn(_LOST_TYPES)
            return matrix(points)
        return (points.features if type(points) is TableRows else self.like.holding(points)).data

    def predict(self, points: Column[object]) -> Column[Any]:
        predictions = np.array(self.estimator.predict(self.features(points))).reshape(len(points))
        return self.classes.decode(predictions) if self.classes else Flat(truths(pack(predictions)))


@on_columns.of(Fitted.__call__)
def _on_columns(c: Fitted, points: Column[object]) -> Column[Any]:
    if c.sample is None:
        return c.predict(points)
    if c.sample.fallback is None:
        try:
            return c.predict(points)
        except _REFUSALS as error:
            c.sample.fallback = c.sample.refused(error, _culprit(c, points))
    return _refused(c.sample.fallback, points)


def _culprit(c: Fitted, points: Column[object]) -> Column[object]:
    """As few as halving can find, of some points that cannot be predicted."""
    half = len(points) // 2
    for part in (points.take(slice(half)), points.take(slice(half, None))) if half else ():
        try:
            c.predict(part)
        except _REFUSALS:
            return _culprit(c, part)
    return points


@on_columns.of(Refused.__call__)
def _refused(c: Refused, points: Column[object]) -> Column[Any]:
    return repeated(c.label, len(points))


def refusal(hypothesis: object) -> str | None:
    """Why a hypothesis that has been used gave only the commonest label, if it did."""
    if type(hypothesis) is Fitted and hypothesis.sample:
        hypothesis = hypothesis.sample.fallback
    return hypothesis.why if type(hypothesis) is Refused else None


def _fit(factory: Callable[[], Classifier], data_list: Dataset[object, Y]) -> Concept[object, Y]:
    """The learner in a `HardCase` of format version 1, whose pickle names this function."""
    return Estimator(factory)(data_list)
