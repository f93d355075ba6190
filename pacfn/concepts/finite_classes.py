"""The learner that tries each hypothesis in a list, called empirical risk minimisation (ERM)."""

from collections.abc import Iterable, Sequence
from functools import partial

from pacfn._base import checks
from pacfn._base.types import X, Y
from pacfn.columns import pack
from pacfn.pac import Concept, Dataset, Learner, error_of


def erm(hypotheses: Iterable[Concept[X, Y]]) -> Learner[X, Y]:
    """The learner that picks the hypothesis with the fewest mistakes. Ties go to the first."""
    listed = tuple(checks.listed(hypotheses))
    if not listed:
        raise ValueError("erm needs at least one hypothesis, got none")
    return partial(_best, listed)


def _best(hypotheses: Sequence[Concept[X, Y]], data_list: Dataset[X, Y]) -> Concept[X, Y]:
    examples = pack(data_list)
    return min(hypotheses, key=lambda h: error_of(h, examples)) if examples else hypotheses[0]
