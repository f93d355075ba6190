"""Error that is worked out from probabilities, with no test set."""
