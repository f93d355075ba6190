"""Where concepts on the line overlap, and how much mass a disc holds."""

import math
from collections.abc import Sequence
from functools import partial

from pacfn import Circle, always
from pacfn.concepts.shapes import spans
from pacfn.rand.laws import Law, Normal, Span, Uniform


def overlap(concepts: Sequence[object]) -> list[Span] | None:
    """Where all these concepts on the line are true."""
    each = [form() for concept in concepts if (form := spans.find(concept))]
    if len(each) < len(concepts):
        return None
    common = each[0]
    for theirs in each[1:]:
        ours, common = common, []
        while ours and theirs:
            (start, end), (other_start, other_end) = ours[-1], theirs[-1]
            later, _ = (ours if start > other_start else theirs).pop()
            if later < end and later < other_end:
                common.append((later, min(end, other_end)))
        common.reverse()
    return common


def disc_mass(axes: tuple[Law, ...], radius: float) -> float | None:
    """Of a disc about the origin, under a uniform rectangle or a round Gaussian."""
    radius = max(radius, 0.0)
    match axes:
        case (Uniform(low=left, high=right), Uniform(low=bottom, high=top)):
            corner = partial(_corner_area, radius)
            area = (
                corner(right, top)
                - corner(left, top)
                - corner(right, bottom)
                + corner(left, bottom)
            )
            return area / ((right - left) * (top - bottom))
        case (Normal(mean=0, sd=sd), Normal(mean=0, sd=other_sd)) if sd == other_sd:
            return -math.expm1(-(radius / sd) * (radius / sd) / 2)
    return None


def ring_mass(axes: tuple[Law, ...], concepts: Sequence[object]) -> float | None:
    """Between two discs far out under a round Gaussian, where each holds nearly everything."""
    radii = [
        c.radius if type(c) is Circle else math.inf
        for c in concepts
        if type(c) is Circle or c == always
    ]
    if len(radii) < 2 or not isinstance(axis := axes[0], Normal):
        return None
    inner, outer = sorted((radius / axis.sd) * (radius / axis.sd) / 2 for radius in radii)
    return -math.exp(-inner) * math.expm1(inner - outer)


def _corner_area(r: float, x: float, y: float) -> float:
    """The disc's signed area within the rectangle from the origin to (x, y)."""
    width, height = min(abs(x), r), min(abs(y), r)
    area = width * height
    if math.hypot(width, height) > r:
        # Two triangles, out to where the rim leaves the rectangle, and the sector between them.
        rise, run = math.sqrt((r - width) * (r + width)), math.sqrt((r - height) * (r + height))
        angle = math.atan2(height, run) - math.atan2(rise, width)
        area = (width * rise + height * run + r * r * angle) / 2
    return math.copysign(area, x * y)
