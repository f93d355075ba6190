"""A user's table as a problem: its rows, the ways to split them, and scikit-learn's scores."""

from pacfn._old_pickles import moved_from

__getattr__ = moved_from(__name__)
