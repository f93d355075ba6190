"""Small helpers that every folder may use. None of them imports the rest of pacfn."""
