"""Judges of how well a model predicts, on made-up problems that it has not seen."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from hypothesis import reject

from pacfn import eval_rand, label_data, mk_std_gen, sample_from
from pacfn.columns import pack
from pacfn.columns.lists import unzip
from pacfn.lab import Problem
from pacfn.lab.questions.compare import paired_difference
from pacfn.testing.inputs import synthetic
from pacfn.testing.inputs.source import Examples
from pacfn.testing.inputs.space import Space
from pacfn.testing.search.bench import Bench, Crash
from pacfn.testing.search.reports import Flaw
from pacfn.testing.search.subjects import ModelSubject, Subject

_MOST_ERROR, _MOST_UNEXPLAINED = 0.15, 0.5  # on far-apart clusters; of a line's variance
_SUSPECT, _CLEAR = 0.05, 0.03  # excesses over the reference: on one sample, and on more
_SAMPLES, _CONFIDENCE = 8, 0.98  # which is three standard errors
_WIDTHS = (2, 1, 3, 4)
_SIZES = (10, 30, 100)  # of a sample from the subject's own problem


class _Practice(NamedTuple):
    """A problem to learn."""

    words: str
    draw: Callable[[int], tuple[Examples, Examples]]
    """From the number of a sample, to its training examples and its test examples."""
    facts: dict[str, str]
    """How to make the first sample again."""


def learns(bench: Bench[Subject]) -> Flaw | None:
    space = bench.subject.home
    assert isinstance(space, Space)
    problems = [_made_up("easy", number, space, "") for number in range(synthetic.EASY)]
    if space.classes:
        errors = [_error(bench, each, 0) for each in problems]
    else:  # a model with a fixed penalty or margin need only get one of the two scales
        both = np.reshape([_error(bench, each, 0) for each in problems], (-1, 2))
        problems, errors = problems[::2], both.min(axis=1).tolist()
    error, worst = max(errors), problems[int(np.argmax(errors))]
    most = _MOST_ERROR if space.classes else _MOST_UNEXPLAINED
    if error <= most:
        return None
    heading = (
        f"From {synthetic.ROWS} rows of far-apart clusters, it gets {error:.0%} of new points "
        f"wrong. A model that learns gets at most {most:.0%} wrong."
        if space.classes
        else f"From {synthetic.ROWS} rows of a line in one feature, its R² on new points is "
        f"{1 - error:.2g}. A model that learns reaches {1 - most:g}."
    )
    return Flaw(heading, worst.facts, dataset=worst.draw(0)[0])


def is_as_good(bench: Bench[Subject]) -> Flaw | None:
    """An excess on one sample counts only if it is clear on more samples of that problem."""
    other, excesses = bench.of_reference(), list[tuple[float, _Practice]]()
    for problem in _varied(bench.subject):
        with suppress(Crash):  # a model need not take every number of features
            excesses.append((_error(bench, problem, 0) - _error(other, problem, 0), problem))
    if not excesses:
        reject()
    for excess, problem in sorted(excesses, key=lambda each: -each[0]):
        if not excess > _SUSPECT:
            break
        with suppress(Crash):
            samples = range(1, _SAMPLES + 1)
            ours, theirs = ([_error(b, problem, at) for at in samples] for b in (bench, other))
            found = paired_difference(len(problem.draw(0)[0]), ours, theirs, _CONFIDENCE)
            if found.ci_low > _CLEAR:
                heading = (
                    f"On {problem.words}, its {_name_of_error(bench)} is {found.mean_error:.2g} "
                    f"and the reference's is {found.rival_mean_error:.2g}, over {_SAMPLES} samples."
                )
                return Flaw(heading, problem.facts, dataset=problem.draw(0)[0])
    return None


def _varied(subject: Subject) -> Iterator[_Practice]:
    if isinstance(home := subject.home, Problem):
        for m in _SIZES:
            call = f"{m}  # as in lab.compare(problem, reference, [m], 100)"
            yield _Practice(f"{m} examples of its problem", partial(_drawn, home, m), {"m": call})
        return
    # A learner's points are tuples, which it may unpack. Two features are only the default.
    free = isinstance(subject, ModelSubject) and home.features == 2
    for number in range(synthetic.VARIED):
        space = replace(home, features=_WIDTHS[number // 10]) if free else home
        width = f"{space.features} feature{'s' * (space.features > 1)}"
        words = f"data with {width} and {synthetic.trait_of(number)}"
        yield _made_up("varied", number, space, words)


def _made_up(kind: str, number: int, space: Space, words: str) -> _Practice:
    def draw(sample: int) -> tuple[Examples, Examples]:
        make = synthetic.clusters_or_line if kind == "easy" else synthetic.varied
        x, y, x_test, y_test = make(space, number, sample)
        return space.examples(x, y), space.examples(x_test, y_test)

    return _Practice(words, draw, {"X, y, X_test, y_test": synthetic.call_for(kind, number, space)})


def _drawn(problem: Problem[object, object], m: int, sample: int) -> tuple[Examples, Examples]:
    target = eval_rand(problem.pac.generate_concept, mk_std_gen(3 * sample))
    train, test = (
        pack(label_data(target, eval_rand(sample_from(size, points), mk_std_gen(3 * sample + at))))
        for at, size, points in ((1, m, problem.pac.distribution), (2, 1000, problem.tested_on))
    )
    return train, test


def _name_of_error(bench: Bench[Subject]) -> str:
    return "1 − R²" if "amounts" in bench.subject.has else "error"


def _error(bench: Bench[Subject], problem: _Practice, sample: int) -> float:
    """The share of the test labels that are wrong, or of their variance that is unexplained."""
    train, test = problem.draw(sample)
    own = replace(bench, case=replace(bench.case, seed=sample, examples=train))
    own.announce()
    points, labels = unzip(test)
    try:
        answers = own.ask(own.learn(train), points)
    except Crash as crash:
        raise Crash(crash.flaw._replace(facts=problem.facts, is_refusal=False)) from None
    if "amounts" not in bench.subject.has:
        return float(own.differ(answers, labels).mean())
    unexplained = np.mean((answers.array - labels.array) ** 2) / labels.array.var()
    return float(np.fmin(unexplained, 10))  # so that one wild sample does not hide the rest
