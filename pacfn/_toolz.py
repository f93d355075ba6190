"""The parts of toolz that pacfn uses. toolz has no types, so `_toolz.pyi` gives them."""

from toolz import excepts, partition, partition_all, pipe, sliding_window

__all__ = ["excepts", "partition", "partition_all", "pipe", "sliding_window"]
