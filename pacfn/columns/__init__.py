"""Immutable sequences backed by NumPy columns, and list functions that know about them.

Each function takes any sequence and agrees with the obvious Python loop. That is how code written
like the article's runs at array speed.
"""

# Stored samples name these here.
from pacfn.columns.storage import Array, Column, Flat, Items, Lazy, Mask, Rows, Sample, pack

__all__ = ["Array", "Column", "Flat", "Items", "Lazy", "Mask", "Rows", "Sample", "pack"]
