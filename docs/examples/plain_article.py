"""The article's three problems in plain Python, as a reader would type them in.

`python plain_article.py box` prints that table. Only the last lines know of `traced`.
"""

import sys
from collections.abc import Callable

import pacfn as p

Interval = p.Concept[float, bool]
Bits = list[bool]


def between(lower: float, upper: float) -> Interval:
    return lambda x: lower <= x <= upper


@p.do
def random_interval() -> p.Do[Interval]:
    one = yield from p.random_float
    two = yield from p.random_float
    return between(min(one, two), max(one, two))


def around(xs: list[float]) -> Interval:
    return between(min(xs), max(xs)) if xs else lambda _: False


def learn_interval(data: p.Dataset[float, bool]) -> Interval:
    return around([x for x, label in data if label])


def box(across: Interval, up: Interval) -> p.Concept[p.Point, bool]:
    return lambda point: across(point[0]) and up(point[1])


@p.do
def random_box() -> p.Do[p.Concept[p.Point, bool]]:
    return box((yield from random_interval), (yield from random_interval))


@p.do
def random_point() -> p.Do[p.Point]:
    x = yield from p.random_float
    y = yield from p.random_float
    return x, y


def learn_box(data: p.Dataset[p.Point, bool]) -> p.Concept[p.Point, bool]:
    inside = [point for point, label in data if label]
    return box(around([x for x, _ in inside]), around([y for _, y in inside]))


@p.do
def random_bits(k: int) -> p.Do[Bits]:
    bits = []
    for _ in range(k):
        bits.append((yield from p.random_bool))
    return bits


def conjunction(literals: list[str]) -> p.Concept[Bits, bool]:
    return lambda bits: all(
        literal == "unused" or (bit if literal == "used" else not bit)
        for literal, bit in zip(literals, bits, strict=True)
    )


@p.do
def random_conjunction(k: int) -> p.Do[p.Concept[Bits, bool]]:
    literals = []
    for _ in range(k):
        u = yield from p.random_float
        literals.append("used" if u <= 0.1 else "negated" if u <= 0.2 else "unused")
    return conjunction(literals)


def update(literal: str, bit: bool) -> str:
    if literal == "used":
        return "used" if bit else "negated"
    return "negated" if literal == "negated" and not bit else "unused"


def learn_conjunction(data: p.Dataset[Bits, bool]) -> p.Concept[Bits, bool]:
    """One fold from the right, as published."""
    positives = [bits for bits, label in data if label]
    if not positives:
        return lambda _: False
    literals = ["used"] * len(positives[0])
    for bits in reversed(positives):
        literals = list(map(update, literals, bits))
    return conjunction(literals)


intervals = p.PACTuple(p.random_float, random_interval, learn_interval, 0.01)
boxes = p.PACTuple(random_point, random_box, learn_box, 0.01)
conjunctions = p.PACTuple(random_bits(16), random_conjunction(16), learn_conjunction, 0.01)

TABLES: dict[str, Callable[[int], p.Rand[str]]] = {
    "interval": lambda n: p.output_data(p.traced(intervals), n, 25, 600),
    "box": lambda n: p.output_data(p.traced(boxes), n, 25, 1000),
    "conjunction": lambda n: p.output_data(p.traced(conjunctions), n, 50, 500),
}

if __name__ == "__main__":
    name, trials = [*sys.argv[1:], "300"][:2] if sys.argv[1:] else ("interval", "300")
    print(p.eval_rand(TABLES[name](int(trials)), p.mk_std_gen(42)))
