"""Rows with several columns, as weighted points."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np

from pricebands.core.model import SPREAD, Floats, Ints, Mask, Scale, from_scale, to_scale

Distance: TypeAlias = Literal["euclidean", "manhattan"]
_ROWS_AT_ONCE = 1 << 14
_DISTANCES_AT_ONCE = 1 << 15  # so many stay in the processor's cache

DENSITY_ROWS = 2_000


@dataclass(frozen=True)
class FeatureSpace:
    """A value's coordinate is (value on the scale - offset) / unit."""

    scale: Scale
    offsets: list[float]
    units: list[float]
    distance: Distance

    def holds(self, values: Floats) -> Mask:
        """Mark the rows whose values are all finite or, on a log scale, above zero."""
        usable = values > 0 if self.scale == "log" else np.isfinite(values)
        return np.asarray(usable.all(axis=1))

    def place(self, values: Floats) -> Floats:
        """Turn rows of values into points."""
        return np.asarray((to_scale(values, self.scale) - self.offsets) / self.units)

    def values_at(self, points: Floats) -> Floats:
        """Turn points back into rows of values."""
        return from_scale(points * np.array(self.units) + np.array(self.offsets), self.scale)

    def distances(self, points: Floats, others: Floats) -> Floats:
        """Return a row for each of `others`, with its distance to each of `points`."""
        total = np.zeros((len(others), len(points)))
        for coordinates, other in zip(np.ascontiguousarray(points.T), others.T, strict=True):
            step = coordinates - other[:, None]
            total += (np.abs if self.distance == "manhattan" else np.square)(step, out=step)
        return total if self.distance == "manhattan" else np.sqrt(total, out=total)

    def nearest(self, points: Floats, centers: Floats) -> tuple[Ints, Floats]:
        """Return each point's nearest centre, and how far away that is."""
        chosen, lengths = np.empty(len(points), dtype=np.intp), np.empty(len(points))
        for start in range(0, len(points), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            distances = self.distances(points[rows], centers)
            chosen[rows], lengths[rows] = distances.argmin(axis=0), distances.min(axis=0)
        return chosen, lengths

    def silhouette(self, points: Floats, labels: Ints) -> float:
        """Return the mean silhouette of points in two clusters or more. A lone point scores 0."""
        order = np.argsort(labels, kind="stable")
        points = np.asfortranarray(points[order])
        _, firsts, own, sizes = np.unique_all(labels[order])
        step = max(_DISTANCES_AT_ONCE // len(points), 1)
        parts = (points[start : start + step] for start in range(0, len(points), step))
        # For each point, these are its distances to the points of each cluster, added up.
        sums = np.vstack([np.add.reduceat(self.distances(points, one), firsts, 1) for one in parts])
        rows = np.arange(len(points))
        within = sums[rows, own] / np.maximum(sizes[own] - 1, 1)
        sums[rows, own] = np.inf
        nearest = (sums / sizes).min(axis=1)
        widths = (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-300)
        return float(np.where(sizes[own] > 1, widths, 0).mean())


@dataclass(frozen=True, eq=False)
class WeightedPoints:
    """Each point is a row of coordinates, and counts as many times as its weight."""

    points: Floats
    weights: Floats

    @classmethod
    def of(cls, points: Floats, weights: Floats) -> Self:
        """Merge equal points, in an order that does not depend on the order they came in."""
        # Sorting by a hash of each row is several times faster than sorting by every column.
        key = np.zeros(len(points), dtype=np.uint64)
        for column in points.T:
            key = (key ^ column.view(np.uint64)) * SPREAD
            key ^= key >> np.uint64(29)
        order = np.argsort(key) if np.ptp(weights) == 0 else np.lexsort((weights, key))
        points, weights = points.take(order, axis=0), weights[order]
        changes = np.logical_or.reduce([column[1:] != column[:-1] for column in points.T])
        firsts = np.flatnonzero(np.concatenate(([True], changes)))
        return cls(points[firsts], np.add.reduceat(weights, firsts))

    def subset(self, rows: Ints) -> "WeightedPoints":
        """Take the chosen rows once each, since a sample already reflects the weights."""
        return WeightedPoints(self.points[rows], np.ones(len(rows)))

    def sample(self, most: int, seed: int) -> tuple[Ints, bool]:
        """Return at most `most` row numbers, and whether they are only a sample.

        If the weights are whole and add up to no more, each row is repeated by its weight.
        """
        if self.weights.sum() <= most and not (self.weights % 1).any():
            return np.repeat(np.arange(len(self.points)), self.weights.astype(np.intp)), False
        # Evenly spaced along the running weight: the order is already a shuffle.
        running = np.cumsum(self.weights)
        marks = (np.arange(most) + np.random.default_rng(seed).random(most)) / most
        return np.searchsorted(running, marks * running[-1]), True

    def mean(self) -> Floats:
        """Return the weighted mean of all the points."""
        return self.means(np.zeros(len(self.points), dtype=np.intp)).ravel()

    def means(self, labels: Ints) -> Floats:
        """Return the weighted mean of each label that occurs."""
        sizes = np.bincount(labels, self.weights)
        sums = np.stack([np.bincount(labels, column * self.weights) for column in self.points.T], 1)
        means: Floats = sums[sizes > 0] / sizes[sizes > 0, None]
        return means

    def variances(self) -> Floats:
        """Return the weighted variance of each column."""
        squares = np.einsum("ij,i->j", (self.points - self.mean()) ** 2, self.weights)
        return np.asarray(squares / self.weights.sum())

    def sums_of_squares(self, labels: Ints) -> tuple[float, float]:
        """Return the sum of squares within the clusters, and that between them."""
        sizes, means = np.bincount(labels, self.weights), self.means(labels)
        centers = means[(np.cumsum(sizes > 0) - 1)[labels]]
        within = np.einsum("ij,i->", (self.points - centers) ** 2, self.weights)
        between = np.einsum("ij,i->", (means - self.mean()) ** 2, sizes[sizes > 0])
        return (float(within) if len(means) < len(self.points) else 0.0), float(between)

    def canopies(self, scaling: FeatureSpace, t1: float, t2: float, seed: int, most: int) -> Floats:
        """Pick up to `most` centres, densest first. Density is judged on a sample."""
        sample = self.points[self.sample(DENSITY_ROWS, seed)[0]]
        density = (scaling.distances(sample, sample) <= min(t1, t2)).sum(axis=0)
        centers: list[Floats] = []
        for uncovered in sample[np.argsort(-density, kind="stable")], self.points:
            if centers:
                uncovered = uncovered[scaling.nearest(uncovered, np.array(centers))[1] > t2]
            while len(uncovered) and len(centers) < most:
                centers.append(uncovered[0].copy())
                uncovered = uncovered[scaling.nearest(uncovered, uncovered[:1])[1] > t2]
        return np.array(centers)
