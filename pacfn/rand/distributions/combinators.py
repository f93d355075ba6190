"""Distributions made by choosing among others, or by rejecting some draws.

Each inner draw runs on a stream of its own, seeded by one word. So the whole has a fixed width
and an array form, and gives the same values whether or not the parts have array forms.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from pacfn._base import checks
from pacfn._base.types import A
from pacfn.columns import Column, pack
from pacfn.columns.labels import satisfied
from pacfn.columns.lists import scatter, select
from pacfn.rand.arrays.lanes import Lanes
from pacfn.rand.arrays.layouts import MAX_DEPTH, Layout
from pacfn.rand.distributions.listed import normalised, weighted
from pacfn.rand.laws import Given, Mixture
from pacfn.rand.monad import Rand, as_rand
from pacfn.rand.sampling import eval_rand
from pacfn.rand.sequences import FEW
from pacfn.rand.stdgen import StdGen, own_stream
from pacfn.rand.tree import Bare, Filter, Mix, Plan, Planned, plan_of


def mixture(pairs: Iterable[tuple[Rand[A], float]]) -> Rand[A]:
    """A draw from one of the distributions, picked in proportion to its weight."""
    parts, shares = normalised(pairs)
    return mixed(Mix(which=weighted(enumerate(shares)), parts=tuple(parts), shares=shares))


def such_that(
    dist: Rand[A], predicate: Callable[[A], object], *, max_tries: int = 100_000
) -> Rand[A]:
    """`dist`, drawn again until `predicate` holds. `max_tries` rejections in a row are an error."""
    node = Filter(source=dist, predicate=predicate, tries=checks.whole("max_tries", max_tries, 1))
    return Rand(
        Plan(
            node=node,
            draw=partial(_draw_accepted, node),
            layout=Layout(width=1, decode=partial(_decode_accepted, node)),
            law=Given(law=plan_of(dist).law, predicate=predicate),
            values=plan_of(dist).values,
        )
    )


def mixed(node: Mix) -> Rand[Any]:
    plans = [plan_of(part) for part in node.parts]
    values = max(plan.values for plan in plans)
    depth = 1 + max(plan.layout.depth if plan.layout else 0 for plan in plans)
    if depth > MAX_DEPTH:
        return Rand(Bare(node, values))
    layout = Layout(width=2, decode=partial(_decode_mixture, node), depth=depth)
    law = Mixture(parts=tuple(plan.law for plan in plans), weights=node.shares)
    return Rand(Plan(node=node, layout=layout, law=law, values=values))


def _decode(dist: Planned, lanes: Lanes) -> Column[object]:
    if layout := plan_of(dist).layout:
        return layout.decode(lanes)
    return pack([eval_rand(as_rand(dist), gen) for gen in lanes.generators()])


def _decode_mixture(node: Mix, lanes: Lanes) -> Column[object]:
    picks = _decode(node.which, lanes).array
    own = lanes.skip(1).reseeded()
    groups = [(np.flatnonzero(picks == index), node.parts[index]) for index in np.unique(picks)]
    return scatter([(rows, _decode(part, own.take(rows))) for rows, part in groups])


def _draw_accepted(node: Filter, gen: StdGen) -> tuple[object, StdGen]:
    attempts, gen = own_stream(gen)
    for _ in range(node.tries):
        own, attempts = own_stream(attempts)
        if node.predicate(value := eval_rand(as_rand(node.source), own)):
            return value, gen
    raise node.give_up()


def _decode_accepted(node: Filter, lanes: Lanes) -> Column[object]:
    # A few draws alone find a hopeless predicate before whole columns are spent on it.
    for gen in lanes.take(slice(FEW)).generators():
        _draw_accepted(node, gen)
    attempts, waiting = lanes.reseeded(), np.arange(lanes.size)
    found = []
    for attempt in range(node.tries):
        values = _decode(node.source, attempts.take(waiting).skip(attempt).reseeded())
        kept = satisfied(node.predicate, values)
        if kept.any():
            found.append((waiting[kept], select(kept, values)))
            waiting = waiting[~kept]
        if not len(waiting):
            return scatter(found)
    raise node.give_up()
