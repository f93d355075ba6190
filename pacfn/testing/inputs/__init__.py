"""What a learner is tried on: Hypothesis strategies for values, and for datasets."""
