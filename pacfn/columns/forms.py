"""Forms: other ways to run a function, such as on a whole array. They are declared beside it."""

from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any, Generic, TypeVar

from pacfn.columns.storage import Column

F = TypeVar("F", bound=Callable[..., object])
R = TypeVar("R")


class Forms(Generic[R]):
    """One kind of form, declared at import for each definition that has it.

    A form belongs to the very function that it was declared for. A wrapper, or a subclass with a
    `__call__` of its own, has none.
    """

    def __init__(self) -> None:
        self._forms: dict[int, Callable[..., Any]] = {}

    def of(self, definition: Callable[..., object]) -> Callable[[F], F]:
        """Declare the form of a function, or of a class's `__call__`. It takes `self` likewise."""

        def declare(form: F) -> F:
            self._forms[id(definition)] = form
            return form

        return declare

    def find(self, f: object) -> Callable[..., R] | None:
        """The form of `f`, given the arguments that `f` already holds."""
        if form := self._forms.get(id(type(f).__call__)):
            return MethodType(form, f)
        if type(f) is partial:
            form = None if f.keywords else self._forms.get(id(f.func))
            return form and partial(form, *f.args)
        return self._forms.get(id(f))


on_columns: Forms[Column[Any] | None] = Forms()
"""`fmap(f, column)`, for a column that is not empty. None leaves it to the plain loop."""

on_folds: Forms[object] = Forms()
"""`foldr(f, start, rows)`, given `start` and `Rows` that are not empty."""
