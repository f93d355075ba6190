"""The laws that a learner may obey, and the two ways to check them."""
