"""The built-in distributions."""

from pacfn._moved import moved_from

__getattr__ = moved_from(__name__)
