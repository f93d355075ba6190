"""The parts of toolz that pacfn uses. toolz has no types, so `_toolz.pyi` gives them."""

import sys
from collections.abc import Callable

from toolz import excepts, partition, partition_all, sliding_window
from toolz.functoolz import Compose

__all__ = ["compose", "document", "excepts", "partition", "partition_all", "sliding_window"]


class Composition(Compose):
    """toolz's composition, which `document` can give the name, help and pickle of a function."""

    __name__ = __qualname__ = "composition"

    def __call__(self, data_list: object) -> object:  # as toolz's, without packing arguments
        return self.funcs[0](self.first(data_list))

    def __repr__(self) -> str:
        parts = ", ".join(f.__name__ for f in reversed((self.first, *self.funcs)))
        return f"<{self.__name__} = compose({parts})>"

    def __reduce__(self) -> str:
        return self.__qualname__


def compose(after: Callable[..., object], first: Callable[..., object]) -> Composition:
    return Composition((after, first))


def document(module: str, **docs: str) -> None:
    """Give each of a module's compositions what `def` would have given it."""
    for name, doc in docs.items():
        composition = getattr(sys.modules[module], name)
        vars(composition).update(__module__=module, __name__=name, __qualname__=name, __doc__=doc)
