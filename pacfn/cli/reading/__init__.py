"""From what the user typed to values: numbers, options and problems."""
