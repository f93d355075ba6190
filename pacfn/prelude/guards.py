"""`@checked`: the checks around the article's functions, kept here so that those stay short."""

import inspect
from collections.abc import Callable, Iterable
from functools import lru_cache, partial, wraps
from typing import TypeAlias, TypeVar, cast

from pacfn._base import checks
from pacfn._base.types import A, X, Y
from pacfn.columns import Rows, pack
from pacfn.columns.labels import label, labels_in
from pacfn.learners import Learn, TrialAware, in_trial, learnable_size
from pacfn.rand.monad import Rand, current_gen
from pacfn.rand.sequences import ALWAYS_FITS, sample_size
from pacfn.rand.stdgen import StdGen

F = TypeVar("F", bound=Callable[..., object])

_Pac: TypeAlias = tuple[Rand[X], Rand[Callable[[X], Y]], Learn[X, Y], float]


def checked(body: F) -> F:
    """The same function, with its guard below: early errors, packing, and a learner's coins.

    The guard goes by the names of the parameters. A function that has others is left as it is.
    """
    if (guard := _GUARDS.get(" ".join(inspect.signature(body).parameters))) is None:
        return body

    @wraps(body)
    def guarded(*args: object, **kwargs: object) -> object:
        return guard(body, *args, **kwargs)

    guard.__qualname__ = body.__name__  # Python names it if an argument is missing
    body.__qualname__ += ".__wrapped__"  # where pickle now finds it
    return cast("F", guarded)


def _sample_from(body: Callable[..., Rand[A]], m: int, dist: Rand[X]) -> Rand[A]:
    m = sample_size(m, dist, drawing=False)
    return _within_the_limit(m, dist, _made_once(body, m, dist))


def _within_the_limit(m: int, points: Rand[X], made: Rand[A]) -> Rand[A]:
    """Only a draw shows how wide a point is. Where that can matter, it is checked at the run."""
    if m <= ALWAYS_FITS:
        return made
    return Rand.from_value(m).map(partial(sample_size, dist=points)).bind(partial(_second, made))


def _second(made: Rand[A], _: object) -> Rand[A]:
    return made


@lru_cache(maxsize=2)  # every trial of a run asks for the same two samples
def _made_once(body: Callable[..., Rand[A]], m: int, dist: Rand[object]) -> Rand[A]:
    return body(m, dist)


def _label_data(
    body: Callable[..., Iterable[tuple[X, Y]]], concept: Callable[[X], Y], data_list: Iterable[X]
) -> object:
    examples = body(concept, pack(data_list))
    if type(examples) is not Rows:
        return examples or Rows((pack([]), pack([])))
    labels = labels_in(examples.fields[-1])
    return examples if labels is examples.fields[-1] else Rows((*examples.fields[:-1], labels))


def _is_incorrect(body: Callable[..., A], concept: Callable[[X], Y], example: tuple[X, Y]) -> bool:
    return bool(body(lambda x: label(concept(x)), example))


def _pac_evaluate(body: Callable[..., Rand[bool]], pac: _Pac[X, Y], m: int) -> Rand[bool]:
    pac, m = _problem(pac, m)
    if isinstance(pac[2], TrialAware):
        return current_gen.bind(partial(_told_of_its_trial, body, pac, m))
    return body(pac, m)


def _told_of_its_trial(body: Callable[..., A], pac: _Pac[X, Y], m: int, gen: StdGen) -> A:
    distribution, generate_concept, learn_fn, epsilon = pac
    return body((distribution, generate_concept, in_trial(learn_fn, gen), epsilon), m)


def _estimate_delta(body: Callable[..., A], pac: _Pac[X, Y], m: int, n: int) -> A:
    return body(*_problem(pac, m), checks.trial_count(n))


def _output_data(
    body: Callable[..., Rand[A]], pac: _Pac[X, Y], n: int, step: int, max_m: int
) -> Rand[A]:
    sizes = checks.sizes_up_to(max_m, step, n)
    pac, largest = _problem(pac, sizes[-1])
    return _within_the_limit(largest, pac[0], body(pac, n, sizes.step, sizes.stop - 1))


def _problem(pac: _Pac[X, Y], m: int) -> tuple[_Pac[X, Y], int]:
    if not isinstance(pac, tuple):
        raise TypeError(f"expected a PACTuple (a Problem's is its .pac), got {checks.brief(pac)}")
    distribution, generate_concept, learn_fn, epsilon = pac
    pac = distribution, generate_concept, learn_fn, checks.fraction("epsilon", epsilon)
    return pac, learnable_size(sample_size(m, distribution, drawing=False), learn_fn)


_GUARDS: dict[str, Callable[..., object]] = {
    "m dist": _sample_from,
    "concept data_list": _label_data,
    "concept example": _is_incorrect,
    "pac m": _pac_evaluate,
    "pac m n": _estimate_delta,
    "pac n step max_m": _output_data,
}
