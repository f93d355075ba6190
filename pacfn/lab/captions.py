"""The words on figures and tables."""

from __future__ import annotations

from textwrap import fill
from typing import TYPE_CHECKING, TypeVar

from pacfn.lab.problem import Problem
from pacfn.lab.trial import Risk

if TYPE_CHECKING:
    from matplotlib.axes import Axes

X = TypeVar("X")

SAMPLED_NOTE = "Error is sampled from a test set, so small δ reads a little high."


def risk_note(risk: Risk) -> str:
    return "Error is exact." if risk == "exact" else SAMPLED_NOTE


def title(problem: Problem[X]) -> str:
    return f"{problem.name}: ε = {problem.pac.epsilon:g}{noise_suffix(problem)}"


def noise_suffix(problem: Problem[X]) -> str:
    return f", noise {problem.noise:g}" if problem.noise else ""


def annotate(ax: Axes, heading: str, xlabel: str, ylabel: str, note: str) -> Axes:
    """Label the axes, with the legend beside them. Users' names are never read as mathtext."""
    ax.set_title(fill(heading, 64), y=1, parse_math=False)  # its own `wrap` would parse them
    ax.set_xlabel(xlabel)
    ax.set_ylabel(ylabel)
    legend = ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize="small")
    for text in legend.get_texts():
        text.set_parse_math(False)
    ax.annotate(
        fill(note, 110),
        (0, 0),
        (0, -6),
        xycoords=("axes fraction", ax.xaxis.label),
        textcoords="offset points",
        va="top",
        fontsize="small",
        color="#444444",
        parse_math=False,
    )
    return ax
