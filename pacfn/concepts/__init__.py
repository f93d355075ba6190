"""One file for each concept class: concept, sampler, learner, PAC tuple, dimension and size."""

from pacfn.concepts import _article_forms  # noqa: F401  # importing it declares them
