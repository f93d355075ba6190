"""The exact distribution of a finite `Rand`: each value that it can give, with its probability."""

import math
from collections import defaultdict
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from returns.maybe import Maybe

from pacfn._base.checks import brief
from pacfn._base.types import A
from pacfn.rand.laws import Finite
from pacfn.rand.listing import list_all
from pacfn.rand.merging import merged
from pacfn.rand.monad import Rand
from pacfn.rand.replay import Raised, value_of
from pacfn.rand.tree import GaveUp, plan_of


def outcomes(dist: Rand[A]) -> Maybe[Mapping[A, float]]:
    """Each value with its probability; `Nothing` if it is continuous, or is too much work.

    Equal values are merged as soon as a part is complete, and a function that is bound to an
    equal value twice is worked out once. One part may have 300,000 values before they are merged,
    the whole may take two million steps, and parts may nest 30,000 deep.

    >>> from pacfn import random_bool, vector_of
    >>> dict(outcomes(vector_of(2, random_bool).map(sum)).unwrap())
    {0: 0.25, 1: 0.5, 2: 0.25}
    """
    return Maybe.from_optional(finite_law(dist)).map(_as_mapping)


def finite_law(dist: Rand[object], steps: float = math.inf) -> Finite | None:
    """Values and their probabilities, if they are found within so many steps.

    An exception that some path raises is raised, but a `such_that` is taken not to give up.
    """
    if (found := list_all(plan_of(dist), steps)) is None:
        return None
    kept = [(x, w) for x, w in found if not (type(x) is Raised and type(x.error) is GaveUp)]
    for value, _ in kept or found:
        value_of(value)
    total = 1.0 if len(kept) == len(found) else math.fsum(weight for _, weight in kept)
    values, weights = zip(*(merged(kept) or kept), strict=True)
    return Finite(values=values, weights=[weight / total for weight in weights])


def _as_mapping(law: Finite) -> Mapping[Any, float]:
    found = defaultdict(list)
    for value, weight in zip(law.values, law.weights, strict=True):
        try:
            found[value].append(weight)
        except TypeError:
            raise TypeError(
                f"outcomes needs values that can be keys, got {brief(value)}; "
                "convert them first, as with .map(tuple)"
            ) from None
    return MappingProxyType({value: math.fsum(weights) for value, weights in found.items()})
