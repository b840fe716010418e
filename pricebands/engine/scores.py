"""Weighted summaries of sorted values, and the exact scores of a partition."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from pricebands.core.model import Floats, Ints, Prices, Scale, from_scale, to_scale
from pricebands.engine.solver.prefix_costs import Loss, inner

IQR_OF_A_NORMAL = 1.349


def quantiles(values: Floats, weights: Floats, *shares: float) -> list[float]:
    """Return the first value at which the running weight reaches each share."""
    running = weights.cumsum()
    at = running.searchsorted(np.array(shares) * running[-1])
    found: list[float] = values.take(at, mode="clip").tolist()
    return found


def _deviations(values: Floats, weights: Floats) -> Floats:
    return values - inner(values, weights) / float(weights.sum())


def deviation(values: Floats, weights: Floats) -> float:
    """Return the weighted standard deviation, with no correction for the size of the sample."""
    return math.sqrt(inner(_deviations(values, weights) ** 2, weights) / weights.sum())


def robust_deviation(values: Floats, weights: Floats) -> float:
    """Estimate the standard deviation, from the quartiles where outliers would inflate it."""
    for tail in 0.25, 0.05, 0.01:  # further out, when one price fills the middle
        low, high = quantiles(values, weights, tail, 1 - tail)
        if high > low:
            return min(deviation(values, weights), (high - low) / IQR_OF_A_NORMAL)
    return deviation(values, weights)


def skewness(values: Floats, weights: Floats) -> float:
    """Return the skewness: positive for a long tail of high values, and 0 if all are equal."""
    sigma = deviation(values, weights)
    if not sigma:
        return 0.0
    standard = _deviations(values, weights) / sigma
    return inner(standard * standard, standard * weights) / float(weights.sum())


def fences(prices: Floats, weights: Floats) -> tuple[float, float]:
    """Return the limits of ordinary prices: three interquartile ranges out, in logs if positive.

    What holds 5% of the weight is part of the market however far off it lies, so a fence that
    would shut out that much moves beyond it.
    """
    scale: Scale = "log" if prices[0] > 0 else "linear"
    marks = np.array(quantiles(prices, weights, 0.045, 0.25, 0.75, 0.955))
    low_tail, low, high, high_tail = to_scale(marks, scale)
    reach, wide_reach = 3 * (high - low), max(high_tail - low_tail, 1.0)
    bottom = low - reach if reach and low - reach < low_tail else low_tail - wide_reach
    top = high + reach if reach and high + reach > high_tail else high_tail + wide_reach
    with np.errstate(over="ignore"):
        bottom, top = from_scale(np.array([bottom, top]), scale).tolist()
    return bottom, top


def effective_size(prices: Prices) -> float:
    """Return Kish's sample size: a quantity of 1,000 on one line is not 1,000 observations."""
    if prices.squares is None or not len(prices):
        return float(prices.rows)
    squares = float(prices.squares.sum())
    return float(prices.weights.sum()) ** 2 / squares if squares else float(prices.rows)


@dataclass(frozen=True)
class Scores:
    """The scores say how well bands fit their prices. An undefined score is None."""

    sse: float
    sad: float
    gvf: float | None
    silhouette: float | None
    calinski_harabasz: float | None


class _Bands:
    """The bands that are not empty lie side by side, so that one NumPy call serves them all.

    Values are held as offsets from their band's lowest, which keeps cents beside a trillion.
    """

    def __init__(self, values: Floats, weights: Floats, bounds: Ints) -> None:
        self._spans = [(start, stop) for start, stop in pairwise(bounds.tolist()) if start < stop]
        self._starts, stops = np.array(self._spans, np.intp).reshape(-1, 2).T
        self._lengths = stops - self._starts
        self._weights, self._bases = weights, values[self._starts]
        self._offsets = values - self._each(self._bases)
        self.weights = np.add.reduceat(weights, self._starts)
        self._means = self._weighted_sums(self._offsets) / self.weights

    def _each(self, of_bands: Floats) -> Floats:
        """Each value gets the figure of its band."""
        return of_bands.repeat(self._lengths)

    def _weighted_sums(self, terms: Floats) -> Floats:
        return np.add.reduceat(terms * self._weights, self._starts)

    def _running(self, terms: Floats) -> Floats:
        """The running total starts afresh in each band, since a large one would hide the next."""
        totals = np.empty(len(terms))
        for start, stop in self._spans:
            np.add.accumulate(terms[start:stop], out=totals[start:stop])
        return totals

    @cached_property
    def _running_weights(self) -> Floats:
        return self._running(self._weights)

    def _distances(self, centres: Floats) -> Floats:
        """Each band has one centre, which is given as an offset."""
        distances = self._each(centres)
        return np.abs(np.subtract(self._offsets, distances, out=distances), out=distances)

    def costs(self, loss: Loss) -> Floats:
        """Squared loss is measured about the mean, and absolute loss about the lower median."""
        if loss == "squared":
            return self._weighted_sums(self._distances(self._means) ** 2)
        running = self._running_weights
        medians = [
            start + running[start:stop].searchsorted(running[stop - 1] / 2)
            for start, stop in self._spans
        ]
        return self._weighted_sums(self._distances(self._offsets[medians]))

    def sums_of_squares(self) -> tuple[float, float]:
        """Return the sum of squares within the bands, and that between them."""
        means = self._bases - self._bases[0] + self._means
        means -= inner(means, self.weights) / self.weights.sum()
        between = inner(means * means, self.weights) if len(means) > 1 else 0.0
        return float(self.costs("squared").sum()), between

    def silhouette_sum(self) -> float:
        """On a line the nearest band is a neighbour, and its mean distance is that to its mean."""
        is_lone = self.weights <= 1  # a lone row scores 0
        centred = self._offsets - self._each(self._means)
        # With millions of prices each array is large, so few are held at a time.
        within = self._running_weights - self._each(self.weights / 2)
        within *= centred
        centred *= self._weights
        within -= self._running(centred)
        del centred
        within /= self._each(np.where(is_lone, 1, self.weights - 1) / 2)
        steps = self._bases[1:] - self._bases[:-1]
        below = np.concatenate(([np.inf], self._means[:-1] - steps))
        above = np.concatenate((self._means[1:] + steps, [np.inf]))
        nearest = self._distances(below)
        np.minimum(nearest, self._distances(above), out=nearest)
        widths = nearest - within
        np.maximum(nearest, within, out=nearest)
        widths /= np.maximum(nearest, 1e-300, out=nearest)
        del nearest, within
        return float(self._weighted_sums(widths)[~is_lone].sum())


def middle(weights: Floats) -> tuple[int, int]:
    """Return the indices of the lower and the upper weighted median."""
    running = weights.cumsum()
    half = running[-1] / 2
    return int(running.searchsorted(half)), int(running.searchsorted(half, "right"))


def band_costs(values: Floats, weights: Floats, bounds: Ints, loss: Loss) -> Floats:
    """Return the loss of each band that is not empty."""
    return _Bands(values, weights, bounds).costs(loss)


def band_weights(weights: Floats, bounds: Ints) -> Floats:
    """Return the weight that each band holds, with zero for an empty one."""
    return np.array([weights[start:stop].sum() for start, stop in pairwise(bounds.tolist())])


def gvf(values: Floats, weights: Floats, bounds: Ints) -> float:
    """Return the share of variance that the bands explain, or 1 if there is none to explain."""
    within, between = _Bands(values, weights, bounds).sums_of_squares()
    return between / (within + between) if within else 1.0


def measure(values: Floats, weights: Floats, bounds: Ints) -> Scores:
    """Work out every score of a partition, leaving out its empty bands."""
    bands = _Bands(values, weights, bounds)
    within, between = bands.sums_of_squares()
    k, rows = len(bands.weights), float(bands.weights.sum())
    ratio = between / within * (rows - k) / (k - 1) if k > 1 and rows > k and within else math.inf
    return Scores(
        sse=within,
        sad=float(bands.costs("absolute").sum()),
        gvf=between / (within + between) if within + between else None,
        silhouette=bands.silhouette_sum() / rows if k > 1 else None,
        calinski_harabasz=ratio if math.isfinite(ratio) else None,
    )


def bic(sse: float, weights: Floats) -> float | None:
    """Return the BIC of a Gaussian for each band, all with one variance. Lower is better."""
    rows = float(weights.sum())
    if not sse / rows > 0:
        return None
    likelihood = inner(weights, np.log(weights / rows))
    likelihood -= rows / 2 * (math.log(2 * math.pi * sse / rows) + 1)
    return 2 * len(weights) * math.log(rows) - 2 * likelihood


def stability_index(then: Floats, now: Floats) -> float:
    """Return the population stability index of two lists of shares.

    An empty band counts as 0.01%.
    """
    then, now = np.maximum(then, 1e-4), np.maximum(now, 1e-4)
    return inner(now - then, np.log(now / then))
