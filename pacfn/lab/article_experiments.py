"""The experiments that `pacfn reproduce` runs: those of the article, and of "PAC Examples"."""

from typing import NamedTuple

from pacfn import eval_rand
from pacfn.lab.catalogue import named_problem
from pacfn.lab.claims import claims_of
from pacfn.lab.problem import Problem
from pacfn.lab.questions.complexity import Complexity, sample_complexity
from pacfn.lab.questions.curves import Curve, measure_curve, refutes
from pacfn.lab.questions.delta import measure_delta, run_trials
from pacfn.lab.report.terms import Risk
from pacfn.rand.monad import Do, Rand, current_gen, do


class CurveToDraw(NamedTuple):
    problem: str
    sizes: range
    dim: int | None = None
    risk: Risk = "sampled"

    @property
    def stem(self) -> str:
        return f"{self.problem}-k{self.dim}" if self.dim else self.problem

    def measure(self, trials: int) -> Rand[Curve]:
        return measure_curve(
            named_problem(self.problem, self.dim), self.sizes, trials, risk=self.risk
        )


class Question(NamedTuple):
    stem: str
    problem: str
    dims: tuple[int, ...]
    epsilon: float
    unit: str

    def measure(self, dim: int, delta: float, trials: int) -> Rand[Complexity]:
        return sample_complexity(
            named_problem(self.problem, dim), self.epsilon, delta, trials=trials
        )


CURVES = (
    CurveToDraw(problem="interval", sizes=range(0, 601, 25)),
    CurveToDraw(problem="box", sizes=range(0, 1001, 25)),
    # The article gives no sizes for these. Fewer variables are learned sooner, so take finer steps.
    *(
        CurveToDraw(problem=name, sizes=range(0, max_m + 1, step), dim=k)
        for name in ("conjunction", "conjunction-as-published")
        for k, step, max_m in ((2, 2, 24), (4, 5, 60), (8, 15, 180), (16, 25, 500))
    ),
    # Exact error here, since these bounds are tight enough for a test set's bias to show.
    *(
        CurveToDraw(problem=f"half-line{kind}", sizes=range(0, 601, 50), risk="exact")
        for kind in ("", "-tightest", "-loosest")
    ),
    CurveToDraw(problem="interval-loosest", sizes=range(0, 1001, 50), risk="exact"),
    CurveToDraw(problem="interval-widest-gap", sizes=range(0, 1201, 100), risk="exact"),
)
QUESTIONS = (
    Question(
        stem="complexity-dimension",
        problem="box-cube",
        dims=(1, 2, 4, 8, 16),
        epsilon=0.1,
        unit="dimensions",
    ),
    Question(
        stem="complexity-literals",
        problem="conjunction",
        dims=(2, 4, 8, 16),
        epsilon=0.01,
        unit="variables",
    ),
)


@do
def misfits(trials: int) -> Do[list[int]]:
    """How often the published learner, and the corrected one, misfit the same 25 examples."""
    gen = yield from current_gen
    runs = [
        run_trials(named_problem(name, 16), 25, trials)
        for name in ("conjunction-as-published", "conjunction")
    ]
    return [sum(error > 0 for error in eval_rand(run, gen).train_errors) for run in runs]


def put_to_the_test(problem: Problem[object], delta: float, trials: int) -> Rand[list[str]]:
    """The tightest bound, the m that it asks for, δ at that m, and whether δ shows it is false.

    A disputed bound comes first, since it is what the experiment tests.
    """
    epsilon = problem.pac.epsilon
    claim = min(claims_of(problem), key=lambda c: (not c.disputed, c.looseness(epsilon, delta)))
    m = claim.bound.sample_size(epsilon, delta)
    return measure_delta(problem, m, trials).map(
        lambda found: [
            claim.label,
            str(m),
            f"{found.delta:.3f}",
            f"{found.ci_low:.3f} to {found.ci_high:.3f}",
            "yes" if refutes(found, claim.bound, epsilon) else "no",
        ]
    )
