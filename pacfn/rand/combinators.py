"""Distributions made by choosing among others, or by rejecting some draws.

Each inner draw runs on a stream of its own, seeded by one word. So the whole has a fixed width
and an array form, and gives the same values whether or not the parts have array forms.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import numpy as np

from pacfn import _checks
from pacfn._labels import holds
from pacfn.columns import Column, pack, scatter, select
from pacfn.rand.distributions import normalised, weighted
from pacfn.rand.lanes import Lanes
from pacfn.rand.laws import Given, Mixture
from pacfn.rand.monad import Layout, Rand, Recipe, eval_rand, recipe, run_rand
from pacfn.rand.sequences import FEW
from pacfn.rand.stdgen import StdGen, next_word

A = TypeVar("A")


def mixture(pairs: Iterable[tuple[Rand[A], float]]) -> Rand[A]:
    """A draw from one of the distributions, picked in proportion to its weight."""
    parts, shares = normalised(pairs)
    known = [recipe(part) for part in parts]
    which = weighted(enumerate(shares))
    return Rand(
        Recipe(
            partial(_draw_mixture, which, parts),
            layout=Layout(2, partial(_decode_mixture, which, parts)),
            law=Mixture(tuple(part.law for part in known), shares),
            values=max(part.values for part in known),
        )
    )


def such_that(
    dist: Rand[A], predicate: Callable[[A], bool], *, max_tries: int = 100_000
) -> Rand[A]:
    """`dist`, drawn again until `predicate` holds. `max_tries` rejections in a row are an error."""
    tries = _checks.whole("max_tries", max_tries, 1)
    return Rand(
        Recipe(
            partial(_draw_accepted, dist, predicate, tries),
            layout=Layout(1, partial(_decode_accepted, dist, predicate, tries)),
            law=Given(recipe(dist).law, predicate),
            values=recipe(dist).values,
        )
    )


def _own_stream(gen: StdGen) -> tuple[StdGen, StdGen]:
    """One lane of `Lanes.reseeded`, and the generator after it."""
    word, gen = next_word(gen)
    return StdGen(word, gen.gamma), gen


def _decode(dist: Rand[A], lanes: Lanes) -> Column[A]:
    if layout := recipe(dist).layout:
        return layout.decode(lanes)
    return pack([eval_rand(dist, gen) for gen in lanes.generators()])


def _draw_mixture(which: Rand[int], parts: list[Rand[A]], gen: StdGen) -> tuple[A, StdGen]:
    index, gen = run_rand(which, gen)
    own, gen = _own_stream(gen)
    return eval_rand(parts[index], own), gen


def _decode_mixture(which: Rand[int], parts: list[Rand[A]], lanes: Lanes) -> Column[A]:
    picks = _decode(which, lanes).array
    own = lanes.skip(1).reseeded()
    groups = [(np.flatnonzero(picks == index), parts[index]) for index in np.unique(picks)]
    return scatter([(rows, _decode(part, own.take(rows))) for rows, part in groups])


def _draw_accepted(
    dist: Rand[A], predicate: Callable[[A], bool], tries: int, gen: StdGen
) -> tuple[A, StdGen]:
    attempts, gen = _own_stream(gen)
    for _ in range(tries):
        own, attempts = _own_stream(attempts)
        if predicate(value := eval_rand(dist, own)):
            return value, gen
    raise _rejected(tries)


def _decode_accepted(
    dist: Rand[A], predicate: Callable[[A], bool], tries: int, lanes: Lanes
) -> Column[A]:
    # A few draws alone find a hopeless predicate before whole columns are spent on it.
    for gen in lanes.take(slice(FEW)).generators():
        _draw_accepted(dist, predicate, tries, gen)
    attempts, waiting = lanes.reseeded(), np.arange(lanes.size)
    found = []
    for attempt in range(tries):
        values = _decode(dist, attempts.take(waiting).skip(attempt).reseeded())
        kept = holds(predicate, values)
        if kept.any():
            found.append((waiting[kept], select(kept, values)))
            waiting = waiting[~kept]
        if not len(waiting):
            return scatter(found)
    raise _rejected(tries)


def _rejected(tries: int) -> ValueError:
    return ValueError(
        f"such_that rejected {tries:,} draws in a row: the predicate is never or almost never "
        "true. Draw from a narrower distribution, or raise max_tries"
    )
