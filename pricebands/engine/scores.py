"""Scores are exact over all rows, in linear time. Each band is measured about its own centre."""

import math
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.engine.solver.prefix_costs import Loss, inner


@dataclass(frozen=True)
class Scores:
    """The scores say how well bands fit their prices. An undefined score is None."""

    sse: float
    sad: float
    gvf: float | None
    silhouette: float | None
    calinski_harabasz: float | None


class _Band(NamedTuple):
    """A band holds its values as offsets from its lowest, which keeps cents beside a trillion."""

    base: float
    offsets: Floats
    weights: Floats
    weight: float
    mean: float

    def cost(self, loss: Loss) -> float:
        """Squared loss is measured about the mean, and absolute loss about the median."""
        if loss == "squared":
            deviations = self.offsets - self.mean
            return inner(np.square(deviations, out=deviations), self.weights)
        return self.absolute_cost(self.weights.cumsum())

    def absolute_cost(self, running: Floats) -> float:
        """This sums the distances to the lower median, given the running total of the weights."""
        centre = self.offsets[running.searchsorted(running[-1] / 2)]
        return inner(np.abs(self.offsets - centre), self.weights)


def middle(weights: Floats) -> tuple[int, int]:
    """This returns the indices of the lower and the upper weighted median."""
    running = weights.cumsum()
    half = running[-1] / 2
    return int(running.searchsorted(half)), int(running.searchsorted(half, "right"))


def _bands(values: Floats, weights: Floats, bounds: Ints) -> list[_Band]:
    bands = []
    for start, stop in pairwise(bounds.tolist()):
        if start < stop:
            base = float(values[start])
            offsets, inside = values[start:stop] - base, weights[start:stop]
            weight = float(inside.sum())
            mean = inner(offsets, inside) / weight
            bands.append(_Band(base, offsets, inside, weight, mean))
    return bands


def band_costs(values: Floats, weights: Floats, bounds: Ints, loss: Loss) -> Floats:
    """This returns the loss of each band that is not empty."""
    return np.array([band.cost(loss) for band in _bands(values, weights, bounds)])


def band_weights(weights: Floats, bounds: Ints) -> Floats:
    """This returns the weight that each band holds, with zero for an empty one."""
    return np.array([weights[start:stop].sum() for start, stop in pairwise(bounds.tolist())])


def _sums_of_squares(bands: list[_Band]) -> tuple[float, float]:
    """This returns the sum of squares within the bands, and that between them."""
    means = [band.base - bands[0].base + band.mean for band in bands]
    weighted = list(zip(means, (band.weight for band in bands), strict=True))
    overall = sum(m * w for m, w in weighted) / sum(w for _, w in weighted)
    between = sum(w * (m - overall) ** 2 for m, w in weighted) if len(bands) > 1 else 0.0
    return sum(band.cost("squared") for band in bands), between


def gvf(values: Floats, weights: Floats, bounds: Ints) -> float:
    """The GVF is the share of variance that the bands explain, or 1 if there is none to explain."""
    within, between = _sums_of_squares(_bands(values, weights, bounds))
    return between / (within + between) if within else 1.0


def measure(values: Floats, weights: Floats, bounds: Ints) -> Scores:
    """This works out every score of a partition, leaving out its empty bands."""
    bands = _bands(values, weights, bounds)
    within, between = _sums_of_squares(bands)
    k, rows = len(bands), sum(band.weight for band in bands)
    ratio = between / within * (rows - k) / (k - 1) if k > 1 and rows > k and within else math.inf
    deviations, widths = [], 0.0
    for index, band in enumerate(bands):
        running = np.add.accumulate(band.weights)
        deviations.append(band.absolute_cost(running))
        if neighbours := bands[max(index - 1, 0) : index] + bands[index + 1 : index + 2]:
            widths += _silhouette_sum(band, running, neighbours)
    return Scores(
        sse=within,
        sad=sum(deviations),
        gvf=between / (within + between) if within + between else None,
        silhouette=widths / rows if k > 1 else None,
        calinski_harabasz=ratio if math.isfinite(ratio) else None,
    )


def _silhouette_sum(band: _Band, running: Floats, neighbours: list[_Band]) -> float:
    """On a line the nearest band is a neighbour, and its mean distance is that to its mean."""
    if band.weight <= 1:
        return 0.0  # a lone row scores 0
    centred = band.offsets - band.mean
    within = centred * (running - band.weight / 2)
    within -= np.add.accumulate(centred * band.weights)
    within /= (band.weight - 1) / 2
    means = [other.base - band.base + other.mean for other in neighbours]
    nearest = reduce(np.minimum, [np.abs(band.offsets - mean) for mean in means])
    widths = (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-300)
    return inner(widths, band.weights)


def bic(sse: float, weights: Floats) -> float | None:
    """The BIC is that of a Gaussian for each band, all with one variance. Lower is better."""
    rows = float(weights.sum())
    if not sse / rows > 0:
        return None
    likelihood = inner(weights, np.log(weights / rows))
    likelihood -= rows / 2 * (math.log(2 * math.pi * sse / rows) + 1)
    return 2 * len(weights) * math.log(rows) - 2 * likelihood


def stability_index(then: Floats, now: Floats) -> float:
    """The population stability index compares two lists of shares.

    An empty band counts as 0.01%.
    """
    then, now = np.maximum(then, 1e-4), np.maximum(now, 1e-4)
    return inner(now - then, np.log(now / then))
