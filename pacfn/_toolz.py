"""The parts of toolz that pacfn uses. toolz has no types, so `_toolz.pyi` gives them."""

from toolz import partition, partition_all, sliding_window

__all__ = ["partition", "partition_all", "sliding_window"]
