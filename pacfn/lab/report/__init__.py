"""The words of every result: its terms, its cautions, and its table in a notebook."""
