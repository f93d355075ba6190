"""Where a trial's examples come from, and how its hypothesis is scored."""
