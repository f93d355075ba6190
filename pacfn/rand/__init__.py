"""Control.Monad.Random: a generator, the sampler monad, and distributions."""
