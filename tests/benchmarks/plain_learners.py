"""Sound learners as people write them, each with its problem. `slips.py` breaks them."""

import math
from typing import NamedTuple

from hypothesis import strategies as st

import pacfn as p

MILLION = 10**6


def interval(data):
    low = high = None
    for x, label in data:
        if label:
            if low is None or x < low:
                low = x
            if high is None or x > high:
                high = x
    if low is None:
        return lambda x: False
    return lambda x: low <= x <= high


def sorted_interval(data):
    inside = sorted(x for x, label in data if label)
    if len(inside) == 0:
        return lambda x: False
    low, high = inside[0], inside[-1]
    return lambda x: x >= low and x <= high


def midpoint(data):
    below = max((x for x, label in data if not label), default=None)
    above = min((x for x, label in data if label), default=None)
    if above is None:
        return lambda x: False
    if below is None:
        return lambda x: True
    cut = (below + above) / 2
    return lambda x: x > cut


def integer_range(data):
    start = stop = None
    for x, label in data:
        if label and (start is None or x < start):
            start = x
        if label and (stop is None or x >= stop):
            stop = x + 1
    if start is None:
        return lambda x: False
    return lambda x: x in range(start, stop)


def integer_threshold(data):
    cut = 0
    for x, label in data:
        if not label and x >= cut:
            cut = x + 1
    return lambda x: x >= cut


def integer_midpoint(data):
    below = max((x for x, label in data if not label), default=-MILLION - 1)
    above = min((x for x, label in data if label), default=MILLION + 1)
    cut = (below + above) // 2
    return lambda x: x > cut


def box(data):
    inside = [point for point, label in data if label]
    if len(inside) < 1:
        return lambda q: False
    left, right = min(q[0] for q in inside), max(q[0] for q in inside)
    bottom, top = min(q[1] for q in inside), max(q[1] for q in inside)
    return lambda q: left <= q[0] <= right and bottom <= q[1] <= top


def disc(data):
    reach = None
    for (x, y), label in data:
        if label and (reach is None or math.hypot(x, y) > reach):
            reach = math.hypot(x, y)
    return lambda q: reach is not None and math.hypot(q[0], q[1]) <= reach


def conjunction(data):
    inside = [bits for bits, label in data if label]
    if len(inside) == 0:
        return lambda bits: False
    fixed = {}
    for i in range(0, len(inside[0])):
        if all(bits[i] == inside[0][i] for bits in inside[1:]):
            fixed[i] = inside[0][i]
    return lambda bits: all(bits[i] == value for i, value in fixed.items())


def disjunction(data):
    allowed = [True] * 8
    for bits, label in data:
        for i in range(0, 8):
            if not label and bits[i]:
                allowed[i] = False
    return lambda bits: any(allowed[i] and bits[i] for i in range(0, 8))


class Task(NamedTuple):
    learn: object
    numbers: tuple
    """The range of each coordinate of a point."""
    parameters: tuple
    """The range of each of a target's numbers."""
    target: object
    """From those numbers to the target."""
    single: bool = False
    """Whether a point is one number, and no tuple."""

    def point(self, coordinates):
        return coordinates[0] if self.single else tuple(coordinates)

    @property
    def pac(self):
        points = [_rand(*each) for each in self.numbers]
        targets = p.tuple_of(*(_rand(*each) for each in self.parameters))
        return p.PACTuple(
            points[0] if self.single else p.tuple_of(*points),
            targets.map(lambda drawn: self.target(*drawn)),
            self.learn,
            0.1,
        )

    @property
    def by_hand(self):
        """The strategy of datasets that one would write in plain Hypothesis."""
        points = st.tuples(*(_strategy(*each) for each in self.numbers)).map(self.point)
        targets = st.builds(self.target, *(_strategy(*each) for each in self.parameters))
        return st.builds(lambda c, xs: [(x, c(x)) for x in xs], targets, st.lists(points))


def _rand(low, high):
    kinds = {bool: lambda *_: p.random_bool, int: p.random_int, float: p.uniform}
    return kinds[type(low)](low, high)


def _strategy(low, high):
    kinds = {bool: lambda *_: st.booleans(), int: st.integers, float: st.floats}
    return kinds[type(low)](low, high)


def _between(a, b):
    return lambda x: min(a, b) <= x <= max(a, b)


def _from(cut):
    return lambda x: x >= cut


def _inside(a, b, c, d):
    return lambda q: _between(a, b)(q[0]) and _between(c, d)(q[1])


def _within(radius):
    return lambda q: math.hypot(*q) <= radius


def _all_of(*kinds):
    return lambda bits: all(bit == kind for bit, kind in zip(bits, kinds, strict=True) if kind < 2)


def _any_of(*kinds):
    return lambda bits: any(bit for bit, kind in zip(bits, kinds, strict=True) if kind == 0)


UNIT, SIGNED, BIT = (0.0, 1.0), (-10.0, 10.0), (False, True)
COUNT, WHOLE = (0, MILLION), (-MILLION, MILLION)
TASKS = [
    Task(interval, (SIGNED,), (SIGNED,) * 2, _between, single=True),
    Task(sorted_interval, (UNIT,), (UNIT,) * 2, _between, single=True),
    Task(midpoint, (SIGNED,), (SIGNED,), _from, single=True),
    Task(integer_range, (WHOLE,), (WHOLE,) * 2, _between, single=True),
    Task(integer_threshold, (COUNT,), (COUNT,), _from, single=True),
    Task(integer_midpoint, (WHOLE,), (WHOLE,), _from, single=True),
    Task(box, (UNIT,) * 2, (UNIT,) * 4, _inside),
    Task(disc, (SIGNED,) * 2, ((0.0, 10.0),), _within),
    Task(conjunction, (BIT,) * 8, ((0, 7),) * 8, _all_of),
    Task(disjunction, (BIT,) * 8, ((0, 3),) * 8, _any_of),
]
