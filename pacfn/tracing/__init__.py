"""Tracing: running a user's plain function on many points at once, for speed or exact error.

The function is called with a stand-in, an object that stands for many numbers and records what is
done with it. Each way through the function's `if`s is a path, and takes one call.
"""

from pacfn.tracing.wrappers import traced

__all__ = ["traced"]
