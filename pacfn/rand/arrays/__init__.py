"""The fast path, which makes many draws at once on arrays. Only `rand` and `tracing` use it."""
