"""The built-in distributions."""
