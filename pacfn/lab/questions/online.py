"""How many mistakes does a learner make, if it must predict each example before it sees it?"""

from collections.abc import Sequence

from pacfn import error_of
from pacfn._base.types import Int, X, Y
from pacfn.columns import Items
from pacfn.lab.problem import Learnable
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.settings.noise import noisy
from pacfn.lab.settings.setting import Setting
from pacfn.lab.trial import WORDS, concept_from
from pacfn.learners import in_trial
from pacfn.rand.monad import Do, Rand, current_gen, do, fork
from pacfn.rand.stdgen import skip


def online_mistakes(pac: Learnable[X, Y], m: Int) -> Rand[Sequence[int]]:
    """The rounds, from 0, at which the learner, given the examples so far, is wrong on the next.

    The target and the `m` examples are those that `run_trial` draws from the same generator.
    """
    setting = setting_of(pac)
    setting.loss.check_theory("a mistake is a wrong label, so {loss} does not apply")
    return _rounds(setting, setting.check_size(m))


@do
def _rounds(setting: Setting[X, Y], m: int) -> Do[Sequence[int]]:
    problem = setting.problem
    target = yield from fork(problem.pac.generate_concept)
    examples, _ = yield from fork(noisy(problem, setting.source(m))(target))
    coins = yield from fork(current_gen)
    wrong = []
    for at in range(len(examples)):
        learn = in_trial(problem.pac.learn_fn, skip(coins, WORDS * at))
        hypothesis = concept_from("a learner must return", learn(examples[:at]))
        if error_of(hypothesis, examples[at : at + 1]):
            wrong.append(at)
    return Items(wrong)
