"""A fit's page holds these sums by price, from which its script works out any bands exactly."""

import math
from itertools import pairwise

import numpy as np

from pricebands.core.model import Floats, Json, Prices, Scale, from_scale, to_scale
from pricebands.engine.edges import grids, roundest
from pricebands.output.binning import Bins

FEWEST_BARS, MOST_BARS = 16, 60


def bar_limits(prices: Prices, scale: Scale, edges: list[float]) -> list[float]:
    """The bars are equally wide, to within the hundredth that makes their limits short numbers."""
    count = int(np.clip(1.5 * math.sqrt(prices.rows), FEWEST_BARS, MOST_BARS))
    low, high = Bins.over(prices, scale, edges, count).limits[[0, -1]]
    slack = (high - low) / count / 200
    # The ends move outwards, so that the lowest and the highest price lie inside a bar.
    marks = np.linspace(low - 2 * slack, high + 2 * slack, count + 1)
    spans = zip(from_scale(marks - slack, scale), from_scale(marks + slack, scale), strict=True)
    return sorted({roundest(above, up_to) for above, up_to in spans})


def sums_of(prices: Prices, scale: Scale, needed: list[float], most: int) -> Json:
    """A cell holds the prices from its start to the next, so an edge at a start splits no cell.

    Up to `most` distinct prices have a cell each. More share the cells of a grid, which has the
    `needed` prices in it. The GVF then needs each cell's mean, and the variation inside the cells.
    """
    values = prices.values
    is_grid = len(values) > most
    starts = _grid(values, needed, most) if is_grid else values
    cell = np.searchsorted(starts, values, "right") - 1

    def added(numbers: Floats) -> Floats:
        return np.asarray(np.bincount(cell, numbers, len(starts)), dtype=float)

    weights = added(prices.weights)
    sums: Json = {
        "starts": _brief(starts),
        "counts": _brief(added(prices.counts)),
    }
    if (prices.weights != prices.counts).any():
        sums["weights"] = _brief(weights)
    if is_grid:
        points = to_scale(values, scale)
        points = points - points[len(points) // 2]  # this keeps cents beside a trillion
        means = added(points * prices.weights) / np.where(weights, weights, 1)
        within = float(((points - means[cell]) ** 2 * prices.weights).sum())
        sums |= {"means": _brief(means), "within": within}
    return sums


def _grid(values: Floats, needed: list[float], most: int) -> Floats:
    """Round numbers come first, and what room is left goes where the prices lie thickest."""
    round_ones = values[:0]
    for finer in grids(values):
        more = np.union1d(round_ones, finer[(values[0] < finer) & (finer <= values[-1])])
        if len(more) > most * 0.9:
            break
        round_ones = more
    spare = min(most - len(round_ones), most // 4)
    ranks = np.linspace(1, len(values) - 1, spare + 1).astype(int)
    between = [roundest(values[low], values[high]) for low, high in pairwise(ranks) if low < high]
    return np.unique(np.concatenate((values[:1], needed, round_ones, between)))


def _brief(numbers: Floats) -> list[float]:
    """A whole number is written without its `.0`."""
    return [int(one) if one.is_integer() and abs(one) < 1e15 else one for one in numbers.tolist()]
