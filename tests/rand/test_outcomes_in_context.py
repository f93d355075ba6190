"""`outcomes` is exact where a part reads or changes the variables of the block around it."""

import math
import random
from collections import Counter, deque
from dataclasses import dataclass
from functools import cache
from unittest import mock

import numpy as np
import pytest
from returns.maybe import Nothing
from support import draw

import pacfn as p
from pacfn import lab
from pacfn.rand import listing

coin = p.random_int(0, 1)


def table(dist):
    return dict(p.outcomes(dist).unwrap())


@p.do
def three_faces():
    seen = set()
    fresh = p.such_that(p.random_int(1, 4), lambda k: k not in seen)
    for _ in range(3):
        seen.add((yield from fresh))
    return len(seen)


def test_a_predicate_that_reads_a_local_set():
    assert table(three_faces) == pytest.approx({3: 1})
    pac = p.PACTuple(three_faces, p.Rand.from_value(p.HalfLine(3)), lambda _: p.always, 0.1)
    found = draw(lab.measure_delta(pac, 2, 5))
    assert (found.risk, found.mean_error, found.delta) == ("exact", 0, 0)


def test_an_inner_block_that_reads_a_rebound_variable():
    @p.do
    def walk():
        position = 0

        @p.do
        def step():
            return position + (yield from p.choice([-1, 1]))

        for _ in range(3):
            position = yield from step
        return position

    assert table(walk) == {-3: 1 / 8, -1: 3 / 8, 1: 3 / 8, 3: 1 / 8}


def test_an_inner_block_that_pops_a_local_list():
    @p.do
    def dealt():
        deck = [1, 2, 3]

        @p.do
        def card():
            return deck.pop((yield from p.random_int(0, len(deck) - 1)))

        return (yield from card), (yield from card)

    pairs = [(a, b) for a in (1, 2, 3) for b in (1, 2, 3) if a != b]
    assert table(dealt) == pytest.approx(dict.fromkeys(pairs, 1 / 6))


class Box:
    def __init__(self):
        self.n = 0

    def add(self, k):
        self.n += k
        return self.n


SCRATCH = []


def by_global():
    SCRATCH.clear()
    return lambda k: SCRATCH.append(k) or sum(SCRATCH)


def by_class():
    class Shared:
        n = 0

    return lambda k: setattr(Shared, "n", Shared.n + k) or Shared.n


def by_generator():
    def totals():
        total = 0
        while True:
            total += yield total

    next(running := totals())
    return running.send


def by_array():
    total = np.zeros(1, int)
    return lambda k: int(np.add(total, k, out=total)[0])


def by_queue():
    return lambda k, queue=deque(): queue.append(k) or sum(queue)


@pytest.mark.parametrize(
    "counter", [lambda: Box().add, by_global, by_class, by_generator, by_array, by_queue]
)
def test_state_wherever_it_is_kept(counter):
    @p.do
    def heads():
        toss = coin.map(counter())
        yield from toss
        yield from toss
        return (yield from toss)

    assert table(heads) == {n: math.comb(3, n) / 8 for n in range(4)}


def test_a_predicate_that_counts_its_tries():
    @p.do
    def tries():
        seen = []
        yield from p.attempt(p.such_that(coin, lambda k: seen.append(k) or k, max_tries=3))
        return len(seen)

    assert table(tries) == {1: 0.5, 2: 0.25, 3: 0.25}


@dataclass(frozen=True)
class Day:
    weather: str


def test_data_that_is_only_read_is_still_shared():
    rules = {"sun": {"sun": 0.9, "rain": 0.1}, "rain": {"sun": 0.5, "rain": 0.5}}
    tomorrow = cache(lambda weather: p.weighted(rules[weather].items()))
    days = p.fold_m(lambda day, _: tomorrow(day.weather).map(Day), Day("sun"), range(200))
    assert table(days)[Day("sun")] == pytest.approx(5 / 6)
    sevens = set(range(0, 70_000, 7))
    assert len(table(p.such_that(p.random_int(0, 69_999), lambda k: k in sevens))) == 10_000


def raising(make):
    def fail(k):
        raise make(k)

    return p.attempt(coin.map(fail)).map(lambda result: result.failure())


def caused_by(k):
    error = ValueError()
    error.__cause__ = KeyError(k)
    return error


class Tagged(tuple):
    def __new__(cls, k):
        (made := super().__new__(cls)).tag = k
        return made


@pytest.mark.parametrize(
    "dist",
    [
        raising(caused_by).map(lambda error: error.__cause__.args[0]),
        raising(lambda k: OSError(2, "gone", k)).map(lambda error: error.filename),
        raising(lambda k: ImportError("gone", name=k)).map(lambda error: error.name),
        coin.map(Tagged).map(lambda tagged: tagged.tag),
    ],
)
def test_values_that_differ_in_any_part_are_not_merged(dist):
    assert table(dist) == {0: 0.5, 1: 0.5}


def test_a_handler_may_change_what_it_catches():
    @p.do
    def noted():
        yield from coin
        try:
            yield from coin.map(lambda _: 1 // 0)
        except ZeroDivisionError as error:
            error.add_note("seen")
            return len(error.__notes__)

    assert table(noted) == {1: 1}


# Random programs. Each is written once, and run with `outcomes` and by trying every path.

VALUES = ["n", "sum(xs)", "len(xs)", "d['k']", "box.n", "len(s)", "1"]
EFFECTS = [
    *("xs.append({})", "(xs and xs.pop())", "d.update(k={})", "box.add({})", "s.add({})"),
    *("bump({})", "d.update(k=1 - d['k'])", "None", "None", "None", "None"),
]
PARTS = [
    "{part}.map(lambda k: ({effect}, k + {value})[1] % 3)",
    "{part}.bind(lambda k: ({effect}, pure({value}) if k % 2 else {other})[1])",
    "both({part}, {other})",
    "kept({part}, lambda k: ({effect}, (k + {value}) % 2)[1])",
    "fold(lambda k, _: {other}.map(lambda j: ({effect}, (j + k + {value}) % 3)[1]))",
]


def program(rng):
    names, lines = ["coin"], []

    def filled(text, k="k"):
        part, other = rng.choice(names), rng.choice(names[:2])
        effect, value = rng.choice(EFFECTS).format(k), rng.choice(VALUES)
        return text.format(part=part, other=other, effect=effect, value=value)

    for name in "abc":
        block = f"@do\ndef {name}():\n k = yield from {{part}}\n {{effect}}\n return k + {{value}}"
        lines += filled(rng.choice([block, block, *(f"{name} = {x}" for x in PARTS)])).split("\n")
        names.append(name)
    for _ in range(2):
        lines += [filled("k = yield from {part}"), filled(rng.choice(["n = k", "{effect}"]))]
    start = ["n, xs, d, box, s = 0, [], {'k': 0}, Box(), set()"]
    start += ["def bump(k):", " nonlocal n", " n += k"]
    end = ["return (yield from c), k, n, sum(xs), d['k'], box.n, len(s)"]
    return "\n ".join(["@do\ndef main():", *start, *lines, *end])


class Plain:
    """A sampler that shares nothing: a function of a source of coin tosses."""

    def __init__(self, run):
        self.run = run

    def __iter__(self):
        return (yield self)

    def map(self, f):
        return Plain(lambda toss: f(self.run(toss)))

    def bind(self, f):
        return Plain(lambda toss: f(self.run(toss)).run(toss))

    @staticmethod
    def do(block):
        def run(toss):
            steps, value = block(), None
            try:
                while True:
                    value = steps.send(value).run(toss)
            except StopIteration as done:
                return done.value

        return Plain(run)

    def kept(self, test):
        tries = lambda toss: (self.run(toss) for _ in range(2))  # noqa: E731
        return Plain(lambda toss: next(filter(test, tries(toss)), 0))

    def every_path(self, most):
        """Its table, or None if it has too many paths."""
        found, waiting = Counter(), [()]
        for _ in range(most):
            left = list(tosses := waiting.pop())
            try:
                found[self.run(left.pop)] += 0.5 ** len(tosses)
            except IndexError:
                waiting += [(0, *tosses), (1, *tosses)]
            if not waiting:
                return found
        return None


PLAINLY = {
    "do": Plain.do,
    "coin": Plain(lambda toss: toss()),
    "pure": lambda x: Plain(lambda _: x),
    "both": lambda a, b: Plain(lambda toss: a.run(toss) + b.run(toss)),
    "kept": Plain.kept,
    "fold": lambda f: f(0, 0).bind(lambda k: f(k, 1)),
}
WITH_PACFN = {
    "do": p.do,
    "coin": coin,
    "pure": p.Rand.from_value,
    "both": lambda a, b: p.tuple_of(a, b).map(sum),
    "kept": lambda d, f: p.attempt(p.such_that(d, f, max_tries=2)).map(lambda r: r.value_or(0)),
    "fold": lambda f: p.fold_m(f, 0, range(2)),
}


def main_of(text, words):
    exec(text, space := words | {"Box": Box})
    return space["main"]


def test_random_programs_agree_with_a_plain_listing():
    rng, compared = random.Random(0), 0
    for _ in range(150):
        text = program(rng)
        lazily = PLAINLY | {"fold": lambda f: PLAINLY["pure"](0).bind(lambda _: PLAINLY["fold"](f))}
        if expected := main_of(text, lazily).every_path(300):
            compared += 1
            assert table(main_of(text, WITH_PACFN)) == pytest.approx(dict(expected)), text
    assert compared > 100


# The size of values counts as work.


def test_large_values_stop_the_default_early():
    made = []

    def image(k):
        made.append(k)
        return tuple(k + pixel / 784 for pixel in range(784))

    pac = p.PACTuple(
        p.random_int(0, 89_999).map(image), p.Rand.from_value(p.never), lambda _: bool, 0.5
    )
    assert lab.exact.error.Exact(pac.distribution, most=100_000).error(p.never, bool) is None
    assert len(made) < 2000  # a test set has 10,000


def test_a_fold_with_too_many_outcomes_stops_early():
    def longer(bits, _):
        return coin.map(lambda bit: (*bits, bit))

    with mock.patch.object(listing, "_fold_step", wraps=listing._fold_step) as step:
        assert p.outcomes(p.fold_m(longer, (0,) * 500, range(30))) == Nothing
    assert step.call_count < 2000
