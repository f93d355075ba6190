"""What happened in one trial? It is run alone, and everything that it drew is kept."""

from functools import partial

from pacfn import Rand, StdGen
from pacfn._base import checks
from pacfn._base.types import Int, X, Y
from pacfn.estimators.fitted import take_refusal
from pacfn.lab.problem import Learnable
from pacfn.lab.report.cautions import Cautions
from pacfn.lab.report.terms import Risk
from pacfn.lab.running.batches import Batch
from pacfn.lab.running.choosing import setting_of
from pacfn.lab.running.run import Run, using_trials
from pacfn.lab.settings.setting import Setting
from pacfn.lab.trial import Trial, TrialUnderLoss


def run_trial(
    pac: Learnable[X, Y],
    m: Int,
    index: Int = 0,
    *,
    risk: Risk | None = None,
    test_size: int | None = None,
) -> Rand[Trial[X, Y]]:
    """Run one trial alone, and keep its target, examples and hypothesis.

    Args:
        pac: A `PACTuple`, a `Problem`, or a table from `from_data`.
        m: The number of training examples in a trial.
        index: Which of the trials of `run_trials` it is, from 0.
        risk: How error is measured: "exact", or "sampled" on a test set of fixed size. By default
            it is exact where that is cheap, and elsewhere the test set grows as needed.
        test_size: A fixed number of points for each trial's test set.

    Returns:
        A `Rand` of the `Trial`. Run it with `eval_rand`.

    Raises:
        ValueError: If a size is out of range, or exact error is asked for where no formula gives
            it.

    Examples:
        >>> import pacfn as p
        >>> len(p.eval_rand(run_trial(p.interval_pac, 30), p.mk_std_gen(1)).examples)
        30
    """
    setting = setting_of(pac, risk, test_size)
    m, index = setting.check_size(m), checks.whole("trial", index, 0)
    return using_trials(index + 1, partial(replay, setting, m, index)).map(lambda found: found[0])


def replay(
    setting: Setting[X, Y], m: int, index: int, gen: StdGen
) -> tuple[Trial[X, Y], Risk, Cautions]:
    run = Run(setting, gen)
    with setting.locating(m, lambda: index):
        trial = run.setting.trials_at(m, gen)(index)
        figure, trial = trial.error, trial._replace(error=float(trial.error))  # as a plain float
        if not setting.loss.counts_mistakes:  # as `Trial.train_error` does
            trial = kept = TrialUnderLoss(*trial)
            kept.train_loss = setting.loss.in_training(trial.hypothesis, trial.examples)
    why = take_refusal(trial.hypothesis)
    run.count(Batch(m=m, indices=[index], errors=[figure], refusals=[why] if why else []))
    return trial, run.risk, run.cautions(m)
