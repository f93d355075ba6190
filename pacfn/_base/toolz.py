"""The parts of toolz that pacfn uses. toolz has no types, so `toolz.pyi` gives them."""

from toolz import compose, excepts, partition, partition_all, pipe, sliding_window

__all__ = ["compose", "excepts", "partition", "partition_all", "pipe", "sliding_window"]
