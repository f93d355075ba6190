"""Close pairs of points on either side of a target's edge, from the distribution's own draws."""

from functools import cached_property
from typing import Generic

import numpy as np

from pacfn import Concept, Distribution, eval_rand, mk_std_gen, sample_from
from pacfn._types import X
from pacfn.columns import Array, Column, pack
from pacfn.columns.labels import classify, differ
from pacfn.columns.records import held_apart, spread
from pacfn.rand.facts import runs_on_arrays
from pacfn.rand.sequences import values_in

_VALUES = 2**16  # in the pool; a quarter of that where it is drawn one at a time
_PAIRS = 2
_CLOSEST = 1e-6  # of the points' size. Any closer, and single precision could not part them.


class Edges(Generic[X]):
    def __init__(self, distribution: Distribution[X]) -> None:
        self._distribution = distribution

    @cached_property
    def _pool(self) -> tuple[Column[X], Array] | None:
        """Many points, and their coordinates, if they are numbers with room between them."""
        dist, gen = self._distribution, mk_std_gen(0)
        if _axes(pack(eval_rand(sample_from(20, dist), gen))) is None:
            return None
        size = _VALUES // values_in(dist) ** 2 // (1 if runs_on_arrays(dist) else 4)
        points = pack(eval_rand(sample_from(max(size, 200), dist), gen))
        axes = _axes(points)
        return None if axes is None else (points, axes)

    def close_pairs(self, target: Concept[X, object], seed: int) -> list[X]:
        """From a few starts, hop to the nearest point of another label until the hops settle."""
        if self._pool is None:
            return []
        points, axes = self._pool
        labels, found = classify(target, points), []
        for pair in range(_PAIRS):
            hops = [(seed + pair * 7919) % len(points)]
            for _ in range(3):
                here = axes[:, hops[-1:]]
                apart = abs(axes - here).max(axis=0)
                others = differ(labels, labels.take(np.array(hops[-1:])))
                others &= apart > _CLOSEST * max(1, abs(here).max())
                if not others.any():
                    return []
                hops.append(int(np.where(others, apart, np.inf).argmin()))
            found += [points[at] for at in hops[-2:]]
        return found


def _axes(points: Column[object]) -> Array | None:
    fields = held[1] if (held := held_apart(spread(points))) else (points,)
    arrays = [field.array for field in fields]
    numeric = all(array.dtype.kind in "if" for array in arrays)
    return np.array(arrays, float) if numeric else None
