from collections.abc import Callable, Iterable, Iterator
from typing import Literal, ParamSpec, TypeVar, overload

_P = ParamSpec("_P")
_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")
_E = TypeVar("_E")
_F = TypeVar("_F")
_G = TypeVar("_G")
_H = TypeVar("_H")
_I = TypeVar("_I")

@overload
def pipe(data: _A, f1: Callable[[_A], _B], /) -> _B: ...
@overload
def pipe(data: _A, f1: Callable[[_A], _B], f2: Callable[[_B], _C], /) -> _C: ...
@overload
def pipe(
    data: _A, f1: Callable[[_A], _B], f2: Callable[[_B], _C], f3: Callable[[_C], _D], /
) -> _D: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    /,
) -> _E: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    f5: Callable[[_E], _F],
    /,
) -> _F: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    f5: Callable[[_E], _F],
    f6: Callable[[_F], _G],
    /,
) -> _G: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    f5: Callable[[_E], _F],
    f6: Callable[[_F], _G],
    f7: Callable[[_G], _H],
    /,
) -> _H: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    f5: Callable[[_E], _F],
    f6: Callable[[_F], _G],
    f7: Callable[[_G], _H],
    f8: Callable[[_H], _I],
    /,
) -> _I: ...
@overload
def compose(f2: Callable[[_A], _B], f1: Callable[_P, _A], /) -> Callable[_P, _B]: ...
@overload
def compose(
    f3: Callable[[_B], _C], f2: Callable[[_A], _B], f1: Callable[_P, _A], /
) -> Callable[_P, _C]: ...
@overload
def compose(
    f4: Callable[[_C], _D], f3: Callable[[_B], _C], f2: Callable[[_A], _B], f1: Callable[_P, _A], /
) -> Callable[_P, _D]: ...
@overload
def compose(
    f5: Callable[[_D], _E],
    f4: Callable[[_C], _D],
    f3: Callable[[_B], _C],
    f2: Callable[[_A], _B],
    f1: Callable[_P, _A],
    /,
) -> Callable[_P, _E]: ...
@overload
def compose(
    f6: Callable[[_E], _F],
    f5: Callable[[_D], _E],
    f4: Callable[[_C], _D],
    f3: Callable[[_B], _C],
    f2: Callable[[_A], _B],
    f1: Callable[_P, _A],
    /,
) -> Callable[_P, _F]: ...
def partition(n: Literal[2], seq: Iterable[_A]) -> Iterator[tuple[_A, _A]]: ...
def partition_all(n: int, seq: Iterable[_A]) -> Iterator[tuple[_A, ...]]: ...
def sliding_window(n: Literal[2], seq: Iterable[_A]) -> Iterator[tuple[_A, _A]]: ...

class excepts: ...
