"""`parametrize_with_laws`: one pytest test for each model and law."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict, TypeVar, Unpack, cast

import hypothesis

from pacfn._base.checks import listed
from pacfn._base.types import X, Y
from pacfn.lab import Learnable
from pacfn.testing.laws.table import LAWS, OWED, why_not
from pacfn.testing.results import is_a_fault
from pacfn.testing.search.subjects import Labels, subject_of
from pacfn.testing.verdict import Checkable, check_learner, known_laws

_Test = TypeVar("_Test")
_Model = TypeVar("_Model")


class _Options(TypedDict, total=False):
    features: int
    labels: Labels
    like: Checkable | None
    examples: Sequence[Sequence[tuple[object, object]]]
    tolerance: float
    timeout: float | None
    settings: hypothesis.settings | None


@dataclass(frozen=True)
class _OneLaw:
    name: str
    named: bool
    options: _Options

    def __call__(self, model: Checkable | Learnable[X, Y]) -> None:
        import pytest

        __tracebackhide__ = True
        found = check_learner(model, self.name, **self.options)[self.name]
        if is_a_fault(found, self.named):
            raise AssertionError(str(found))
        if not found:
            pytest.skip(found.report)

    def __repr__(self) -> str:
        return f"<the law {self.name!r}>"


def parametrize_with_laws(
    models: Iterable[_Model],
    *laws: str,
    expected_failures: Mapping[str, str] | Callable[[_Model], Mapping[str, str]] | None = None,
    **options: Unpack[_Options],
) -> Callable[[_Test], _Test]:
    """A pytest decorator for `def test(model, law): law(model)`, which checks each model and law.

    Args:
        models: What `check_learner` takes: models, learners or problems.
        *laws: Names of laws. By default, those that every model owes. A law that does not fit a
            model is left out, or skipped if it was named.
        expected_failures: The laws that are known to fail, each with the reason; or a function
            from a model to those. If such a law holds, its test fails.
        **options: The keywords of `check_learner`, such as `labels=` and `like=`.

    Returns:
        The decorator.

    Raises:
        ValueError: If a law does not exist.
    """
    import pytest

    known_laws(laws)
    cases = []
    for model in listed(models):
        given = expected_failures(model) if callable(expected_failures) else expected_failures
        known_laws(expected := given or {})
        features, labels = options.get("features", 2), options.get("labels")
        subject = subject_of(model, features, labels, options.get("like"))
        for name in laws or OWED:
            marks = []
            if name in expected:
                reason = expected[name]
                marks = [pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True)]
            if why := why_not(LAWS[name], subject):
                marks = [pytest.mark.skip(reason=why)]
            if laws or not why:
                law, title = _OneLaw(name, bool(laws), options), f"{_title(model)}-{name}"
                cases.append(pytest.param(model, law, marks=marks, id=title))
    return cast("Callable[[_Test], _Test]", pytest.mark.parametrize(("model", "law"), cases))


def _title(model: object) -> str:
    """The same in every run, as pytest's workers need."""
    text = "".join(repr(model).split())
    short = getattr(model, "__name__", None) or type(model).__name__
    return str(short) if "0x" in text or len(text) > 60 or isinstance(model, type) else text
