"""Colours, legends and captions that hold up under the user's own style and layout."""

from __future__ import annotations

from contextlib import suppress
from textwrap import fill
from typing import TYPE_CHECKING
from zlib import crc32

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


_ON_LIGHT = ("#0b3d6e", "#a31515", "#5b2c83", "#1b5e20", "#5d4037")
_ON_DARK = ("#9fd0ff", "#ff9e9e", "#d7b8ff", "#a5e6a5", "#e6c9a8")
_BOUND_COLOURS = ("#d55e00", "#009e73", "#cc79a7", "#e69f00", "#3a9ad9", "#8a8a8a", "#a6761d")
_DASHES = ("--", "-.", ":")
# A bound's place here fixes its colour, so add to the end. Neighbours are often drawn together.
_BOUNDS = (
    *("box_union", "box_binomial", "consistent_interval", "vc_consistent", "compression"),
    *("vc_lower", "vc_anthony_bartlett", "finite_class", "conjunction_binomial", "half_line"),
    *("support_binomial", "vc_blumer", "agnostic_erm", "box_lower", "hoeffding", "vc_sauer"),
    *("rademacher", "vc_deviation", "hoeffding_one_sided", "angluin_laird"),
)
_MARKERS = "osD^P"
_CAPTION, _LEGEND = "pacfn caption", "pacfn legend"
_LETTER = 0.56  # an average letter's width, in font sizes


def is_dark(ax: Axes) -> bool:
    from matplotlib.colors import to_rgb

    return sum(to_rgb(ink(ax))) > 1.5


def ink(ax: Axes) -> str:
    """The colour of the style's own text."""
    from matplotlib.colors import to_hex

    return to_hex(ax.xaxis.label.get_color())


def next_colour(ax: Axes) -> str:
    """For the measurements of one more learner."""
    used = {line.get_color() for line in ax.lines}
    colours = _ON_DARK if is_dark(ax) else _ON_LIGHT
    return next((colour for colour in colours if colour not in used), colours[0])


def marker_for(colour: str) -> str:
    """Each learner has a shape too, so that one shows behind another."""
    return _MARKERS[(_ON_LIGHT + _ON_DARK).index(colour) % len(_MARKERS)]


def bound_style(name: str) -> tuple[str, str]:
    """A colour and a dash that depend on the name alone."""
    at = _BOUNDS.index(name) if name in _BOUNDS else crc32(name.encode())
    return _BOUND_COLOURS[at % len(_BOUND_COLOURS)], _DASHES[at % len(_DASHES)]


def earlier_caption(ax: Axes) -> list[str]:
    """The sentences under a figure that is being added to."""
    captions = [str(text.get_label()) for text in ax.texts if text.get_gid() == _CAPTION]
    return [note for caption in captions for note in caption.split("\n")]


def annotate(
    ax: Axes, heading: str, xlabel: str, ylabel: str, notes: list[str], shared: bool = False
) -> Axes:
    """Label the axes. Users' names are never read as mathtext.

    The legend goes beside the axes; if `shared`, one below the figure serves all its panels.
    """
    figure = _figure(ax)
    spec = ax.get_subplotspec()
    if spec and figure.get_layout_engine() is None:
        with suppress(RuntimeError):  # a colour bar can rule it out
            figure.set_layout_engine("constrained")  # or the legend and caption would be cut off
    share = len(spec.colspan) / spec.get_gridspec().ncols if spec else ax.get_position().width
    width = 72 * figure.get_figwidth() * share  # of the panel, in points
    small = 0.83 * float(ax.xaxis.label.get_fontsize())
    beside = _legend(ax, shared and len(figure.axes) > 1, shared, width, small)

    ax.set_title("", parse_math=False)
    letters = (width - beside - 4.5 * small) / (_LETTER * float(ax.title.get_fontsize()))
    unbroken = heading.replace(" = ", "\0=\0")
    ax.set_title(fill(unbroken, max(14, int(letters))).replace("\0", " "), parse_math=False)
    ax.set_xlabel(xlabel, parse_math=False)
    ax.set_ylabel(ylabel, parse_math=False)
    notes = list(dict.fromkeys(note for note in [*earlier_caption(ax), *notes] if note))
    for text in [text for text in ax.texts if text.get_gid() == _CAPTION]:
        text.remove()
    if not notes:
        return ax
    if _hangs_low(ax, small):  # the caption keeps clear of it
        width -= beside - 4 * small
    ax.annotate(
        fill(" ".join(notes), max(24, int((width - 9 * small) / (_LETTER * small)))),
        (0, 0),
        (0, -6),
        xycoords=("axes fraction", ax.xaxis.label),
        textcoords="offset points",
        va="top",
        fontsize=small,
        color=ink(ax),
        parse_math=False,
        gid=_CAPTION,
        label="\n".join(notes),
    )
    return ax


def _hangs_low(ax: Axes, small: float) -> bool:
    """Whether the legend beside a panel may reach below its axes."""
    legend, spec = ax.get_legend(), ax.get_subplotspec()
    share = len(spec.rowspan) / spec.get_gridspec().nrows if spec else ax.get_position().height
    lines = sum(text.get_text().count("\n") + 1.5 for text in legend.get_texts()) if legend else 0
    return 1.2 * small * lines > 72 * _figure(ax).get_figheight() * share - 9 * small


def _figure(ax: Axes) -> Figure:
    figure: Figure = ax.figure.figure  # the root, also of a subfigure
    return figure


def _legend(ax: Axes, below: bool, shared: bool, width: float, small: float) -> float:
    """Draw the legend, and give the width that it takes from the panel."""
    figure = _figure(ax)
    lines: list[Artist] = [*ax.patches, *ax.collections, *ax.lines]
    # Not Matplotlib's own search, which drops a label that starts with an underscore.
    named = {str(each.get_label()): each for each in lines}
    named = {
        label: each
        for label, each in named.items()
        if label and not label.startswith(("_child", "_nolegend"))
    }
    if shared:
        for old in [*figure.legends, *(each.get_legend() for each in figure.axes)]:
            if old is not None and old.get_gid() == _LEGEND:
                old.remove()
    letters = max(20, int(0.27 * width / (_LETTER * small)))
    texts = [label if below else fill(label, letters) for label in named]
    blanks, handles = [" "] * len(named), list(named.values())
    if below:
        legend = figure.legend(
            handles, blanks, loc="outside lower center", ncols=3, frameon=False, fontsize=small
        )
    else:
        legend = ax.legend(
            handles,
            blanks,
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
            frameon=False,
            fontsize=small,
        )
    legend.set_gid(_LEGEND if shared else None)
    for text, words in zip(legend.get_texts(), texts, strict=True):
        text.set(text=words, parse_math=False, color=ink(ax))
    longest = max((len(line) for words in texts for line in words.split("\n")), default=0)
    return 0 if below else small * (4 + _LETTER * longest)
