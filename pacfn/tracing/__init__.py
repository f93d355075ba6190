"""Plain Python, replayed on columns for speed, and on regions for exact error."""

from pacfn.tracing.wrappers import traced

__all__ = ["traced"]
