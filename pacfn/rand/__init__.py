"""Haskell's Control.Monad.Random: a generator of random numbers, the `Rand` monad, and distributions."""
