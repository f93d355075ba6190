"""A shattered set: every labelling, with the concept that fits it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from pacfn._base.types import X
from pacfn.columns import pack
from pacfn.lab.plots.picture import Canvas, frame_of, mark_examples
from pacfn.lab.plots.style import next_colour
from pacfn.lab.problem import Problem
from pacfn.lab.questions.shattering import Oracle

if TYPE_CHECKING:
    from matplotlib.figure import Figure


MAX_POINTS = 8


def plot_shattered(figure: Figure, problem: Problem[X], points: Sequence[X]) -> None:
    if len(points) > MAX_POINTS:
        raise ValueError(
            f"a figure shows the labellings of at most {MAX_POINTS} points, got {len(points)}"
        )
    column, count = pack(points), 2 ** len(points)
    canvas = Canvas(frame_of(problem), column, steps=150)
    flat = len(canvas.ticks) == 1
    across = 2 ** math.ceil(len(points) / 2) if not flat else max(1, count // 16)
    down = count // across
    figure.set_size_inches(
        max(6.5, (3.2 if flat else 1.7) * across), 1.1 + (0.38 if flat else 1.7) * down
    )
    axes = figure.subplots(down, across, squeeze=False).flat
    for ax, labels in zip(axes, product((0, 1), repeat=len(points)), strict=True):
        inside = canvas.where(Oracle(problem.pac.learn_fn).learn(column, bytes(labels)))
        canvas.shade(ax, inside, next_colour(ax), "the concept that fits", alpha=0.25)
        mark_examples(ax, canvas.seen, np.array(labels, bool), size=8)
        ax.set(xticks=[], yticks=[], ylim=(-0.5, 0.5) if flat else None)
    figure.suptitle(
        f"{problem.name}: all {count} labellings of {len(points)} points", parse_math=False
    )
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=3,
        frameon=False,
    )
