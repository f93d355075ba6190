"""Haskell's Control.Monad.Random: a random generator, the `Rand` monad, and distributions."""
