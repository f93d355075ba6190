"""What comes before the article's trial, and would clutter it: checks, and a learner's coins."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar, cast

from pacfn import _checks
from pacfn.rand.coins import Randomised
from pacfn.rand.monad import Rand, current_gen
from pacfn.rand.sequences import sample_size
from pacfn.rand.stdgen import StdGen

F = TypeVar("F", bound=Callable[..., Rand[bool]])


def admitted(evaluate: F) -> F:
    """Check `pac` and `m` at the call, since a `@do` body would run only later."""

    @wraps(evaluate)
    def checked(pac: Any, m: int) -> Rand[bool]:  # noqa: ANN401
        if not isinstance(pac, tuple):
            raise TypeError(
                f"expected a PACTuple (a Problem's is its .pac), got {_checks.brief(pac)}"
            )
        distribution, generate_concept, learn_fn, epsilon = pac
        pac = distribution, generate_concept, learn_fn, _checks.fraction("epsilon", epsilon)
        m = _checks.learnable_size(sample_size(m, distribution), learn_fn)
        if isinstance(learn_fn, Randomised):
            return current_gen.bind(partial(_with_coins, checked, pac, m))
        return evaluate(pac, m)

    return cast("F", checked)


def _with_coins(evaluate: Callable[..., Rand[bool]], pac: Any, m: int, gen: StdGen) -> Rand[bool]:  # noqa: ANN401
    distribution, generate_concept, learn_fn, epsilon = pac
    return evaluate((distribution, generate_concept, learn_fn.tossing(gen), epsilon), m)
