"""The words on figures and tables."""

from typing import TypeVar

from pacfn.lab.problem import Problem, Risk

X = TypeVar("X")
Y = TypeVar("Y")

HELD_OUT_NOTE = (
    "Error is held out: each trial is scored on the rows that it did not train on. Intervals "
    "cover the shuffling of this one table, and not the luck of the table itself."
)


def risk_note(risk: Risk) -> str:
    if risk == "sampled":
        return "Error is sampled from a test set, so small δ reads a little high."
    return "Error is exact." if risk == "exact" else HELD_OUT_NOTE


def title(problem: Problem[X, Y], epsilon: float | None = None) -> str:
    return f"{problem.name}: ε = {epsilon or problem.pac.epsilon:g}{conditions(problem)}"


def conditions(problem: Problem[X, Y]) -> str:
    noise = problem.noise
    flips = ", noise by example" if callable(noise) else f", noise {noise:g}" if noise else ""
    return flips + (", error over the best in the class" if problem.best_in_class else "")
