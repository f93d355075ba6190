"""scikit-learn's models, and others with `fit` and `predict`, as learners."""
