"""The search for the least dataset that breaks a law, and its report."""
