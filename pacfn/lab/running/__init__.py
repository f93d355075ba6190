"""Many trials, run in batches in this process or on workers."""
