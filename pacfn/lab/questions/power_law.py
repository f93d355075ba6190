"""The curve that a forecast follows: floor + scale · m^(−exponent)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot
from typing import Literal, NamedTuple

import numpy as np

from pacfn._old_pickles.by_name import ByName

_EXPONENTS = np.linspace(0.05, 2.5, 50)
# How likely each is before any point is seen. Most learning curves have one near 0.35, but a model
# that can match its source, as least squares does a plane, has one of 1 or more.
_USUAL = sum(
    weight * np.exp(-(np.log(_EXPONENTS / centre) ** 2) / (2 * width**2)) / (width * _EXPONENTS)
    for weight, centre, width in ((1, 0.35, 0.6), (0.06, 1.1, 0.4))
)
# The choice of rows and the shuffling move all points together. These shares of them bend it.
_BEND_OF_TABLE, _BEND_OF_NOISE = 0.25, 0.7


class Mean(NamedTuple):
    """A mean error, as measured."""

    m: int
    error: float
    noise: float
    """Its standard error from the shuffling alone."""
    fits: int


@dataclass(frozen=True, kw_only=True)
class PowerLaw(ByName):
    """The average of several such curves, since a short run of points fits many of them."""

    first: int
    """The least m that it was fitted to."""
    floor: float
    parts: tuple[tuple[float, float], ...]
    """Each curve's exponent, and its weighted height above its floor at `first`."""
    course: Literal["falls", "flat", "unlearned", "rises", "uneven"]
    """It is "unlearned" if not shown to beat a constant, and "uneven" if sizes were left out."""

    def at(self, m: float) -> float:
        return self.floor + sum(height * (m / self.first) ** -a for a, height in self.parts)


def fit(means: Sequence[Mean], table_error: float, baseline: float) -> PowerLaw:
    """The curve through the means, without the smallest sizes if it cannot pass near them all.

    `table_error` is the standard error from one table to the next, and `baseline` is the loss of
    the best constant answer.
    """
    law = _through(means, table_error, baseline)
    near = all(
        abs(law.at(m) - error) <= 3 * hypot(noise, table_error / 2) for m, error, noise, _ in means
    )
    if near or law.course == "rises" or len(means) == 3:
        return law
    return replace(fit(means[1:], table_error, baseline), course="uneven")


def _through(means: Sequence[Mean], table_error: float, baseline: float) -> PowerLaw:
    """Fit a curve for each exponent by least squares, and weight each by how well it fits."""
    sizes, errors, noises, _ = np.array(means, float).T
    first, noise = means[0].m, float(np.sqrt(np.mean(noises**2)))
    fall = errors[:2].mean() - errors[-2:].mean()
    # A learner that has not beaten a constant may have learned nothing, so it must fall further.
    # A perfect constant, as "always yes" is for recall, cannot be beaten and tells us nothing.
    learned = baseline == 0 or errors[-1] < baseline - 2 * table_error
    if fall <= (noise if learned else max(noise, 2 * table_error)):
        level = PowerLaw(
            first=first,
            floor=float(errors[-3:].mean()),
            parts=(),
            course="flat" if learned else "unlearned",
        )
        return replace(level, course="rises") if -fall > 3 * noise else level
    shapes = (sizes / first) ** -_EXPONENTS[:, None]
    centred = shapes - shapes.mean(axis=1, keepdims=True)
    heights = (centred @ errors / (centred**2).sum(axis=1)).clip(0)
    floors = errors.mean() - heights * shapes.mean(axis=1)
    if errors.min() >= 0:  # then no floor is below 0, so such a curve is fitted again without one
        heights = np.where(floors < 0, shapes @ errors / (shapes**2).sum(axis=1), heights)
        floors = floors.clip(0)
    misfit = ((floors[:, None] + heights[:, None] * shapes - errors) ** 2).sum(axis=1)
    bend = max(_BEND_OF_NOISE * noise, _BEND_OF_TABLE * table_error)
    variance = max(bend**2, misfit.min() / (len(means) - 2), 1e-300)
    weights = np.exp((misfit.min() - misfit) / (2 * variance)) * _USUAL
    weights /= weights.sum()
    parts = tuple(zip(_EXPONENTS.tolist(), (weights * heights).tolist(), strict=True))
    return PowerLaw(first=first, floor=float(weights @ floors), parts=parts, course="falls")
