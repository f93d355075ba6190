"""`@checked`: the checks around the article's functions, kept here so that those stay short."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial, wraps
from typing import TypeAlias, TypeVar, cast

from pacfn._base import checks
from pacfn._base.types import A, X, Y
from pacfn.columns import Rows, pack
from pacfn.columns.labels import label, labels_in
from pacfn.learners import Learn, TrialAware, in_trial, learnable_size
from pacfn.rand.monad import Rand, current_gen
from pacfn.rand.sequences import sample_size
from pacfn.rand.stdgen import StdGen

F = TypeVar("F", bound=Callable[..., object])

_Pac: TypeAlias = tuple[Rand[X], Rand[Callable[[X], Y]], Learn[X, Y], float]


def checked(body: F) -> F:
    """The same function, with its guard below: early errors, packing, and a learner's coins."""
    if (guard := _GUARDS.get(body.__name__)) is None:
        raise TypeError(f"@checked has checks only for {', '.join(_GUARDS)}; leave it off")

    @wraps(body)
    def guarded(*args: object, **kwargs: object) -> object:
        return guard(body, *args, **kwargs)

    guard.__qualname__ = body.__name__  # Python names it if an argument is missing
    body.__qualname__ += ".__wrapped__"  # where pickle now finds it
    return cast("F", guarded)


def _sample_from(body: Callable[..., object], m: int, dist: Rand[X]) -> object:
    return _made_once(body, sample_size(m, dist), dist)


@lru_cache(maxsize=2)  # every trial of a run asks for the same two samples
def _made_once(body: Callable[..., object], m: int, dist: Rand[object]) -> object:
    return body(m, dist)


def _label_data(
    body: Callable[..., Iterable[tuple[X, Y]]], concept: Callable[[X], Y], data_list: Iterable[X]
) -> object:
    examples = body(concept, points := pack(data_list))
    labels = examples.fields[1] if type(examples) is Rows else pack([])  # none, of no points
    same = (checked_labels := labels_in(labels)) is labels and points.size
    return examples if same else Rows((points, checked_labels))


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


def _output_data(body: Callable[..., A], pac: _Pac[X, Y], n: int, step: int, max_m: int) -> A:
    sizes = checks.sizes_up_to(max_m, step, n)
    return body(_problem(pac, sizes[-1])[0], n, sizes.step, sizes.stop - 1)


def _problem(pac: _Pac[X, Y], m: int) -> tuple[_Pac[X, Y], int]:
    if not isinstance(pac, tuple):
        raise TypeError(f"expected a PACTuple (a Problem's is its .pac), got {checks.brief(pac)}")
    distribution, generate_concept, learn_fn, epsilon = pac
    pac = distribution, generate_concept, learn_fn, checks.fraction("epsilon", epsilon)
    return pac, learnable_size(sample_size(m, distribution), learn_fn)


_GUARDS: dict[str, Callable[..., object]] = {
    "sample_from": _sample_from,
    "label_data": _label_data,
    "is_incorrect": _is_incorrect,
    "pac_evaluate": _pac_evaluate,
    "estimate_delta": _estimate_delta,
    "output_data": _output_data,
}
