"""Rows with several columns are compared as points in one space."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from pricebands.core.model import Floats, Ints, Mask, Scale, from_scale, to_scale

Distance: TypeAlias = Literal["euclidean", "manhattan"]
_ROWS_AT_ONCE = 1 << 14


@dataclass(frozen=True)
class FeatureSpace:
    """A value's coordinate is (value on the scale - offset) / unit."""

    scale: Scale
    offsets: list[float]
    units: list[float]
    distance: Distance

    def holds(self, values: Floats) -> Mask:
        """A row has a place if all its values are finite or, on a log scale, above zero."""
        usable = values > 0 if self.scale == "log" else np.isfinite(values)
        return np.asarray(usable.all(axis=1))

    def place(self, values: Floats) -> Floats:
        """This turns rows of values into points."""
        return np.asarray((to_scale(values, self.scale) - self.offsets) / self.units)

    def values_at(self, points: Floats) -> Floats:
        """This turns points back into rows of values."""
        return from_scale(points * np.array(self.units) + np.array(self.offsets), self.scale)

    def distances(self, points: Floats, others: Floats) -> Floats:
        """The result has a row for each of `others`, with its distance to each of `points`."""
        total = np.zeros((len(others), len(points)))
        for coordinates, other in zip(np.ascontiguousarray(points.T), others.T, strict=True):
            step = coordinates - other[:, None]
            total += np.abs(step, out=step) if self.distance == "manhattan" else step * step
        return total if self.distance == "manhattan" else np.sqrt(total)

    def nearest(self, points: Floats, centers: Floats) -> tuple[Ints, Floats]:
        """This returns each point's nearest centre, and how far away that is."""
        chosen, lengths = np.empty(len(points), dtype=np.intp), np.empty(len(points))
        for start in range(0, len(points), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            distances = self.distances(points[rows], centers)
            chosen[rows], lengths[rows] = distances.argmin(axis=0), distances.min(axis=0)
        return chosen, lengths
