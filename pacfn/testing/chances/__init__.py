"""Tests of claims about a probability, such as δ. They draw with `Rand`, and not Hypothesis."""
