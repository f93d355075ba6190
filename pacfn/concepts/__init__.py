"""One file for each concept class: concept, sampler, learner, PAC tuple."""
