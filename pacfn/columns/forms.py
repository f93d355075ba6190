"""Forms: other ways to run a function, such as on a whole array. They are declared beside it."""

from collections.abc import Callable
from functools import partial
from inspect import unwrap
from types import CodeType, FunctionType, MethodType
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
        self._forms: dict[object, Callable[..., Any]] = {}

    def of(self, definition: object) -> Callable[[F], F]:
        """Declare the form of a function, or of a class's `__call__`. It takes `self` likewise."""

        def declare(form: F) -> F:
            self._forms[definition] = form
            return form

        return declare

    def of_lambda_in(self, definition: Callable[..., object]) -> Callable[[F], F]:
        """Declare the form of a function's lambda, which closes over one value. It takes that."""
        (code,) = [c for c in unwrap(definition).__code__.co_consts if isinstance(c, CodeType)]
        return self.of(id(code))

    def find(self, f: object) -> Callable[..., R] | None:
        """The form of `f`, given the arguments that `f` already holds."""
        kind, forms = type(f), self._forms
        if type(f) is FunctionType:
            if f in forms:  # `get` is a call, and slower
                return forms[f]
            if (code := id(f.__code__)) in forms and f.__closure__:
                return MethodType(forms[code], f.__closure__[0].cell_contents)
            return None
        if type(f) is partial:
            known = type(f.func) is FunctionType and f.func in forms and not f.keywords
            return partial(forms[f.func], *f.args) if known else None
        call = kind.__call__
        return MethodType(forms[call], f) if type(call) is FunctionType and call in forms else None


on_columns: Forms[Column[Any] | None] = Forms()
"""`fmap(f, column)`, for a column that is not empty. None leaves it to the plain loop."""

on_folds: Forms[object] = Forms()
"""`foldr(f, start, rows)`, given `start` and `Rows` that are not empty."""
